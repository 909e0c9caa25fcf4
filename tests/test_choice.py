import pytest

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
