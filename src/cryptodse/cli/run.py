"""`run`: one input through one design."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from cryptodse import registry
from cryptodse.cli import options
from cryptodse.cli.output import say
from cryptodse.cli.progress import show_progress
from cryptodse.config.document import from_option
from cryptodse.config.load import load_points
from cryptodse.errors import UsageError
from cryptodse.explore.single import run_single
from cryptodse.interfaces.algorithm import MAX_PAYLOAD
from cryptodse.interfaces.request import Request
from cryptodse.stages.scheduler import default_jobs
from cryptodse.toolchain.tools import ensure_toolchain


def run(
    input_file: Annotated[
        Path, typer.Option("--input", metavar="FILE", help="The message; - reads stdin.")
    ],
    algorithm: options.Algorithm = None,
    coupling: options.Coupling = None,
    output_bytes: Annotated[
        str | None, typer.Option(metavar="N", help="An XOF's output length. Default: 32.")
    ] = None,
    assignments: options.Assignments = None,
    results: options.FromResults = None,
    point_id: options.PointId = None,
    waves: options.Waves = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Run a file through one design, check the output, and print it with the cycles taken."""
    settings = options.point_settings(algorithm, coupling, assignments, results, point_id)
    if "coupling" not in settings:
        raise UsageError("--coupling is missing; `cryptodse list` shows the choices")
    if "workload.bytes" in settings and settings["workload.bytes"].place == "--set":
        raise settings["workload.bytes"].error("the size of --input decides this")
    data = _read_input(input_file)
    settings["workload.bytes"] = from_option("workload.bytes", str(len(data)), str(input_file))
    if output_bytes is not None:
        key = "workload.output_bytes"
        settings[key] = from_option(key, output_bytes, "--output-bytes")
    (point,), limits = load_points(settings, registry.built_in())
    if waves:
        options.check_waves(waves, input_file)

    request = Request(data, output_bytes=point.workload.get("workload.output_bytes"))
    tools = ensure_toolchain()
    with show_progress(default_jobs()) as observer:
        done = run_single(point, request, tools, limits=limits, waves=waves, observer=observer)
    if as_json:
        answer = {"output": done.output.hex(), "cycles": done.cycles, "params": dict(point.params)}
        print(json.dumps(answer | {"tools": tools.versions()}))
    else:
        print(f"output: {done.output.hex()}\ncycles: {done.cycles}")
    if waves:
        say(f"Waves: {waves}")


def _read_input(path: Path) -> bytes:
    try:
        with sys.stdin.buffer if str(path) == "-" else path.open("rb") as file:
            data = file.read(MAX_PAYLOAD + 1)
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > MAX_PAYLOAD:
        raise UsageError(f"{path} is larger than the limit of {MAX_PAYLOAD >> 20} MiB")
    return data
