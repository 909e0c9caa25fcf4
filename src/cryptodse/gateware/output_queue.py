"""A queue at a core's output."""

from amaranth import Module, Mux
from amaranth.lib import stream, wiring
from amaranth.lib.fifo import SyncFIFO
from amaranth.lib.wiring import In, Out


class OutputQueue(wiring.Component):
    """A FIFO whose `i.ready` comes from registers, so that the bus's pace never reaches the core.

    A reset does not clear its memory. So the payload is zero while there is no beat.
    """

    i: stream.Interface
    o: stream.Interface

    def __init__(self, width: int, *, depth: int) -> None:
        self._fifo = SyncFIFO(width=width, depth=depth)
        super().__init__({"i": In(stream.Signature(width)), "o": Out(stream.Signature(width))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.fifo = fifo = self._fifo
        m.d.comb += [
            fifo.w_en.eq(self.i.valid),
            fifo.w_data.eq(self.i.payload),
            self.i.ready.eq(fifo.w_rdy),
            self.o.valid.eq(fifo.r_rdy),
            self.o.payload.eq(Mux(fifo.r_rdy, fifo.r_data, 0)),
            fifo.r_en.eq(self.o.ready),
        ]
        return m
