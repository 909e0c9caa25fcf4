"""Compile and link a design's firmware."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cryptodse.firmware.image import read_image
from cryptodse.interfaces import memory_map
from cryptodse.interfaces.design import Design, Sources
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
    "-ffunction-sections",
    "-fdata-sections",
    "-nostdlib",
    "-Wl,--gc-sections",
    "-Tlink.ld",
    "-I.",
)
_ADDRESSES = ("RAM_BASE", "STACK_TOP", "STACK_BYTES", "CALLS_BASE")


@dataclass(frozen=True)
class Compile(Stage):
    """Links only what `symbols` reach, so that the image's size is what they cost."""

    kind = "firmware"
    outputs = ("firmware.bin",)
    typical_seconds = 1

    design: Design
    symbols: frozenset[str]

    def key(self, tools: Toolchain) -> object:
        versions = [tools.clang.banner, tools.lld.banner]
        return [design_key(self.design), sorted(self.symbols), FLAGS, versions]

    def sources(self) -> Sources:
        files = read_files(_RUNTIME, *sorted(path.name for path in _RUNTIME.iterdir()))
        for slot, engine in enumerate(self.design.engines):
            own = engine.coupling.firmware(engine, slot, self.design.isa)
            files |= {f"{engine.primitive.name}/{name}": text for name, text in own.items()}
        return files

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        files = self.sources()
        write_files(folder, files)
        extensions = {name for e in self.design.engines for name in e.coupling.isa_extensions(e)}
        command = [
            tools.clang.path,
            *_BUILD_FLAGS,
            *FLAGS,
            f"-march={'_'.join([self.design.isa, 'zicsr', *sorted(extensions)])}",
            "-fuse-ld=lld",
            f"--ld-path={tools.lld.path}",
            *(f"-Wl,--defsym={name}={getattr(memory_map, name)}" for name in _ADDRESSES),
            *(f"-Wl,--undefined={symbol}" for symbol in sorted(self.symbols)),
            *(name for name in files if name.endswith((".c", ".S"))),
            "-o",
            "firmware.elf",
        ]
        run_tool("clang", command, folder)
        contents, facts = read_image(folder / "firmware.elf", self.symbols)
        (folder / "firmware.bin").write_bytes(contents)
        return facts

    def __str__(self) -> str:
        return f"compile {self.design}"
