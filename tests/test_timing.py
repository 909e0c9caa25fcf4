"""Static timing: paths that are worked by hand, then OpenSTA's and nextpnr's."""

import itertools
import re
from dataclasses import replace
from statistics import median

import pytest

from cryptodse.errors import StageError
from cryptodse.synth.technology import Technology
from cryptodse.synth.wiring import COUPLING, CPU, Instance, Wiring, joined, load_wiring
from cryptodse.synth.yosys import SynthesiseSubsystem
from cryptodse.timing.fpga import fpga_graph
from cryptodse.timing.fpga_delays import FAMILIES, Wires
from cryptodse.timing.graph import longest_paths
from cryptodse.timing.stage import SYSTEM_PATH, TimeNetlists
from cryptodse.timing.standard_cells import LoadedNetlist, standard_cell_graph
from scripts import fit_wires
from tb.designs import point
from tb.runs import full
from tests.opensta import osu018, run_opensta
from tests.test_synthesis import SynthesiseText
from tests.tiny_library import CLK, TINY, flip_flop, gate

FIRST = flip_flop("first", 3, 0)
LAST = flip_flop("last", 9, 4)


def paths_of(wiring):
    return longest_paths(standard_cell_graph(LoadedNetlist(wiring, TINY)))


@pytest.mark.parametrize(
    ("cells", "ns"),
    [
        # Q falls, the inverter rises, and a rising D has the longer setup.
        ([gate("INV", 4, 3), LAST], (0.9 + 0.02) + (0.2 + 0.02 + 0.05) + 0.25),
        # Three loads make Q later, and its slower edge makes the inverter later too.
        (
            [gate("INV", 4, 3), gate("INV", 5, 3), gate("INV", 6, 3), LAST],
            (0.9 + 0.06) + (0.2 + 0.02 + 0.15) + 0.25,
        ),
        # Either edge of an XOR's input can raise it.
        ([gate("XOR2", 4, 3, 1), LAST], (1 + 0.02) + (0.5 + 0.02 + 0.05) + 0.25),
        # Of two ways to a gate, the one through the buffer counts.
        (
            [gate("BUF", 5, 3), gate("NAND2", 4, 3, 5), LAST],
            (0.9 + 0.04) + (0.4 + 0.02 + 0.1) + (0.3 + 0.02 + 0.05) + 0.25,
        ),
        # A flip-flop on the inverted clock leaves half a cycle.
        ([gate("INV", 5, CLK), flip_flop("last", 9, 3, clock=5)], 2 * (1 + 0.02 + 0.25)),
    ],
)
def test_a_path_of_standard_cells(cells, ns):
    path, _ = paths_of(Wiring([FIRST, *cells], {"clk": [CLK]}, {}))
    assert (path.period, path.start, path.end) == (pytest.approx(ns), "first", "last")


def test_a_path_runs_from_the_cpu_through_the_coupling_and_back():
    cpu = Wiring([FIRST, LAST], {"clk": [CLK], "answer": [4]}, {"request": [3]})
    coupling = Wiring([gate("INV", 4, 3)], {"request": [3]}, {"answer": [4]})
    path, through_cpu = paths_of(joined({COUPLING: coupling, CPU: cpu}))
    assert (path.period, path.start, path.end) == (pytest.approx(1.44), "cpu.first", "cpu.last")
    assert through_cpu == path


def test_the_longest_path_of_the_cpu_is_kept_beside_a_longer_one():
    cpu = Wiring([FIRST, gate("INV", 4, 3), LAST], {"clk": [CLK]}, {})
    coupling = Wiring([FIRST, gate("XOR2", 4, 3, 1), LAST], {"clk": [CLK]}, {})
    paths = paths_of(joined({COUPLING: coupling, CPU: cpu}))
    assert [(each.period, each.end) for each in paths] == [
        (pytest.approx(1.84), "last"),
        (pytest.approx(1.44), "cpu.last"),
    ]


def test_a_loop_of_logic_is_refused():
    with pytest.raises(StageError, match="loop of logic"):
        paths_of(Wiring([gate("INV", 3, 4), gate("INV", 4, 3)], {}, {}))


def test_a_wire_on_an_fpga_grows_with_its_fan_out():
    luts = [Instance("LUT4", {"A": [3]}, {"Z": [net]}) for net in (4, 5, 6, 7)]
    family = replace(FAMILIES["ecp5"], wires=Wires(base=1, growth=0.5, packed=0.1))
    path, _ = longest_paths(fpga_graph(Wiring(luts, {"a": [3]}, {"y": [4]}), family))
    assert path.period == pytest.approx(0.525 + (1 + 2 * 0.5) + 0.236 + 0.1)
    assert (path.start, path.end) == ("port a", "port y")


