"""Where the cycles go, break-even, the operating system, and extrapolation."""

import csv
import hashlib
import json
from pathlib import Path

import pytest

from cryptodse.measure.cycle_metrics import CYCLES, DRIVER_CYCLES, PARTS
from cryptodse.measure.extrapolation import extrapolate, growth_of
from tb.designs import point
from tb.runs import full
from tests.processes import points_in

AES = "core.algorithms=aes-256-ecb,aes-256-cbc,aes-256-ctr"


@pytest.fixture
def sweep(cli, cache):
    """The listed points, in the order of their axes."""

    def sweep(algorithm, coupling, sizes, *settings, options=()):
        design = [f"workload.algorithm={algorithm}", f"coupling={coupling}"]
        every = [*design, f"workload.bytes={sizes}", "synthesis.target=none", *settings]
        sweep.finished = cli("sweep", *(f"--set={each}" for each in every), "--out=r", *options)
        assert sweep.finished.status == 0, sweep.finished.err
        points = [each for each in points_in("r") if each["listed"]]
        for figures in (each["metrics"] for each in points):
            assert sum(figures[part.name] for part in PARTS) == figures["cycles"]
        return [each["metrics"] | {"point": each} for each in points]

    return sweep


def growth(short, long, metric):
    return long[metric] - short[metric]


@pytest.mark.parametrize("coupling", ["dma", "mmio", "coprocessor"])
def test_eight_more_blocks_cost_what_the_core_and_the_cpu_must_spend(sweep, coupling):
    """SHA3-384 has 26 words and 24 rounds to a block."""
    short, long = sweep("sha3-384", coupling, "832,1664")
    assert growth(short, long, "driver_cycles") == growth(short, long, "overhead_cycles") == 0
    assert long["utilisation_percent"] == pytest.approx(100 * 17 * 24 / long["cycles"])
    assert long["limit_percent"] == pytest.approx(100 * 16 * 50 / long["cycles"])
    moving, waiting = (growth(short, long, f"{n}_cycles") for n in ("movement", "waiting"))
    if coupling == "dma":
        assert (moving, waiting) == pytest.approx((8 * 26, 8 * 24), abs=5)  # the polling's phase
    else:
        assert moving >= 8 * 26 * 1.5  # a load and at least half a push for each word
        assert 0 < waiting <= 8 * 24


def test_software_moves_no_data_and_waits_for_nothing(sweep):
    (software,) = sweep("sha3-384", "software", "8")
    assert software["movement_cycles"] == software["waiting_cycles"] == 0
    assert 0 < software["overhead_cycles"] < 40
    assert software["utilisation_percent"] is software["limit_percent"] is None


def test_a_competing_master_takes_its_share(sweep):
    alone, crowded = sweep("sha3-384", "dma", "2k", "system.wait_states=9", "system.bus_load=0,50")
    assert crowded["cycles"] / alone["cycles"] == pytest.approx(2, abs=0.1)


def test_the_operating_system_moves_the_break_even(sweep):
    sizes, costs = [8, 200, 400, 800], "system.os.call_cycles=0,30000,999999"
    points = sweep("sha3-384", "dma", ",".join(map(str, sizes)), costs)
    free, dear, hopeless = (points[n::3] for n in range(3))
    assert [each["speedup"] > 1 for each in dear] == [False, False, True, True]
    assert [curve[0]["break_even_bytes"] for curve in (free, dear, hopeless)] == [8, 400, None]
    assert growth(free[0], dear[0], "cycles") == dear[0]["assumed_cycles"] == 30_000
    assert "fixed OS cycles, which are the config's assumption" in sweep.finished.out


@pytest.mark.parametrize(
    ("algorithm", "design", "copied"),
    [
        ("sha3-384", ["dma"], 1008),
        full("aes-256-cbc", ["rocc", AES], 2016),
        full("aes-256-cbc", ["rocc", AES, "workload.direction=decrypt"], 2016),
        full("aes-256-ctr", ["rocc", AES], 2016),
    ],
)
def test_chunks_and_copies_are_really_made(sweep, algorithm, design, copied):
    kernel = "system.os.chunk_bytes=256", "system.os.chunk_cycles=100", "system.os.copy=false,true"
    direct, copying = sweep(algorithm, design[0], "1008", *design[1:], *kernel)
    assert direct["os_cycles"] == copying["assumed_cycles"] == 4 * 100
    assert growth(direct, copying, "cycles") == growth(direct, copying, "os_cycles") > copied / 2


