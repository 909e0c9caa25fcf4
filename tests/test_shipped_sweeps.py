"""The shipped sweeps give the figures that the docs quote."""

import json
import re
from pathlib import Path

import pytest

import cryptodse
from cryptodse.resources import CONFIGS
from scripts.figure_blocks import REFERENCE, ROOT
from scripts.figures import config_named

ROUNDS = "core.rounds_per_cycle"


def reference_points(name):
    return cryptodse.load_results(REFERENCE / f"{name}.json").points


def test_keccak_sweep(cli):
    """At one round a cycle: the unrolled cores take as long again to synthesise."""
    finished = cli("sweep", CONFIGS / "keccak.yaml", f"--set={ROUNDS}=1", "--out=out")
    assert finished.status == 0
    points = json.loads(Path("out/results.json").read_text())["points"]

    def figures(coupling, size=200):
        (found,) = [
            point["metrics"]
            for point in points
            if (point["params"]["coupling"], point["params"]["workload.bytes"]) == (coupling, size)
            and point["params"].get("firmware", "tuned") == "tuned"
        ]
        return found

    for coupling in ("software", "tight", "coprocessor", "dma"):
        assert f"{figures(coupling)['cycles']:,}" in finished.out
    software, dma = figures("software"), figures("dma")
    assert (software["speedup"], software["kbps_per_lut"]) == (1, None)
    assert dma["system_luts"] == dma["luts"] + software["system_luts"]
    assert dma["kbps_per_lut"] == 1000 * dma["throughput_mbps"] / dma["luts"]
    at_one_round = [each for each in reference_points("keccak") if each.params.get(ROUNDS, 1) == 1]
    assert cryptodse.load_results("out").points == at_one_round


@pytest.mark.full
@pytest.mark.parametrize("name", sorted(path.stem for path in REFERENCE.iterdir()))
def test_a_sweep_gives_its_reference_figures(monkeypatch, name):
    monkeypatch.chdir(ROOT)  # a program's points name its config
    assert cryptodse.sweep(config_named(name)).points == reference_points(name)


@pytest.mark.parametrize("config", sorted(CONFIGS.glob("*.yaml")), ids=lambda path: path.stem)
def test_each_config_has_reference_figures_for_all_its_points(cli, config):
    listed = re.findall(r"^[0-9a-f]{12}\b", cli("sweep", config, "--dry-run").out, re.MULTILINE)
    points = json.loads((REFERENCE / f"{config.stem}.json").read_text())["points"]
    assert listed == [point["id"] for point in points if point["status"] == "ok"]


@pytest.mark.full
@pytest.mark.parametrize(
    "study", sorted(CONFIGS.glob("studies/*.yaml")), ids=lambda path: path.stem
)
def test_a_study_runs_and_stands_beside_its_paper(cli, study):
    finished = cli("sweep", study, "--out", "out")
    assert (finished.status, "published / ours" in finished.out) == (0, True)
    points = json.loads(Path("out/results.json").read_text())["points"]
    for point in points:
        params = point["params"]
        if (params.get("coupling"), params["workload.bytes"]) == ("mailbox", 16384):
            assert point["metrics"]["os_cycles"] or point["metrics"]["limit_percent"] >= 85


@pytest.mark.full
@pytest.mark.parametrize("command", ["block", "batch"])
def test_the_rocc_study_is_constant_time(cli, command):
    design = "aes-256-ecb", "--coupling=rocc", f"--set=rocc.command={command}"
    assert cli("verify", *design, "--only=constant-time").status == 0


@pytest.mark.parametrize("config", sorted(CONFIGS.glob("*/*.yaml")), ids=lambda path: path.stem)
def test_init_writes_all_that_a_config_needs(cli, config):
    assert cli("init", config.stem).status == 0
    assert cli("sweep", config.name, "--dry-run").status == 0
