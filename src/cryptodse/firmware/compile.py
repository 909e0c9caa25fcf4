"""Compile our C for a design, and link it with the user's."""

import re
import shutil
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from cryptodse.cpus.choice import GUEST_CPU, host_of
from cryptodse.cpus.cpu import ConfiguredCpu
from cryptodse.errors import StageError
from cryptodse.firmware import library
from cryptodse.firmware.activity import Activity, Origin
from cryptodse.firmware.clang import DEBUG_FLAGS, WARNING_FLAGS, driver_flags, target_flags
from cryptodse.firmware.image import read_image
from cryptodse.firmware.sources import guest_sources, host_sources, isa_of, with_helpers
from cryptodse.firmware.user_c import compile_driver, compile_program
from cryptodse.gateware.gearbox import latency_of
from cryptodse.interfaces import memory_map
from cryptodse.interfaces.design import Design, Sources
from cryptodse.interfaces.memory_map import Regions
from cryptodse.stages.stage import Artifact, Facts, Stage, write_files
from cryptodse.toolchain.process import LOG_NAME, run_tool
from cryptodse.toolchain.tools import Toolchain
from cryptodse.user.program import Program

RUN_PROGRAM = "cdse_run_program"
SIZES = ("code_bytes", "static_bytes")  # among its facts
_DEFINED = r">>> defined (?:at|in) (\S+)"


@dataclass(frozen=True)
class Compile(Stage):
    """Links only what `symbols` reach, so that the image's size is what they cost."""

    kind = "firmware"
    outputs = ("*.bin", "*.activities")
    typical_seconds = 1

    design: Design
    symbols: frozenset[str]
    program: Program | None = None
    optimisation: str = "O2"  # of the program's own sources

    def needs(self) -> Sequence[Stage]:
        return [stage for stage, _ in self._linked()]

    def _linked(self) -> list[tuple[Stage, Origin]]:
        """The user's code and then the C library, each with what its cycles count as."""
        design, linked = self.design, list[tuple[Stage, Origin]]()
        if self.program:
            objects = compile_program(self.program, design, self.optimisation)
            linked.append((objects, Origin(Activity.PROGRAM)))
        for owner, engine in enumerate(design.engines, 1):
            if driver := compile_driver(engine, design):
                linked.append((driver, Origin(Activity.DRIVER, owner)))
        if linked:
            for part in library.PARTS:
                activity = Activity.UNTIMED if part == library.UNTIMED else Activity.AS_CALLER
                linked.append((library.part_for(host_of(design), part), Origin(activity)))
        return linked

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        origins: dict[str, Origin] = {}
        user_names: dict[str, str] = {}
        for index, (artifact, (_, origin)) in enumerate(zip(inputs, self._linked(), strict=True)):
            archives = [(path.name, f"the C library's {path.name}") for path in artifact.files]
            for name, user_name in artifact.facts.get("names", archives):
                copy = f"linked{index}-{name}"
                shutil.copyfile(artifact.folder / name, folder / copy)
                origins[copy], user_names[copy] = origin, user_name
        try:
            return self._build(tools, folder, origins)
        except StageError as error:
            message = self._explained(folder) or str(error)
            message = re.sub(r"linked\d+-\w+\.[oa]", lambda m: user_names.get(m[0], m[0]), message)
            for engine in self.design.engines:
                message = message.replace(f"cdse_{engine.primitive.name}_driver_", "cdse_driver_")
            raise type(error)(message, error.log) from None

    def _build(self, tools: Toolchain, folder: Path, origins: Mapping[str, Origin]) -> Facts:
        design = self.design
        regions = memory_map.FOR_PROGRAMS if self.program else memory_map.FOR_CALLS
        flags = [f"-march={isa_of(design)}"]
        flags += [f"-Wl,--undefined={symbol}" for symbol in sorted(self.symbols)]
        if origins:
            flags += ["-DCDSE_USER_C", *sorted(origins, key=lambda name: name.endswith(".a"))]
        if origins and not self.program:
            flags.append("-DCDSE_RUNS_CONSTRUCTORS")
        elf = _link(
            tools, host_of(design), folder / "firmware.elf", host_sources(design), regions, flags
        )
        recoded = partial(host_of(design).cpu.recoded, design) if design.instructions else None
        facts = read_image(elf, regions, self.symbols, _owners(design), origins, recoded)
        if design.guest:
            theirs = link_guest(tools, design, folder, [name for _, _, name in facts["functions"]])
            facts |= {size: facts[size] + theirs[size] for size in SIZES}
        return facts | {"core_latency": max(map(latency_of, design.engines), default=0)}

    def _explained(self, folder: Path) -> str | None:
        """The linker gives the places of a symbol on lines of their own."""
        log = (folder / LOG_NAME).read_text(errors="replace")
        if twice := re.search(rf"duplicate symbol: (.+)\n{_DEFINED}(?:.*\n)+?{_DEFINED}", log):
            return f"{twice[1]} is defined twice: at {twice[2]} and at {twice[3]}"
        missing = re.findall(r"undefined (?:\w+ )?symbol: (.+)\n>>> referenced by (.+)", log)
        if not missing:
            return None
        symbol, place = missing[0]
        place = re.sub(r"^\S+ \((?:\./)*(.*)\)$", r"\1", place)
        advice = self.program.advice_on([name for name, _ in missing]) if self.program else ""
        return f"{place}: {symbol} is not defined{advice}"

    def __str__(self) -> str:
        return f"compile {self.design}"


def link_guest(tools: Toolchain, design: Design, folder: Path, linked: Collection[str]) -> Facts:
    """A mailbox's firmware, for a host with these functions."""
    flags, regions = [f"-march={GUEST_CPU.isa}_zicsr"], memory_map.FOR_GUEST
    elf = _link(
        tools, GUEST_CPU, folder / "guest.elf", guest_sources(design, linked), regions, flags
    )
    return read_image(elf, regions, (), _owners(design), {})


def _owners(design: Design) -> list[str]:
    return [each.primitive.name for each in with_helpers(design.engines, host_of(design).xlen)]


def layout_flags(regions: Regions) -> list[str]:
    """The addresses that the linker script and the start-up code leave open."""
    addresses = {
        "RAM_BASE": regions.image.start,
        "__heap_start": regions.heap.start,
        "__heap_end": regions.heap.stop,
        "STACK_TOP": regions.stack_top,
        "CALLS_BASE": regions.stack_top,
    }
    return [f"-Wl,--defsym={symbol}={value:#x}" for symbol, value in addresses.items()]


def _link(
    tools: Toolchain,
    cpu: ConfiguredCpu,
    elf: Path,
    files: Sources,
    regions: Regions,
    flags: Sequence[str],
) -> Path:
    """Our files come first, within the reach of the interrupt vectors' jumps."""
    write_files(elf.parent, files)
    command = [
        *(tools.clang.path, *target_flags(cpu), *DEBUG_FLAGS, *WARNING_FLAGS),
        *(*driver_flags(cpu), "-I."),
        *("-nostdlib", "-Tlink.ld", "-fuse-ld=lld", f"--ld-path={tools.lld.path}"),
        # A table that a program finds by its section's bounds is kept, as GNU ld keeps it.
        *("-Wl,--gc-sections,-z,nostart-stop-gc,-z,norelro", f"-Wl,-Map={elf.stem}.map"),
        *layout_flags(regions),
        *(file for file in files if file.endswith((".c", ".S"))),
        *flags,
        *("-o", elf.name),
    ]
    run_tool("clang", command, elf.parent)
    return elf
