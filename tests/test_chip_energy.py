"""The energy of whole chips. Each needs its netlists and a model with their shadows."""

from pathlib import Path

import pytest

from tests.opensta import OSU018
from tests.processes import points_in

pytestmark = pytest.mark.full
PARTS = [f"{part}_energy_pj" for part in ("cpu", "core", "coupling", "memory", "leakage")]


@pytest.fixture
def sweep(cli):
    def run(workload, design, keys=""):
        Path("e.yaml").write_text(
            f"workload: {{{workload}}}\ndesigns: [{{{design}}}]\nbaseline: {{{design}}}\n"
            f"synthesis: {{target: asic, liberty: {OSU018}, energy: true, {keys}}}\n"
        )
        finished = cli("sweep", "e.yaml")
        assert finished.status == 0, finished.err
        return points_in("reports/e")

    return run


@pytest.mark.parametrize(("coupling", "size"), [("software", 1024), ("dma", 32768)])
def test_samples_give_the_energy_of_the_whole_run(sweep, coupling, size):
    workload, samples = f"algorithm: sha-256, bytes: {size}", "energy_samples: [10000, 1000000]"
    sampled, whole = sweep(workload, f"coupling: {coupling}", samples)
    assert whole["energy"]["sampled_cycles"] == whole["metrics"]["cycles"]
    assert sampled["energy"]["sampled_cycles"] < whole["metrics"]["cycles"] / 3
    for name in ("energy_pj", *PARTS):
        assert sampled["metrics"][name] == pytest.approx(whole["metrics"][name], rel=0.05), name


def test_gating_saves_the_clock_of_a_sleeping_cpu_and_costs_area(sweep):
    design = "coupling: dma, dma: {completion: interrupt}"
    points = sweep("algorithm: sha-256, bytes: 4096", design, "clock_gating: [false, true]")
    free, gated = (each["metrics"] for each in points)
    assert gated["cpu_energy_pj"] < free["cpu_energy_pj"] / 10
    assert gated["core_energy_pj"] == pytest.approx(free["core_energy_pj"], rel=0.05)
    assert gated["gate_equivalents"] > free["gate_equivalents"]


def test_memory_costs_what_the_config_assumes(sweep):
    design = "coupling: dma, dma: {completion: interrupt}"
    points = sweep("algorithm: sha-256, bytes: [2048, 4096]", design, "memory_word_pj: 7")
    short, long = (each["metrics"] for each in points)
    assert long["memory_energy_pj"] - short["memory_energy_pj"] == 7 * 2048 / 4
    assert long["energy_pj"] == pytest.approx(sum(long[part] for part in PARTS), abs=3)
    assert long["energy_pj_per_byte"] == pytest.approx(long["energy_pj"] / 4096)


@pytest.mark.parametrize(
    ("algorithm", "design"),
    [
        ("sha3-256", "coupling: coprocessor"),
        ("aes-128-gcm", "coupling: mailbox"),
        ("aes-128-ctr", "coupling: dma, system: {bus: axi}"),
    ],
)
def test_the_gates_of_other_designs_follow_their_rtl(sweep, algorithm, design):
    (point,) = sweep(f"algorithm: {algorithm}, bytes: 256", design)
    assert all(point["metrics"][part] > 0 for part in PARTS)
