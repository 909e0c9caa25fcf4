"""Synthesise a design's subsystem, a part of it, or the CPU."""

import json
import shutil
from abc import abstractmethod
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

from cryptodse.cpus.cpu import ConfiguredCpu
from cryptodse.errors import StageError
from cryptodse.interfaces.design import Design
from cryptodse.soc.bridged import FABRIC_MODULES
from cryptodse.soc.subsystem import core_modules
from cryptodse.soc.verilog import GenerateCore, GenerateSubsystem
from cryptodse.stages.stage import UNKEYED, Artifact, Facts, Stage
from cryptodse.synth.cells import Cell, total_costs
from cryptodse.synth.depth import logic_depth
from cryptodse.synth.library import library_cells
from cryptodse.synth.repeats import with_shared_definitions
from cryptodse.synth.script import run_yosys
from cryptodse.synth.targets import LIBRARY_FILE, TARGETS
from cryptodse.synth.technology import SNAPSHOT_FILE, SRAM, Technology
from cryptodse.synth.wiring import (
    CORE,
    FABRIC,
    PART_ATTRIBUTE,
    REGISTER_ATTRIBUTE,
    WIRING_FILE,
    wiring_of,
    without_collector,
)
from cryptodse.toolchain.tools import Toolchain

# An SRAM's area is an assumption, which is added later. Its bits are counted here.
_SRAM_CELL = Cell({"memory_bits": 0})


@dataclass(frozen=True)
class Synthesise(Stage):
    """Maps some Verilog to a technology's cells.

    Its facts are the cells' costs, summed, the logic depth, and the bits that are left to SRAMs.
    """

    kind = "synthesis"
    outputs = ("netlist.v", WIRING_FILE, SNAPSHOT_FILE)
    typical_seconds = 25
    runs_only_its_imports = True
    is_analysed: ClassVar[bool] = True  # for its timing and energy, which need more files
    keeps_memories_in_luts: ClassVar[bool] = False

    technology: Technology

    @property
    @abstractmethod
    def source(self) -> Stage: ...

    @property
    @abstractmethod
    def reading(self) -> list[str]:
        """The commands that read the source's files and choose the top."""

    @property
    def subject(self) -> str:
        """What is synthesised, in words."""
        return "a netlist"

    @property
    def state_bits(self) -> int:
        return 0

    @property
    def cores(self) -> list[str]:
        """Patterns for the modules of each core."""
        return []

    def needs(self) -> Sequence[Stage]:
        return self.source, *self.technology.library

    def derived(self) -> object:
        return [self.reading, self.state_bits, self.cores]

    def _script(self, *, is_sized: bool) -> list[str]:
        parts = {FABRIC: FABRIC_MODULES}
        if is_sized:
            parts |= {f"{CORE}{number}": modules for number, modules in enumerate(self.cores)}
        return [
            *([f"read_liberty -lib {LIBRARY_FILE}"] if self.technology.library else []),
            *self.reading,
            f"proc -noopt; setattr -set {REGISTER_ATTRIBUTE} 1 t:$*dff* %co:+[Q] w:* %i",
            # A boundary that helps to fill LUTs would hide a net's load from the sizing.
            *(["setattr -mod -unset keep_hierarchy"] if is_sized else []),
            *(f"setattr -mod -set keep_hierarchy 1 {modules}" for modules in parts.values()),
            *self.technology.commands(is_sized=is_sized, in_luts=self.keeps_memories_in_luts),
            *(f'setattr -set {PART_ATTRIBUTE} "{k}" {modules}/t:*' for k, modules in parts.items()),
            "setattr -mod -unset keep_hierarchy",
            "flatten",
            "check -assert",
            "write_verilog -noattr netlist.v",
            "delete t:$scopeinfo t:cdse_subsystem.*",  # names, and cores left hollow
            "json -o netlist.json A:top",
        ]

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        for artifact in inputs:
            for path in artifact.files:
                shutil.copy(path, folder)
        if (verilog := folder / "design.v").exists():
            verilog.write_text(with_shared_definitions(verilog.read_text()))
        run_yosys(tools, folder, self._script(is_sized=inputs[-1].facts.get("is_sized", False)))
        with without_collector():
            return self._count(inputs, folder)

    def _count(self, inputs: Sequence[Artifact], folder: Path) -> Facts:
        (top,) = json.loads((folder / "netlist.json").read_bytes())["modules"].values()
        cells = TARGETS[self.technology.target].cells
        cells = cells or {**library_cells(inputs[1]), SRAM: _SRAM_CELL}
        # The fabric is in the netlist, but belongs to the chip.
        counted = {
            name: cell
            for name, cell in top["cells"].items()
            if cell["attributes"].get(PART_ATTRIBUTE) != FABRIC
        }
        costs = total_costs(cells, Counter(cell["type"] for cell in counted.values()))
        srams = [cell["parameters"] for cell in counted.values() if cell["type"] == SRAM]
        if srams:
            bits = sum(int(each["SIZE"], 2) * int(each["WIDTH"], 2) for each in srams)
            costs |= {"memory_bits": bits, "sram_bits": bits}
        if (stored := costs.get("ffs", 0) + costs.get("memory_bits", 0)) < self.state_bits:
            raise StageError(
                f"the netlist stores {stored} bits, but the design has {self.state_bits} "
                "of state: synthesis has removed logic"
            )
        if self.is_analysed:
            (folder / WIRING_FILE).write_bytes(wiring_of(top, cells).to_json())
        else:
            (folder / SNAPSHOT_FILE).unlink(missing_ok=True)
        return costs | {"logic_depth": logic_depth(counted, cells)}

    def __str__(self) -> str:
        return f"synthesise {self.subject}"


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
    def cores(self) -> list[str]:
        return core_modules(self.design) if self.is_analysed else []

    @property
    def state_bits(self) -> int:
        cores = [engine for engine in self.design.engines if engine.coupling.has_core]
        return sum(engine.primitive.state_bits(engine.params) for engine in cores)

    @property
    def subject(self) -> str:
        return str(self.design)


