"""Results as tables in the terminal."""

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from cryptodse.report.columns import COLUMNS, SECRET_TABLES, conditions_note
from cryptodse.results.groups import Group, design_labels, group_points
from cryptodse.results.model import Results

_SHOWN = (
    "cycles",
    "speedup",
    "throughput_mbps",
    "messages_per_second",
    "luts",
    "kbps_per_lut",
    "kbps_per_system_lut",
)


def print_results(console: Console, results: Results) -> None:
    ids = [point.id for point in results.points]
    labels = dict(zip(ids, design_labels(point.params for point in results.points), strict=True))
    groups = group_points(results.points)
    for group in groups:
        console.print(_table(group, labels))
        console.print(Text(f"{conditions_note(group.points)}\n"))
    notes = ["* On the Pareto front of cycles and added LUTs."] * any(g.front() for g in groups)
    notes += [f"! {SECRET_TABLES}"] * any(point.secret_indexed_tables for point in results.points)
    console.print(Text("\n".join([*notes, "All figures are measured."])))


def _table(group: Group, labels: dict[str, str]) -> Table:
    table = Table(
        title=Text(group.title, "bold"),
        title_justify="left",
        box=box.SIMPLE_HEAD,
        pad_edge=False,
        show_edge=False,
        collapse_padding=True,
    )
    table.add_column("Design", overflow="fold")
    batched = any(point.params.get("workload.messages", 1) != 1 for point in group.points)
    columns = [COLUMNS[metric] for metric in _SHOWN if batched or metric != "messages_per_second"]
    for column in columns:
        title = column.title.replace(" LUT", "\nLUT").replace(" per ", " per\n")
        table.add_column(title, justify="right", no_wrap=True)
    front = {point.id for point in group.front()}
    for point in group.points:
        label = Text(
            labels[point.id] + " !" * point.secret_indexed_tables + " *" * (point.id in front)
        )
        if point.status == "failed":
            label.append(" FAILED", "bold red")
        table.add_row(label, *(column.text(point) for column in columns))
    return table
