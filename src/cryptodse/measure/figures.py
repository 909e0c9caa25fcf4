"""Put a point through the back ends: first for their stages, then for their figures."""

from collections.abc import Iterable, Mapping

from cryptodse.errors import StageError
from cryptodse.measure.area import NETLIST_CHECK
from cryptodse.measure.backend import Backend, Measured
from cryptodse.measure.extrapolation import EXTRAPOLATION_FACT
from cryptodse.measure.limits import Limits
from cryptodse.measure.simulation import RUN
from cryptodse.points.point import Point
from cryptodse.stages.stage import Artifact, Outcome, Stage


def stages_of(point: Point, limits: Limits, backends: Iterable[Backend]) -> dict[str, Stage]:
    """By role."""
    stages: dict[str, Stage] = {}
    for backend in backends:
        own = backend.stages(point, limits)
        assert not own.keys() & stages.keys(), "two back ends use one role"
        stages |= own
    return stages


def figures_of(
    point: Point, outcomes: Mapping[str, Outcome], backends: Iterable[Backend]
) -> Measured:
    """`outcomes` are those of its stages, by role."""
    facts = {role: each.facts for role, each in outcomes.items() if isinstance(each, Artifact)}
    has_wrong_netlist = isinstance(outcomes.get(NETLIST_CHECK), StageError)
    measured = Measured(point, facts, has_wrong_netlist=has_wrong_netlist)
    is_extrapolated = EXTRAPOLATION_FACT in facts.get(RUN, {})
    for backend in backends:
        for metric, value in backend.figures(measured).items():
            assert metric in backend.metrics, f"{metric.name} is not declared"
            if has_wrong_netlist and metric.source.depends_on_target:
                continue  # those cells are not the design's
            measured.figures[metric] = metric.rounded(value)
            if is_extrapolated and metric.scaling != "fixed":
                measured.extrapolated.add(metric)
    return measured