class SynthesiseCore(SynthesiseSubsystem):
    """The core, or the instruction unit, of the design's only engine."""

    is_analysed = False

    @property
    def source(self) -> Stage:
        return GenerateCore(self.design)

    @property
    def reading(self) -> list[str]:
        return ["read_verilog design.v", f"setattr -mod -set top 1 {GenerateCore.top}"]

    @property
    def subject(self) -> str:
        return f"the core of {self.design}"


class SynthesiseCoupling(SynthesiseSubsystem):
    """The subsystem with its cores left hollow."""

    typical_seconds = 4
    is_analysed = False

    @property
    def reading(self) -> list[str]:
        hollowing = (f"blackbox {modules}" for modules in core_modules(self.design))
        return [*super().reading, *hollowing]

    @property
    def state_bits(self) -> int:
        return 0

    @property
    def subject(self) -> str:
        return f"the coupling of {self.design}"


@dataclass(frozen=True)
class SynthesiseCpu(Synthesise):
    """Synthesises a CPU alone, as a design configures it."""

    outputs = (WIRING_FILE, SNAPSHOT_FILE)
    typical_seconds = 40

    keeps_memories_in_luts = True  # so that its caches count in the system's LUTs

    configured: ConfiguredCpu = field(metadata=UNKEYED)

    @property
    def expected_seconds(self) -> float:
        return self.typical_seconds * self.configured.cpu.slowness

    @property
    def source(self) -> Stage:
        return self.configured.sources()

    @property
    def reading(self) -> list[str]:
        flags = " ".join(f"-G {name}={value}" for name, value in self.configured.parameters.items())
        top = self.configured.wrapper
        flags = " ".join([flags, *self.configured.cpu.slang_flags])
        reading = [f"read_slang --top {top} {flags} cpu.sv", *self.configured.cpu.after_reading]
        return [*reading, f"setattr -mod -set top 1 {top}"]

    @property
    def state_bits(self) -> int:
        return self.configured.state_bits

    @property
    def subject(self) -> str:
        return str(self.configured)
