import re
from pathlib import Path

import pytest

from tests.made_up import point, save


def sweep(name, cycles=200, luts=4000, *extra, params=None, **fields):
    both = point("software", 9000, 0, params=params), point("dma", cycles, luts, params=params)
    return save(name, *both, *extra, **fields)


@pytest.mark.parametrize(
    ("cycles", "luts", "regression"),
    [
        (204, 4080, None),
        (100, 10, None),
        (205, 4000, "cycles 200 -> 205 (2.5% worse)"),
        (100, 4100, "luts 4,000 -> 4,100 (2.5% worse)"),
    ],
)
def test_the_gate(cli, cycles, luts, regression):
    sides = sweep("a"), sweep("b", cycles, luts)
    finished = cli("compare", *sides, "--fail-on-regression", "2%")
    assert finished.status == bool(regression)
    assert re.findall("REGRESSION dma .*: (.*)", finished.out) == [regression] * bool(regression)
    assert cli("compare", *sides).status == 0


@pytest.mark.parametrize(
    ("metric", "worse"), [("energy_pj", 110), ("estimated_fmax_mhz", 90), ("gate_delays", 110)]
)
def test_the_gate_holds_energy_and_frequency(cli, metric, worse):
    good, bad = (save(f"s{n}", point("dma", 200, 4000, metrics={metric: n})) for n in (100, worse))
    finished = cli("compare", good, bad, "--fail-on-regression", "5%")
    assert finished.status == 1
    assert re.search(rf"REGRESSION dma .*: {metric} .*10\.0% worse", finished.out)
    assert cli("compare", bad, good, "--fail-on-regression", "5%").status == 0


@pytest.mark.parametrize(("verdict", "status"), [("doubtful", 0), ("misses clock", 1)])
def test_an_estimate_that_now_misses_its_clock_is_a_regression(cli, verdict, status):
    def timed(name, verdict):
        timing = {"path": {"start": "a", "end": "b"}, "error": 0.2, "verdict": verdict}
        return save(name, point("dma", 200, 4000, timing=timing))

    sides = timed("a", "met"), timed("b", verdict)
    assert cli("compare", *sides, "--fail-on-regression", "50%").status == status


def test_a_point_that_now_fails_is_a_regression_in_any_sweep(cli):
    broken = save("c", point("dma", None, 4000, status="failed", error="trapped"))
    finished = cli("compare", sweep("a"), sweep("b"), broken, "--fail-on-regression", "50%")
    assert finished.status == 1
    assert "now fails: trapped" in finished.out


def test_sweeps_that_differ_in_one_setting_match(cli):
    slower = {"system.wait_states": 2}
    extra = point("mmio", 1, 1, params=slower)
    other = sweep("b", 300, 4000, extra, params=slower, tools={"yosys": "9.88"})
    out = cli("compare", sweep("a"), other).out
    assert "2 points match; 0 only in a, 1 only in b" in out
    assert "system.wait_states: 0 -> 2" in out
    assert "yosys: 9.87 -> 9.88" in out
    assert re.search(r"dma .* 1\.500 +1\.000", out)


def test_an_axis_that_both_sweeps_vary_is_matched_by_value(cli):
    def over(name, *waits):
        return save(
            name, *(point("dma", 9 + n, 1, params={"system.wait_states": n}) for n in waits)
        )

    out = cli("compare", over("a", 0, 1), over("b", 1, 2)).out
    assert "1 points match; 1 only in a, 1 only in b" in out
    assert "No compared figure changed" in out


def test_lut4s_are_not_held_against_lut6s(cli):
    ecp5 = sweep("b", 200, 8000, params={"synthesis.target": "ecp5"})
    finished = cli("compare", sweep("a"), ecp5, "--fail-on-regression", "0%")
    assert finished.status == 0
    assert "2 points match" in finished.out
    assert "Not compared, being in another unit or missing: luts" in finished.out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a", "two sweeps or more"),
        ("a b --fail-on-regression 0.02", "not a percentage"),
        ("a b --fail-on-regression 2%", "nothing was checked"),
        ("a b --out b/results.json", "would be overwritten"),
    ],
)
def test_bad_usage(cli, arguments, message):
    sweep("a")
    save("b", point("mmio", 1, 1))
    finished = cli("compare", *arguments.split())
    assert finished.status == 2
    assert message in finished.err
    assert Path("b/results.json").read_text().startswith("{")
