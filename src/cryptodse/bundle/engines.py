"""A design's engines as a bundle has them, where that differs from the measured subsystem."""

from collections.abc import Sequence
from dataclasses import dataclass

from amaranth import Module, Signal, Value
from amaranth.lib import wiring

from cryptodse.interfaces.attachment import Instruction
from cryptodse.soc.dispatcher import Dispatcher
from cryptodse.soc.exported import ExportedEngines
from cryptodse.soc.subsystem import Subsystem
from cryptodse.soc.verilog import Generate, GenerateEngines, GenerateSubsystem


class _RegisteredCommitDispatcher(Dispatcher):
    """A dispatcher that takes each verdict a cycle late.

    No output depends on the commit channel within a cycle.

    The measured dispatcher runs the instruction that it holds in the cycle of its commit, and takes
    the next in that same cycle, so `issue_ready` follows `commit_valid`. CVA6 and CVE2 make
    `commit_valid` from `issue_ready`, which closes a loop. Here the commit of the held instruction
    passes through a flip-flop. A verdict on the instruction on offer only ever reaches flip-flops
    and is not delayed, so a CPU that commits as it issues keeps one instruction a cycle.
    """

    def __init__(self, *, units: Sequence[Sequence[Instruction]], bits: int, at_once: bool) -> None:
        super().__init__(units=units, bits=bits, at_once=at_once)
        self._held_id = Signal.like(self.cpu.issue_id, name="last_accepted_id")
        self._was_committed = Signal(name="was_committed")

    def _verdict_on(self, instruction_id: Value) -> tuple[Value, Value]:
        commits, kills = super()._verdict_on(instruction_id)
        if instruction_id is self.cpu.issue_id:
            return commits, kills
        return self._was_committed, kills & ~self._was_committed  # the first verdict stands

    def elaborate(self, platform: object) -> Module:
        m = super().elaborate(platform)
        cpu = self.cpu
        commits, _ = super()._verdict_on(self._held_id)
        m.d.sync += self._was_committed.eq(commits)
        with m.If(cpu.issue_valid & cpu.issue_ready & cpu.issue_accept):
            m.d.sync += [self._held_id.eq(cpu.issue_id), self._was_committed.eq(0)]
        return m


@dataclass(frozen=True)
class ExportEngines(Generate):
    """The Verilog of a bundle for a CPU that speaks CV-X-IF 1.0."""

    top = GenerateEngines.top

    split: bool = False

    def component(self) -> wiring.Component:
        engines = ExportedEngines(self.design, split=self.split)
        engines.dispatcher_type = _RegisteredCommitDispatcher
        return engines


@dataclass(frozen=True)
class ExportSubsystem(Generate):
    """The Verilog of a bundle for a design that is a bus master."""

    top = GenerateSubsystem.top

    split: bool = False

    def component(self) -> wiring.Component:
        return Subsystem(self.design, ExportedEngines(self.design, split=self.split))
