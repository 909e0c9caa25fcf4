"""Build a Verilator model for cocotb.

The C++ compiler is called directly: make cannot cope with a space in a path, and one translation
unit with a prebuilt runtime is several times faster than Verilator's makefile.
"""

import os
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from cocotb_tools import config as cocotb_config

from cryptodse.errors import StageError
from cryptodse.stages.stage import Artifact, Facts, Stage
from cryptodse.toolchain.process import LOG_NAME, run_tool
from cryptodse.toolchain.tools import Toolchain

EXECUTABLE = "model"
CLOCK_HEADER = Path(__file__).with_name("clocked.h")
VERILATOR_FLAGS = ("-O3", "--timing", "--x-initial", "fast", "--x-assign", "fast")
# An asynchronous reset that is active from the start must act, though it has had no edge. And
# before the reset, any state may break what a `unique case` asserts.
_ANY_POWER_UP = ("--x-initial", "unique", "--x-initial-edge", "--no-assert")
_CXX_FLAGS = ("-std=gnu++20", "-w", "-DVM_TIMING=1", "-DVM_VPI=1")
# The cache may outlive the compiler whose C++ library a program would otherwise need.
STATIC_LIBRARIES = ("-static-libstdc++", "-static-libgcc")
_RUNTIME = ("", "_dpi", "_vpi", "_timing", "_threads", "_vcd_c", "_cov")


@dataclass(frozen=True)
class BuildRuntime(Stage):
    """Verilator's own library, which is the same for every model."""

    kind = "runtime"
    outputs = ("runtime.o",)
    typical_seconds = 30
    runs_only_its_imports = True

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        _include_all(folder, [f"verilated{part}.cpp" for part in _RUNTIME])
        _compile(tools, folder, "-O1", "-c", "all.cpp", "-o", "runtime.o")
        return {}

    def __str__(self) -> str:
        return "build Verilator's runtime"


def build_model(
    tools: Toolchain,
    folder: Path,
    runtime: Artifact,
    *,
    top: str,
    sources: Sequence[Path],
    exposed: Mapping[str, Sequence[str]],
    flags: Sequence[str] = (),
    waves: bool = False,
    coverage: bool = False,
    any_power_up: bool = False,
    optimisation: str = "-O1",
    is_clocked: bool = False,
) -> None:
    """Leave `EXECUTABLE` in `folder`. A bench can reach the `exposed` signals of each module.

    With `any_power_up`, each run chooses the state of whatever has no initial value. With
    `is_clocked`, the model drives the port `clk` itself.
    """
    rules = [
        f'public_flat_rw -module "{module}" -var "{name}"\n'
        for module, names in exposed.items()
        for name in names
    ]
    (folder / "exposed.vlt").write_text("".join(["`verilator_config\n", *rules]))
    for source in sources:
        shutil.copyfile(source, folder / source.name)
    command = [
        tools.verilator.path,
        *("--cc", "--vpi", "--Mdir", "cpp", "--top-module", top),
        *("--prefix", "Vchip" if is_clocked else "Vtop"),
        *("--timescale", "1ns/1ns", "--output-split", "0", "--quiet-stats"),
        *("-Wno-fatal", "-Wno-lint", "-Wno-style"),
        *VERILATOR_FLAGS,
        *(_ANY_POWER_UP if any_power_up else ()),
        *flags,
        *(["--trace-vcd"] if waves else []),
        *(["--coverage-line", "--coverage-toggle"] if coverage else []),
        "exposed.vlt",
        *(source.name for source in sources),
    ]
    run_tool("Verilator", command, folder)

    if is_clocked:
        shutil.copyfile(CLOCK_HEADER, folder / "cpp" / "Vtop.h")
    shutil.copyfile(cocotb_config.share_dir / "lib/verilator/verilator.cpp", folder / "main.cpp")
    generated = sorted(f"cpp/{path.name}" for path in (folder / "cpp").glob("*.cpp"))
    _include_all(folder, [*generated, "main.cpp"])
    _compile(
        tools,
        folder,
        optimisation,
        *(f"-DVM_TRACE={waves:d}", f"-DVM_COVERAGE={coverage:d}", "-Icpp", "all.cpp"),
        runtime.folder / "runtime.o",
        *(f"-L{cocotb_config.libs_dir}", "-lcocotbvpi_verilator", "-Wl,--allow-shlib-undefined"),
        *(*STATIC_LIBRARIES, "-pthread", "-s", "-o", EXECUTABLE),
    )


def _include_all(folder: Path, names: Sequence[str]) -> None:
    (folder / "all.cpp").write_text("".join(f'#include "{name}"\n' for name in names))


def _compile(tools: Toolchain, folder: Path, *arguments: str | Path) -> None:
    include = _verilator_root(tools, folder) / "include"
    run_compiler(
        tools, folder, [*_CXX_FLAGS, f"-I{include}", f"-I{include / 'vltstd'}", *arguments]
    )


def run_compiler(tools: Toolchain, folder: Path, arguments: Sequence[str | Path]) -> None:
    # The compiler finds its assembler and linker beside itself.
    path = f"{tools.cxx.path.parent}{os.pathsep}{os.environ.get('PATH', '')}"
    command = [tools.cxx.path, *arguments]
    run_tool("the C++ compiler", command, folder, env={**os.environ, "PATH": path})


def _verilator_root(tools: Toolchain, folder: Path) -> Path:
    run_tool("Verilator", [tools.verilator.path, "--getenv", "VERILATOR_ROOT"], folder)
    root = Path((folder / LOG_NAME).read_text(errors="replace").splitlines()[-1])
    if not (root / "include" / "verilated.h").exists():
        raise StageError(f"Verilator's root, {root}, has no include/verilated.h")
    return root
