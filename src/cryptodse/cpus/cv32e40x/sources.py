"""CV32E40X's RTL, with our fixes and our wrapper, as one file or as a bundle's patch."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pythondata_cpu_cv32e40x

from cryptodse.cpus.cv32e40x.fixes import FIXES
from cryptodse.resources import read_files
from cryptodse.stages.stage import Artifact, Facts, Stage
from cryptodse.toolchain.tools import Toolchain

CPU_VERSION = pythondata_cpu_cv32e40x.data_git_describe
CPU_COMMIT = pythondata_cpu_cv32e40x.data_git_hash
_CPU = Path(pythondata_cpu_cv32e40x.data_location)
_HERE = Path(__file__).parent
_OWN_FILES = ("cdse_clock_gate.sv", "cdse_cpu.sv")


@dataclass(frozen=True)
class PrepareCv32e40x(Stage):
    """Writes `cpu.sv`: a copy of the CPU with the fixes, and our wrapper."""

    kind = "cpu"
    outputs = ("cpu.sv",)
    typical_seconds = 0.1
    runs_only_its_imports = True

    fixed: bool = True  # off only to show the fault

    def derived(self) -> object:
        return read_files(_HERE, *_OWN_FILES)

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        rtl = _CPU / "rtl"
        paths = [rtl / "include" / "cv32e40x_pkg.sv", *sorted(rtl.glob("*.sv"))]
        texts = {path.name: path.read_bytes() for path in paths}
        if self.fixed:
            texts |= {name: fix(texts[name]) for name, fix in FIXES.items()}
        own = [(_HERE / name).read_bytes() for name in _OWN_FILES]
        (folder / "cpu.sv").write_bytes(b"\n".join([*texts.values(), *own]))
        return {}

    def __str__(self) -> str:
        return "prepare the CPU"


def bundle_files() -> dict[str, str | bytes]:
    """For a bundle whose `xif` ports are those of CV32E40X."""
    return {
        "cpu/cv32e40x.patch": "\n".join(map(_patch, FIXES)),
        "cpu/cdse_cpu.sv": (_HERE / "cdse_cpu.sv").read_bytes(),
        "licences/cv32e40x.txt": (_CPU / "LICENSE").read_bytes(),
    }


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
