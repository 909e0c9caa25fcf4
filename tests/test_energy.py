"""Energy: sums that are worked by hand, and OpenSTA's power."""

import re
from dataclasses import replace

import pytest

from cryptodse.energy.costs import Costs
from cryptodse.energy.toggles import BuildToggleCounter, Circuit
from cryptodse.errors import StageError
from cryptodse.synth.library import load_library
from cryptodse.synth.wiring import COUPLING, Wiring, load_wiring
from cryptodse.timing.standard_cells import LoadedNetlist
from tests.opensta import osu018, run_opensta
from tests.test_synthesis import SynthesiseText
from tests.tiny_library import CLK, TINY, flip_flop, gate

CHARGE = 0.01 * 2**2 / 2  # pJ, of one input pin
BLINKER = [flip_flop("q", 3, 4), gate("INV", 4, 3)]
BLINK = (1 + CHARGE) + (0.1 + CHARGE)  # the flip-flop's output and its load, then the inverter's


@pytest.fixture
def simulate(cache, tmp_path):
    """Each sample is a kind and the value of the flip-flop `q`. Kind 2 ends a run of samples."""

    def run(cells, samples, weights=(1, 1)):
        wiring = Wiring(cells, {"clk": [CLK]}, {})
        netlist, file = LoadedNetlist(wiring, TINY), tmp_path / "samples.txt"
        file.write_text("".join(f"{kind} {value}\n" for kind, value in samples))
        counter, bits = cache.get(BuildToggleCounter()), [(COUPLING, "q")]
        activity = Circuit(wiring, netlist).simulate(counter, bits, file, weights, tmp_path)
        return activity, Costs(netlist)

    return run


def energy(activity, costs, counted="toggles"):
    return costs.of_toggles([getattr(net, counted) for net in activity.nets])[COUPLING]


def test_a_flip_flop_that_inverts_itself(simulate):
    activity, costs = simulate(BLINKER, [(0, 0), (0, 1), (0, 0), (2, 1)])
    assert energy(activity, costs) == pytest.approx(3 * BLINK)
    assert costs.clock[COUPLING] == pytest.approx((0.5 + CHARGE) + (0.3 + CHARGE))
    assert (costs.leakage[COUPLING], activity.busy_cycles) == (24 + 2, {COUPLING: 3})


def test_a_flip_flop_that_holds_its_value_is_idle(simulate):
    activity, costs = simulate([flip_flop("q", 3, 4), gate("BUF", 4, 3)], [(0, 1), (0, 1), (2, 1)])
    assert (energy(activity, costs), activity.busy_cycles) == (0, {COUPLING: 0})


def test_a_sample_stands_for_the_cycles_of_its_kind(simulate):
    samples = [(0, 0), (2, 1), (1, 0), (1, 1), (2, 0)]
    activity, costs = simulate(BLINKER, samples, weights=(100, 7))
    assert energy(activity, costs) == pytest.approx((100 + 2 * 7) * BLINK)


@pytest.mark.parametrize(
    ("buffers", "glitch"),
    [
        # The XOR takes 0.65 ns. One buffer is 0.57 ns late, so that pulse is swallowed.
        ([gate("BUF", 6, 3)], 0),
        # Two are 1.04 ns late. The XOR's output and the pin on it toggle twice, as does its load.
        ([gate("BUF", 5, 3), gate("BUF", 6, 5)], 2 * (0.7 + CHARGE + 0.1)),
    ],
)
def test_a_glitch_counts_if_it_is_longer_than_its_gate_s_delay(simulate, buffers, glitch):
    cells = [*BLINKER, *buffers, gate("XOR2", 7, 3, 6), gate("INV", 8, 7)]
    activity, costs = simulate(cells, [(0, 0), (2, 1)])
    settled = BLINK + len(buffers) * (CHARGE + 0.2) + 2 * CHARGE
    assert energy(activity, costs, "settled_toggles") == pytest.approx(settled)
    assert energy(activity, costs) == pytest.approx(settled + glitch)


def test_gates_that_disagree_with_the_rtl_give_no_energy(simulate):
    with pytest.raises(StageError, match="the gates and the RTL disagree"):
        simulate(BLINKER, [(0, 0), (0, 1), (2, 1)])


RING = """(input clk, output y); reg [127:0] a; assign y = a[0];
  always @(posedge clk) a <= ~{a[126:0], a[127]};"""
MIXER = """(input clk, output y); reg [63:0] a, b; assign y = a[63];
  always @(posedge clk) {a, b} <= {a + (b ^ {a[6:0], a[63:7]}), a[0] ? ~b : a};"""


@pytest.mark.parametrize("body", [RING, MIXER], ids=["ring", "mixer"])
def test_the_sums_are_opensta_s_at_a_set_activity(cache, tmp_path, body):
    technology, activity, period_ns = osu018(), 0.2, 10
    synthesis = cache.get(SynthesiseText(technology, body))
    commands = [f"set_power_activity -global -activity {activity}", "report_power -digits 5"]
    printed = run_opensta(cache.tools, synthesis, commands, tmp_path, period_ns)
    (watts,) = re.findall(r"^Total +(\S+) +(\S+) +(\S+)", printed, re.MULTILINE)
    internal_pj, switching_pj, _ = (float(each) * period_ns * 1000 for each in watts)

    wiring, library = load_wiring(synthesis), load_library(cache.get(*technology.library))
    whole, uncharged = (
        Costs(LoadedNetlist(wiring, each)) for each in (library, replace(library, volts=0))
    )
    toggles = [activity] * wiring.net_count
    within_cells = uncharged.of_toggles(toggles)[COUPLING]
    assert whole.leakage[COUPLING] == pytest.approx(float(watts[2]) * 1e9, rel=0.01)
    assert whole.of_toggles(toggles)[COUPLING] - within_cells == pytest.approx(
        switching_pj, rel=0.01
    )
    # Debian's OpenSTA charges each toggle with a rise and a fall. Later ones take their mean.
    assert within_cells + uncharged.clock[COUPLING] == pytest.approx(internal_pj / 2, rel=0.1)


def test_a_large_memory_is_an_sram_and_a_small_one_flip_flops(cache):
    def facts(words):
        memory = f"""(input clk, write, input [7:0] at, data, output reg [7:0] y);
          reg [7:0] words [0:{words - 1}];
          always @(posedge clk) if (write) words[at] <= data; else y <= words[at];"""
        return cache.get(SynthesiseText(osu018(), memory)).facts

    small, large = facts(16), facts(256)
    assert (small["ffs"], small.get("sram_bits")) == (16 * 8 + 8, None)
    assert (large.get("ffs"), large["sram_bits"]) == (None, 256 * 8)
