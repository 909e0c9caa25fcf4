"""Searches, replayed on a measured grid, and one for real."""

import json
import statistics
from pathlib import Path

import pytest

from bench.search import replay, share_found
from bench.search_grids import four_engines, one_engine
from cryptodse.config.settings import Search

CONFIG = """\
workload: {algorithm: sha-256, bytes: [8, 16]}
designs: [{coupling: software, firmware: [portable, tuned]}]
system: {wait_states: [0, 1, 2, 3, 4]}
synthesis: {target: none}
search: {budget: 11, seed: 3}
"""


@pytest.mark.parametrize(
    ("load", "budget"), [(one_engine, 56), (lambda: four_engines()[0], 230)], ids=["one", "four"]
)
def test_a_share_of_the_grid_finds_its_front(load, budget):
    grid, shares = load(), {}
    for strategy in ("nsga2", "random"):
        runs = [replay(grid, Search(strategy, budget, seed)) for seed in range(5)]
        assert all(len({point.id for point in run}) == len(run) == budget for run in runs)
        assert replay(grid, Search(strategy, budget, 0)) == runs[0] != runs[1]
        shares[strategy] = statistics.median(share_found(run, grid) for run in runs)
    assert shares["nsga2"] >= max(0.95, shares["random"])


def test_a_search_spends_its_budget_once_and_resumes_from_the_cache(cli, cache):
    def search(*options):
        Path("c.yaml").write_text(CONFIG)
        finished = cli("sweep", "c.yaml", *options)
        assert finished.status == 0
        return finished, json.loads(Path("reports/c/results.json").read_text())

    finished, first = search()
    assert sum(point["listed"] for point in first["points"]) == 11
    assert all(point["metrics"]["speedup"] for point in first["points"])
    assert "A search (nsga2, seed 3) measured 11 of 20 points" in finished.out
    finished, again = search()
    assert ("\n0 stages ran" in finished.err, again) == (True, first)
    assert len(search("--set=search.budget=99")[1]["points"]) == 20
    assert "20 cached. Expected time: at most about 0:00:00" in search("--dry-run")[0].out
