"""Find the kernel's source, and the programs that its build needs besides our tools."""

import os
import shutil
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from cryptodse.errors import UsageError
from cryptodse.stages.stage import UNKEYED, digest

VARIABLE = "CRYPTODSE_LINUX"
SERIES = "6.1"  # the driver is written for its interfaces
_PACKAGE = f"linux-source-{SERIES}"
_DEBIANS = Path(f"/usr/src/{_PACKAGE}.tar.xz")
# Each with the Debian package that brings it.
_PROGRAMS = {
    **{name: name for name in ("make", "gcc", "bison", "flex", "bc", "perl", "tar")},
    **{f"llvm-{name}": "llvm" for name in ("ar", "nm", "objcopy")},
    "xz": "xz-utils",
}


@dataclass(frozen=True)
class KernelSource:
    """A tarball or a tree. It is too large to read in each command, so its dates identify it."""

    path: Path = field(metadata=UNKEYED)
    identity: str


def kernel_source() -> KernelSource:
    """Where it should be. A dry run needs no more than that."""
    chosen = os.environ.get(VARIABLE)
    path = Path(chosen).expanduser().absolute() if chosen else _DEBIANS
    return KernelSource(path, _identity(path))


def check_kernel_can_be_built() -> Path:
    """Returns the source, or raises `UsageError` with all that is missing and how to get it."""
    chosen, path = os.environ.get(VARIABLE), kernel_source().path
    if chosen and not (path.is_file() or (path / "arch/riscv/Kconfig").is_file()):
        raise UsageError(f"{VARIABLE}={chosen} is neither a tarball nor a tree of Linux's source")
    missing = {name: package for name, package in _PROGRAMS.items() if not shutil.which(name)}
    if not path.exists():
        missing[f"the source of Linux {SERIES} (or name it in {VARIABLE})"] = _PACKAGE
    if missing:
        packages = " ".join(dict.fromkeys(missing.values()))
        raise UsageError(
            f"building Linux needs {', '.join(missing)}. On Debian 12: apt install {packages}"
        )
    return path


@cache
def _identity(path: Path) -> str:
    is_tree = (path / "Kconfig").is_file()
    files = (
        each for each in (sorted(path.glob("[!.]*/**/*")) if is_tree else [path]) if each.is_file()
    )
    return digest([(each.name, each.stat().st_size, each.stat().st_mtime_ns) for each in files])
