"""Sweeps compared with the first of them, as a page and in the terminal."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from rich.console import Console
from rich.text import Text

from cryptodse.registry import METRICS
from cryptodse.report.html import render
from cryptodse.report.labels import cell_text, group_title, labels_by_id, marked, workload_title
from cryptodse.report.notes import constraint_text
from cryptodse.report.terminal import plain_table, short_heading
from cryptodse.results.comparison import GATED, Comparison, Pair
from cryptodse.results.groups import group_points
from cryptodse.results.model import Results
from cryptodse.results.point import PointResult
from cryptodse.results.settings import value_text

_TERMINAL_ROWS = 40
_LEADING_CHANGES = 5
_UNSET = "not set"


@dataclass(frozen=True)
class Compared:
    """A comparison, with the names that the user gave to its two sides."""

    before: str
    after: str
    comparison: Comparison
    tolerance: float | None

    @cached_property
    def _labels(self) -> dict[str, str]:
        sweeps = self.comparison.after, self.comparison.before
        return {id: label for each in sweeps for id, label in labels_by_id(each.points).items()}

    def name(self, point: PointResult) -> str:
        return f"{self._labels[point.id]} ({workload_title(point.params)})"

    def pair_name(self, pair: Pair) -> str:
        """Several points may be matched with one, so the name says how this one differs."""
        old, new = pair.before.params, pair.after.params
        changed = [f"{key}={new[key]}" for key in new if key in old and old[key] != new[key]]
        name = self.name(pair.before)
        return f"{name} -> {', '.join(changed)}" if changed else name

    @cached_property
    def metrics(self) -> list[str]:
        points = [point for pair in self.comparison.pairs for point in (pair.before, pair.after)]
        return [metric for metric in GATED if any(point.figure(metric) for point in points)]

    @cached_property
    def regressions(self) -> list[str]:
        if self.tolerance is None:
            return []
        found = ((pair, _regressions(pair, self.tolerance)) for pair in self.comparison.pairs)
        return [f"{self.pair_name(pair)}: {'; '.join(texts)}" for pair, texts in found if texts]

    @cached_property
    def pairs_by_change(self) -> list[Pair]:
        """The largest change first, for better or worse. A change of status is the largest."""

        def size(pair: Pair) -> float:
            if pair.before.status != pair.after.status:
                return math.inf
            return max((pair.change(metric) for metric in self.metrics), default=0)

        return sorted(self.comparison.pairs, key=size, reverse=True)

    @property
    def largest_changes(self) -> list[str]:
        described = ((pair, self._largest_change(pair)) for pair in self.pairs_by_change)
        changes = [f"{self.pair_name(pair)}: {text}" for pair, text in described if text]
        return changes[:_LEADING_CHANGES]

    def _largest_change(self, pair: Pair) -> str | None:
        if pair.before.status != pair.after.status:
            return "now fails" if pair.now_fails else "no longer fails"
        metric = max(self.metrics, key=pair.change, default=None)
        if metric is None or not pair.change(metric):
            return None
        verdict = "worse" if pair.worsening(metric) > 0 else "better"
        if 0 < (pair.ratio(metric) or 0) < math.inf:
            verdict = f"{ratio_text(pair, metric)}x, {verdict}"
        figures = f"{cell_text(pair.before, metric)} to {cell_text(pair.after, metric)}"
        return f"{METRICS[metric].heading} from {figures} ({verdict})"

    @property
    def summary(self) -> str:
        comparison, sentences = self.comparison, []
        if any(pair.before.basis or pair.after.basis for pair in comparison.pairs):
            sentences.append("A figure with ~ is extrapolated.")
        if estimates := [name for name in self.metrics if METRICS[name].is_estimate]:
            sentences.append(f"Estimates: {', '.join(estimates)}.")
        sentences.append(
            f"{len(comparison.pairs)} points match; {len(comparison.only_before)} only in "
            f"{self.before}, {len(comparison.only_after)} only in {self.after}."
        )
        if lost := comparison.lost_metrics():
            sentences.append(f"Not compared, being in another unit or missing: {', '.join(lost)}.")
        return " ".join(sentences)

    @property
    def differences(self) -> list[tuple[str, str, str]]:
        """Each setting, tool or flag that differs, with its value before and after."""
        settings: defaultdict[str, tuple[dict[str, None], ...]] = defaultdict(lambda: ({}, {}))
        for pair in self.comparison.pairs:
            if pair.before.id == pair.after.id:
                continue
            old, new = pair.before.params, pair.after.params
            if old == new:
                settings["your files"] = ({"as they were": None}, {"edited": None})
            for key in (key for key in old | new if old.get(key) != new.get(key)):
                for seen, params in zip(settings[key], (old, new), strict=True):
                    seen[value_text(params.get(key, _UNSET))] = None
        found = [(key, ", ".join(old), ", ".join(new)) for key, (old, new) in settings.items()]
        old, new = _set_up(self.comparison.before), _set_up(self.comparison.after)
        changed = (name for name in old | new if old.get(name) != new.get(name))
        return found + [(name, old.get(name, _UNSET), new.get(name, _UNSET)) for name in changed]


def _set_up(results: Results) -> dict[str, str]:
    goals = {
        "objectives": ", ".join(results.objectives),
        "constraints": "; ".join(map(constraint_text, results.constraints)),
    }
    flags = {f"{name} (flags)": text for name, text in results.flags.items()}
    return results.tools | flags | {name: text for name, text in goals.items() if text}


def _regressions(pair: Pair, tolerance: float) -> list[str]:
    if pair.now_fails:
        return [f"now fails: {pair.after.error}"]
    found = []
    for metric in pair.worse_metrics(tolerance):
        change = f"{metric} {cell_text(pair.before, metric)} -> {cell_text(pair.after, metric)}"
        worsening = pair.worsening(metric)
        found.append(change if worsening == math.inf else f"{change} ({worsening:.1%} worse)")
    if pair.meets_clock_worse:
        is_routed = pair.after.routing and pair.after.routing.verdict != "met"
        found.append(
            f"{'routing' if is_routed else 'estimated timing'}: {pair.after.clock_verdict}"
        )
    return found


def ratio_text(pair: Pair, metric: str) -> str:
    ratio = pair.ratio(metric)
    if ratio is None or ratio == math.inf:
        return "-" if ratio is None else "new"
    return marked(f"{ratio:.3f}", extrapolated=metric in pair.before.basis | pair.after.basis)


def print_comparison(console: Console, compared: Compared) -> None:
    comparison, metrics = compared.comparison, compared.metrics
    console.print(Text(f"{compared.after} over {compared.before}: {compared.summary}"))
    for name, old, new in compared.differences:
        console.print(Text(f"  {name}: {old} -> {new}"))
    changed = [
        pair
        for pair in compared.pairs_by_change
        if pair.before.status != pair.after.status or any(map(pair.worsening, metrics))
    ]
    table = plain_table(f"Ratios of the {len(changed)} points that changed, largest change first")
    table.add_column("Design", overflow="fold", min_width=20)
    for metric in metrics:
        table.add_column(short_heading(metric), justify="right", no_wrap=True)
    for pair in changed[:_TERMINAL_ROWS]:
        name = compared.pair_name(pair)
        if pair.after.status == "failed":
            name += " FAILED"
        table.add_row(Text(name), *(ratio_text(pair, metric) for metric in metrics))
    if comparison.pairs:
        console.print(table if changed else Text("No compared figure changed."))
    for regression in compared.regressions:
        console.print(Text(f"REGRESSION {regression}"), soft_wrap=True)


def comparison_page(sweeps: dict[str, Results], all_compared: Sequence[Compared]) -> str:
    return render(
        "compare.html",
        names=list(sweeps),
        all_compared=all_compared,
        data={"sweeps": list(sweeps), "overlays": _overlays(sweeps)},
        headings={name: metric.heading for name, metric in METRICS.items()},
        ratio_text=ratio_text,
        cell_text=cell_text,
    )


def _overlays(sweeps: dict[str, Results]) -> list[dict[str, Any]]:
    """One figure for each workload and unit of area, with every front that belongs there."""
    overlays: dict[tuple[str, str], dict[str, Any]] = {}
    for index, results in enumerate(sweeps.values()):
        labels = labels_by_id(results.points)
        for group in group_points(results.points):
            if not (group.unit and (front := group.front())):
                continue
            params, area = group.points[0].params, group.area.added.name
            workload = workload_title({k: v for k, v in params.items() if k.startswith("workload")})
            blank = {"workload": workload, "unit": group.unit, "series": []}
            on_front = {point.id for point in front}
            others = [p for p in group.points if p.status == "ok" and p.id not in on_front]
            overlays.setdefault((workload, group.unit), blank)["series"].append(
                {
                    "sweep": index,
                    "target": group_title(group).removeprefix(workload),
                    "front": [_plotted(each, area, labels) for each in front],
                    "others": [_plotted(each, area, labels) for each in others],
                }
            )
    return list(overlays.values())


def _plotted(point: PointResult, area: str, labels: Mapping[str, str]) -> list[object]:
    label = f"{labels[point.id]} (extrapolated)" if point.extrapolation else labels[point.id]
    return [point.figure(area), point.metrics.cycles, label]
