"""The CPU's adapter as a subject of its own."""

from dataclasses import dataclass, replace

from amaranth.lib import wiring

from cryptodse.cpus.cv32e40x.adapter import Cv32e40xAdapter
from cryptodse.interfaces.design import Design
from cryptodse.sim.unit import BuildUnit
from cryptodse.soc.verilog import Generate
from cryptodse.verify.subject import Subject
from cryptodse.verify.unit_plan import UnitPlan
from tb.cv32e40x.adapter_host import AdapterHost


class GenerateAdapter(Generate):
    top = "cdse_adapter"

    def component(self) -> wiring.Component:
        return Cv32e40xAdapter()


@dataclass(frozen=True)
class AdapterSubject(Subject):
    """The adapter alone. The design, which must be a `tight` one, only supplies instructions."""

    def unit(self, *, coverage: bool = False) -> BuildUnit:
        return BuildUnit(GenerateAdapter(Design(())), waves=bool(self.waves), coverage=coverage)

    def plan(self, tests: tuple[str, ...]) -> UnitPlan:
        return replace(super().plan(tests), host=AdapterHost)
