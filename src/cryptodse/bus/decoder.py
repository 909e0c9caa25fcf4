"""Steer the CPU's data port to the engines' registers or to memory."""

from collections.abc import Sequence

from amaranth import Cat, Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from cryptodse.interfaces import obi
from cryptodse.interfaces.memory_map import REGISTERS_BYTES


class Decoder(wiring.Component):
    """Adds no latency. Whatever is not in a register block goes to `memory`.

    A block answers in one cycle, so responses stay in order if its request waits for memory's
    last answer. The CPU may have three transfers in flight.
    """

    cpu: obi.Port
    memory: obi.Port
    blocks: list[obi.Port]

    def __init__(self, *, bases: Sequence[int]) -> None:
        self._bases = bases
        super().__init__(
            {
                "cpu": In(obi.SIGNATURE),
                "memory": Out(obi.SIGNATURE),
                "blocks": Out(obi.SIGNATURE).array(len(bases)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        cpu, memory = self.cpu, self.memory
        targets = [memory, *self.blocks]
        in_memory = Signal(2)
        m.d.sync += in_memory.eq(in_memory + (memory.req & memory.gnt) - memory.rvalid)

        low_bits = REGISTERS_BYTES.bit_length() - 1
        hits = Signal(len(self.blocks))
        m.d.comb += [
            hits.eq(Cat(cpu.addr[low_bits:] == base >> low_bits for base in self._bases)),
            memory.req.eq(cpu.req & ~hits.any()),
            cpu.gnt.eq(Cat(target.req & target.gnt for target in targets).any()),
            cpu.rvalid.eq(Cat(target.rvalid for target in targets).any()),
            cpu.rdata.eq(memory.rdata),
            cpu.err.eq(memory.err),
        ]
        for index, block in enumerate(self.blocks):
            m.d.comb += block.req.eq(cpu.req & hits[index] & (in_memory == memory.rvalid))
            with m.If(block.rvalid):
                m.d.comb += [cpu.rdata.eq(block.rdata), cpu.err.eq(block.err)]
        for target in targets:
            m.d.comb += [getattr(target, f).eq(getattr(cpu, f)) for f in obi.REQUEST_FIELDS]
        return m
