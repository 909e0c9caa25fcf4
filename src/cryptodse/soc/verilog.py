"""Turn Amaranth into Verilog."""

import threading
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from amaranth import Fragment, Value
from amaranth.back import rtlil  # pyright: ignore[reportAttributeAccessIssue]
from amaranth.hdl._ir import PortDirection  # pyright: ignore[reportAttributeAccessIssue]
from amaranth.lib import wiring

from cryptodse.interfaces.core import BOUNDARY_ATTRIBUTE, Core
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
            component = self.component()
            fragment = Fragment.get(component, None)
            netlist, paths = rtlil.convert_fragment(
                fragment, _ports_of(component), self.top, emit_src=False
            )
            probes = _probes(component, paths) if isinstance(component, Subsystem) else {}
        (folder / "design.il").write_text(netlist)
        run_tool("Yosys", [tools.yosys.path, "-q", "-p", _SCRIPT], folder)
        latency = component.latency if isinstance(component, Core) else None
        return {"top": self.top, "probes": probes, "latency": latency}

    def __str__(self) -> str:
        return f"generate {self.design}"


def _ports_of(component: wiring.Component) -> dict[str, tuple[Value, PortDirection]]:
    return {
        "__".join(map(str, path)): (
            Value.cast(value),
            PortDirection.Input if member.flow == wiring.In else PortDirection.Output,
        )
        for path, member, value in component.signature.flatten(component)
    }


def _probes(subsystem: Subsystem, paths: Mapping[Value, Sequence[str]]) -> dict[str, str]:
    """What the simulation watches, as Verilog expressions. They add nothing to the hardware."""

    def wire(signal: Value) -> str:
        return ".".join(["chip.subsystem", *(f"\\{name} " for name in paths[signal][1:])])

    def computing(core: Core) -> str:
        silent = f"!{wire(core.cmd.ready)} && !{wire(core.i.ready)} && !{wire(core.o.valid)}"
        return (
            " || ".join([*map(wire, core.computing), *(f"!{wire(s)}" for s in core.resting)])
            or silent
        )

    attached = subsystem.engines.attached.values()
    probes = {
        "COMPUTING": [computing(each.core.innermost) for each in attached if each.core],
        "STALLS": [wire(signal) for each in attached for signal in each.stalls],
    }
    return {name: " || ".join(terms) for name, terms in probes.items() if terms}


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
            return engine.core()
        return engine.primitive.instruction_unit(engine.params)
