"""Choose the best design of a group."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from cryptodse.interfaces.metrics import SYNTHESIS_NOISE, Constraint
from cryptodse.registry import METRICS
from cryptodse.results.groups import Group
from cryptodse.results.model import Results
from cryptodse.results.point import PointResult


@dataclass(frozen=True)
class Choice:
    """The best design that `meets` the constraints, or else the nearest miss.

    The `candidates` are the designs that are as near to the constraints as it is. Of the config's
    goals, only those that were measured count, and the rest are `ignored`.
    """

    point: PointResult
    meets: bool
    ties: list[PointResult]
    candidates: list[PointResult]
    objectives: list[str]
    constraints: list[Constraint]
    ignored: list[str]

    def broken_by(self, point: PointResult) -> list[Constraint]:
        figures = ((each, point.figure(each.metric)) for each in self.constraints)
        return [each for each, value in figures if value is not None and each.miss(value) > 0]


def choose(group: Group, results: Results) -> Choice | None:
    """`None` if every point failed."""
    points = group.finished
    if not points:
        return None

    def is_comparable(metric: str) -> bool:
        if metric not in METRICS or all(point.figure(metric) is None for point in points):
            return False
        # Without synthesis software still has an area, of 0, and would win on it unopposed.
        return group.unit is not None or not METRICS[metric].source.depends_on_target

    constraints = [each for each in results.constraints if is_comparable(each.metric)]
    ranked = [*results.objectives, group.throughput.name, group.duration.name]
    ranked += [group.area.added.name, *group.resources]
    objectives = [metric for metric in dict.fromkeys(ranked) if is_comparable(metric)]
    shortfalls = _clock_shortfalls(points)
    distances = {p.id: _distance(p, constraints, shortfalls.get(p.id, 0)) for p in points}
    nearest = min(distances.values())
    candidates = [point for point in points if distances[point.id] == nearest]
    best, ties = _rank(candidates, objectives)
    meets = not any(nearest)
    return Choice(
        point=best,
        meets=meets,
        ties=ties if meets else [],
        candidates=candidates,
        objectives=objectives,
        constraints=constraints,
        ignored=[metric for metric in results.goal_metrics if not is_comparable(metric)],
    )


def _clock_shortfalls(points: Sequence[PointResult]) -> dict[str, float | None]:
    """The share of its clock that a design lacks, if it misses it. `None` if it does not fit.

    Estimates within their error of the nearest miss count as that one. Or else, when the CPU
    itself misses the clock, noise would choose the design.
    """
    missing = [point for point in points if point.misses_clock]
    reached = {
        point.id: point.max_mhz / point.clock_mhz
        for point in missing
        if point.max_mhz and point.clock_mhz and point.clock_verdict != "does not fit"
    }
    most = max(reached.values(), default=0)

    def shortfall(point: PointResult) -> float | None:
        if point.id not in reached:
            return None
        if reached[point.id] >= most * (1 - point.error_of_max_mhz):
            return 1 - most
        return 1 - reached[point.id]

    return {point.id: shortfall(point) for point in missing}


def _distance(
    point: PointResult, constraints: Sequence[Constraint], clock_shortfall: float | None
) -> tuple[int, float]:
    """How many demands cannot be shown to hold at all, then the sum of the others' misses."""
    figures = [(each, point.figure(each.metric)) for each in constraints]
    unknown = sum(value is None for _, value in figures)
    miss = sum(max(0, each.miss(value)) for each, value in figures if value is not None)
    if clock_shortfall is None:
        return unknown + 1, miss
    return unknown, miss + clock_shortfall


def cost_of(point: PointResult, metric: str) -> float:
    value = point.figure(metric)
    return math.inf if value is None else METRICS[metric].cost(value)


def leaders_in(points: Sequence[PointResult], metric: str) -> list[PointResult]:
    """The best points in one metric, with those that are within its noise."""
    best = min(cost_of(point, metric) for point in points)
    slack = abs(best) * SYNTHESIS_NOISE if METRICS[metric].noisy and best != math.inf else 0
    return [point for point in points if cost_of(point, metric) <= best + slack]


def _rank(
    points: Sequence[PointResult], objectives: Sequence[str]
) -> tuple[PointResult, list[PointResult]]:
    """The winner, and those that tie with it on the first objective. Later ones break the tie."""
    tied = leaders = leaders_in(points, objectives[0]) if objectives else list(points)
    for metric in objectives[1:]:
        leaders = leaders_in(leaders, metric)
    best = min(leaders, key=lambda point: [cost_of(point, metric) for metric in objectives])
    return best, [point for point in tied if point is not best]
