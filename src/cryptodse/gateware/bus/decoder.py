"""Steer the CPU's data port to the engines' registers or to memory."""

from collections.abc import Collection, Sequence
from functools import reduce
from operator import and_

from amaranth import Cat, Module, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from cryptodse.interfaces import obi


class Decoder(wiring.Component):
    """An address decoder for the CPU's data port.

    Adds no latency. Whatever is not in a register block goes to `memory`.

    A block answers in one cycle, so responses stay in order if its request waits for memory's last
    answer. The CPU may have three transfers in flight. A block whose window is `slow` may take
    longer, and then the others wait for it too.
    """

    cpu: obi.Port
    memory: obi.Port
    blocks: list[obi.Port]

    def __init__(self, *, windows: Sequence[range], slow: Collection[range] = ()) -> None:
        self._windows, self._slow = windows, slow
        super().__init__(
            {
                "cpu": In(obi.SIGNATURE),
                "memory": Out(obi.SIGNATURE),
                "blocks": Out(obi.SIGNATURE).array(len(windows)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        cpu, memory = self.cpu, self.memory
        targets = [memory, *self.blocks]
        in_memory = Signal(2)
        m.d.sync += in_memory.eq(in_memory + (memory.req & memory.gnt) - memory.rvalid)

        def within(window: range) -> Value:
            low_bits = exact_log2(len(window))
            return cpu.addr[low_bits:] == window.start >> low_bits

        clear = {}
        for index, (block, window) in enumerate(zip(self.blocks, self._windows, strict=True)):
            if window in self._slow:
                owed = Signal(2, name=f"in_block{index}")
                m.d.sync += owed.eq(owed + (block.req & block.gnt) - block.rvalid)
                clear[index] = owed == block.rvalid

        def in_turn(request: Value, index: int | None) -> Value:
            return reduce(and_, (flag for other, flag in clear.items() if other != index), request)

        hits = Signal(len(self.blocks))
        m.d.comb += [
            hits.eq(Cat(map(within, self._windows))),
            memory.req.eq(in_turn(cpu.req & ~hits.any(), None)),
            cpu.gnt.eq(Cat(target.req & target.gnt for target in targets).any()),
            cpu.rvalid.eq(Cat(target.rvalid for target in targets).any()),
            cpu.rdata.eq(memory.rdata),
            cpu.err.eq(memory.err),
        ]
        for index, block in enumerate(self.blocks):
            m.d.comb += block.req.eq(
                in_turn(cpu.req & hits[index] & (in_memory == memory.rvalid), index)
            )
            with m.If(block.rvalid):
                m.d.comb += [cpu.rdata.eq(block.rdata), cpu.err.eq(block.err)]
        for target in targets:
            m.d.comb += [getattr(target, f).eq(getattr(cpu, f)) for f in obi.REQUEST_FIELDS]
        return m
