"""Synthesise a design's subsystem, a part of it, or the CPU."""

import json
import shutil
from abc import abstractmethod
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cryptodse.cpus.cpu import WRAPPER, ConfiguredCpu
from cryptodse.errors import StageError
from cryptodse.files import UserFile
from cryptodse.interfaces.design import Design
from cryptodse.soc.bridged import FABRIC_MODULES
from cryptodse.soc.subsystem import core_modules
from cryptodse.soc.verilog import GenerateCore, GenerateSubsystem
from cryptodse.stages.stage import UNKEYED, Artifact, Facts, Stage
from cryptodse.synth.cells import total_costs
from cryptodse.synth.depth import logic_depth
from cryptodse.synth.library import ReadLibrary, library_cells
from cryptodse.synth.script import run_yosys
from cryptodse.synth.targets import LIBRARY_FILE, TARGETS
from cryptodse.toolchain.tools import Toolchain

_UNCOUNTED = "cdse_uncounted"  # marks cells that are in the netlist, but belong to the chip


@dataclass(frozen=True)
class Technology:
    """What to synthesise for."""

    target: str
    liberty: UserFile | None = None


@dataclass(frozen=True)
class Synthesise(Stage):
    """Maps some Verilog to a technology's cells.

    Its facts are the cells' costs, summed, and the logic depth.
    """

    kind = "synthesis"
    outputs = ("netlist.v",)
    typical_seconds = 25
    runs_only_its_imports = True

    technology: Technology

    @property
    @abstractmethod
    def source(self) -> Stage: ...

    @property
    @abstractmethod
    def reading(self) -> list[str]:
        """The commands that read the source's files and choose the top."""

    @property
    def state_bits(self) -> int:
        return 0

    def needs(self) -> Sequence[Stage]:
        if TARGETS[self.technology.target].cells:
            return (self.source,)
        return self.source, ReadLibrary(self.technology.liberty)

    def derived(self) -> object:
        return [self.reading, self.state_bits]

    def _script(self) -> list[str]:
        target = TARGETS[self.technology.target]
        return [
            *([] if target.cells else [f"read_liberty -lib {LIBRARY_FILE}"]),
            *self.reading,
            f"setattr -mod -set keep_hierarchy 1 {FABRIC_MODULES}",
            *target.commands,
            f"setattr -set {_UNCOUNTED} 1 {FABRIC_MODULES}/t:*",
            "setattr -mod -unset keep_hierarchy",
            "flatten",
            "check -assert",
            "write_verilog -noattr netlist.v",
            "delete t:$scopeinfo t:cdse_subsystem.*",  # names, and cores left hollow
            f"delete a:{_UNCOUNTED}",
            "json -o netlist.json A:top",
        ]

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        for artifact in inputs:
            for path in artifact.files:
                shutil.copy(path, folder)
        run_yosys(tools, folder, self._script())
        (top,) = json.loads((folder / "netlist.json").read_bytes())["modules"].values()
        cells = TARGETS[self.technology.target].cells or library_cells(inputs[1])
        costs = total_costs(cells, Counter(cell["type"] for cell in top["cells"].values()))
        if (stored := costs.get("ffs", 0) + costs.get("memory_bits", 0)) < self.state_bits:
            raise StageError(
                f"the netlist stores {stored} bits, but the design has {self.state_bits} "
                "of state: synthesis has removed logic"
            )
        return costs | {"logic_depth": logic_depth(top["cells"], cells)}


@dataclass(frozen=True)
class SynthesiseSubsystem(Synthesise):
    """Reads the very Verilog that is simulated."""

    design: Design = field(metadata=UNKEYED)

    @property
    def expected_seconds(self) -> float:
        return self.typical_seconds if self.design.has_core else 3

    @property
    def source(self) -> Stage:
        return GenerateSubsystem(self.design)

    @property
    def reading(self) -> list[str]:
        return ["read_verilog design.v", f"setattr -mod -set top 1 {GenerateSubsystem.top}"]

    @property
    def state_bits(self) -> int:
        cores = [engine for engine in self.design.engines if engine.coupling.has_core]
        return sum(engine.primitive.state_bits(engine.params) for engine in cores)

    def __str__(self) -> str:
        return f"synthesise {self.design}"


class SynthesiseCore(SynthesiseSubsystem):
    """The core, or the instruction unit, of the design's only engine."""

    @property
    def source(self) -> Stage:
        return GenerateCore(self.design)

    @property
    def reading(self) -> list[str]:
        return ["read_verilog design.v", f"setattr -mod -set top 1 {GenerateCore.top}"]

    def __str__(self) -> str:
        return f"synthesise the core of {self.design}"


class SynthesiseCoupling(SynthesiseSubsystem):
    """The subsystem with its cores left hollow."""

    typical_seconds = 4

    @property
    def reading(self) -> list[str]:
        hollowing = (f"blackbox {modules}" for modules in core_modules(self.design))
        return [*super().reading, *hollowing]

    @property
    def state_bits(self) -> int:
        return 0

    def __str__(self) -> str:
        return f"synthesise the coupling of {self.design}"


@dataclass(frozen=True)
class SynthesiseCpu(Synthesise):
    """Synthesises a CPU alone, as a design configures it."""

    outputs = ()
    typical_seconds = 40

    configured: ConfiguredCpu

    @property
    def source(self) -> Stage:
        return self.configured.cpu.sources()

    @property
    def reading(self) -> list[str]:
        flags = " ".join(f"-G {name}={value}" for name, value in self.configured.parameters.items())
        return [f"read_slang --top {WRAPPER} {flags} cpu.sv", f"setattr -mod -set top 1 {WRAPPER}"]

    @property
    def state_bits(self) -> int:
        return self.configured.cpu.state_bits

    def __str__(self) -> str:
        return f"synthesise the {self.configured}"
