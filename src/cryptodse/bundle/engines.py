"""A design's engines as a bundle has them, where that differs from the measured subsystem."""

from collections.abc import Sequence

from amaranth import Module, Signal, Value
from amaranth.lib import wiring

from cryptodse.bus.arbiter import Arbiter
from cryptodse.bus.upsizer import widened
from cryptodse.interfaces import obi
from cryptodse.interfaces.attachment import Instruction
from cryptodse.soc.dispatcher import Dispatcher
from cryptodse.soc.subsystem import Engines, Subsystem
from cryptodse.soc.verilog import Generate, GenerateEngines, GenerateSubsystem


class _EnginesWithoutPassThrough(Engines):
    """Only the engines reach `ram`.

    The measured subsystem also passes the CPU's accesses from `data` to `ram`. In a chip that
    joins both ports to one crossbar, those wires would close a combinational loop.
    """

    def share_memory(self, m: Module, cpu: obi.Port, masters: Sequence[obi.Port]) -> obi.Port:
        bits = len(self.ram.wdata)
        ports = [widened(m, f"master{index}", port, bits) for index, port in enumerate(masters)]
        if len(ports) == 1:
            return ports[0]
        m.submodules.arbiter = arbiter = Arbiter(masters=len(ports), bits=bits)
        for master, port in zip(ports, arbiter.masters, strict=True):
            wiring.connect(m, master, port)
        return arbiter.shared


class _RegisteredCommitDispatcher(Dispatcher):
    """No output depends on the commit channel within a cycle.

    The measured dispatcher runs the instruction that it holds in the cycle of its commit, and
    takes the next in that same cycle, so `issue_ready` follows `commit_valid`. CVA6 and CVE2 make
    `commit_valid` from `issue_ready`, which closes a loop. Here the commit of the held instruction
    passes through a flip-flop. A verdict on the instruction on offer only ever reaches flip-flops
    and is not delayed, so a CPU that commits as it issues keeps one instruction a cycle.
    """

    def __init__(self, *, units: Sequence[Sequence[Instruction]]) -> None:
        super().__init__(units=units)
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


class _EnginesForAnyCpu(_EnginesWithoutPassThrough):
    dispatcher_type = _RegisteredCommitDispatcher


class _SubsystemWithoutPassThrough(Subsystem):
    engines_type = _EnginesWithoutPassThrough


class ExportEngines(Generate):
    """For a CPU that speaks CV-X-IF 1.0."""

    top = GenerateEngines.top

    def component(self) -> wiring.Component:
        return _EnginesForAnyCpu(self.design)


class ExportSubsystem(Generate):
    """For a design that is a bus master."""

    top = GenerateSubsystem.top

    def component(self) -> wiring.Component:
        return _SubsystemWithoutPassThrough(self.design)
