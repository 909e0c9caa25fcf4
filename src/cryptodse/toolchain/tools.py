"""Choose each tool, the user's or the pinned one, and check its version."""

import contextlib
import json
import os
import platform
import re
import shutil
import subprocess
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from pathlib import Path

import find_libpython

from cryptodse.errors import UsageError
from cryptodse.toolchain import fetch
from cryptodse.toolchain.folders import cache_folder, make_writable


@dataclass(frozen=True)
class Requirement:
    """A tool that cryptodse needs, and where a user may name their own."""

    name: str
    pinned_program: str
    banner: str  # matches what `--version` prints, and captures the version
    oldest: str

    @property
    def variable(self) -> str:
        return f"CRYPTODSE_{self.name.upper()}"


REQUIREMENTS = (
    Requirement("verilator", "verilator_bin", r"Verilator (\d+\.\d+)", "5.036"),
    Requirement("yosys", "yosys", r"Yosys (\d+\.\d+(?:\+\d+)?)", "0.69"),
    Requirement("clang", "clang-22", r"clang version (\d+(?:\.\d+)+)", "18"),
    Requirement("lld", "ld.lld", r"LLD (\d+(?:\.\d+)+)", "18"),
    Requirement(
        "cxx",
        f"{platform.machine()}-conda-linux-gnu-g++",
        r"(?:\+\+.*\)|clang version) (\d+(?:\.\d+)+)",
        "11",
    ),
)
LIBRARIES = (
    *("cryptodse", "amaranth", "cocotb", "pycryptodome"),
    *("pythondata-cpu-cv32e40x", "pythondata-cpu-ibex"),
    *("pythondata-cpu-vexriscv", "pythondata-cpu-cva6"),
    *("pythondata-software-picolibc", "pythondata-software-compiler-rt"),
)


@dataclass(frozen=True)
class Tool:
    """A program that was found, with its version."""

    path: Path
    version: str
    banner: str  # tells apart two builds of one version, for the cache


@dataclass(frozen=True)
class Toolchain:
    """The tools that stages run."""

    verilator: Tool
    yosys: Tool
    clang: Tool
    lld: Tool
    cxx: Tool

    def banners(self) -> dict[str, str]:
        return {need.name: getattr(self, need.name).banner for need in REQUIREMENTS}

    def versions(self) -> dict[str, str]:
        tools = {need.name: getattr(self, need.name).version for need in REQUIREMENTS}
        return tools | library_versions()


@cache
def library_versions() -> dict[str, str]:
    return {name: metadata.version(name) for name in LIBRARIES}


def is_installed() -> bool:
    """Whether `ensure_toolchain` would fetch nothing."""
    return fetch.is_fetched() or all(map(is_chosen, REQUIREMENTS))


def ensure_toolchain() -> Toolchain:
    """The tools to use, fetched first if the user has not chosen all of them."""
    libpython()
    chosen = {need.name: find_tool(need) for need in REQUIREMENTS if is_chosen(need)}
    if len(chosen) < len(REQUIREMENTS):
        fetch.fetch()
    return Toolchain(**{n.name: chosen.get(n.name) or find_tool(n) for n in REQUIREMENTS})


def is_chosen(need: Requirement) -> bool:
    return bool(os.environ.get(need.variable))


def find_tool(need: Requirement) -> Tool:
    if is_chosen(need):
        wanted = os.environ[need.variable]
        source = f"{need.variable}={wanted}"
        remedy = f"Unset {need.variable} to use the pinned one."
    else:
        wanted = source = str(fetch.prefix() / "bin" / need.pinned_program)
        remedy = f"Delete {fetch.prefix()} to fetch the tools again."
    found = shutil.which(wanted)
    if not found:
        raise UsageError(f"{source}: no such program. {remedy}")
    path = Path(found).absolute()  # not resolved: clang and lld act on the name they are called by
    banner = _banner(path)
    version = re.search(need.banner, banner)
    if not version:
        raise UsageError(f"{source} is not {need.name}: --version says {banner!r}. {remedy}")
    if _numbers(version[1]) < _numbers(need.oldest):
        raise UsageError(
            f"{source} is {need.name} {version[1]}, but {need.oldest} or newer is needed. {remedy}"
        )
    return Tool(path, version[1], banner)


def libpython() -> str:
    path = os.environ.get("LIBPYTHON_LOC") or find_libpython.find_libpython()
    if not path or not Path(path).exists():
        version = ".".join(platform.python_version_tuple()[:2])
        raise UsageError(
            f"cocotb needs Python's shared library, and {path or 'this Python has none'}"
            f"{' does not exist' if path else ''}. Install it (on Debian or Ubuntu: "
            f"apt install libpython{version}), or name it in LIBPYTHON_LOC."
        )
    return path


def _numbers(version: str) -> list[int]:
    return [int(part) for part in re.findall(r"\d+", version)]


def _banner(path: Path) -> str:
    """The first line of `--version`, remembered so that a cached sweep starts no tool."""
    status = path.stat()
    identity = f"{path}:{status.st_size}:{status.st_mtime_ns}"
    memo = make_writable(cache_folder(), "CRYPTODSE_CACHE") / "versions.json"
    try:
        known = json.loads(memo.read_text())
    except (OSError, ValueError):
        known = {}
    if identity not in known:
        try:
            answer = subprocess.run(
                [path, "--version"],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                errors="replace",
                timeout=60,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise UsageError(f"cannot run {path}: {error}") from None
        line = (answer.stdout or answer.stderr).partition("\n")[0]
        if answer.returncode:
            return line
        known[identity] = line
        draft = memo.with_suffix(f".{os.getpid()}")
        with contextlib.suppress(OSError):  # then it is asked again next time
            draft.write_text(json.dumps(known))
            draft.replace(memo)
    return known[identity]
