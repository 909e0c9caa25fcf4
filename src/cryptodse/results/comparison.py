"""How one sweep differs from another."""

import math
from dataclasses import dataclass
from functools import cached_property

from cryptodse.registry import METRICS
from cryptodse.results.groups import target_of
from cryptodse.results.matching import match_points
from cryptodse.results.model import Results
from cryptodse.results.point import VERDICTS, PointResult

GATED = tuple(name for name, metric in METRICS.items() if metric.gated)


@dataclass(frozen=True)
class Pair:
    """A point of the first sweep, and its match in another."""

    before: PointResult
    after: PointResult

    @cached_property
    def same_unit(self) -> bool:
        old, new = target_of(self.before), target_of(self.after)
        return bool(old and new and old.unit == new.unit)

    def ratio(self, metric: str) -> float | None:
        """After over before; `None` unless both have the figure, in the same unit."""
        old, new = self.before.figure(metric), self.after.figure(metric)
        if old is None or new is None:
            return None
        if METRICS[metric].source.depends_on_target and not self.same_unit:
            return None
        return new / old if old else math.inf if new else 1

    def worsening(self, metric: str) -> float:
        """As a share of the figure before. Negative if it improved."""
        ratio = self.ratio(metric)
        return 0 if ratio is None else round(METRICS[metric].cost(ratio - 1), 12)

    def change(self, metric: str) -> float:
        """How far the figure moved, so that a half counts as much as a double."""
        ratio = self.ratio(metric)
        if ratio is None:
            return 0
        return abs(math.log(ratio)) if ratio else math.inf

    @property
    def now_fails(self) -> bool:
        return self.before.status == "ok" and self.after.status == "failed"

    def worse_metrics(self, tolerance: float) -> list[str]:
        return [metric for metric in GATED if self.worsening(metric) > tolerance]

    @property
    def meets_clock_worse(self) -> bool:
        """A doubt alone does not count: `worse_metrics` has the frequency itself."""
        old, new = self.before.clock_verdict, self.after.clock_verdict
        if not (old and new and self.after.misses_clock):
            return False
        return VERDICTS.index(new) > VERDICTS.index(old)


class Comparison:
    """Two sweeps: their matched points, and those that only one has."""

    def __init__(self, before: Results, after: Results) -> None:
        self.before, self.after = before, after
        self.pairs = [Pair(*pair) for pair in match_points(before.points, after.points)]
        old, new = {pair.before.id for pair in self.pairs}, {pair.after.id for pair in self.pairs}
        self.only_before = [point for point in before.points if point.id not in old]
        self.only_after = [point for point in after.points if point.id not in new]

    def lost_metrics(self) -> list[str]:
        """The figures that matched points had before, but that cannot be compared now."""
        pairs = [pair for pair in self.pairs if pair.after.status == "ok"]
        return [
            metric
            for metric in GATED
            if any(pair.before.figure(metric) and pair.ratio(metric) is None for pair in pairs)
        ]
