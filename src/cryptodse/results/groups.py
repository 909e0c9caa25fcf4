"""Points that may be ranked against each other."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from cryptodse.interfaces.metrics import FPGA_AREA, AreaMetrics
from cryptodse.results.labels import is_of_workload, value_text, workload_title
from cryptodse.results.pareto import pareto_front
from cryptodse.results.point import PointResult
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

    def front(self, metrics: Sequence[str] = ()) -> list[PointResult]:
        """The points that no other beats on all the metrics; by default, added area and cycles."""
        finished = (p for p in self.points if p.status == "ok" and (self.unit or metrics))
        return pareto_front(finished, metrics or (self.area.added, "cycles"))

    def area_caveats(self, point: PointResult) -> list[str]:
        """Why the point's throughput per area does not compare with the others' as it stands."""
        blocks = {"BRAM": point.metrics.brams, "DSP": point.metrics.dsps}
        caveats = [f"also uses {count} {name}" for name, count in blocks.items() if count]
        if self._hold_different_algorithms and (held := _held_by(point)):
            caveats.append(f"holds {', '.join(held)}")
        return caveats

    @cached_property
    def _hold_different_algorithms(self) -> bool:
        kinds: defaultdict[str, set[str]] = defaultdict(set)
        for key, value in (item for point in self.points for item in point.params.items()):
            if key.endswith("core.algorithms"):
                kinds[key].add(value_text(value))
        return self.unit is not None and any(len(each) > 1 for each in kinds.values())


def _held_by(point: PointResult) -> list[str]:
    lists = (value for key, value in point.params.items() if key.endswith("core.algorithms"))
    return [name for each in lists for name in value_text(each).split("+")]


def group_points(points: Sequence[PointResult]) -> list[Group]:
    groups: dict[frozenset[tuple[str, str]], list[PointResult]] = {}
    for point in points:
        shared = ((k, value_text(v)) for k, v in point.params.items() if is_of_workload(k))
        groups.setdefault(frozenset(shared), []).append(point)
    return [Group(workload_title(members[0].params), members) for members in groups.values()]
