"""`run`: one input through one design."""

import json
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from cryptodse.cli import options
from cryptodse.cli.output import say
from cryptodse.cli.progress import show_progress
from cryptodse.config.document import from_option
from cryptodse.config.load import load_points
from cryptodse.config.values import single
from cryptodse.errors import CryptodseError, UsageError
from cryptodse.files import from_hex
from cryptodse.interfaces.algorithm import InputError
from cryptodse.interfaces.request import Request
from cryptodse.interfaces.workload import MAX_PAYLOAD
from cryptodse.measure.cycle_metrics import CYCLES
from cryptodse.measure.limits import Limits
from cryptodse.measure.single import run_single
from cryptodse.points.point import Point
from cryptodse.toolchain.machine import default_jobs
from cryptodse.toolchain.tools import ensure_toolchain


def _hex_option(text: str) -> Any:
    return typer.Option(metavar="HEX", help=text)


def run(
    input_file: Annotated[
        Path, typer.Option("--input", metavar="FILE", help="The message; - reads stdin.")
    ],
    algorithm: options.Algorithm = None,
    coupling: options.Coupling = None,
    key: Annotated[str | None, _hex_option("The key; for XTS, both.")] = None,
    iv: Annotated[str | None, _hex_option("The IV, nonce, first counter block or tweak.")] = None,
    aad: Annotated[str | None, _hex_option("An AEAD's associated data.")] = None,
    decrypt: Annotated[
        bool, typer.Option("--decrypt", help="For an AEAD, the input ends with its tag.")
    ] = False,
    output_bytes: Annotated[
        str | None, typer.Option(metavar="N", help="An XOF's output length. Default: 32.")
    ] = None,
    assignments: options.Assignments = None,
    results: options.FromResults = None,
    point_id: options.PointId = None,
    config: options.ConfigFile = None,
    waves: options.Waves = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Run a file through one design, check the output, and print it with the cycles taken."""
    selection = options.select(algorithm, coupling, assignments, results, point_id, config)
    settings = selection.settings
    if not any(key.endswith("coupling") for key in settings):
        raise UsageError("--coupling is missing; `cryptodse list` shows the choices")
    if output_bytes is not None:
        name = "workload.output_bytes"
        settings[name] = from_option(name, output_bytes, "--output-bytes")
    given = {"key": key, "iv": iv, "aad": aad}
    parsed: dict[str, Any] = {n: from_hex(t, f"--{n}") for n, t in given.items() if t is not None}
    request = Request(_read_input(input_file), decrypt=decrypt, **parsed)
    point, request, limits = _point_for(request, selection, input_file)
    if waves:
        options.check_waves(waves, input_file)

    tools = ensure_toolchain()
    with show_progress(default_jobs()) as observer:
        done = run_single(point, request, tools, limits=limits, waves=waves, observer=observer)
    if as_json:
        answer = {
            "output": done.output.hex(),
            "cycles": done.figures[CYCLES],
            "params": dict(point.params),
        }
        print(json.dumps(answer | {"tools": tools.versions()}))
    else:
        print(f"output: {done.output.hex()}\ncycles: {done.figures[CYCLES]}")
    if waves:
        say(f"Waves: {waves}")
    if request.forged:
        raise CryptodseError(
            "the tag is wrong: the message is not authentic, so the output is zeros"
        )


def _point_for(
    request: Request, selection: options.Selection, input_file: Path
) -> tuple[Point, Request, Limits]:
    """The inputs decide their own sizes, and the settings the rest of the request."""
    settings, known, algorithm = selection.settings, selection.known, selection.algorithm
    chosen = {
        p.key: single(p, settings[p.key]) if p.key in settings else p.default
        for p in algorithm.parameters
    }
    lengths: dict[str, Any] = {
        n: chosen.get(f"workload.{n}") for n in ("output_bytes", "tag_bytes")
    }
    decrypt = request.decrypt or chosen.get("workload.direction") == "decrypt"
    request = replace(request, decrypt=decrypt, **lengths)
    try:
        decided = algorithm.workload_of(request)
    except InputError as error:
        place = input_file if error.key == "workload.bytes" else f"--{error.key}"
        raise UsageError(f"{place}: {error}") from None
    for name, value in decided.items():
        if name in settings and chosen.get(name) == value:
            continue
        if name in settings and settings[name].place == "--set":
            raise settings[name].error(f"the inputs decide this, and make it {value}")
        place = str(input_file) if name == "workload.bytes" else "the inputs"
        settings[name] = from_option(name, str(value), place)
    (point,), limits = load_points(settings, known)
    return point, replace(request, forged=algorithm.is_forged(request)), limits


def _read_input(path: Path) -> bytes:
    try:
        with sys.stdin.buffer if str(path) == "-" else path.open("rb") as file:
            data = file.read(MAX_PAYLOAD + 1)
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > MAX_PAYLOAD:
        raise UsageError(f"{path} is larger than the limit of {MAX_PAYLOAD >> 20} MiB")
    return data