def test_run_pays_the_operating_system_too(cli, cache):
    Path("in").write_bytes(data := bytes(range(100)))
    kernel = ["chunk_bytes=32", "copy=true", "call_cycles=9000"]
    options = [f"--set=system.os.{each}" for each in kernel]
    answer = json.loads(
        cli("run", "sha3-256", "--coupling=dma", "--input=in", "--json", *options).out
    )
    assert answer["output"] == hashlib.sha3_256(data).hexdigest()
    assert answer["cycles"] > 9000


def test_an_extrapolated_figure_is_close_and_marked_everywhere(sweep, cli):
    arguments = "sha3-384", "dma", "99999", "limits.extrapolate_above=20000"
    (guess,) = sweep(*arguments)
    assert {"cycles", "speedup", "throughput_mbps", "waiting_cycles"} < set(guess["point"]["basis"])
    marked = f"~{guess['cycles']:,}"
    assert marked in sweep.finished.out
    assert marked in Path("r/index.html").read_text()
    assert "\\" + marked in cli("report", "r", "--format=md").out
    for text in (Path("r/results.csv").read_text(), cli("report", "r", "--format=csv").out):
        assert "cycles" in [*csv.DictReader(text.splitlines())][1]["extrapolated"]
    Path("c.yaml").write_text(
        "workload: {algorithm: sha3-384, bytes: 99999}\ndesigns: [{coupling: dma}]\n"
        "baseline: {coupling: dma}\nsynthesis: {target: none}\nlimits: {extrapolate_above: 9}"
    )
    assert cli("sweep", "c.yaml", "--exact", "--out=r").status == 0
    (exact,) = points_in("r")
    assert exact["basis"] == {}
    assert guess["cycles"] == pytest.approx(exact["metrics"]["cycles"], rel=0.005)


@pytest.mark.parametrize(("bend", "fits"), [(0, True), (1e-6, False)])
def test_a_line_that_misses_its_check_is_not_used(bend, fits):
    chosen = point("sha-256", "dma", "workload.bytes=16 MiB")

    def simulate(workloads):
        sizes = (each["workload.bytes"] for each in workloads)
        counts = (round(10**5 + 3 * n + bend * n * n) for n in sizes)
        return [dict.fromkeys(PARTS, 0) | {CYCLES: n, DRIVER_CYCLES: n} for n in counts]

    found = extrapolate(growth_of(chosen.algorithm, chosen.workload, 0), 10**6, simulate)
    assert (found and found["cycles"]) == (10**5 + (48 << 20) if fits else None)


PAPER = """\
workload: {algorithm: sha3-384, bytes: 200}
designs: [{coupling: [software, dma], firmware: [portable, tuned]}]
synthesis: {target: none}
yardstick: openssl
published:
  source: A paper
  differences: Many.
  throughput_bits: 384
  baseline: {firmware: portable}
  figures:
    - {label: theirs, point: {coupling: DMA}, cycles: 4169, speedup: 9, throughput_mbps: 4.61}
"""


def test_published_figures_stand_beside_ours_under_their_definitions(cli, cache):
    Path("c.yaml").write_text(PAPER)
    out = cli("sweep", "c.yaml", "--out=r").out
    portable, _, dma = (each["metrics"]["cycles"] for each in points_in("r"))
    row = next(line for line in out.splitlines() if line.startswith("theirs"))
    expected = f"theirs dma 4,169 / {dma} 9 / {portable / dma:.0f} 4.61 / {384 * 50 / dma:.0f}"
    assert row.split() == expected.split()
    (yardstick,) = json.loads(Path("r/results.json").read_text())["yardsticks"]
    assert yardstick["throughput_mbps"] > 0
    assert "on the host" in Path("r/index.html").read_text()
    Path("c.yaml").write_text(PAPER.replace("DMA", "software"))
    assert "c.yaml:11: its point must match one design point" in cli("sweep", "c.yaml").err