def test_the_luts_on_both_sides_of_a_cpu_s_port_count_as_one():
    def two_luts(given, taken):
        luts = [Instance("LUT4", {"A": [net]}, {"Z": [net + 1]}) for net in (3, 4)]
        return Wiring(luts, {given: [3]}, {taken: [5]})

    chip = joined({COUPLING: two_luts("request", "y"), CPU: two_luts("a", "request")})
    family = replace(FAMILIES["ecp5"], wires=Wires(base=1, growth=0, packed=0.1))
    path, _ = longest_paths(fpga_graph(chip, family))
    assert path.period == pytest.approx(0.525 + 3 * (1 + 0.236) + 0.1)


def longest(cache, synthesis):
    stage = TimeNetlists(synthesis.technology, (COUPLING,), (synthesis,))
    return cache.get(stage).facts[SYSTEM_PATH]


BLOCKS = """(input clk, write, input [8:0] address, input [15:0] data, output reg [15:0] y);
  reg [15:0] block [0:511], few [0:15], word, other, total;
  always @(posedge clk) begin
    if (write) block[address] <= data; else word <= block[address];
    if (write) few[address[3:0]] <= data;
    other <= few[address[7:4]];
    total <= (word ^ data) * other + total;
    y <= total;
  end"""


@pytest.mark.parametrize("target", [*FAMILIES, "asic"])
def test_each_target_times_a_memory_and_a_multiplier_under_the_source_s_names(cache, target):
    path = longest(cache, SynthesiseText(Technology(target), BLOCKS))
    assert re.fullmatch(r"(block|few|word|other|port data)(\[\d+\])?", path["start"])
    assert re.fullmatch(r"total\[\d+\]", path["end"])


RESET_AT_ONCE = """(input clk, reset, input [7:0] data, output reg [7:0] y);
  reg [7:0] first, last;
  always @(posedge clk, posedge reset)
    if (reset) {first, last} <= 0; else {first, last} <= {data, first + data};
  always @(posedge clk) y <= ~last;"""


@pytest.mark.parametrize("target", [*FAMILIES, "asic"])
def test_registers_with_an_asynchronous_reset_keep_their_names(cache, target):
    wiring = load_wiring(cache.get(SynthesiseText(Technology(target), RESET_AT_ONCE)))
    names = {each.name for each in wiring.instances if "FF" in each.cell or "FD" in each.cell}
    assert {name.partition("[")[0] for name in names} == {"first", "last", "y"}


@pytest.mark.parametrize(
    ("algorithm", "coupling", "goal"),
    [
        ("sha-256", "tight", "area"),
        full("sha-256", "tight", "speed"),
        full("sha-256", "dma", "area"),
        full("sha3-256", "mmio", "speed"),
        full("aes-128-gcm", "coprocessor", "area"),
    ],
)
def test_the_period_is_opensta_s(cache, tmp_path, algorithm, coupling, goal):
    synthesis = SynthesiseSubsystem(osu018(goal=goal), point(algorithm, coupling).design.hardware)
    report = ["report_checks -digits 4"]
    printed = run_opensta(cache.tools, cache.get(synthesis), report, tmp_path, period_ns=100)
    (slack,) = re.findall(r"(\S+) +slack", printed)
    assert longest(cache, synthesis)["period"] == pytest.approx(100 - float(slack), rel=0.01)


def test_the_goal_of_speed_buys_a_shorter_path_with_area(cache):
    adder = "(input [31:0] a, b, c, output [31:0] y); assign y = a + b + c;"
    small, fast = (SynthesiseText(osu018(goal=goal), adder) for goal in ("area", "speed"))
    assert longest(cache, fast)["period"] < 0.8 * longest(cache, small)["period"]
    assert cache.get(fast).facts["cell_area"] > cache.get(small).facts["cell_area"]


def test_a_net_with_a_thousand_loads_is_buffered(cache):
    """One flip-flop of this library would take over 10 ns to drive them all."""
    masked = "(input on, input [999:0] a, output [999:0] y); assign y = on ? a : 0;"
    assert longest(cache, SynthesiseText(osu018(), masked))["period"] < 2


@pytest.mark.full
def test_ecp5_estimates_agree_with_nextpnr_on_designs_outside_the_fit(cache):
    designs = fit_wires.routed(cache, fit_wires.HELD_OUT)
    estimates = {name: design.estimated_mhz() for name, design in designs.items()}
    routed = {name: design.routed_mhz for name, design in designs.items()}
    assert estimates == pytest.approx(routed, rel=0.2)
    for slow, fast in itertools.permutations(designs, 2):
        if routed[fast] > 1.25 * routed[slow]:
            assert estimates[fast] > estimates[slow], (fast, slow)


@pytest.mark.full
@pytest.mark.parametrize(
    ("algorithm", "mhz"), [("sha3-256", 90), ("sha-256", 80), ("aes-128-gcm", 72)]
)
def test_our_engines_keep_their_routed_frequency(cache, algorithm, mhz):
    seeds = [f"{algorithm} dma synthesis.seed={seed}" for seed in (1, 2, 3)]
    assert median(each.routed_mhz for each in fit_wires.routed(cache, seeds).values()) >= mhz
