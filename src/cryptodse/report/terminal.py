"""Results in the terminal: the choice for each workload, then its table."""

from collections.abc import Mapping, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from cryptodse.registry import METRICS
from cryptodse.report.choice import choice_heading, reasons_for
from cryptodse.report.extra_tables import extra_tables
from cryptodse.report.labels import cell_text, group_title, labels_by_id
from cryptodse.report.notes import Mark, conditions_note, coverage_notes, main_metrics, marks_by_id
from cryptodse.results.choice import Choice, choose
from cryptodse.results.groups import Group, group_points
from cryptodse.results.model import Results
from cryptodse.results.point import PointResult

_ROWS = 40
_TABLES = 40
_EARLY_TABLES = 4


def print_results(console: Console, results: Results) -> None:
    labels = labels_by_id(results.points)
    groups = group_points(results.points)
    chosen = [(group, choose(group, results)) for group in groups[:_TABLES]]
    for group, choice in chosen:
        if choice:
            heading = (
                f"{choice_heading(choice)} for {group_title(group)}: {labels[choice.point.id]}"
            )
            console.print(Text(heading, "bold"))
            reasons = reasons_for(choice, group, results, labels)
            console.print(Text("".join(f"  {reason}\n" for reason in reasons)))
    used = _print_tables(console, chosen, labels)
    for extra in extra_tables(results):
        table = plain_table(extra.title)
        for index, heading in enumerate(extra.headings):
            table.add_column(heading, justify="left" if index < extra.text_columns else "right")
        for row in extra.rows:
            table.add_row(*map(Text, row))
        console.print(table)
        console.print(Text(f"{extra.note}\n"))
    notes = [f"{mark.symbol} {mark.meaning}" for mark in used]
    if len(groups) > _TABLES:
        notes.append(f"{len(groups) - _TABLES} more workloads are in the report.")
    is_plain = not any(point.basis or point.metrics.assumed_cycles for point in results.points)
    basis = "Our figures are measured"
    if not is_plain or any(point.timing for point in results.points):
        basis += ", unless marked otherwise"
    console.print(Text("\n".join([*notes, *coverage_notes(results), f"{basis}."])))


def print_cycles(console: Console, results: Results) -> None:
    """The first few tables alone, since no design can be chosen before its area is known."""
    first = [(group, None) for group in group_points(results.points)[:_EARLY_TABLES]]
    for mark in _print_tables(console, first, labels_by_id(results.points)):
        console.print(Text(f"{mark.symbol} {mark.meaning}"))


def _print_tables(
    console: Console, chosen: Sequence[tuple[Group, Choice | None]], labels: Mapping[str, str]
) -> list[Mark]:
    """Returns the marks that they use."""
    used: dict[Mark, None] = {}
    for group, choice in chosen:
        marks = marks_by_id(group, choice)
        shown = _most_telling(group, choice)
        used |= dict.fromkeys(mark for point in shown for mark in marks[point.id])
        console.print(_table(group, shown, labels, marks))
        if hidden := len(group.points) - len(shown):
            console.print(Text(f"{hidden} more designs are in the report."))
        console.print(Text(f"{conditions_note(group.points)}\n"))
    return [*used]


def plain_table(title: str) -> Table:
    return Table(
        title=Text(title, "bold"),
        title_justify="left",
        box=box.SIMPLE_HEAD,
        pad_edge=False,
        show_edge=False,
        collapse_padding=True,
    )


def short_heading(metric: str) -> str:
    heading = METRICS[metric].short_heading or METRICS[metric].heading
    for word in ("LUT", "GE", "FF", "("):
        heading = heading.replace(f" {word}", f"\n{word}")
    return heading.replace(" per ", " per\n")


def _most_telling(group: Group, choice: Choice | None) -> list[PointResult]:
    first = [*([choice.point] if choice else []), *group.front(), *group.points]
    kept = set(list(dict.fromkeys(point.id for point in first))[:_ROWS])
    return [point for point in group.points if point.id in kept]


def _table(
    group: Group,
    points: Sequence[PointResult],
    labels: Mapping[str, str],
    marks: Mapping[str, list[Mark]],
) -> Table:
    table = plain_table(group_title(group))
    table.add_column("Design", overflow="fold", min_width=12)
    metrics = main_metrics([group])
    for metric in metrics:
        table.add_column(short_heading(metric), justify="right", no_wrap=True)
    for point in points:
        label = " ".join([labels[point.id], *(mark.symbol for mark in marks[point.id])])
        style = "red" if point.status == "failed" else ""
        table.add_row(Text(label, style), *(cell_text(point, metric) for metric in metrics))
    return table
