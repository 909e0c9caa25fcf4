"""Steer a master to one of two memories."""

from amaranth import Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from cryptodse.interfaces import obi


class Router(wiring.Component):
    """A switch that sends a master's requests to one of two memories.

    Responses stay in order, since a request waits until the other memory owes none.

    The master may have four transfers in flight.
    """

    master: obi.Port
    inside: obi.Port
    outside: obi.Port

    def __init__(self, *, base: int, size: int, bits: int) -> None:
        self._base, self._low_bits = base, exact_log2(size)
        port = obi.signature(bits)
        super().__init__({"master": In(port), "inside": Out(port), "outside": Out(port)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        master, inside, outside = self.master, self.inside, self.outside
        hits = Signal()
        was_inside = Signal()
        owed = Signal(3)
        may_ask = master.req & ((hits == was_inside) | (owed == 0))
        m.d.comb += [
            hits.eq(master.addr[self._low_bits :] == self._base >> self._low_bits),
            inside.req.eq(may_ask & hits),
            outside.req.eq(may_ask & ~hits),
            master.gnt.eq(inside.req & inside.gnt | outside.req & outside.gnt),
            master.rvalid.eq(inside.rvalid | outside.rvalid),
            master.rdata.eq(Mux(was_inside, inside.rdata, outside.rdata)),
            master.err.eq(Mux(was_inside, inside.err, outside.err)),
        ]
        for target in (inside, outside):
            m.d.comb += [getattr(target, f).eq(getattr(master, f)) for f in obi.REQUEST_FIELDS]
        m.d.comb += outside.wdata.eq(Mux(outside.req & master.we, master.wdata, 0))  # or it leaks
        m.d.sync += owed.eq(owed + master.gnt - master.rvalid)
        with m.If(master.gnt):
            m.d.sync += was_inside.eq(hits)
        return m
