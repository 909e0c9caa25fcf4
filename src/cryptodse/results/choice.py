"""Choose the best design of a group, and say why."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cryptodse.interfaces.metrics import METRICS, SYNTHESIS_NOISE, Constraint
from cryptodse.results.groups import Group
from cryptodse.results.labels import cell_text, figure_text
from cryptodse.results.model import Results
from cryptodse.results.point import PointResult

_NAMED_TIES = 3


@dataclass(frozen=True)
class Choice:
    """The best design that `meets` the constraints, or else the nearest miss."""

    point: PointResult
    meets: bool
    ties: list[PointResult]
    reasons: list[str]

    @property
    def heading(self) -> str:
        return "Best" if self.meets else "No design meets the constraints. Nearest miss"


def choose(group: Group, results: Results, labels: Mapping[str, str]) -> Choice | None:
    """`None` if every point failed."""
    points = [point for point in group.points if point.status == "ok"]
    if not points:
        return None

    def measured(metric: str) -> bool:
        return metric in METRICS and any(point.figure(metric) is not None for point in points)

    # Without synthesis software still has an area, of 0, and would win on it unopposed.
    def comparable(metric: str) -> bool:
        return measured(metric) and bool(group.unit or METRICS[metric].source == "simulation")

    constraints = [each for each in results.constraints if comparable(each.metric)]
    stated = [*results.objectives, *(each.metric for each in results.constraints)]
    ranked = [*results.objectives, "throughput_mbps", "cycles", group.area.added]
    objectives = [metric for metric in dict.fromkeys(ranked) if comparable(metric)]
    distances = {point.id: _distance(point, constraints) for point in points}
    nearest = min(distances.values())
    candidates = [point for point in points if distances[point.id] == nearest]
    best, ties = _rank(candidates, objectives)

    meets = not any(nearest)
    if meets:
        reasons = _why_best(best, ties, candidates, objectives, labels)
        if len(candidates) < len(points) or constraints:
            reasons.append(_why_allowed(best, constraints, len(candidates), len(points)))
    else:
        reasons = _why_missed(best, constraints)
    if any(METRICS[metric].source in ("fpga", "asic") for metric in stated if metric in METRICS):
        reasons += [f"It {caveat}." for caveat in group.area_caveats(best)]
    if best.routing is None and best.metrics.luts and any(point.routing for point in points):
        reasons.append("It was not routed, so its clock is an assumption.")
    if any(point.basis for point in points):
        reasons.append("A figure with ~ is extrapolated.")
    if best.metrics.assumed_cycles:
        reasons.append(f"{cell_text(best, 'assumed_cycles')} of its cycles are your assumption.")
    if ignored := [metric for metric in dict.fromkeys(stated) if not comparable(metric)]:
        reasons.append(f"Not measured here, so not considered: {', '.join(ignored)}.")
    if failed := len(group.points) - len(points):
        reasons.append(f"Failed, so not considered: {failed} of {len(group.points)} designs.")
    return Choice(best, meets, ties if meets else [], reasons)


def constraint_text(constraint: Constraint) -> str:
    bound = "at most" if constraint.bound == "max" else "at least"
    limit = f"{constraint.limit:,}"
    metric = METRICS.get(constraint.metric)
    return f"{bound} {metric.phrase.format(limit) if metric else f'{limit} {constraint.metric}'}"


def _distance(point: PointResult, constraints: Sequence[Constraint]) -> tuple[int, float]:
    """How many demands cannot be shown to hold at all, then the sum of the others' misses."""
    figures = [(each, point.figure(each.metric)) for each in constraints]
    unknown = sum(value is None for _, value in figures)
    miss = sum(max(0, each.miss(value)) for each, value in figures if value is not None)
    if point.routing and point.routing.verdict != "met":
        clock, fmax = point.params.get("system.clock_mhz"), point.metrics.fmax_mhz
        if fmax and isinstance(clock, int | float):
            return unknown, miss + 1 - fmax / clock
        return unknown + 1, miss
    return unknown, miss


def _cost(point: PointResult, metric: str) -> float:
    value = point.figure(metric)
    return math.inf if value is None else METRICS[metric].cost(value)


