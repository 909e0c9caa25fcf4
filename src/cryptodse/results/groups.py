"""Points that may be ranked against each other."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from cryptodse.interfaces.metrics import FPGA_AREA, AreaMetrics
from cryptodse.results.labels import is_of_workload, value_text, workload_title
from cryptodse.results.model import PointResult
from cryptodse.results.pareto import pareto_front
from cryptodse.synth.targets import TARGETS, Target


def target_of(point: PointResult) -> Target | None:
    return TARGETS.get(str(point.params.get("synthesis.target", "xcup")))


@dataclass(frozen=True)
class Group:
    """The points of one workload on one synthesis target."""

    title: str
    points: list[PointResult]

    @property
    def unit(self) -> str | None:
        target = target_of(self.points[0])
        return target.unit if target else None

    @property
    def area(self) -> AreaMetrics:
        target = target_of(self.points[0])
        return target.area if target else FPGA_AREA

    def front(self) -> list[PointResult]:
        """The points that no other beats on both added area and cycles, smallest first."""
        finished = (point for point in self.points if point.status == "ok" and self.unit)
        return pareto_front(finished, (self.area.added, "cycles"))

    def area_caveats(self, point: PointResult) -> list[str]:
        """Why the point's throughput per area does not compare with the others' as it stands."""
        blocks = {"BRAM": point.metrics.brams, "DSP": point.metrics.dsps}
        caveats = [f"also uses {count} {name}" for name, count in blocks.items() if count]
        if self._hold_different_algorithms and (held := point.params.get("core.algorithms")):
            caveats.append(f"holds {value_text(held).replace('+', ', ')}")
        return caveats

    @cached_property
    def _hold_different_algorithms(self) -> bool:
        held = (point.params.get("core.algorithms") for point in self.points)
        return self.unit is not None and len({value_text(each) for each in held if each}) > 1


def group_points(points: Sequence[PointResult]) -> list[Group]:
    groups: dict[frozenset[tuple[str, str]], list[PointResult]] = {}
    for point in points:
        shared = ((k, value_text(v)) for k, v in point.params.items() if is_of_workload(k))
        groups.setdefault(frozenset(shared), []).append(point)
    return [Group(workload_title(members[0].params), members) for members in groups.values()]
