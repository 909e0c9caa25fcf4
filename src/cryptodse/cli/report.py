"""`report`: draw saved results."""

from pathlib import Path
from typing import Annotated

import typer

from cryptodse.cli.output import results_console, say
from cryptodse.errors import UsageError, suggest
from cryptodse.report.files import PAGE_NAME, write_views
from cryptodse.report.labels import design_labels, workload_title
from cryptodse.report.paper_table import FORMATS, paper_table
from cryptodse.report.terminal import print_results
from cryptodse.results.model import Results, load_results


def report(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Holds a results.json.")],
    form: Annotated[
        str | None,
        typer.Option("--format", metavar="|".join(FORMATS), help="Only print a table for a paper."),
    ] = None,
    columns: Annotated[
        str | None,
        typer.Option(metavar="A,B", help="Of workload, design, id, status, metrics and keys."),
    ] = None,
) -> None:
    if form is not None and form.lower() not in FORMATS:
        raise UsageError(f"--format: '{form}' is not valid. {suggest(form, FORMATS)}")
    if columns is not None and form is None:
        raise UsageError("--columns needs --format")
    results = load_results(folder)
    if form:
        chosen = [name.strip() for name in columns.split(",")] if columns else None
        return print(paper_table(results, form.lower(), chosen), end="")
    folder = folder if folder.is_dir() else folder.parent
    write_views(folder, results)
    show_results(results, folder)


def show_results(results: Results, folder: Path) -> None:
    print_results(results_console(), results)
    labels = design_labels(point.params for point in results.points)
    for point, label in zip(results.points, labels, strict=True):
        if point.status == "failed":
            log = f"\n  log: {folder / point.log}" if point.log else ""
            say(f"FAILED {label} ({workload_title(point.params)}): {point.error}{log}")
    print(f"Report: {folder / PAGE_NAME}")
