import pytest

from cryptodse.measure.clock import ClockLimit, verdict_on
from cryptodse.report.choice import reasons_for
from cryptodse.report.labels import labels_by_id
from cryptodse.results.choice import choose
from cryptodse.results.groups import group_points
from cryptodse.results.model import Results
from tests.made_up import point, results

DESIGNS = [
    point("software", 25_000, 0),
    point("tight", 20_000, 150),
    point("mmio", 280, 3_900),
    point("coprocessor", 260, 4_000),
    point("dma", 180, 5_200),
]


def chosen(points, objectives=(), **limits):
    """A limit is named as in `max_luts`."""
    constraints = [{"bound": k[:3], "metric": k[4:], "limit": v} for k, v in limits.items()]
    read = Results.model_validate(results(*points, objectives=objectives, constraints=constraints))
    (group,) = group_points(read.points)
    choice = choose(group, read)
    reasons = reasons_for(choice, group, read, labels_by_id(read.points))
    return choice.point.params["coupling"], choice.meets, " ".join(reasons)


@pytest.mark.parametrize(
    ("goals", "winner", "reason"),
    [
        ({}, "dma", "leads with 444 Mb/s throughput; next is coprocessor (308)"),
        ({"max_luts": 5000}, "coprocessor", "4 of 5 designs meet: at most 5,000 added LUTs"),
        ({"max_luts": 5200}, "dma", "a margin within synthesis noise"),
        ({"objectives": ["luts"]}, "software", "leads with 0 added LUTs"),
        ({"objectives": ["luts"], "min_throughput_mbps": 20}, "coprocessor", "tie with mmio"),
        ({"objectives": ["fmax_mhz"]}, "dma", "Not measured here, so not considered: fmax_mhz"),
    ],
)
def test_the_best_design_and_why(goals, winner, reason):
    name, meets, why = chosen(DESIGNS, **goals)
    assert (name, meets) == (winner, True)
    assert reason in why


def test_the_nearest_miss():
    name, meets, why = chosen(DESIGNS, max_luts=3000, min_throughput_mbps=20)
    assert (name, meets) == ("mmio", False)
    assert why == "It misses at most 3,000 added LUTs: it has 3,900, 30.0% off."


def test_a_design_that_misses_its_clock_cannot_win():
    routing = {"verdict": "misses clock", "seed": 1, "device": "45k", "with_cpu": False}
    slow = point("unrolled", 10, 9000, metrics={"fmax_mhz": 20}, routing=routing)
    assert chosen([*DESIGNS, slow])[0] == "dma"
    assert "misses its 50 MHz clock: routed at 20.0 MHz" in chosen([slow])[2]


def estimated(name, cycles, mhz, verdict, **fields):
    timing = {"path": {"start": "a", "end": "b"}, "error": 0.2, "verdict": verdict}
    metrics = {"estimated_fmax_mhz": mhz, "max_clock_mhz": mhz}
    return point(name, cycles, 4000, metrics=metrics, timing=timing, **fields)


@pytest.mark.parametrize(
    ("limits", "verdict"),
    [
        ([(39.9, 0.2)], "misses clock"),
        ([(40, 0.2)], "doubtful"),
        ([(59.9, 0.2)], "doubtful"),
        ([(60, 0.2)], "met"),
        ([(49.9, 0)], "misses clock"),
        ([(50, 0)], "met"),
        ([(90, 0), (45, 0.2)], "doubtful"),
    ],
)
def test_the_verdict_on_50_mhz_allows_for_the_method_s_error(limits, verdict):
    assert verdict_on([ClockLimit(*each) for each in limits], 50) == verdict


def test_an_estimate_that_misses_the_clock_cannot_win_but_a_doubtful_one_can():
    plain = estimated("plain", 200, 70, "met")
    assert chosen([plain, estimated("unrolled", 50, 24, "misses clock")])[:2] == ("plain", True)
    name, meets, why = chosen([plain, estimated("unrolled", 100, 45, "doubtful")])
    assert (name, meets) == ("unrolled", True)
    assert "may miss its 50 MHz clock: it reaches an estimated 45.0 MHz" in why


def test_noise_does_not_choose_among_designs_whose_cpu_misses_the_clock():
    points = [
        estimated("software", 9000, 36, "misses clock"),
        estimated("dma", 200, 34, "misses clock"),
        estimated("unrolled", 50, 20, "misses clock"),
    ]
    assert chosen(points)[:2] == ("dma", False)


def test_energy_is_an_objective_and_a_constraint():
    points = [
        point("polling", 200, 4000, metrics={"energy_pj": 9000}),
        point("sleeping", 230, 4000, metrics={"energy_pj": 5000}),
    ]
    assert chosen(points)[0] == "polling"
    assert chosen(points, ["energy_pj"])[0] == "sleeping"
    assert chosen(points, max_energy_pj=6000)[0] == "sleeping"


def test_a_ranking_per_lut_says_what_the_luts_leave_out():
    points = [
        point("a", 100, 100, params={"core.algorithms": ["x"]}, metrics={"brams": 4}),
        point("b", 100, 900, params={"core.algorithms": ["x", "y"]}),
    ]
    assert chosen(points, ["kbps_per_lut"])[2].endswith("It also uses 4 BRAM. It holds x.")


WITH_BLOCKS = [
    point("plain", 200, 900, metrics={"brams": 0, "dsps": 0}),
    point("multipliers", 100, 800, metrics={"brams": 0, "dsps": 16}),
    point("memories too", 100, 800, metrics={"brams": 2, "dsps": 16}),
]


def test_brams_and_dsps_are_not_free_on_a_front():
    read = Results.model_validate(results(*WITH_BLOCKS))
    assert [each.params["coupling"] for each in read.pareto()] == ["multipliers", "plain"]


def test_brams_and_dsps_break_ties_and_can_be_limited():
    name, _, why = chosen(WITH_BLOCKS[::-1], max_luts=1000)
    assert name == "multipliers"
    assert "It wins the tie with 0 BRAMs" in why
    assert "No constraint limits its DSPs" in why
    assert chosen(WITH_BLOCKS, max_luts=1000, max_dsps=8)[0] == "plain"
