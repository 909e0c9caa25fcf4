"""Pareto fronts."""

from collections.abc import Iterable, Sequence

from cryptodse.registry import METRICS
from cryptodse.results.point import PointResult


def costs(point: PointResult, metrics: Sequence[str]) -> tuple[float, ...] | None:
    """Lower is better in each place. `None` if the point lacks a figure other than a resource."""
    found = []
    for metric in map(METRICS.__getitem__, metrics):
        value = point.figure(metric.name)
        if value is None and not metric.is_resource:
            return None
        found.append(metric.cost(value or 0))
    return tuple(found)


def pareto_front(points: Iterable[PointResult], metrics: Sequence[str]) -> list[PointResult]:
    """The points that no other matches on every metric and beats on one, by the first metric."""
    costed = [(cost, point) for point in points if (cost := costs(point, metrics)) is not None]
    front: list[tuple[tuple[float, ...], PointResult]] = []
    for cost, point in sorted(costed, key=lambda item: item[0]):
        if not any(_beats(other, cost) for other, _ in reversed(front)):
            front.append((cost, point))
    return [point for _, point in front]


def _beats(one: tuple[float, ...], other: tuple[float, ...]) -> bool:
    return one != other and all(a <= b for a, b in zip(one, other, strict=True))
