"""The C that a design runs."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from cryptodse.couplings.software import Software
from cryptodse.cpus.choice import GUEST_CPU, host_of
from cryptodse.firmware.api_header import API_HEADER, api_header
from cryptodse.firmware.call_table import TABLE_HEADER, table_header
from cryptodse.firmware.clang import HOOKS_HEADER
from cryptodse.firmware.families import family_headers
from cryptodse.firmware.markers import MARKERS_HEADER, markers_header
from cryptodse.firmware.type_sizes import SIZES_SOURCE, sizes_source
from cryptodse.interfaces.c_source import defines, header
from cryptodse.interfaces.design import FIRMWARE, XLEN, Design, Engine, Sources
from cryptodse.interfaces.params import Params
from cryptodse.kinds.standard import kinds_of
from cryptodse.resources import read_files

FOLDER = Path(__file__).parent / "c"
_HARNESS = ("start.S", "link.ld", "runtime.c", "nine_arguments.c", "await_calls.c")


def isa_of(design: Design) -> str:
    extensions = {name for each in design.engines for name in each.coupling.isa_extensions(each)}
    return "_".join([design.isa, "zicsr", *sorted(extensions)])


def with_helpers(engines: Sequence[Engine], xlen: int, firmware: str = "tuned") -> list[Engine]:
    """The engines, and then as software each family that they call and that has none."""
    linked, params = list(engines), Params().updated({XLEN: xlen, FIRMWARE: firmware})
    for engine in engines:
        helper, is_called = engine.primitive.helper, engine.primitive.calls_helper(engine.params)
        if helper and is_called and all(each.primitive.name != helper.name for each in linked):
            linked.append(Engine(helper, Software(), params))
    return linked


def api_sources(design: Design) -> Sources:
    """The API, and each engine's driver in a folder of its own, with its public headers on top."""
    engines = with_helpers(design.engines, host_of(design).xlen)
    files = _api(engines)
    if hooks := host_of(design).cpu.hooks():
        files[HOOKS_HEADER] = hooks
    return files | _drivers(dict(enumerate(engines)), design.isa)


def api_over(engines: Mapping[int, Engine], isa: str) -> Sources:
    """The same for only some of a design's engines, by slot, and with no CPU's hooks."""
    return _api([*engines.values()]) | _drivers(engines, isa)


def _drivers(engines: Mapping[int, Engine], isa: str) -> Sources:
    files: Sources = {}
    for slot, engine in engines.items():
        for name, text in engine.coupling.firmware(engine, slot, isa).items():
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
    # An unrolled SHA-512 would not fit the guest's memory.
    _, *helpers = engines = with_helpers([guest], GUEST_CPU.xlen, "portable")
    return (
        read_files(FOLDER, "link.ld", "runtime.c")
        | _api(engines)
        | _drivers(dict(enumerate(helpers)), GUEST_CPU.isa)
        | guest.coupling.guest_firmware(guest, linked)
    )


def _api(engines: Sequence[Engine]) -> Sources:
    kinds = kinds_of(engines)
    files = read_files(FOLDER, *({path.name for path in FOLDER.iterdir()} - set(_HARNESS)))
    for kind in kinds:
        files |= kind.files("c")
    generated = {API_HEADER: api_header(kinds), MARKERS_HEADER: markers_header()}
    return dict(sorted(files.items())) | family_headers(engines) | generated
