"""Match the points of two sweeps by their parameters."""

from collections import defaultdict
from collections.abc import Sequence

from cryptodse.results.point import PointResult
from cryptodse.results.settings import value_text

Points = Sequence[PointResult]


def match_points(before: Points, after: Points) -> list[tuple[PointResult, PointResult]]:
    """Equal points first; the rest may differ in what was changed for a whole sweep."""
    by_id = {point.id: point for point in before}
    pairs = [(by_id[point.id], point) for point in after if point.id in by_id]
    matched = {point.id for _, point in pairs}
    ignored = _changed_throughout(before, after)

    def identity(point: PointResult) -> frozenset[tuple[str, str]]:
        return frozenset((k, value_text(v)) for k, v in point.params.items() if k not in ignored)

    left: defaultdict[object, list[PointResult]] = defaultdict(list)
    for point in before:
        if point.id not in matched:
            left[identity(point)].append(point)
    pairs += [(old, new) for new in after if new.id not in matched for old in left[identity(new)]]
    order = {point.id: index for index, point in enumerate(before)}
    return sorted(pairs, key=lambda pair: order[pair[0].id])


def _changed_throughout(before: Points, after: Points) -> set[str]:
    """The keys that one sweep holds at a value which the other never takes."""
    old, new = _values(before), _values(after)
    changed = {
        key
        for key in old.keys() | new.keys()
        if key != "coupling"
        and old[key].isdisjoint(new[key])
        and 1 in (len(old[key]), len(new[key]))
    }
    of_design = {
        key
        for key in changed
        if old[key] and new[key] and not key.startswith(("system.", "synthesis."))
    }
    # With several of these changed, the sweeps are about different things.
    return changed - of_design if len(of_design) > 1 else changed


def _values(points: Points) -> defaultdict[str, set[str]]:
    values: defaultdict[str, set[str]] = defaultdict(set)
    for point in points:
        for key, value in point.params.items():
            values[key].add(value_text(value))
    return values
