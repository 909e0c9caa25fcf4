"""The global symbols that a design's driver defines, as the compiler finds them."""

import tempfile
from pathlib import Path

from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection

from cryptodse.cpus.choice import host_of
from cryptodse.errors import UsageError
from cryptodse.firmware.clang import driver_flags, target_flags
from cryptodse.firmware.library import HEADER_FOLDERS
from cryptodse.firmware.sources import api_sources, isa_of
from cryptodse.firmware.user_c import compile_driver
from cryptodse.interfaces.design import Design
from cryptodse.stages.stage import write_files
from cryptodse.toolchain.process import run_tool
from cryptodse.toolchain.tools import Toolchain


def driver_symbols(design: Design, tools: Toolchain) -> set[str]:
    with tempfile.TemporaryDirectory() as scratch:
        _compile_ours(design, tools, Path(scratch))
        _compile_users(design, tools, Path(scratch))
        return {name for path in Path(scratch).rglob("*.o") for name in _defined_in(path)}


def _compile_ours(design: Design, tools: Toolchain, folder: Path) -> None:
    sources = api_sources(design)
    write_files(folder, sources)
    cpu = host_of(design)
    flags = [*target_flags(cpu), *driver_flags(cpu), f"-march={isa_of(design)}", "-I."]
    flags += [f"-isystem{path}" for path in HEADER_FOLDERS]
    for name in sources:
        if name.endswith((".c", ".S")):
            run_tool("clang", [tools.clang.path, *flags, "-c", name, "-o", f"{name}.o"], folder)


def _compile_users(design: Design, tools: Toolchain, folder: Path) -> None:
    for slot, engine in enumerate(design.engines):
        if (stage := compile_driver(engine, design)) is None:
            continue
        for source in stage.tree.sources:
            if source.suffix not in (".c", ".S"):
                raise UsageError(
                    f"--name: cannot rename the symbols in {stage.tree.name_of(source)}; "
                    "give the driver as .c or .S files"
                )
        (folder / f"user{slot}").mkdir()
        stage.run(tools, [], folder / f"user{slot}")


def _defined_in(path: Path) -> list[str]:
    with path.open("rb") as file:
        table = ELFFile(file).get_section_by_name(".symtab")
        if not isinstance(table, SymbolTableSection):
            return []
        return [
            symbol.name
            for symbol in table.iter_symbols()
            if symbol["st_info"]["bind"] != "STB_LOCAL" and symbol["st_shndx"] != "SHN_UNDEF"
        ]
