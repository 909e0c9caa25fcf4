"""`run`: one input through one design."""

import json
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from cryptodse.cli import options
from cryptodse.cli.output import say
from cryptodse.cli.progress import show_progress
from cryptodse.cli.run_options import read_options, with_kinds_options
from cryptodse.config.document import from_option
from cryptodse.config.load import load_points
from cryptodse.config.values import single
from cryptodse.cpus.memory import CACHES
from cryptodse.errors import CryptodseError, UsageError
from cryptodse.interfaces.algorithm import Algorithm, InputError
from cryptodse.interfaces.params import Params
from cryptodse.interfaces.request import Request
from cryptodse.interfaces.system import ENTROPY, NO_ENTROPY
from cryptodse.interfaces.workload import BYTES, MAX_PAYLOAD
from cryptodse.kinds.random.kind import RANDOM
from cryptodse.measure.cycle_metrics import CYCLES
from cryptodse.measure.limits import Limits
from cryptodse.measure.single import run_single
from cryptodse.points.point import Point
from cryptodse.toolchain.machine import default_jobs
from cryptodse.toolchain.tools import ensure_toolchain


@with_kinds_options
def run(
    algorithm: options.Algorithm = None,
    input_file: Annotated[
        Path | None,
        typer.Option(
            "--input",
            metavar="FILE",
            help="The message, a peer's public key or a DRBG's seed; - reads stdin.",
        ),
    ] = None,
    coupling: options.Coupling = None,
    assignments: options.Assignments = None,
    results: options.FromResults = None,
    point_id: options.PointId = None,
    config: options.ConfigFile = None,
    waves: options.Waves = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    **of_kinds: Any,
) -> None:
    selection = options.select(algorithm, coupling, assignments, results, point_id, config)
    settings = selection.settings
    if not any(key.endswith("coupling") for key in settings):
        raise UsageError("--coupling is missing; `cryptodse list` shows the choices")
    given = read_options(of_kinds, selection.algorithm, settings)
    data = _read_input(input_file, selection.algorithm)
    point, request, limits = _point_for(data, given, selection, input_file)
    if waves:
        options.check_waves(waves, input_file)

    tools = ensure_toolchain()
    with show_progress(default_jobs()) as observer:
        done = run_single(point, request, tools, limits=limits, waves=waves, observer=observer)
    output = point.algorithm.as_users_store_it(request, done.output).hex()
    if as_json:
        answer = {
            "output": output,
            "cycles": done.figures[CYCLES],
            "params": dict(point.params),
        }
        print(json.dumps(answer | {"tools": tools.versions()}))
    else:
        print(f"output: {output}\ncycles: {done.figures[CYCLES]}")
        if caches := point.params.get(CACHES):
            print(f"caches: {caches}")
    if ENTROPY in point.params:
        say(NO_ENTROPY)
    if waves:
        say(f"Waves: {waves}")
    if reason := point.algorithm.rejection(request):
        raise CryptodseError(reason)


def _point_for(
    data: bytes, given: Mapping[str, Any], selection: options.Selection, input_file: Path | None
) -> tuple[Point, Request, Limits]:
    """The inputs decide their own sizes, and the settings the rest of the request."""
    settings, known, algorithm = selection.settings, selection.known, selection.algorithm
    chosen = {
        p.key: single(p, settings[p.key]) if p.key in settings else p.default
        for p in algorithm.parameters
    }
    if BYTES.key in settings and algorithm.kind is RANDOM:  # no input decides its size
        chosen[BYTES.key] = single(BYTES, settings[BYTES.key])
    values = Params({key: value for key, value in chosen.items() if value is not None})
    try:
        request = algorithm.request_from(data, given, values)
        decided = algorithm.workload_of(request)
    except InputError as error:
        place = input_file if error.key == BYTES.key else f"--{error.key}"
        raise UsageError(f"{place}: {error}") from None
    for name, value in decided.items():
        if name in settings and chosen.get(name) == value:
            continue
        if name in settings and settings[name].place == "--set":
            raise settings[name].error(f"the inputs decide this, and make it {value}")
        place = str(input_file) if name == BYTES.key and input_file else "the inputs"
        settings[name] = from_option(name, str(value), place)
    (point,), limits = load_points(settings, known)
    return point, request, limits


def _read_input(path: Path | None, algorithm: Algorithm) -> bytes:
    if not algorithm.takes_input:
        if path:
            raise UsageError(f"--input: {algorithm.name} takes none")
        return b""
    if not path:
        raise UsageError(f"--input is missing; {algorithm.name} needs a file, or - for stdin")
    try:
        with sys.stdin.buffer if str(path) == "-" else path.open("rb") as file:
            data = file.read(MAX_PAYLOAD + 1)
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > MAX_PAYLOAD:
        raise UsageError(f"{path} is larger than the limit of {MAX_PAYLOAD >> 20} MiB")
    return data
