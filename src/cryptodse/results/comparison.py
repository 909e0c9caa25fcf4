"""How one sweep differs from another."""

import math
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from cryptodse.interfaces.metrics import METRICS
from cryptodse.results.choice import constraint_text
from cryptodse.results.groups import target_of
from cryptodse.results.labels import cell_text, value_text
from cryptodse.results.matching import match_points
from cryptodse.results.model import Results
from cryptodse.results.point import PointResult

# What is measured directly. The other metrics follow from these.
GATED = (
    *("cycles", "luts", "gate_equivalents", "ffs", "brams", "dsps"),
    *("logic_depth", "fmax_mhz", "code_bytes", "ram_bytes"),
)
_UNSET = "not set"


@dataclass(frozen=True)
class Pair:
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
        if METRICS[metric].source != "simulation" and not self.same_unit:
            return None
        return new / old if old else math.inf if new else 1

    def worsening(self, metric: str) -> float:
        """As a share of the figure before. Negative if it improved."""
        ratio = self.ratio(metric)
        return 0 if ratio is None else round(METRICS[metric].cost(ratio - 1), 12)

    def regressions(self, tolerance: float) -> list[str]:
        if self.before.status == "ok" and self.after.status == "failed":
            return [f"now fails: {self.after.error}"]
        found = [
            f"{metric} {cell_text(self.before, metric)} -> {cell_text(self.after, metric)}"
            + (f" ({worse:.1%} worse)" if worse < math.inf else "")
            for metric in GATED
            if (worse := self.worsening(metric)) > tolerance
        ]
        old, new = self.before.routing, self.after.routing
        if (
            old
            and new
            and new.verdict not in ("met", old.verdict)
            and old.verdict != "does not fit"
        ):
            found.append(f"routing: {new.verdict}")
        return found


class Comparison:
    def __init__(self, before: Results, after: Results) -> None:
        self.before, self.after = before, after
        self.pairs = [Pair(*pair) for pair in match_points(before.points, after.points)]
        old, new = {pair.before.id for pair in self.pairs}, {pair.after.id for pair in self.pairs}
        self.only_before = [point for point in before.points if point.id not in old]
        self.only_after = [point for point in after.points if point.id not in new]

    def differences(self) -> list[tuple[str, str, str]]:
        """Each setting, tool or flag that differs, with its value before and after."""
        settings: defaultdict[str, tuple[dict[str, None], ...]] = defaultdict(lambda: ({}, {}))
        for pair in (pair for pair in self.pairs if pair.before.id != pair.after.id):
            old, new = pair.before.params, pair.after.params
            if old == new:
                settings["your files"] = ({"as they were": None}, {"edited": None})
            for key in (key for key in old | new if old.get(key) != new.get(key)):
                for seen, params in zip(settings[key], (old, new), strict=True):
                    seen[value_text(params.get(key, _UNSET))] = None
        found = [(key, ", ".join(old), ", ".join(new)) for key, (old, new) in settings.items()]
        old, new = _set_up(self.before), _set_up(self.after)
        changed = (name for name in old | new if old.get(name) != new.get(name))
        return found + [(name, old.get(name, _UNSET), new.get(name, _UNSET)) for name in changed]

    def lost_metrics(self) -> list[str]:
        """The figures that matched points had before, but that cannot be compared now."""
        pairs = [pair for pair in self.pairs if pair.after.status == "ok"]
        return [
            metric
            for metric in GATED
            if any(pair.before.figure(metric) and pair.ratio(metric) is None for pair in pairs)
        ]


def _set_up(results: Results) -> dict[str, str]:
    goals = {
        "objectives": ", ".join(results.objectives),
        "constraints": "; ".join(map(constraint_text, results.constraints)),
    }
    flags = {f"{name} (flags)": text for name, text in results.flags.items()}
    return results.tools | flags | {name: text for name, text in goals.items() if text}
