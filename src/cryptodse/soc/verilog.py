"""Turn Amaranth into Verilog."""

import threading
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from amaranth.back import rtlil  # pyright: ignore[reportAttributeAccessIssue]
from amaranth.lib import wiring

from cryptodse.interfaces.core import BOUNDARY_ATTRIBUTE
from cryptodse.interfaces.design import Design
from cryptodse.soc.subsystem import Engines, Subsystem
from cryptodse.stages.stage import Artifact, Facts, Stage, design_key
from cryptodse.toolchain.process import run_tool
from cryptodse.toolchain.tools import Toolchain

_SCRIPT = (
    "read_rtlil design.il; proc -norom; memory_collect; opt_clean; "
    f"setattr -mod -set keep_hierarchy 1 a:{BOUNDARY_ATTRIBUTE} %m; "
    "attrmap -remove src -remove amaranth.decoding -remove enum_base_type; "
    "attrmap -modattr -remove src -remove generator -remove top; "
    "write_verilog design.v"
)
_elaborating = threading.Lock()  # Amaranth numbers its signals from one global counter


@dataclass(frozen=True)
class Generate(Stage):
    """Writes `design.v`. Stages after it depend on that text alone."""

    kind = "verilog"
    outputs = ("design.v",)
    typical_seconds = 2
    top: ClassVar[str]

    design: Design

    @abstractmethod
    def component(self) -> wiring.Component: ...

    def key(self, tools: Toolchain) -> object:
        return [self.top, design_key(self.design), tools.yosys.banner]

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        with _elaborating:
            netlist = rtlil.convert(self.component(), name=self.top, emit_src=False)
        (folder / "design.il").write_text(netlist)
        run_tool("Yosys", [tools.yosys.path, "-q", "-p", _SCRIPT], folder)
        return {"top": self.top}

    def __str__(self) -> str:
        return f"generate {self.design}"


class GenerateSubsystem(Generate):
    top = "cdse_subsystem"

    def component(self) -> wiring.Component:
        return Subsystem(self.design)


class GenerateEngines(Generate):
    top = "cdse_engines"

    def component(self) -> wiring.Component:
        return Engines(self.design)


class GenerateCore(Generate):
    """The core, or the instruction unit, of the design's only engine."""

    top = "cdse_core"

    def component(self) -> wiring.Component:
        (engine,) = self.design.engines
        if engine.coupling.has_core:
            return engine.primitive.core(engine.params)
        return engine.primitive.instruction_unit(engine.params)