def _leaders(points: Sequence[PointResult], metric: str) -> list[PointResult]:
    best = min(_cost(point, metric) for point in points)
    slack = abs(best) * SYNTHESIS_NOISE if METRICS[metric].noisy and best != math.inf else 0
    return [point for point in points if _cost(point, metric) <= best + slack]


def _rank(
    points: Sequence[PointResult], objectives: Sequence[str]
) -> tuple[PointResult, list[PointResult]]:
    """The winner, and those that tie with it on the first objective. Later ones break the tie."""
    tied = leaders = _leaders(points, objectives[0]) if objectives else list(points)
    for metric in objectives[1:]:
        leaders = _leaders(leaders, metric)
    best = min(leaders, key=lambda point: [_cost(point, metric) for metric in objectives])
    return best, [point for point in tied if point is not best]


def _why_best(
    best: PointResult,
    ties: Sequence[PointResult],
    candidates: Sequence[PointResult],
    objectives: Sequence[str],
    labels: Mapping[str, str],
) -> list[str]:
    if not objectives:
        return []
    first = objectives[0]
    own = figure_text(best, first)

    def named(point: PointResult) -> str:
        return f"{labels[point.id]} ({cell_text(point, first)})"

    if not ties:
        others = [p for p in candidates if p is not best and p.figure(first) is not None]
        if not others:
            return [f"It has {own}."]
        return [
            f"It leads with {own}; next is {named(min(others, key=lambda p: _cost(p, first)))}."
        ]
    names = ", ".join(map(named, ties[:_NAMED_TIES]))
    names += f" and {len(ties) - _NAMED_TIES} more" * (len(ties) > _NAMED_TIES)
    noise = f", within synthesis noise ({SYNTHESIS_NOISE:.0%})" * METRICS[first].noisy
    reasons = [f"At {own} it is in a tie with {names}{noise}."]
    left = [best, *ties]
    for metric in objectives[1:]:
        if len(left := _leaders(left, metric)) == 1:
            return [*reasons, f"It wins the tie with {figure_text(best, metric)}."]
    return reasons


def _why_allowed(best: PointResult, constraints: Sequence[Constraint], met: int, of: int) -> str:
    def held(constraint: Constraint) -> str:
        value = best.figure(constraint.metric) or 0
        close = METRICS[constraint.metric].noisy and -constraint.miss(value) < SYNTHESIS_NOISE
        margin = ", a margin within synthesis noise" * bool(close and value)
        return (
            f"{constraint_text(constraint)} (it has {cell_text(best, constraint.metric)}{margin})"
        )

    demands = [*map(held, constraints), *["the clock when routed"] * bool(best.routing)]
    return f"{met} of {of} designs meet: {'; '.join(demands) or 'the clock when routed'}."


def _why_missed(point: PointResult, constraints: Sequence[Constraint]) -> list[str]:
    reasons = []
    for constraint in constraints:
        value, wanted = point.figure(constraint.metric), constraint_text(constraint)
        if value is None:
            reasons.append(f"It has no figure to show {wanted}.")
        elif (miss := constraint.miss(value)) > 0:
            share = f", {miss:.1%} off" * bool(constraint.limit)
            reasons.append(
                f"It misses {wanted}: it has {cell_text(point, constraint.metric)}{share}."
            )
    if point.routing and point.routing.verdict != "met":
        reasons.append(f"It {routing_text(point)}.")
    return reasons


def routing_text(point: PointResult) -> str:
    """What routing found, for a sentence about the point."""
    routing = point.routing
    if routing is None:
        return "was not routed"
    how = f"{'with' if routing.with_cpu else 'without'} the CPU, seed {routing.seed}"
    if routing.verdict == "does not fit":
        return f"does not fit the {routing.device} device ({how}): it needs {routing.overflow}"
    verb = "meets" if routing.verdict == "met" else "misses"
    clock, fmax = point.params.get("system.clock_mhz"), point.metrics.fmax_mhz
    return f"{verb} its {clock} MHz clock: routed at {fmax} MHz ({routing.device}, {how})"
