"""`sweep`. What measures and draws is imported late, so that a bad config is refused at once."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from typing import Annotated

import typer

from cryptodse import registry
from cryptodse.cli import options
from cryptodse.cli.output import results_console, say
from cryptodse.config.load import Config, config_of, load_config
from cryptodse.errors import UsageError
from cryptodse.stages.cache import Cache
from cryptodse.stages.cluster import connect
from cryptodse.stages.scheduler import Runner
from cryptodse.toolchain.folders import make_writable
from cryptodse.toolchain.machine import default_jobs
from cryptodse.toolchain.tools import ensure_toolchain, is_installed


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
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="List the points, what is cached, and the time.")
    ] = False,
    exact: Annotated[
        bool, typer.Option("--exact", help="Simulate all; never extrapolate.")
    ] = False,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run the stages on this Dask cluster.")
    ] = None,
    assignments: options.Assignments = None,
    definitions: options.ConfigFile = None,
) -> None:
    known, settings = registry.built_in(), options.read_assignments(assignments)
    if config is None and not settings:
        raise UsageError("CONFIG is missing; `cryptodse init keccak` writes one")
    if config and definitions:
        raise UsageError("--config is for a sweep that --set describes; CONFIG has its own cores")
    if not config:
        known = options.with_definitions(known, definitions, settings)
    loaded = (
        load_config(config, known, settings) if config else config_of(settings, known, definitions)
    )
    if exact:
        loaded = replace(loaded, limits=replace(loaded.limits, extrapolate_above=None))
    if dry_run:
        return _forecast(loaded, jobs or default_jobs())
    from cryptodse.report.files import check_results_folder

    folder = make_writable(out or Path("reports") / loaded.name, "--out")
    check_results_folder(folder)
    cache = Cache(ensure_toolchain())
    place: AbstractContextManager[Runner]
    place = connect(scheduler, cache, jobs) if scheduler else nullcontext(Runner(cache, jobs))
    with place as runner:
        where = f"on the workers of {scheduler}" if scheduler else f"{runner.slots()} at a time"
        say(f"{loaded.name}: {_extent(loaded)}, {where}")
        _run(loaded, runner, folder)


def _run(config: Config, runner: Runner, folder: Path) -> None:
    from cryptodse.cli.progress import show_progress
    from cryptodse.cli.report import show_results
    from cryptodse.explore.sweep import Sweep
    from cryptodse.report.files import write_first_page, write_results
    from cryptodse.report.terminal import print_cycles, print_results
    from cryptodse.results.model import Results

    def show_cycles(results: Results) -> None:
        print_cycles(results_console(stderr=True), results)
        page = write_first_page(folder, results)
        say(f"The cycles are known, and synthesis goes on.{f' So far: {page}' if page else ''}")

    stopped_by: BaseException | None = None
    with show_progress(runner.slots()) as observer:
        work = Sweep(config, runner, observer, show_cycles)
        try:
            work.run()
        except (KeyboardInterrupt, UsageError) as reason:
            stopped_by = reason
    results = work.results()
    if results.points:
        try:
            show_results(results, write_results(folder, results, work.log_of))
        except UsageError:
            print_results(results_console(), results)
            raise
    if stopped_by:
        raise stopped_by
    if not results.is_good:
        raise typer.Exit(1)


def _extent(config: Config) -> str:
    search, count = config.search, len(config.listed)
    if search.strategy == "grid":
        return f"{len(config.points)} points"
    return f"{min(search.budget or 0, count)} of {count} points by {search.strategy}"


def _forecast(config: Config, jobs: int) -> None:
    from cryptodse.explore.forecast import forecast
    from cryptodse.report.labels import design_labels, workload_title
    from cryptodse.report.notes import left_out_notes

    expected = forecast(config, Cache(ensure_toolchain()) if is_installed() else None)
    points, listed = config.points, set(config.listed)
    for point, label in zip(points, design_labels(p.params for p in points), strict=True):
        columns = [point.id, workload_title(point.params), label]
        if point not in listed:
            columns.append("(added as a baseline)")
        if point in expected.cached:
            columns.append("(cached)")
        print("  ".join(columns))
    for note in left_out_notes(config.left_out):
        print(note)
    time = timedelta(seconds=round(expected.seconds / jobs))
    bound = "about" if config.search.strategy == "grid" else "at most about"
    print(
        f"{_extent(config)}; {len(expected.cached)} cached. "
        f"Expected time: {bound} {time}, {jobs} at a time."
    )
