"""Points that may be ranked against each other."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from cryptodse.interfaces.algorithm import CORE_ALGORITHMS
from cryptodse.interfaces.metrics import Metric
from cryptodse.measure.area_metrics import AreaMetrics, area_metrics
from cryptodse.measure.clock import runs_at_max_clock
from cryptodse.measure.cycle_metrics import CYCLES
from cryptodse.measure.throughput import MICROSECONDS, OPERATIONS_PER_SECOND, THROUGHPUT_MBPS
from cryptodse.registry import RESOURCES
from cryptodse.results.pareto import pareto_front
from cryptodse.results.point import PointResult
from cryptodse.results.settings import is_of_workload, value_text
from cryptodse.synth.targets import TARGET, TARGETS, Target


def _target_name(point: PointResult) -> str:
    return str(point.params.get(TARGET.key, TARGET.default))


def target_of(point: PointResult) -> Target | None:
    return TARGETS.get(_target_name(point))


@dataclass(frozen=True)
class Group:
    """The points of one workload on one synthesis target."""

    points: list[PointResult]

    @property
    def unit(self) -> str | None:
        target = target_of(self.points[0])
        return target.unit if target else None

    @property
    def area(self) -> AreaMetrics:
        return area_metrics(_target_name(self.points[0]))

    @property
    def throughput(self) -> Metric:
        """The rate in which its algorithm counts its work."""
        if any(point.figure(OPERATIONS_PER_SECOND.name) for point in self.points):
            return OPERATIONS_PER_SECOND
        return THROUGHPUT_MBPS

    @property
    def duration(self) -> Metric:
        """The cycles, or the time if a design runs at its own clock."""
        is_timed = any(runs_at_max_clock(point.params) for point in self.points)
        return MICROSECONDS if is_timed else CYCLES

    @property
    def finished(self) -> list[PointResult]:
        return [point for point in self.points if point.status == "ok"]

    @property
    def resources(self) -> list[str]:
        """Those that some design uses beside its area, such as BRAMs."""
        return [name for name in RESOURCES if any(point.figure(name) for point in self.finished)]

    def front(self, metrics: Sequence[str] = ()) -> list[PointResult]:
        """The points that no other beats on all the metrics.

        By default those are the added area, the duration, and any resources.
        """
        if metrics:
            return pareto_front(self.finished, metrics)
        if self.unit is None:
            return []
        return self.front((self.area.added.name, self.duration.name, *self.resources))

    @cached_property
    def holds_different_algorithms(self) -> bool:
        """Whether its cores differ in what they can do, so that their areas do not compare."""
        kinds: defaultdict[str, set[str]] = defaultdict(set)
        for point in self.points:
            for key, value in point.params.items():
                if key.endswith(CORE_ALGORITHMS.key):
                    kinds[key].add(value_text(value))
        return self.unit is not None and any(len(each) > 1 for each in kinds.values())


def group_points(points: Sequence[PointResult]) -> list[Group]:
    groups: dict[frozenset[tuple[str, str]], list[PointResult]] = {}
    for point in points:
        shared = ((k, value_text(v)) for k, v in point.params.items() if is_of_workload(k))
        groups.setdefault(frozenset(shared), []).append(point)
    return [Group(members) for members in groups.values()]
