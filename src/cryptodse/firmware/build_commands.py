"""The shell commands that build a bundle's firmware, as its README prints them."""

import shlex
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from cryptodse.cpus.choice import GUEST_CPU, host_of
from cryptodse.cpus.cpu import ConfiguredCpu
from cryptodse.firmware.clang import (
    ALIGNED,
    DIALECT,
    MISALIGNED,
    NO_FENCE,
    SECTION_FLAGS,
    WARNING_FLAGS,
    abi_of,
    driver_flags,
    target_flags,
)
from cryptodse.firmware.compile import layout_flags
from cryptodse.firmware.sources import api_sources, guest_sources, isa_of
from cryptodse.interfaces.design import Design
from cryptodse.interfaces.memory_map import FOR_GUEST

# These are right only on a chip like the simulated one.
MEASURED_FLAGS = (MISALIGNED, NO_FENCE)


@dataclass(frozen=True)
class BuildCommands:
    """Each is run in the bundle's folder. The dictionaries are by the compiler's name."""

    driver: Mapping[str, str]
    guest: Mapping[str, str]  # empty without a mailbox
    measured_flags: str


def build_commands(design: Design) -> BuildCommands:
    host = host_of(design)
    driver = {name: _compile_driver(design, each) for name, each in _compilers(host).items()}
    guest = dict[str, str]()
    if design.guest:
        for name, command in _compilers(GUEST_CPU).items():
            linker = "-fuse-ld=lld" if name == "clang" else "-Wl,--no-warn-rwx-segments"
            guest[name] = _build_guest(design, [*command, linker])
    measured = (flag for flag in driver_flags(host) if flag in MEASURED_FLAGS)
    return BuildCommands(driver, guest, " ".join(measured))


def _compilers(cpu: ConfiguredCpu) -> dict[str, tuple[str, ...]]:
    """With flags that are safe on any chip."""
    kept = (flag for flag in driver_flags(cpu) if flag not in (*MEASURED_FLAGS, ALIGNED))
    flags = (*WARNING_FLAGS, *kept, ALIGNED)
    gcc = ("riscv64-unknown-elf-gcc", f"-mabi={abi_of(cpu)}", DIALECT, *SECTION_FLAGS)
    return {"clang": ("clang", *target_flags(cpu), *flags), "GCC": (*gcc, *flags)}


def _compile_driver(design: Design, command: Sequence[str]) -> str:
    """One file at a time, since files in different folders may have the same name."""
    sources = shlex.join(_compiled("sw", api_sources(design)))
    options = shlex.join([*command, f"-march={isa_of(design)}", "-Isw"])
    each = _wrapped(f"{options} $CFLAGS -c $file -o $file.o", indent="  ")
    return f"{_wrapped(f'for file in {sources}; do')}\n{each}\ndone"


def _build_guest(design: Design, command: Sequence[str]) -> str:
    options = [*command, f"-march={GUEST_CPU.isa}_zicsr", "-Iguest", "-nostdlib", "-Tguest/link.ld"]
    options += ["-Wl,--gc-sections", *layout_flags(FOR_GUEST)]
    sources = shlex.join(_compiled("guest", guest_sources(design)))
    return _wrapped(f"{shlex.join(options)} $GUEST_CFLAGS {sources} -o guest.elf")


def _compiled(folder: str, names: Iterable[str]) -> list[str]:
    return [f"{folder}/{name}" for name in names if name.endswith((".c", ".S"))]


def _wrapped(line: str, indent: str = "") -> str:
    lines = textwrap.wrap(line, 92, break_on_hyphens=False, break_long_words=False)
    return indent + f" \\\n{indent}    ".join(lines)
