"""Sweeps compared with the first of them, as a page and in the terminal."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from rich.console import Console
from rich.text import Text

from cryptodse.interfaces.metrics import METRICS
from cryptodse.report.html import render
from cryptodse.report.terminal import plain_table, short_heading
from cryptodse.results.comparison import GATED, Comparison, Pair
from cryptodse.results.groups import group_points
from cryptodse.results.labels import EXTRAPOLATED_SIGN, cell_text, labels_by_id, workload_title
from cryptodse.results.model import Results
from cryptodse.results.point import PointResult

_TERMINAL_ROWS = 40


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
        return self.name(pair.before) + f" -> {', '.join(changed)}" * bool(changed)

    @cached_property
    def metrics(self) -> list[str]:
        points = [point for pair in self.comparison.pairs for point in (pair.before, pair.after)]
        return [metric for metric in GATED if any(point.figure(metric) for point in points)]

    @cached_property
    def regressions(self) -> list[str]:
        if self.tolerance is None:
            return []
        found = ((pair, pair.regressions(self.tolerance)) for pair in self.comparison.pairs)
        return [f"{self.pair_name(pair)}: {'; '.join(texts)}" for pair, texts in found if texts]

    @property
    def summary(self) -> str:
        comparison = self.comparison
        lost = ", ".join(comparison.lost_metrics())
        guessed = any(pair.before.basis or pair.after.basis for pair in comparison.pairs)
        return (
            "A figure with ~ is extrapolated. " * guessed
            + (
                f"{len(comparison.pairs)} points match; {len(comparison.only_before)} only in "
                f"{self.before}, {len(comparison.only_after)} only in {self.after}."
            )
            + f" Not compared, being in another unit or missing: {lost}." * bool(lost)
        )


def ratio_text(pair: Pair, metric: str) -> str:
    ratio = pair.ratio(metric)
    if ratio is None or ratio == math.inf:
        return "-" if ratio is None else "new"
    return EXTRAPOLATED_SIGN * (metric in pair.before.basis | pair.after.basis) + f"{ratio:.3f}"


def print_comparison(console: Console, compared: Compared) -> None:
    comparison, metrics = compared.comparison, compared.metrics
    console.print(Text(f"{compared.after} over {compared.before}: {compared.summary}"))
    for name, old, new in comparison.differences():
        console.print(Text(f"  {name}: {old} -> {new}"))
    changed = [
        pair
        for pair in comparison.pairs
        if pair.before.status != pair.after.status or any(map(pair.worsening, metrics))
    ]
    changed.sort(key=lambda pair: -max(map(pair.worsening, metrics), default=0))
    table = plain_table(f"Ratios of the {len(changed)} points that changed, worst first")
    table.add_column("Design", overflow="fold", min_width=20)
    for metric in metrics:
        table.add_column(short_heading(metric), justify="right", no_wrap=True)
    for pair in changed[:_TERMINAL_ROWS]:
        name = compared.pair_name(pair) + " FAILED" * (pair.after.status == "failed")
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
            params, area = group.points[0].params, group.area.added
            workload = workload_title({k: v for k, v in params.items() if k.startswith("workload")})
            blank = {"workload": workload, "unit": group.unit, "series": []}
            on_front = {point.id for point in front}
            others = [p for p in group.points if p.status == "ok" and p.id not in on_front]
            overlays.setdefault((workload, group.unit), blank)["series"].append(
                {
                    "sweep": index,
                    "target": group.title.removeprefix(workload),
                    "front": [
                        [
                            p.figure(area),
                            p.metrics.cycles,
                            labels[p.id] + " (extrapolated)" * bool(p.extrapolation),
                        ]
                        for p in front
                    ],
                    "others": [
                        [
                            p.figure(area),
                            p.metrics.cycles,
                            labels[p.id] + " (extrapolated)" * bool(p.extrapolation),
                        ]
                        for p in others
                    ],
                }
            )
    return list(overlays.values())
