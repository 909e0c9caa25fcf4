"""Compile and link a design's firmware."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cryptodse.errors import StageError
from cryptodse.firmware.activity import PROGRAM_FOLDER
from cryptodse.firmware.image import read_image
from cryptodse.firmware.sources import guest_sources, host_sources, isa_of
from cryptodse.interfaces import memory_map
from cryptodse.interfaces.design import GUEST_ISA, Design, Sources
from cryptodse.own.program import Application
from cryptodse.resources import read_files
from cryptodse.stages.stage import Artifact, Facts, Stage, write_files
from cryptodse.toolchain.process import LOG_NAME, run_tool
from cryptodse.toolchain.tools import Toolchain

# The CPU splits unaligned accesses itself. Functions start on a word so that their cycles do
# not depend on what was linked before them.
_LAYOUT_FLAGS = ("-mno-strict-align", "-falign-functions=4")
FLAGS = ("-O2", "-ffreestanding", *_LAYOUT_FLAGS)
_EVERY_FILE = (
    *("--no-default-config", "--target=riscv32-unknown-elf", "-std=gnu11", "-nostdlibinc"),
    # Debug information changes no code; `activity.py` reads it.
    *("-gdwarf-4", "-gline-tables-only", "-fdebug-compilation-dir=."),
    *("-ffunction-sections", "-fdata-sections"),
)
_OUR_FILES = (
    *("-Wall", "-Wextra", "-Wno-unused-parameter", "-I.", "-Iinclude"),
    "-Wno-unused",  # a file defines every mode, and the descriptors pick
)
_SUPPORT = Path(__file__).parent / "support"
RUN_PROGRAM = "cdse_run_program"
_HOST_MAP = {
    name: getattr(memory_map, name)
    for name in ("RAM_BASE", "STACK_TOP", "STACK_BYTES", "CALLS_BASE")
}
_GUEST_MAP = {
    "RAM_BASE": memory_map.GUEST_BASE,
    "STACK_TOP": memory_map.GUEST_BASE + memory_map.GUEST_BYTES,
    "STACK_BYTES": memory_map.GUEST_STACK_BYTES,
}


@dataclass(frozen=True)
class Compile(Stage):
    """Links only what `symbols` reach, so that the image's size is what they cost."""

    kind = "firmware"
    outputs = ("*.bin", "*.activities")
    typical_seconds = 1

    design: Design
    symbols: frozenset[str]
    program: Application | None = None
    optimisation: str = "O2"  # of the program's own sources

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        try:
            return self._build(tools, folder)
        except StageError as error:
            message = _undefined_symbol(folder) or str(error)
            for engine in self.design.engines:
                message = engine.primitive.as_the_user_knows(message)
            message = self.program.tree.as_the_user_knows(message) if self.program else message
            raise type(error)(message, error.log) from None

    def _build(self, tools: Toolchain, folder: Path) -> Facts:
        design, program = self.design, self.program
        owners = [engine.primitive.name for engine in design.engines]
        files, layout, isa = host_sources(design), _HOST_MAP, f"-march={isa_of(design)}"
        flags = [isa, *(f"-Wl,--undefined={symbol}" for symbol in sorted(self.symbols))]
        if program or any(engine.primitive.own_name for engine in design.engines):
            public = (name for name in files if name.startswith(("cdse_", "cryptodse.h")))
            write_files(folder / "include", {name: files[name] for name in public})
            for name, text in read_files(
                _SUPPORT, *sorted(p.name for p in _SUPPORT.iterdir())
            ).items():
                files[f"include/{name}" if name.endswith(".h") else name] = text
        if program:
            write_files(folder, files)
            flags += self._compile_program(tools, folder, program)
            layout = layout | {"STACK_BYTES": program.stack_bytes}
        _link(tools, folder, "firmware.elf", files, layout, *flags)
        facts = read_image(folder / "firmware.elf", self.symbols, owners)
        if design.guest:
            isa = f"-march={GUEST_ISA}_zicsr"
            _link(tools, folder, "guest.elf", guest_sources(design), _GUEST_MAP, isa)
            theirs = read_image(folder / "guest.elf", (), owners)
            facts |= {size: facts[size] + theirs[size] for size in ("code_bytes", "static_bytes")}
        return facts

    def _compile_program(self, tools: Toolchain, folder: Path, program: Application) -> list[str]:
        """For the plain CPU, whatever its engines add. Returns the objects."""
        write_files(folder / PROGRAM_FOLDER, program.tree.contents)
        command = [
            *(tools.clang.path, *_EVERY_FILE, f"-{self.optimisation}", *_LAYOUT_FLAGS),
            *(
                f"-march={self.design.isa}_zicsr",
                "-Iinclude",
                "-Werror=implicit-function-declaration",
            ),
            *(f"-D{name}={value}" for name, value in program.defines),
            *("-c", *(f"{PROGRAM_FOLDER}/{name}" for name in program.tree.stored_sources)),
        ]
        run_tool("clang", command, folder)
        return [Path(name).with_suffix(".o").name for name in program.tree.stored_sources]

    def __str__(self) -> str:
        return f"compile {self.design}"


def _undefined_symbol(folder: Path) -> str | None:
    """The linker gives the place on a line of its own."""
    log = (folder / LOG_NAME).read_text(errors="replace")
    found = re.search(r"undefined symbol: (.+)\n>>> referenced by (\S+)", log)
    return found and f"{found[2]}: {found[1]} is not defined"


def _link(
    tools: Toolchain, folder: Path, name: str, files: Sources, layout: dict[str, int], *flags: str
) -> None:
    write_files(folder, files)
    command = [
        tools.clang.path,
        *_EVERY_FILE,
        *_OUR_FILES,
        *("-nostdlib", "-Wl,--gc-sections", "-Tlink.ld"),
        *FLAGS,
        *flags,
        "-fuse-ld=lld",
        f"--ld-path={tools.lld.path}",
        *(f"-Wl,--defsym={symbol}={value}" for symbol, value in layout.items()),
        *(file for file in files if file.endswith((".c", ".S"))),
        *("-o", name),
    ]
    run_tool("clang", command, folder)
