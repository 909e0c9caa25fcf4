"""Build a design's driver as a module, with the flags that the kernel's own build would use."""

import shutil
import tarfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from elftools.elf.constants import SH_FLAGS

from cryptodse.firmware.clang import DEBUG_FLAGS, SECTION_FLAGS
from cryptodse.firmware.compile import link_guest
from cryptodse.gateware.gearbox import latency_of
from cryptodse.interfaces.design import Design, Sources
from cryptodse.linux.activities import driver_activities
from cryptodse.linux.driver_sources import DRIVER_FLAGS, PORT_FLAGS, design_half, kernel_half
from cryptodse.linux.kernel import MODULE_KIT, BuildKernel
from cryptodse.stages.stage import Artifact, Facts, Stage, write_files
from cryptodse.toolchain.process import run_tool
from cryptodse.toolchain.tools import Toolchain

MODULE_FILE, ACTIVITIES = "cryptodse.ko", "driver.activities"
PROBE = "cdse_probe"  # which says where it was loaded
_OBJECT = "half.o"
_RECORD, _KERNELS_SCRIPT = "module/cryptodse.mod.o", "build/scripts/module.lds"
# Dropping unused sections from an object loses its table of debug strings, and so each name.
_NAMES_IN_PLACE = ("-mllvm", "-dwarf-inlined-strings=Enable")
# One section of code keeps its offsets wherever the kernel loads it.
_MERGING_SCRIPT = """SECTIONS {
    .text : { *(.text .text.*) }
    .rodata : { *(.rodata .rodata.* .srodata .srodata.*) }
    .data : { *(.data .data.* .sdata .sdata.*) }
    .bss : { *(.bss .bss.* .sbss .sbss.*) }
}
"""


@dataclass(frozen=True)
class CompileHalf(Stage):
    """Compiles one half of the driver into one object."""

    kind = "driver-objects"
    outputs = (_OBJECT, "*.mod.o", "*.lds")
    typical_seconds = 4

    kernel: BuildKernel
    sources: tuple[tuple[str, str], ...]
    flags: tuple[str, ...]

    def needs(self) -> Sequence[Stage]:
        return (self.kernel,)

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        (kernel,) = inputs
        with tarfile.open(kernel.folder / MODULE_KIT) as kit:
            kit.extractall(folder, filter="data")
        for name in (_RECORD, _KERNELS_SCRIPT):
            shutil.copy(folder / name, folder)
        write_files(folder / "driver", dict(self.sources))
        command = [tools.clang.path, *kernel.facts["module_flags"], *DEBUG_FLAGS, *self.flags]
        command += [
            "-I../driver",
            *(f"../driver/{name}" for name, _ in self.sources if name.endswith(".c")),
        ]
        command += [
            "-nostdlib",
            "-r",
            "-fuse-ld=lld",
            f"--ld-path={tools.lld.path}",
            "-o",
            f"../{_OBJECT}",
        ]
        run_tool("clang", command, folder, cwd=folder / "build")
        return {}

    def __str__(self) -> str:
        return "compile half of a driver for Linux"


@dataclass(frozen=True)
class BuildDriver(Stage):
    """Writes the module, and the firmware of any mailbox."""

    kind = "driver"
    outputs = (MODULE_FILE, "*.activities", "guest.bin")

    kernel: BuildKernel
    design: Design

    def needs(self) -> Sequence[Stage]:
        def half(sources: Sources, *flags: str) -> CompileHalf:
            return CompileHalf(self.kernel, tuple(sorted(sources.items())), (*DRIVER_FLAGS, *flags))

        return (
            half(kernel_half(self.design), "-DCDSE_PROFILED"),
            half(design_half(self.design), *PORT_FLAGS, *SECTION_FLAGS, *_NAMES_IN_PLACE),
        )

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        from elftools.elf.elffile import ELFFile  # late, so that a command starts sooner

        def link(*arguments: str | Path) -> None:
            run_tool("the linker", [tools.lld.path, *arguments], folder)

        kernels, designs = (each.folder for each in inputs)
        (folder / "merging.ld").write_text(_MERGING_SCRIPT)
        with (kernels / _OBJECT).open("rb") as file:
            called = [
                each.name for each in _symbols(ELFFile(file)) if each["st_shndx"] == "SHN_UNDEF"
            ]
        roots = (f"--undefined={name}" for name in called if name)
        link("-r", "--gc-sections", *roots, "-Tmerging.ld", designs / _OBJECT, "-o", "used.o")
        parts = (kernels / _OBJECT, "used.o", kernels / Path(_RECORD).name)
        link("-r", "-T", kernels / Path(_KERNELS_SCRIPT).name, *parts, "-o", "whole.o")
        link("-r", "--strip-debug", "--discard-locals", "whole.o", "-o", MODULE_FILE)
        link("--no-relax", "--unresolved-symbols=ignore-all", "-e0", "whole.o", "-o", "placed.elf")

        with (folder / "placed.elf").open("rb") as file:
            facts = _read_module(ELFFile(file), folder / ACTIVITIES)
        if self.design.guest:
            guest = link_guest(tools, self.design, folder, facts.pop("functions"))
            facts |= {size: facts[size] + guest[size] for size in ("code_bytes", "static_bytes")}
        return facts | {"core_latency": max(map(latency_of, self.design.engines))}

    def __str__(self) -> str:
        return f"link Linux's driver for {self.design}"


def _symbols(elf: Any) -> list[Any]:
    return [*elf.get_section_by_name(".symtab").iter_symbols()]


def _read_module(elf: Any, activities: Path) -> Facts:
    text = elf.get_section_by_name(".text")
    code = range(text["sh_addr"], text["sh_addr"] + text["sh_size"])
    activities.write_bytes(driver_activities(elf, code))
    functions = {s.name: s["st_value"] for s in _symbols(elf) if s["st_info"]["type"] == "STT_FUNC"}
    loaded = [each for each in elf.iter_sections() if each["sh_flags"] & SH_FLAGS.SHF_ALLOC]
    return {
        "functions": sorted(functions),
        "probe_offset": functions[PROBE] - code.start,
        "code_bytes": sum(each["sh_size"] for each in loaded if each["sh_type"] != "SHT_NOBITS"),
        "static_bytes": sum(
            each["sh_size"] for each in loaded if each["sh_flags"] & SH_FLAGS.SHF_WRITE
        ),
    }
