"""Compile and link a design's firmware."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cryptodse.firmware.image import read_image
from cryptodse.interfaces import memory_map
from cryptodse.interfaces.design import GUEST_ISA, Design, Sources
from cryptodse.resources import read_files
from cryptodse.stages.stage import Artifact, Facts, Stage, design_key, write_files
from cryptodse.toolchain.process import run_tool
from cryptodse.toolchain.tools import Toolchain

_RUNTIME = Path(__file__).parent / "c"

# The CPU splits unaligned accesses itself. Functions start on a word so that their cycles do
# not depend on what was linked before them.
FLAGS = ("-O2", "-ffreestanding", "-mno-strict-align", "-falign-functions=4")
_BUILD_FLAGS = (
    "--no-default-config",
    "--target=riscv32-unknown-elf",
    "-std=gnu11",
    "-Wall",
    "-Wextra",
    "-Wno-unused-parameter",
    "-Wno-unused",  # a file defines every mode, and the descriptors pick
    "-gdwarf-4",
    "-gline-tables-only",  # for `activity.py`; it changes no code
    "-fdebug-compilation-dir=.",
    "-ffunction-sections",
    "-fdata-sections",
    "-nostdlib",
    "-Wl,--gc-sections",
    "-Tlink.ld",
    "-I.",
)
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

    def key(self, tools: Toolchain) -> object:
        versions = [tools.clang.banner, tools.lld.banner]
        return [design_key(self.design), sorted(self.symbols), FLAGS, versions]

    def sources(self) -> Sources:
        files = _runtime()
        for slot, engine in enumerate(self.design.engines):
            own = engine.coupling.firmware(engine, slot, self.design.isa)
            files |= {f"{engine.primitive.name}/{name}": text for name, text in own.items()}
        return files

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        engines = self.design.engines
        owners = [engine.primitive.name for engine in engines]
        extensions = {name for each in engines for name in each.coupling.isa_extensions(each)}
        isa = "_".join([self.design.isa, "zicsr", *sorted(extensions)])
        kept = (f"-Wl,--undefined={symbol}" for symbol in sorted(self.symbols))
        _link(tools, folder, "firmware.elf", self.sources(), _HOST_MAP, f"-march={isa}", *kept)
        facts = read_image(folder / "firmware.elf", self.symbols, owners)
        if guest := self.design.guest:
            files = {name: text for name, text in _runtime().items() if name != "start.S"}
            files |= guest.coupling.guest_firmware(guest)
            _link(tools, folder, "guest.elf", files, _GUEST_MAP, f"-march={GUEST_ISA}_zicsr")
            theirs = read_image(folder / "guest.elf", (), owners)
            facts |= {size: facts[size] + theirs[size] for size in ("code_bytes", "static_bytes")}
        return facts

    def __str__(self) -> str:
        return f"compile {self.design}"


def _runtime() -> Sources:
    return read_files(_RUNTIME, *sorted(path.name for path in _RUNTIME.iterdir()))


def _link(
    tools: Toolchain, folder: Path, name: str, files: Sources, layout: dict[str, int], *flags: str
) -> None:
    write_files(folder, files)
    command = [
        tools.clang.path,
        *_BUILD_FLAGS,
        *FLAGS,
        *flags,
        "-fuse-ld=lld",
        f"--ld-path={tools.lld.path}",
        *(f"-Wl,--defsym={symbol}={value}" for symbol, value in layout.items()),
        *(file for file in files if file.endswith((".c", ".S"))),
        *("-o", name),
    ]
    run_tool("clang", command, folder)
