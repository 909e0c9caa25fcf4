"""The C that a design runs."""

from collections.abc import Collection, Sequence
from pathlib import Path

from cryptodse.cpus.choice import host_of
from cryptodse.firmware.api_header import API_HEADER, api_header
from cryptodse.firmware.call_table import TABLE_HEADER, table_header
from cryptodse.firmware.clang import HOOKS_HEADER
from cryptodse.firmware.families import family_headers
from cryptodse.firmware.markers import MARKERS_HEADER, markers_header
from cryptodse.firmware.type_sizes import SIZES_SOURCE, sizes_source
from cryptodse.interfaces.c_source import defines, header
from cryptodse.interfaces.design import Design, Engine, Sources
from cryptodse.kinds.standard import kinds_of
from cryptodse.resources import read_files

FOLDER = Path(__file__).parent / "c"
_HARNESS = ("start.S", "link.ld", "runtime.c", "nine_arguments.c")


def isa_of(design: Design) -> str:
    extensions = {name for each in design.engines for name in each.coupling.isa_extensions(each)}
    return "_".join([design.isa, "zicsr", *sorted(extensions)])


def api_sources(design: Design) -> Sources:
    """The API, and each engine's driver in a folder of its own, with its public headers on top."""
    files = _api(design.engines)
    if hooks := host_of(design).cpu.hooks():
        files[HOOKS_HEADER] = hooks
    for slot, engine in enumerate(design.engines):
        own = engine.coupling.firmware(engine, slot, design.isa)
        for name, text in own.items():
            is_public = name.startswith("cdse_") and name != "cdse_driver.h"
            files[name if is_public else f"{engine.primitive.name}/{name}"] = text
    return files


def host_sources(design: Design) -> Sources:
    host = host_of(design)
    generated = {
        TABLE_HEADER: table_header(),
        "start_up.h": header(defines(host.cpu.start_up(offloads=host.offloads))),
        SIZES_SOURCE: sizes_source(kinds_of(design.engines)),
    }
    return read_files(FOLDER, *_HARNESS) | generated | api_sources(design)


def guest_sources(design: Design, linked: Collection[str] | None = None) -> Sources:
    """Given the functions that the host has `linked`, it leaves out what those never ask for."""
    if not (guest := design.guest):
        return {}
    return (
        read_files(FOLDER, "link.ld", "runtime.c")
        | _api([guest])
        | guest.coupling.guest_firmware(guest, linked)
    )


def _api(engines: Sequence[Engine]) -> Sources:
    kinds = kinds_of(engines)
    files = read_files(FOLDER, *({path.name for path in FOLDER.iterdir()} - set(_HARNESS)))
    for kind in kinds:
        files |= kind.files("c")
    generated = {API_HEADER: api_header(kinds), MARKERS_HEADER: markers_header()}
    return dict(sorted(files.items())) | family_headers(engines) | generated
