"""A design's engines as IP: masters on a chip's bus, which carry none of the CPU's traffic."""

from collections.abc import Sequence
from typing import Any

from amaranth import Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import Out
from amaranth.utils import exact_log2

from cryptodse.couplings.dma.coupling import Dma
from cryptodse.couplings.dma.engine import DmaAttachment
from cryptodse.couplings.rocc import Rocc, RoccAttachment
from cryptodse.gateware.bus.arbiter import Arbiter
from cryptodse.gateware.bus.axi_bursts import READ_NOTICE
from cryptodse.gateware.bus.upsizer import widened
from cryptodse.interfaces import obi
from cryptodse.interfaces.design import Design
from cryptodse.interfaces.queue import has_queue
from cryptodse.soc.subsystem import Engines


def can_split(design: Design) -> bool:
    """Whether its only masters are the reader and the writer of one DMA engine."""
    masters = [each for each in design.engines if each.coupling.has_master]
    if len(masters) != 1 or has_queue(masters[0].params):
        return False
    return masters[0].coupling.name in (Dma.name, Rocc.name)


def split_ports(design: Design) -> dict[str, wiring.Member]:
    return {"ram_writes": Out(obi.signature(design.bus_bits)), "read_notice": Out(READ_NOTICE)}


class ExportedEngines(Engines):
    """A design's engines as a bundle has them.

    Only the engines reach `ram`.

    `Engines` also passes the CPU's accesses from `data` to `ram`. In a chip that joins both ports
    to one crossbar, those wires would close a combinational loop.

    With `split` there is no arbiter either. `ram` only reads, `ram_writes` writes, and
    `read_notice` announces each command's reads: what a bridge needs to make bursts.
    """

    ram_writes: obi.Port
    read_notice: Any

    def __init__(self, design: Design, *, split: bool) -> None:
        super().__init__(design, split_ports(design) if split else {})
        self._split = split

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
