"""Why a design was chosen, in sentences."""

from collections.abc import Mapping, Sequence

from cryptodse.interfaces.metrics import SYNTHESIS_NOISE, Constraint
from cryptodse.interfaces.system import CLOCK_MHZ, MAX_CLOCK
from cryptodse.measure.area_metrics import ASIC, FPGA
from cryptodse.measure.clock import runs_at_max_clock
from cryptodse.registry import METRICS
from cryptodse.report.clock import clock_texts
from cryptodse.report.labels import cell_text, figure_text
from cryptodse.report.notes import area_caveats, constraint_text
from cryptodse.results.choice import Choice, cost_of, leaders_in
from cryptodse.results.groups import Group
from cryptodse.results.model import Results
from cryptodse.results.point import PointResult

_NAMED_TIES = 3


def choice_heading(choice: Choice) -> str:
    if choice.meets:
        return "Best"
    return f"No design meets the {'constraints' if choice.constraints else 'clock'}. Nearest miss"


def reasons_for(
    choice: Choice, group: Group, results: Results, labels: Mapping[str, str]
) -> list[str]:
    best, points = choice.point, group.finished
    if choice.meets:
        reasons = _why_best(choice, labels, is_of_all=len(choice.candidates) == len(points))
        if len(choice.candidates) < len(points) or choice.constraints:
            reasons.append(_why_allowed(choice, points))
    else:
        reasons = _why_missed(choice)
    if best.clock_verdict not in (None, "met") or runs_at_max_clock(best.params):
        reasons += [f"It {text}." for text in clock_texts(best)]
    if best.timing and all(point.misses_clock for point in points):
        reasons.append(f"Lower {CLOCK_MHZ.key}, or set it to {MAX_CLOCK}.")
    goals = (METRICS[name] for name in results.goal_metrics if name in METRICS)
    if any(metric.source in (FPGA, ASIC) for metric in goals):
        reasons += [f"It {caveat}." for caveat in area_caveats(group, best)]
    limited = {METRICS[each.metric] for each in choice.constraints}
    if any(metric.source is FPGA for metric in limited):
        used = (METRICS[name] for name in group.resources if best.figure(name))
        if free := [metric for metric in used if metric not in limited]:
            titles = " or ".join(metric.title for metric in free)
            keys = " and ".join(f"`{metric.name}`" for metric in free)
            reasons.append(f"No constraint limits its {titles}: add {keys}.")
    if best.routing is None and best.metrics.luts and any(point.routing for point in points):
        basis = "an estimate" if best.timing else "an assumption"
        reasons.append(f"It was not routed, so its clock is {basis}.")
    if any(point.basis for point in points):
        reasons.append("A figure with ~ is extrapolated.")
    if best.metrics.assumed_cycles:
        reasons.append(f"{cell_text(best, 'assumed_cycles')} of its cycles are your assumption.")
    if choice.ignored:
        reasons.append(f"Not measured here, so not considered: {', '.join(choice.ignored)}.")
    if failed := len(group.points) - len(points):
        reasons.append(f"Failed, so not considered: {failed} of {len(group.points)} designs.")
    return reasons


def _why_best(choice: Choice, labels: Mapping[str, str], *, is_of_all: bool) -> list[str]:
    if not choice.objectives:
        return []
    best, (first, *later) = choice.point, choice.objectives
    own = figure_text(best, first)

    def named(point: PointResult) -> str:
        return f"{labels[point.id]} ({cell_text(point, first)})"

    if not choice.ties:
        others = [p for p in choice.candidates if p is not best and p.figure(first) is not None]
        if not others:
            return [f"It has {own}."]
        runner_up = min(others, key=lambda point: cost_of(point, first))
        leads = "It leads" if is_of_all else "Of the designs that are allowed, it leads"
        return [f"{leads} with {own}; next is {named(runner_up)}."]

    tie = f"At {own} it is in a tie with {', '.join(map(named, choice.ties[:_NAMED_TIES]))}"
    if len(choice.ties) > _NAMED_TIES:
        tie += f" and {len(choice.ties) - _NAMED_TIES} more"
    if METRICS[first].noisy:
        tie += f", within synthesis noise ({SYNTHESIS_NOISE:.0%})"
    left = [best, *choice.ties]
    for metric in later:
        left = leaders_in(left, metric)
        if len(left) == 1:
            return [f"{tie}.", f"It wins the tie with {figure_text(best, metric)}."]
    return [f"{tie}."]


def _why_allowed(choice: Choice, points: Sequence[PointResult]) -> str:
    best = choice.point

    def held(constraint: Constraint) -> str:
        value = best.figure(constraint.metric)
        has = f"it has {cell_text(best, constraint.metric)}"
        if value and METRICS[constraint.metric].noisy and -constraint.miss(value) < SYNTHESIS_NOISE:
            has += ", a margin within synthesis noise"
        return f"{constraint_text(constraint)} ({has})"

    demands = [*map(held, choice.constraints)]
    if best.routing or any(point.misses_clock for point in points):
        demands.append("the clock")
    return f"{len(choice.candidates)} of {len(points)} designs meet: {'; '.join(demands)}."


def _why_missed(choice: Choice) -> list[str]:
    point, reasons = choice.point, []
    for constraint in choice.constraints:
        value = point.figure(constraint.metric)
        if value is None:
            reasons.append(f"It has no figure to show {constraint_text(constraint)}.")
        elif constraint.miss(value) > 0:
            reasons.append(miss_text(point, constraint))
    return reasons


def miss_text(point: PointResult, broken: Constraint) -> str:
    share = f", {broken.miss(point.figure(broken.metric) or 0):.1%} off" if broken.limit else ""
    return f"It misses {constraint_text(broken)}: it has {cell_text(point, broken.metric)}{share}."
