"""`openssl`: an application's cryptography on a simulated chip, or into a trace."""

import contextlib
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from cryptodse import registry
from cryptodse.cli import options
from cryptodse.cli.output import say
from cryptodse.cli.progress import show_progress
from cryptodse.config.application import points_for_anything
from cryptodse.config.document import from_option
from cryptodse.config.load import load_points
from cryptodse.errors import CryptodseError, StageError, UsageError
from cryptodse.firmware.compile import Compile
from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.measure.preflight import check_own_rtl
from cryptodse.openssl.build import PROVIDER, BuildProvider
from cryptodse.openssl.chips import Chips, Route, live_symbols, served_by
from cryptodse.openssl.command import check_command, run_command
from cryptodse.points.point import Point
from cryptodse.report import ownership
from cryptodse.report.account import print_account
from cryptodse.report.files import write_file
from cryptodse.sim.live import LiveChip
from cryptodse.sim.memory_timing import MemoryTiming
from cryptodse.sim.system import BuildSystem
from cryptodse.stages.cache import Cache
from cryptodse.stages.scheduler import obtain
from cryptodse.stages.stage import Artifact
from cryptodse.toolchain.folders import make_writable
from cryptodse.toolchain.machine import default_jobs
from cryptodse.toolchain.tools import ensure_toolchain
from cryptodse.trace.file import excess_of, trace_text
from cryptodse.trace.operations import role_of


def openssl(
    command: Annotated[
        list[str], typer.Argument(metavar="-- COMMAND...", help="A program that uses OpenSSL 3.")
    ],
    coupling: options.Coupling = None,
    assignments: options.Assignments = None,
    results: options.FromResults = None,
    point_id: options.PointId = None,
    config: options.ConfigFile = None,
    record: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Write its operations and their sizes, for workload.trace."
        ),
    ] = None,
) -> None:
    points = _points(coupling, assignments, results, point_id, config)
    if not (points or record):
        raise UsageError("name a design with --coupling or --from, or --record with no design")
    check_command(command)
    if record:
        if record.is_dir():
            raise UsageError(f"--record: {record} is a folder; name a file")
        ownership.check_replaceable(record, ownership.RECORDING, "--record")
        make_writable(record.parent, "--record")

    cache = Cache(ensure_toolchain())
    designs = [point.design for point in points]
    check_own_rtl(designs, cache)
    goals = [
        stage
        for each in designs
        for stage in (BuildSystem(each.hardware), Compile(each, live_symbols(each)))
    ]
    with show_progress(default_jobs()) as observer:
        provider, *built = obtain(cache, [BuildProvider(), *goals], observer)
    with _alive(points, built) as chips:
        status, was_loaded = run_command(command, provider.folder / PROVIDER, chips)
    if not was_loaded:
        raise CryptodseError(
            f"{command[0]} never loaded the provider, so nothing ran on a chip or was recorded. "
            "It must use a shared OpenSSL 3, and let that read OPENSSL_CONF."
        )
    print_account(
        Console(stderr=True, highlight=False, markup=False),
        chips,
        "; ".join(map(str, designs)) or None,
    )
    if chips.failure:
        raise chips.failure
    if record:
        _write_trace(record, chips)
    raise typer.Exit(status)


def _points(
    coupling: str | None,
    assignments: list[str] | None,
    results: Path | None,
    point_id: str | None,
    config: Path | None,
) -> list[Point]:
    if results or point_id:
        selection = options.select(None, coupling, assignments, results, point_id, config)
        points, _ = load_points(selection.with_any_size(), selection.known)
    else:
        settings = options.read_assignments(assignments)
        if coupling is not None:
            settings = {"coupling": from_option("coupling", coupling, "--coupling")} | settings
        if "coupling" not in settings:
            if settings or config:
                raise UsageError("--set and --config describe a design, so they need --coupling")
            return []
        known = options.with_definitions(registry.built_in(), config, {})
        options.prefer_own_cpu(settings, known)
        points = points_for_anything(settings, known)
    if any(point.layout.runs_linux for point in points):
        raise UsageError(
            "the chip runs no kernel here; add --set system.os.kernel=none, or replay a trace"
        )
    return points


@contextlib.contextmanager
def _alive(points: Sequence[Point], built: Sequence[Artifact]) -> Iterator[Chips]:
    """A chip that fails leaves its folder, for the log."""
    routes: list[tuple[Algorithm, Route]] = []
    folders = [Path(tempfile.mkdtemp(prefix="cryptodse-openssl-")) for _ in points]
    with contextlib.ExitStack() as alive:
        for point, folder, model, firmware in zip(
            points, folders, built[::2], built[1::2], strict=True
        ):
            chip = LiveChip(model, firmware, MemoryTiming.of(point.params), folder)
            alive.callback(chip.close)
            route = Route(point.design, chip)
            routes += [(algorithm, route) for algorithm in served_by(point.design)]
        if not points:
            route, known = Route(), registry.built_in().algorithms.values()
            routes = [(algorithm, route) for _, algorithm in known if role_of(algorithm)]
        chips = Chips(routes, _warn)
        yield chips
    for folder in folders:
        if not (chips.failure and chips.failure.log and chips.failure.log.parent == folder):
            shutil.rmtree(folder)


def _warn(failure: StageError) -> None:
    say(f"cryptodse: {failure}. This call fails, and so will all later ones.")


def _write_trace(path: Path, chips: Chips) -> None:
    operations = [each.operation for each in chips.performed]
    write_file(path, trace_text(operations))
    say(f"Wrote {len(operations):,} operations to {path}. Replay them with workload.trace.")
    if excess := excess_of(operations):
        say(f"It is too long to replay: {excess}. Record a shorter run.")
