"""The C library for users' code: picolibc and compiler-rt, built from their sources."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pythondata_software_compiler_rt
import pythondata_software_picolibc

from cryptodse.cpus.cpu import ConfiguredCpu
from cryptodse.firmware.clang import alignment_flags, target_flags
from cryptodse.firmware.markers import MARKERS_HEADER, markers_header
from cryptodse.stages.stage import Artifact, Facts, Stage
from cryptodse.toolchain.process import run_tool
from cryptodse.toolchain.tools import Toolchain

_PICOLIBC = Path(pythondata_software_picolibc.data_location) / "newlib"
_BUILTINS = Path(pythondata_software_compiler_rt.data_location) / "lib" / "builtins"
_SYSTEM = Path(__file__).parent / "system"
INCLUDE = Path(__file__).parent / "include"
HEADER_FOLDERS = (
    INCLUDE,
    _PICOLIBC / "libc" / "machine" / "riscv",
    _PICOLIBC / "libc" / "tinystdio",
    _PICOLIBC / "libc" / "include",
)

# The linker takes a function from the first of these that has it. No cycle in `untimed` counts.
UNTIMED = "untimed"
PARTS = (UNTIMED, "system", "stdio", "libc", "libm", "builtins")
_PRINTING = ("printf", "vprintf", "fprintf", "puts", "putchar", "fputc", "fputs", "fwrite")
_UNTIMED_STDIO = [f"{name}.c" for name in (*_PRINTING, "fflush", "perror")]
_LIBC_FOLDERS = (
    *("string", "ctype", "errno", "stdlib", "misc", "picolib", "search", "signal", "time"),
    "locale",
)
# Those of picolibc's and compiler-rt's files that are for other machines or other settings.
_LEFT_OUT = re.compile(
    r"hash.*|arc4random.*|inittls|posixiob|lctype|lmessages|lmonetary|nl_langinfo|math_errl_.*"
    r"|.*x[fc][0-9]|fix(uns)?xf..|float.*xf|atomic.*|apple_.*|clear_cache|gcc_.*|emutls"
    r"|enable_execute_stack|eprintf|trampoline_setup"
)
_MATHS = re.compile(r"(s|sf|k|kf|sr|srf|math)_|signgam")


@dataclass(frozen=True)
class BuildLibrary(Stage):
    """Writes one part of the library as an archive."""

    kind = "library"
    outputs = ("*.a",)
    runs_only_its_imports = True

    part: str
    cpu_flags: tuple[str, ...]

    @property
    def expected_seconds(self) -> float:
        return {"libc": 15, "libm": 10}.get(self.part, 4)

    def derived(self) -> object:
        ours = (*INCLUDE.iterdir(), *_SYSTEM.iterdir())
        return {path.name: path.read_bytes() for path in ours}

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        searched = (*HEADER_FOLDERS, _PICOLIBC / "libm" / "common")
        command = [
            *(tools.clang.path, *self.cpu_flags, "-O2"),
            *("-fno-builtin", "-w", "-D_LIBC", "-iquote."),
            f"-ffile-prefix-map={_PICOLIBC}=picolibc",
            f"-ffile-prefix-map={_BUILTINS}=compiler-rt",
            *("-fforce-enable-int128", "-DCRT_HAS_128BIT"),  # for long double
            # Frees the name for `system/console.c`, so that formatting into memory stays timed.
            "-Dvfprintf=cdse_format",
            *(f"-isystem{each}" for each in searched),
        ]
        (folder / MARKERS_HEADER).write_text(markers_header())
        sources = _sources_of(self.part)
        run_tool("clang", [*command, "-c", *sources], folder)
        objects = (folder / path.with_suffix(".o").name for path in sources)
        (folder / f"{self.part}.a").write_bytes(archive({o.name: o.read_bytes() for o in objects}))
        return {}

    def __str__(self) -> str:
        return f"build the C library ({self.part})"


def part_for(cpu: ConfiguredCpu, part: str) -> BuildLibrary:
    return BuildLibrary(part, (*target_flags(cpu), *alignment_flags(cpu), f"-march={cpu.isa}"))


def archive(members: Mapping[str, bytes]) -> bytes:
    """In the format of `ar`, which the tools lack. The linker needs no index, nor whole names."""
    parts = [b"!<arch>\n"]
    for name, contents in members.items():
        header = f"{name[:15] + '/':16}{0:<12}{0:<6}{0:<6}{644:<8}{len(contents):<10}`\n"
        parts += [header.encode(), contents, b"\n" * (len(contents) % 2)]
    return b"".join(parts)


def _sources_of(part: str) -> list[Path]:
    stdio = _PICOLIBC / "libc" / "tinystdio"
    if part == UNTIMED:
        ours = [_SYSTEM / name for name in ("report.c", "console.c", "lifetime.c", "random.c")]
        return [*ours, *(stdio / name for name in _UNTIMED_STDIO)]
    if part == "system":
        return [_SYSTEM / "no_system.c", _SYSTEM / "save_restore.S"]
    if part == "stdio":
        return [path for path in _listed_in(stdio) if path.name not in _UNTIMED_STDIO]
    if part == "libc":
        listed = (path for name in _LIBC_FOLDERS for path in _listed_in(_PICOLIBC / "libc" / name))
        return [*listed, _PICOLIBC / "libc" / "machine" / "riscv" / "setjmp.S"]
    if part == "libm":
        # Of two files with one name, that in `math` is the one for a CPU with no FPU.
        listed = (*_listed_in(_PICOLIBC / "libm/common"), *_listed_in(_PICOLIBC / "libm/math"))
        return [*{path.name: path for path in listed if _MATHS.match(path.name)}.values()]
    return _listed_in(_BUILTINS)


def _listed_in(folder: Path) -> list[Path]:
    """The folder's own C files that its build names."""
    build = (folder / "CMakeLists.txt").read_text()
    names = dict.fromkeys(re.findall(r"^\s*([\w-]+)\.c\)?$", build, re.MULTILINE))
    return [folder / f"{name}.c" for name in names if not _LEFT_OUT.fullmatch(name)]
