"""How much of a full grid's hypervolume a search finds with a quarter of the points.

The grid is measured once and kept in `search_grid.csv`; delete that to measure it again.
"""

import csv
import math
import statistics
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from cryptodse import registry
from cryptodse.config.load import Config, load_config
from cryptodse.config.settings import Search
from cryptodse.explore.search import searches_for
from cryptodse.results.model import load_results
from cryptodse.results.pareto import pareto_front
from cryptodse.results.point import Metrics, PointResult

SPACE = Path(__file__).with_name("search_space.yaml")
GRID = Path(__file__).with_name("search_grid.csv")
_SEEDS = range(20)

Grid = dict[str, PointResult]


def measure(folder: Path) -> Iterator[str]:
    if not GRID.exists():
        command = [sys.executable, "-m", "cryptodse", "sweep", SPACE, "--out", folder]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        rows = (
            f"{p.id},{p.metrics.cycles},{p.metrics.luts}\n" for p in load_results(folder).points
        )
        GRID.write_text("".join(["id,cycles,luts\n", *rows]))
    config, grid = load_config(SPACE, registry.built_in()), read_grid()
    for strategy in ("nsga2", "random"):
        shares = [share_found(replay(config, grid, strategy, seed), grid) for seed in _SEEDS]
        yield (
            f"{strategy}, {len(grid) // 4} of {len(grid)} points: {statistics.median(shares):.1%} "
            f"of the hypervolume in the median, {min(shares):.1%} at worst; "
            f"{sum(share >= 0.95 for share in shares)} of {len(shares)} seeds reach 95%"
        )


def read_grid() -> Grid:
    rows = csv.DictReader(GRID.read_text().splitlines())
    return {
        row["id"]: PointResult(id=row["id"], status="ok", params={}, metrics=_metrics(row))
        for row in rows
    }


def _metrics(row: dict[str, str]) -> Metrics:
    return Metrics(cycles=int(row["cycles"]), luts=int(row["luts"]))


def replay(config: Config, grid: Grid, strategy: str, seed: int) -> list[PointResult]:
    (searcher,) = searches_for(config.listed, Search(strategy, len(grid) // 4, seed), config.goals)
    visited = []
    while points := searcher.propose():
        visited += (results := [grid[point.id] for point in points])
        searcher.hear(results)
    return visited


def share_found(visited: Iterable[PointResult], grid: Grid) -> float:
    return _hypervolume(visited, grid) / _hypervolume(grid.values(), grid)


def _hypervolume(points: Iterable[PointResult], grid: Grid) -> float:
    """In LUTs and the logarithm of cycles, up to 10% beyond the ends of the grid's own front.

    A far corner, or linear cycles, would let any one engine claim nearly all of it.
    """
    best = pareto_front(grid.values(), ("luts", "cycles"))
    most_luts, ceiling = 1.1 * best[-1].metrics.luts, math.log(1.1 * best[0].metrics.cycles)
    volume = 0.0
    for point in pareto_front(points, ("luts", "cycles")):
        if (height := math.log(point.metrics.cycles)) < ceiling and point.metrics.luts < most_luts:
            volume += (most_luts - point.metrics.luts) * (ceiling - height)
            ceiling = height
    return volume
