"""The shipped sweeps meet their targets, and give the figures that the docs quote."""

import json
from pathlib import Path

import pytest

from cryptodse.resources import CONFIGS

REFERENCE = Path(__file__).parent.parent / "reports" / "reference"


def test_keccak_sweep(cli):
    finished = cli("sweep", CONFIGS / "keccak.yaml", "--out", "out")
    assert finished.status == 0
    points = json.loads(Path("out/results.json").read_text())["points"]

    def figures(coupling, size=200):
        (found,) = [
            point["metrics"]
            for point in points
            if (point["params"]["coupling"], point["params"]["workload.bytes"]) == (coupling, size)
            and point["params"].get("firmware", "tuned") == "tuned"
            and point["params"].get("core.rounds_per_cycle", 1) == 1
        ]
        return found

    targets = {
        "software": (27_000, 0),
        "tight": (22_000, 400),
        "coprocessor": (400, 4_900),
        "dma": (240, 4_900),
    }
    for coupling, (cycles, luts) in targets.items():
        assert figures(coupling)["cycles"] <= cycles
        assert figures(coupling)["luts"] <= luts
        assert f"{figures(coupling)['cycles']:,}" in finished.out
    bound = (4096 + 48) // 4 + 24 * (4096 // 104 + 1)
    assert bound <= figures("dma", 4096)["cycles"] <= 1.1 * bound

    software, dma = figures("software"), figures("dma")
    assert (software["speedup"], software["kbps_per_lut"]) == (1, None)
    assert dma["system_luts"] == dma["luts"] + software["system_luts"]
    assert dma["kbps_per_lut"] == 1000 * dma["throughput_mbps"] / dma["luts"]
    assert points == json.loads((REFERENCE / "keccak.json").read_text())["points"]


@pytest.mark.full
@pytest.mark.parametrize("name", ["aes", "sha2"])
def test_a_sweep_gives_its_reference_figures(cli, name):
    assert cli("sweep", CONFIGS / f"{name}.yaml", "--out", "out").status == 0
    points = json.loads(Path("out/results.json").read_text())["points"]
    assert points == json.loads((REFERENCE / f"{name}.json").read_text())["points"]


@pytest.mark.parametrize("config", sorted(CONFIGS.glob("*.yaml")), ids=lambda path: path.stem)
def test_each_config_has_reference_figures_for_all_its_points(cli, config):
    listed = [line.split()[0] for line in cli("sweep", config, "--dry-run").out.splitlines()[:-1]]
    points = json.loads((REFERENCE / f"{config.stem}.json").read_text())["points"]
    assert listed == [point["id"] for point in points if point["status"] == "ok"]
