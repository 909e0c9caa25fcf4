"""Further tables: a program's profile, a paper's figures beside ours, and the host's yardstick."""

from collections.abc import Mapping

from cryptodse.interfaces.workload import TRACE_KEY
from cryptodse.measure.cycle_metrics import SHARES
from cryptodse.registry import METRICS
from cryptodse.report.extra_table import ExtraTable
from cryptodse.report.labels import (
    group_title,
    labels_by_id,
    marked,
    number_text,
    size_text,
    workload_title,
)
from cryptodse.report.systems import best_by_system
from cryptodse.results.groups import Group, group_points
from cryptodse.results.model import Published, PublishedRow, Results
from cryptodse.results.point import PointResult, Spent

_RATES = ("throughput_mbps", "kbps_per_lut", "kbps_per_system_lut", "kbps_per_ge")


def extra_tables(results: Results) -> list[ExtraTable]:
    paper = results.published
    groups, labels = group_points(results.points), labels_by_id(results.points)
    found = [_profiles(g, labels) for g in groups if any(map(_has_profile, g.points))]
    if systems := best_by_system(results):
        found.insert(0, systems)
    if paper and paper.rows:
        found.append(_beside_ours(paper, results))
    if results.yardsticks:
        found.append(_yardsticks(results))
    return found


def _has_profile(point: PointResult) -> bool:
    return bool(point.profile and (point.profile.regions or point.profile.primitives))


def _profiles(group: Group, labels: Mapping[str, str]) -> ExtraTable:
    profiles = {labels[point.id]: point.profile for point in group.points if point.profile}
    regions = dict.fromkeys(name for each in profiles.values() for name in each.regions)
    primitives = dict.fromkeys(name for each in profiles.values() for name in each.primitives)

    def cycles(spent: Spent | None) -> str:
        if spent is None:
            return "-"
        low, high = spent.min_cycles - spent.cycles, spent.max_cycles - spent.cycles
        if low == high:
            return f"{spent.cycles:,}"
        return f"{spent.cycles:,} ({low:+,}, {high:+,})"

    def calls(spent: Spent | None) -> str:
        return f"{spent.cycles:,} / {spent.calls:,}" if spent else "-"

    rows = [
        [
            label,
            *(cycles(each.regions.get(name)) for name in regions),
            *(calls(each.primitives.get(name)) for name in primitives),
        ]
        for label, each in profiles.items()
    ]
    headings = ["Design", *regions, *(f"{name}: cycles / calls" for name in primitives)]
    note = "Medians over the seeds. Where they differ, brackets give the range around the median."
    by = "algorithm" if TRACE_KEY in group.points[0].params else "region and by primitive"
    return ExtraTable(f"Cycles by {by}: {group_title(group)}", note, headings, rows, 1)


def _beside_ours(paper: Published, results: Results) -> ExtraTable:
    points, labels = {point.id: point for point in results.points}, labels_by_id(results.points)
    rows = [row for row in paper.rows if row.point_id in points]
    names = [*dict.fromkeys(name for row in rows for name in row.figures)]
    names = [name for name in names if name in METRICS or name in SHARES]

    several = len({workload_title(points[row.point_id].params) for row in rows}) > 1

    def cells(row: PublishedRow) -> list[str]:
        point = points[row.point_id]
        workload = {k: v for k, v in point.params.items() if k.startswith("workload.")}
        pairs = (
            f"{row.figures[name]:,} / {_ours(name, row, paper, points)}"
            if name in row.figures
            else ""
            for name in names
        )
        ours = f"{labels[point.id]} ({workload_title(workload)})" if several else labels[point.id]
        return [row.label, ours, *pairs]

    own = []
    if paper.throughput_bits:
        own.append(f"Here our throughput counts {paper.throughput_bits:g} bits, as theirs does.")
    if baselines := dict.fromkeys(labels[r.baseline_id] for r in rows if r.baseline_id in labels):
        own.append(f"Here our speed-up is against {', '.join(baselines)}.")
    note = " ".join(["Each cell is published / ours.", *own, paper.differences])
    headings = ["Published", "Ours", *map(_heading, names)]
    return ExtraTable(f"Beside {paper.source}", note, headings, [*map(cells, rows)])


def _heading(name: str) -> str:
    return f"{METRICS[SHARES[name]].title} (%)" if name in SHARES else METRICS[name].heading


def _ours(name: str, row: PublishedRow, paper: Published, points: Mapping[str, PointResult]) -> str:
    """Under the paper's definitions."""
    point, metric = points[row.point_id], SHARES.get(name, name)
    value, cycles, rate = point.figure(metric), point.metrics.cycles, point.metrics.throughput_mbps
    is_extrapolated, clock = metric in point.basis, point.clock_mhz
    if value is None or not cycles:
        return "-"
    if name in SHARES:
        value = 100 * value / cycles
    elif name == "speedup" and row.baseline_id:
        baseline = points.get(row.baseline_id)
        value = baseline and baseline.metrics.cycles and baseline.metrics.cycles / cycles
        is_extrapolated |= bool(baseline and baseline.basis)
    elif name in _RATES and paper.throughput_bits and rate and clock:
        value *= paper.throughput_bits * clock / cycles / rate
    return marked(number_text(value), extrapolated=is_extrapolated)


def _yardsticks(results: Results) -> ExtraTable:
    first = results.yardsticks[0]
    note = (
        f"One core of the machine that ran the sweep ({first.host}), timed by the wall clock for a "
        "second. It is no design point, and differs from run to run."
    )
    rows = [
        [each.algorithm, size_text(each.bytes), number_text(each.throughput_mbps)]
        for each in results.yardsticks
    ]
    headings = ["Algorithm", "Message", "Throughput (Mb/s)"]
    return ExtraTable(f"Yardstick: {first.program} on the host", note, headings, rows)
