"""Results as tables in the terminal."""

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from cryptodse.report.columns import COLUMNS, conditions_note
from cryptodse.results.groups import Group, design_labels, group_points
from cryptodse.results.model import Results

_SHOWN = ("cycles", "speedup", "throughput_mbps", "luts", "kbps_per_lut", "kbps_per_system_lut")


def print_results(console: Console, results: Results) -> None:
    ids = [point.id for point in results.points]
    labels = dict(zip(ids, design_labels(point.params for point in results.points), strict=True))
    groups = group_points(results.points)
    for group in groups:
        console.print(_table(group, labels))
    front = "* On the Pareto front of cycles and added LUTs. " * any(g.front() for g in groups)
    console.print(Text(f"{front}All figures are measured. {conditions_note(results.points)}"))


def _table(group: Group, labels: dict[str, str]) -> Table:
    table = Table(
        title=Text(group.title, "bold"),
        title_justify="left",
        box=box.SIMPLE_HEAD,
        pad_edge=False,
        collapse_padding=True,
    )
    table.add_column("Design", overflow="fold")
    columns = [COLUMNS[metric] for metric in _SHOWN]
    for column in columns:
        title = column.title.replace(" LUT", "\nLUT").replace(" per ", " per\n")
        table.add_column(title, justify="right", no_wrap=True)
    front = {point.id for point in group.front()}
    for point in group.points:
        label = Text(labels[point.id] + " *" * (point.id in front))
        if point.status == "failed":
            label.append(" FAILED", "bold red")
        table.add_row(label, *(column.text(point) for column in columns))
    return table
