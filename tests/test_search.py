"""Searches, replayed on a measured grid, and one for real."""

import json
import statistics
from pathlib import Path

import pytest

from bench.search import SPACE, read_grid, replay, share_found
from cryptodse import registry
from cryptodse.config.load import load_config

CONFIG = """\
workload: {algorithm: sha-256, bytes: [8, 16]}
designs: [{coupling: software, firmware: [portable, tuned]}]
system: {wait_states: [0, 1, 2, 3, 4]}
synthesis: {target: none}
search: {budget: 11, seed: 3}
"""


@pytest.fixture(scope="module")
def space():
    return load_config(SPACE, registry.built_in()), read_grid()


def test_a_quarter_of_the_grid_finds_its_front(space):
    shares = {}
    for strategy in ("nsga2", "random"):
        runs = [replay(*space, strategy, seed) for seed in range(5)]
        assert all(len({point.id for point in run}) == len(run) == 56 for run in runs)
        assert replay(*space, strategy, 0) == runs[0] != runs[1]
        shares[strategy] = statistics.median(share_found(run, space[1]) for run in runs)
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
