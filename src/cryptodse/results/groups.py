"""Points that may be compared with each other: their names, and their Pareto front."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from cryptodse.results.model import PointResult, Value


@dataclass(frozen=True)
class Group:
    """The points of one workload on one synthesis target."""

    title: str
    points: list[PointResult]

    def front(self, area: str = "luts") -> list[PointResult]:
        """The points that no other beats on both cycles and `area`, smallest first."""
        costs = [
            ((getattr(p.metrics, area), p.metrics.cycles), p)
            for p in self.points
            if p.metrics.cycles and p.metrics.system_luts is not None
        ]
        front, best = [], (math.inf, math.inf)
        for cost, point in sorted(costs, key=lambda item: item[0]):
            if cost[1] < best[1] or cost == best:
                front.append(point)
                best = cost
        return front


def group_points(points: Sequence[PointResult]) -> list[Group]:
    groups: dict[str, list[PointResult]] = {}
    for point in points:
        groups.setdefault(workload_title(point.params), []).append(point)
    return [Group(title, members) for title, members in groups.items()]


def workload_title(params: Mapping[str, Value]) -> str:
    parts = [str(params.get("workload.algorithm")), size_text(params.get("workload.bytes"))]
    for key, value in params.items():
        if key.startswith("workload.") and key not in ("workload.algorithm", "workload.bytes"):
            parts.append(_setting(key, value))
    target = params.get("synthesis.target", "none")
    return ", ".join(parts) + ("" if target == "none" else f" on {target}")


def design_labels(all_params: Iterable[Mapping[str, Value]]) -> list[str]:
    """For each point, its coupling and whatever else tells it from others of its workload."""
    titled = [(workload_title(params), params) for params in all_params]
    seen: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    for title, params in titled:
        for key, value in params.items():
            if key != "coupling":
                seen[title, key].add(value_text(value))

    def label(title: str, params: Mapping[str, Value]) -> str:
        telling = [key for key in params if key == "firmware" or len(seen[title, key]) > 1]
        words = [_setting(key, params[key]) for key in telling if params[key] is not False]
        return " ".join([str(params.get("coupling")), *words])

    return [label(title, params) for title, params in titled]


def value_text(value: object) -> str:
    if isinstance(value, list | tuple):
        return "+".join(value)
    return str(value).lower() if isinstance(value, bool) else str(value)


def size_text(size: object) -> str:
    for unit, name in ((1 << 20, "MiB"), (1 << 10, "KiB")):
        if isinstance(size, int) and size and size % unit == 0:
            return f"{size // unit} {name}"
    return f"{size} B"


def _setting(key: str, value: object) -> str:
    name = key.rpartition(".")[2]
    if isinstance(value, str) and not key.startswith("core."):
        return value
    return name if value is True else f"{name}={value_text(value)}"
