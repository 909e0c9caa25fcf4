"""What a bundle holds of others' work: the CPU's patch, and the licences."""

import difflib
from importlib.metadata import distribution
from pathlib import Path

import pythondata_cpu_cv32e40x

from cryptodse.errors import StageError
from cryptodse.resources import RTL
from cryptodse.soc.cpu import FIXES

CPU_VERSION = pythondata_cpu_cv32e40x.data_git_describe
CPU_COMMIT = pythondata_cpu_cv32e40x.data_git_hash

_CPU = Path(pythondata_cpu_cv32e40x.data_location)


def cpu_files() -> dict[str, str | bytes]:
    """For a bundle whose `xif` ports are those of CV32E40X."""
    return {
        "cpu/cv32e40x.patch": "\n".join(map(_patch, FIXES)),
        "cpu/cdse_cpu.sv": (RTL / "cdse_cpu.sv").read_bytes(),
        "licences/cv32e40x.txt": (_CPU / "LICENSE").read_bytes(),
    }


def amaranth_licence() -> dict[str, str | bytes]:
    """Amaranth's library parts, such as its FIFOs, end up in the Verilog."""
    for file in distribution("amaranth").files or ():
        if file.name == "LICENSE.txt":
            return {"licences/amaranth.txt": file.read_binary()}
    raise StageError("Amaranth is installed without its LICENSE.txt. Reinstall cryptodse.")


def _patch(name: str) -> str:
    """It quotes the file, so it opens with the file's own notice, which `patch` skips."""
    source = (_CPU / "rtl" / name).read_bytes()
    before, after = source.decode(), FIXES[name](source).decode()
    notice = before.partition("\n\n")[0]
    changes = difflib.unified_diff(
        before.splitlines(keepends=True),
        after.splitlines(keepends=True),
        f"a/rtl/{name}",
        f"b/rtl/{name}",
    )
    heading = f"A change by cryptodse to CV32E40X {CPU_VERSION}. The file's own notice:"
    return f"{heading}\n\n{notice}\n\n{''.join(changes)}"
