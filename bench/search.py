"""How much of a whole grid's hypervolume a search finds with a share of its points."""

import math
import statistics
from collections.abc import Iterable, Iterator
from pathlib import Path

from bench.search_grids import Grid, four_engines, one_engine
from cryptodse.config.settings import Search
from cryptodse.explore.search import searches_for
from cryptodse.results.pareto import pareto_front
from cryptodse.results.point import PointResult

_SEEDS = range(20)


def measure(folder: Path) -> Iterator[str]:
    yield from _judge("one engine", one_engine(), (0.25,))
    grid, errors = four_engines()
    worst = ", ".join(f"{error:.1%} in {name}" for name, error in errors.items())
    yield f"four engines: the grid is summed from single engines, and off by up to {worst}"
    yield from _judge("four engines", grid, (0.05, 0.1, 0.15))
    yield "(target: 95% of the hypervolume with 10% of that grid)"


def _judge(name: str, grid: Grid, budgets: Iterable[float]) -> Iterator[str]:
    for budget in (round(share * len(grid.results)) for share in budgets):
        for strategy in ("nsga2", "random"):
            searches = (Search(strategy, budget, seed) for seed in _SEEDS)
            shares = [share_found(replay(grid, search), grid) for search in searches]
            yield (
                f"{name}, {strategy}, {budget} of {len(grid.results):,} points: "
                f"{statistics.median(shares):.1%} of the hypervolume in the median, "
                f"{min(shares):.1%} at worst; "
                f"{sum(share >= 0.95 for share in shares)} of {len(shares)} seeds reach 95%"
            )


def replay(grid: Grid, search: Search) -> list[PointResult]:
    (searcher,) = searches_for(grid.config.listed, search, grid.config.goals)
    visited = []
    while points := searcher.propose():
        visited += (results := [grid.results[point.id] for point in points])
        searcher.hear(results)
    return visited


def share_found(visited: Iterable[PointResult], grid: Grid) -> float:
    """In LUTs and the logarithm of cycles, up to 10% beyond the ends of the grid's own front.

    A far corner, or linear cycles, would let any one engine claim nearly all of it.
    """
    best = pareto_front(grid.results.values(), ("luts", "cycles"))
    most_luts, most_cycles = 1.1 * best[-1].metrics.luts, 1.1 * best[0].metrics.cycles

    def hypervolume(points: Iterable[PointResult]) -> float:
        volume, ceiling = 0.0, math.log(most_cycles)
        for point in pareto_front(points, ("luts", "cycles")):
            height = math.log(point.metrics.cycles)
            if height < ceiling and point.metrics.luts < most_luts:
                volume += (most_luts - point.metrics.luts) * (ceiling - height)
                ceiling = height
        return volume

    return hypervolume(visited) / hypervolume(best)
