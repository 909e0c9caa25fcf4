"""Synthesise a design's subsystem, or the CPU."""

import json
import shutil
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from cryptodse.errors import StageError
from cryptodse.interfaces.design import Design
from cryptodse.soc.cpu import Cpu, PrepareCpu
from cryptodse.soc.verilog import GenerateCore, GenerateSubsystem
from cryptodse.stages.stage import Artifact, Facts, Stage, class_digest
from cryptodse.synth.cells import TARGETS, Target
from cryptodse.toolchain.process import run_tool
from cryptodse.toolchain.tools import Toolchain

_CPU_STATE_BITS = 31 * 32


@dataclass(frozen=True)
class SynthesiseSubsystem(Stage):
    """Reads the very Verilog that is simulated. Its facts are an `Area`."""

    kind = "synthesis"
    outputs = ("netlist.v",)
    typical_seconds = 30

    design: Design
    target: str
    bare: bool = False  # only the core

    @property
    def _state_bits(self) -> int:
        cores = [engine for engine in self.design.engines if engine.coupling.has_core]
        return sum(engine.primitive.state_bits(engine.params) for engine in cores)

    def needs(self) -> Sequence[Stage]:
        return ((GenerateCore if self.bare else GenerateSubsystem)(self.design),)

    def key(self, tools: Toolchain) -> object:
        return [self.target, class_digest(Target), self._state_bits, tools.yosys.banner]

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        shutil.copy(inputs[0].folder / "design.v", folder)
        read = "read_verilog design.v"
        return _area(tools, folder, read, inputs[0].facts["top"], self.target, self._state_bits)

    def __str__(self) -> str:
        return f"synthesise {self.design}"


@dataclass(frozen=True)
class SynthesiseCpu(Stage):
    kind = "synthesis"
    typical_seconds = 45

    cpu: Cpu
    target: str

    def needs(self) -> Sequence[Stage]:
        return (PrepareCpu(),)

    def key(self, tools: Toolchain) -> object:
        return [self.target, class_digest(Target), self.cpu.parameters, tools.yosys.banner]

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        shutil.copy(inputs[0].folder / "cpu.sv", folder)
        settings = " ".join(f"-G {name}={value}" for name, value in self.cpu.parameters.items())
        read = f"read_slang --top cdse_cpu {settings} cpu.sv"
        return _area(tools, folder, read, "cdse_cpu", self.target, _CPU_STATE_BITS)

    def __str__(self) -> str:
        return f"synthesise the {self.cpu}"


def _area(tools: Toolchain, folder: Path, read: str, top: str, target: str, bits: int) -> Facts:
    script = [
        read,
        f"{TARGETS[target].command} -top {top}",
        "setattr -mod -unset keep_hierarchy",
        "flatten",
        "check -assert",
        "write_verilog -noattr netlist.v",
        "tee -q -o stat.json stat -json",
    ]
    run_tool("Yosys", [tools.yosys.path, "-q", "-p", "; ".join(script)], folder)
    counts = json.loads((folder / "stat.json").read_text())["design"]["num_cells_by_type"]
    area = TARGETS[target].area(counts)
    if area.ffs + area.memory_bits < bits:
        raise StageError(
            f"the netlist stores {area.ffs + area.memory_bits} bits, but the design has {bits} "
            "of state: synthesis has removed logic"
        )
    return asdict(area)
