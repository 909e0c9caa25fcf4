"""`generate`: a design as an IP bundle."""

import hashlib
import json
from pathlib import Path
from typing import Annotated, Any

import typer

from cryptodse.bundle.buses import REGISTER_PORTS
from cryptodse.bundle.contents import README, bundle_files, bundle_name
from cryptodse.bundle.naming import DEFAULT_NAME, check_name
from cryptodse.bundle.wrapper import GenerateTop
from cryptodse.cli import options
from cryptodse.config.document import from_option
from cryptodse.config.load import load_points
from cryptodse.config.values import single
from cryptodse.cpus.choice import DEFAULT_CPU
from cryptodse.errors import UsageError
from cryptodse.interfaces.design import Design
from cryptodse.interfaces.params import Parameter
from cryptodse.interfaces.system import CLOCK_MHZ
from cryptodse.measure.preflight import check_own_rtl
from cryptodse.report.files import write_file
from cryptodse.soc.verilog import GenerateSubsystem
from cryptodse.stages.cache import Cache
from cryptodse.stages.scheduler import obtain
from cryptodse.toolchain.tools import ensure_toolchain

_MANIFEST = ".generated"


def generate(
    algorithm: options.Algorithm = None,
    coupling: options.Coupling = None,
    assignments: options.Assignments = None,
    results: options.FromResults = None,
    point_id: options.PointId = None,
    config: options.ConfigFile = None,
    bus: Annotated[
        str | None,
        typer.Option(
            metavar="obi|axi|apb|ahb", help="For registers and memory. Default: system.bus."
        ),
    ] = None,
    xif: Annotated[
        str | None,
        typer.Option(
            metavar=f"{DEFAULT_CPU.name}|1.0",
            help=f"The signals of CV-X-IF. Default: {DEFAULT_CPU.name}, or 1.0 on another CPU.",
        ),
    ] = None,
    name: Annotated[
        str, typer.Option(metavar="PREFIX", help="Starts each module, file and C name.")
    ] = DEFAULT_NAME,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Default: rtl/generated/<design>.")
    ] = None,
) -> None:
    check_name(name)
    selection = options.select(algorithm, coupling, assignments, results, point_id, config)
    (point,), _ = load_points(selection.with_any_size(), selection.known)
    design, clock_mhz = point.design.hardware, point.params[CLOCK_MHZ]
    if isinstance(clock_mhz, str):
        clock_mhz = selection.stored and selection.stored.max_mhz
    if not clock_mhz:
        raise UsageError(f"timing constraints need a number: --set {CLOCK_MHZ.key}=MHz")
    plan = GenerateTop(
        design,
        _choice("bus", design.bus if bus is None else bus, *REGISTER_PORTS),
        _signals(xif, design),
    )
    if not design.has_hardware:
        raise UsageError("this design is software alone, so there is no hardware to generate")
    if plan.bus != "obi" and not (plan.windows or plan.has_master):
        raise UsageError(f"--bus: {design} has no bus port")
    if plan.bus == "apb" and not plan.windows:
        raise UsageError(f"--bus: APB is for registers, and {design} has none; choose ahb or axi")
    if plan.xif == "1.0" and not design.offloads_instructions:
        raise UsageError(f"--xif: {design} does not use CV-X-IF")

    cache = Cache(ensure_toolchain())
    check_own_rtl([design], cache)
    measured, inner, top = obtain(cache, [GenerateSubsystem(design), plan.inner, plan])
    stored = None if algorithm or coupling or assignments else selection.stored
    if stored and (stored.id, stored.rtl or measured.digest[:12]) != (
        point.id,
        measured.digest[:12],
    ):
        raise UsageError(
            f"point {stored.id} was measured on other RTL: a source, a tool or cryptodse has "
            "changed since. Sweep again, or name the design by its algorithm and coupling."
        )
    folder = out or Path("rtl/generated") / bundle_name(point, name)
    _write(folder, bundle_files(point, plan, inner, top, cache.tools, name, clock_mhz))
    print(f"Wrote {folder}; start with {folder / README}")


def _signals(xif: str | None, design: Design) -> str:
    """Another CPU's own signals are no part of a bundle."""
    is_foreign = design.offloads_instructions and design.host.cpu is not None
    if xif is None:
        return "1.0" if is_foreign else DEFAULT_CPU.name
    chosen = _choice("xif", xif, DEFAULT_CPU.name, "1.0")
    if is_foreign and chosen != "1.0":
        raise UsageError(f"--xif: {design} can have only the signals of 1.0")
    return chosen


def _choice(name: str, text: str, *choices: str) -> Any:
    return single(
        Parameter(key=name, help="", choices=choices), from_option(name, text, f"--{name}")
    )


def _write(folder: Path, files: dict[str, str | bytes]) -> None:
    """It replaces an earlier bundle, but no file that somebody else made or changed."""
    try:
        earlier = dict(json.loads((folder / _MANIFEST).read_bytes()))
    except (OSError, ValueError, TypeError):
        earlier = {}
    inside = (
        name for name in earlier if (folder / name).resolve().is_relative_to(folder.resolve())
    )
    ours = [name for name in inside if earlier[name] == _digest_of(folder / name)]
    for name in files:
        if (folder / name).exists() and name not in ours:
            raise UsageError(f"{folder / name} is not as cryptodse wrote it; choose another --out")
    for name, text in files.items():
        write_file(folder / name, text)
    for name in set(ours) - set(files):
        (folder / name).unlink()
    write_file(folder / _MANIFEST, json.dumps({name: _digest_of(folder / name) for name in files}))


def _digest_of(path: Path) -> str | None:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else None
