"""The figures that hold a point against other points of its sweep."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from cryptodse.interfaces.metrics import Metric
from cryptodse.interfaces.params import Params
from cryptodse.interfaces.workload import BYTES
from cryptodse.measure.backend import Backend, Figures, Measured
from cryptodse.measure.cycle_metrics import CYCLES, PRIMITIVE_CYCLES, SIMULATION
from cryptodse.measure.throughput import duration_metric, rate

SPEEDUP = replace(rate("speedup", "Speed-up", "x"), short_heading="Speed-up")
PRIMITIVE_SPEEDUP = replace(
    rate("primitive_speedup", "Speed-up of the primitives", "x"),
    short_heading="Primitives'\nspeed-up",
)
BREAK_EVEN_BYTES = Metric(
    name="break_even_bytes",
    title="Break-even",
    unit="bytes",
    source=SIMULATION,
    scaling="derived",
    decimals=0,
    shown="page",
)


class Speedup(Backend):
    """Declares the metrics that need several points."""

    metrics = (SPEEDUP, PRIMITIVE_SPEEDUP, BREAK_EVEN_BYTES)

    def figures(self, measured: Measured) -> Figures:
        """None follows from one point alone. A sweep calls the two functions below."""
        return {}


def add_speedup(measured: Measured, candidates: Sequence[Measured | None]) -> None:
    """Against the fastest of the candidates for the baseline.

    If one of them was not timed, the fastest is unknown, and a slower one would flatter the point.
    """
    duration = duration_metric(measured.point.params)
    timed = [each for each in candidates if each and duration in each.figures]
    if duration not in measured.figures or not timed or len(timed) < len(candidates):
        return
    baseline = min(timed, key=lambda each: each.figures[duration])
    ours, theirs = measured.figures, baseline.figures
    measured.baseline_id = baseline.point.id
    ours[SPEEDUP] = theirs[duration] / ours[duration]
    if ours.get(PRIMITIVE_CYCLES) and theirs.get(PRIMITIVE_CYCLES):
        clock_ratio = ours[SPEEDUP] / (theirs[CYCLES] / ours[CYCLES])
        ours[PRIMITIVE_SPEEDUP] = clock_ratio * theirs[PRIMITIVE_CYCLES] / ours[PRIMITIVE_CYCLES]
    if _any_extrapolated([measured, *timed]):
        measured.extrapolated.add(SPEEDUP)


def add_break_even(sweep: Iterable[Measured]) -> None:
    """For each design that was swept over several sizes."""
    software: defaultdict[Params, list[Measured]] = defaultdict(list)
    curves: defaultdict[Params, list[Measured]] = defaultdict(list)
    for each in sweep:
        point = each.point
        if point.design.has_hardware:
            curves[Params({k: v for k, v in point.params.items() if k != BYTES.key})].append(each)
        else:
            software[point.conditions].append(each)
    for curve in curves.values():
        if len(curve) > 1:
            _add_break_even_of(curve, software)


def _add_break_even_of(
    curve: Sequence[Measured], software: Mapping[Params, list[Measured]]
) -> None:
    """The smallest size from which the design beats all software, at every size that was swept.

    It goes down from the largest size until software wins. The last win and that first loss decide.
    """
    duration = duration_metric(curve[0].point.params)
    size: int | None = None
    last_win: list[Measured] = []
    first_loss: list[Measured] = []
    for own in sorted(curve, key=lambda each: each.point.params[BYTES], reverse=True):
        rivals = software.get(own.point.conditions, [])
        if not rivals or any(duration not in each.figures for each in (own, *rivals)):
            return  # what was not measured might have won
        if own.figures[duration] >= min(each.figures[duration] for each in rivals):
            first_loss = [own, *rivals]
            break
        size, last_win = own.point.params[BYTES], [own, *rivals]
    if size is None:
        return
    for each in curve:
        each.figures[BREAK_EVEN_BYTES] = size
        if _any_extrapolated([*last_win, *first_loss]):
            each.extrapolated.add(BREAK_EVEN_BYTES)


def _any_extrapolated(points: Iterable[Measured]) -> bool:
    return any(CYCLES in each.extrapolated for each in points)
