"""`sweep` and `report`."""

from pathlib import Path
from typing import Annotated

import typer

from cryptodse import registry
from cryptodse.cli import options
from cryptodse.cli.output import results_console, say
from cryptodse.cli.progress import show_progress
from cryptodse.config.document import from_set_options
from cryptodse.config.load import Config, config_of, load_config
from cryptodse.errors import UsageError, suggest
from cryptodse.explore.sweep import Sweep
from cryptodse.report.files import PAGE_NAME, write_results, write_views
from cryptodse.report.paper_table import FORMATS, paper_table
from cryptodse.report.terminal import print_results
from cryptodse.results.labels import design_labels, workload_title
from cryptodse.results.model import Results, load_results
from cryptodse.stages.scheduler import default_jobs
from cryptodse.toolchain.folders import make_writable
from cryptodse.toolchain.tools import ensure_toolchain


def sweep(
    config: Annotated[
        Path | None,
        typer.Argument(
            help="A YAML file; `cryptodse init` writes one. Without it, --set says all."
        ),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Default: reports/<name>.")
    ] = None,
    jobs: options.Jobs = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only list the points.")] = False,
    assignments: options.Assignments = None,
) -> None:
    """Simulate and synthesise every design point of a config, and write a report."""
    known, settings = registry.built_in(), from_set_options(assignments or [])
    if config is None and not settings:
        raise UsageError("CONFIG is missing; `cryptodse init keccak` writes one")
    loaded = load_config(config, known, settings) if config else config_of(settings, known)
    if dry_run:
        return _list_points(loaded)
    folder = make_writable(out or Path("reports") / loaded.name, "--out")
    tools = ensure_toolchain()
    jobs = jobs or default_jobs()
    say(f"{loaded.name}: {len(loaded.points)} points, {jobs} at a time")
    work = Sweep(loaded, tools)
    with show_progress(jobs) as observer:
        work.run(jobs=jobs, observer=observer)
    results = work.results()
    write_results(folder, results, work.logs())
    _show(results, folder)
    if any(point.status == "failed" for point in results.points):
        raise typer.Exit(1)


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
    """Draw the table, the page and the CSV file again from saved results."""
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
    _show(results, folder)


def _show(results: Results, folder: Path) -> None:
    print_results(results_console(), results)
    labels = design_labels(point.params for point in results.points)
    for point, label in zip(results.points, labels, strict=True):
        if point.status == "failed":
            log = f"\n  log: {folder / point.log}" if point.log else ""
            say(f"FAILED {label} ({workload_title(point.params)}): {point.error}{log}")
    print(f"Report: {folder / PAGE_NAME}")


def _list_points(config: Config) -> None:
    points, listed = config.points, set(config.listed)
    for point, label in zip(points, design_labels(p.params for p in points), strict=True):
        note = "" if point in listed else "  (added as a baseline)"
        print(f"{point.id}  {workload_title(point.params)}  {label}{note}")
    print(f"{len(points)} points")
