"""A design's engines as a bundle has them, where that differs from the measured subsystem."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from amaranth import Module, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import Out
from amaranth.utils import exact_log2

from cryptodse.bus.arbiter import Arbiter
from cryptodse.bus.axi_bursts import READ_NOTICE
from cryptodse.bus.upsizer import widened
from cryptodse.couplings.dma.coupling import Dma
from cryptodse.couplings.dma.engine import DmaAttachment
from cryptodse.couplings.rocc import Rocc, RoccAttachment
from cryptodse.interfaces import obi
from cryptodse.interfaces.attachment import Instruction
from cryptodse.interfaces.design import Design
from cryptodse.soc.dispatcher import Dispatcher
from cryptodse.soc.subsystem import Engines, Subsystem
from cryptodse.soc.verilog import Generate, GenerateEngines, GenerateSubsystem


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


def can_split(design: Design) -> bool:
    """Whether its only masters are the reader and the writer of one DMA engine."""
    masters = [each.coupling for each in design.engines if each.coupling.has_master]
    return len(masters) == 1 and masters[0].name in (Dma.name, Rocc.name)


def split_ports(design: Design) -> dict[str, wiring.Member]:
    return {"ram_writes": Out(obi.signature(design.bus_bits)), "read_notice": Out(READ_NOTICE)}


class _ExportedEngines(Engines):
    """Only the engines reach `ram`.

    The measured subsystem also passes the CPU's accesses from `data` to `ram`. In a chip that
    joins both ports to one crossbar, those wires would close a combinational loop.

    With `split` there is no arbiter either. `ram` only reads, `ram_writes` writes, and
    `read_notice` announces each command's reads: what a bridge needs to make bursts.
    """

    ram_writes: obi.Port
    read_notice: Any

    def __init__(self, design: Design, *, split: bool, registered_commit: bool) -> None:
        super().__init__(design, split_ports(design) if split else {})
        self._split = split
        if registered_commit:
            self.dispatcher_type = _RegisteredCommitDispatcher

    def share_memory(self, m: Module, cpu: obi.Port, masters: Sequence[obi.Port]) -> obi.Port:
        if self._split:
            reader, writer = masters
            wiring.connect(m, writer, wiring.flipped(self.ram_writes))
            self._announce_reads(m)
            return reader
        bits = len(self.ram.wdata)
        ports = [widened(m, f"master{index}", port, bits) for index, port in enumerate(masters)]
        if len(ports) == 1:
            return ports[0]
        m.submodules.arbiter = arbiter = Arbiter(masters=len(ports), bits=bits)
        for master, port in zip(ports, arbiter.masters, strict=True):
            wiring.connect(m, master, port)
        return arbiter.shared

    def _announce_reads(self, m: Module) -> None:
        """The mover reads exactly the words that hold a command's input."""
        kinds = DmaAttachment, RoccAttachment
        (mover,) = (each.mover for each in self.attached.values() if isinstance(each, kinds))
        lanes = len(self.ram.be)
        source_offset = Signal(range(lanes))
        with m.If(mover.set_source):
            m.d.sync += source_offset.eq(mover.source)
        m.d.comb += [
            self.read_notice.start.eq(mover.start),
            self.read_notice.words.eq(
                (source_offset + mover.in_bytes + lanes - 1) >> exact_log2(lanes)
            ),
        ]


@dataclass(frozen=True)
class ExportEngines(Generate):
    """For a CPU that speaks CV-X-IF 1.0."""

    top = GenerateEngines.top

    split: bool = False

    def component(self) -> wiring.Component:
        return _ExportedEngines(self.design, split=self.split, registered_commit=True)


@dataclass(frozen=True)
class ExportSubsystem(Generate):
    """For a design that is a bus master."""

    top = GenerateSubsystem.top

    split: bool = False

    def component(self) -> wiring.Component:
        engines = _ExportedEngines(self.design, split=self.split, registered_commit=False)
        return Subsystem(self.design, engines)
