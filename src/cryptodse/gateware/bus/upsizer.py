"""A narrow master on a wide bus."""

from amaranth import Cat, Module, Mux
from amaranth.lib import wiring
from amaranth.lib.fifo import SyncFIFO
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from cryptodse.interfaces import obi


class Upsizer(wiring.Component):
    """An adapter that puts a 32-bit master on a wider bus.

    Adds no latency. The master may have four transfers in flight.
    """

    narrow: obi.Port
    wide: obi.Port

    def __init__(self, *, narrow: int, wide: int) -> None:
        super().__init__({"narrow": In(obi.signature(narrow)), "wide": Out(obi.signature(wide))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        narrow, wide = self.narrow, self.wide
        part = narrow.addr[exact_log2(len(narrow.be)) : exact_log2(len(wide.be))]
        parts = range(1 << len(part))
        m.submodules.asked = asked = SyncFIFO(width=len(part), depth=4)
        m.d.comb += [
            wide.req.eq(narrow.req),
            wide.addr.eq(narrow.addr),
            wide.we.eq(narrow.we),
            wide.be.eq(Cat(Mux(part == n, narrow.be, 0) for n in parts)),
            wide.wdata.eq(narrow.wdata.replicate(len(parts))),
            narrow.gnt.eq(wide.gnt),
            asked.w_en.eq(wide.req & wide.gnt),
            asked.w_data.eq(part),
            asked.r_en.eq(wide.rvalid),
            narrow.rvalid.eq(wide.rvalid),
            narrow.rdata.eq(wide.rdata.word_select(asked.r_data, len(narrow.rdata))),
            narrow.err.eq(wide.err),
        ]
        return m


def widened(m: Module, name: str, master: obi.Port, bits: int) -> obi.Port:
    if len(master.wdata) == bits:
        return master
    m.submodules[f"{name}_upsizer"] = upsizer = Upsizer(narrow=len(master.wdata), wide=bits)
    wiring.connect(m, master, upsizer.narrow)
    return upsizer.wide
