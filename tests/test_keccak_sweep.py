"""The shipped sweep meets its targets, and gives the figures that the docs quote."""

import json
from pathlib import Path

from cryptodse.resources import CONFIGS

REFERENCE = Path(__file__).parent.parent / "reports" / "reference" / "keccak.json"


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
    assert points == json.loads(REFERENCE.read_text())["points"]
