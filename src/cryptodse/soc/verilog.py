"""Turn Amaranth into Verilog."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from amaranth import Value
from amaranth.lib import wiring

from cryptodse.gateware.gearbox import core_of
from cryptodse.interfaces.core import Core
from cryptodse.interfaces.design import Design
from cryptodse.soc.bridged import BridgedEngines
from cryptodse.soc.subsystem import Engines, Subsystem
from cryptodse.stages.amaranth import elaborating, to_verilog, write_rtlil
from cryptodse.stages.stage import Artifact, Facts, Stage
from cryptodse.toolchain.tools import Toolchain
from cryptodse.user.primitive import imported_rtl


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

    def needs(self) -> Sequence[Stage]:
        return [stage for engine in self.design.engines for stage in imported_rtl(engine)]

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        with elaborating:
            component = self.component()
            paths = write_rtlil(component, self.top, folder)
            probes = _probes(component, paths) if isinstance(component, Subsystem) else {}
        to_verilog(tools, folder, [path for artifact in inputs for path in artifact.files])
        latency = component.latency if isinstance(component, Core) else None
        return {"top": self.top, "probes": probes, "latency": latency}

    def __str__(self) -> str:
        return f"generate {self.design}"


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
        "COMPUTING": [computing(core.innermost) for each in attached for core in each.cores],
        "STALLS": [wire(signal) for each in attached for signal in each.stalls],
    }
    return {name: " || ".join(terms) for name, terms in probes.items() if terms}


class GenerateSubsystem(Generate):
    """All that the design adds to the chip."""

    top = "cdse_subsystem"

    def component(self) -> wiring.Component:
        if self.design.bus == "obi":
            return Subsystem(self.design, Engines(self.design))
        return Subsystem(self.design, BridgedEngines(self.design))


class GenerateEngines(Generate):
    """The engines without the CPU's adapter, for a bench. They have OBI ports on any bus."""

    top = "cdse_engines"

    def component(self) -> wiring.Component:
        return Engines(self.design)


class GenerateCore(Generate):
    """The core, or the instruction unit, of the design's only engine."""

    top = "cdse_core"

    def component(self) -> wiring.Component:
        (engine,) = self.design.engines
        if engine.coupling.has_core:
            return core_of(engine)
        return engine.primitive.instruction_unit(engine.params)
