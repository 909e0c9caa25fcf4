"""The chip's end of each AMBA bus, for simulating an engine behind its bridges.

They add no latency of an interconnect, and post no write.
"""

from typing import Any

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.fifo import SyncFIFO
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from cryptodse.gateware.bus import ahb, apb, axi
from cryptodse.interfaces import obi

_MOST_IN_FLIGHT = 4  # on the RAM's port


class ApbRequester(wiring.Component):
    """The CPU's accesses as APB4. The cycle of the grant is the setup phase."""

    obi: obi.Port
    amba: Any

    def __init__(self, *, address_bits: int) -> None:
        super().__init__({"obi": In(obi.SIGNATURE), "amba": Out(apb.signature(address_bits))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        bus, port = self.obi, self.amba
        transfer = Cat(port.paddr, port.pwrite, port.pstrb, port.pwdata)
        offered = Cat(bus.addr[: len(port.paddr)], bus.we, Mux(bus.we, bus.be, 0), bus.wdata)
        held = Signal(len(transfer))
        m.d.comb += [
            bus.gnt.eq(bus.req & ~port.penable),
            port.psel.eq(bus.req | port.penable),
            transfer.eq(Mux(port.penable, held, offered)),
            bus.rvalid.eq(port.penable & port.pready),
            bus.rdata.eq(port.prdata),
            bus.err.eq(port.pslverr),
        ]
        m.d.sync += [held.eq(transfer), port.penable.eq(port.psel & ~bus.rvalid)]
        return m


class AxiLiteRequester(wiring.Component):
    """The CPU's accesses as AXI4-Lite, which is AXI4 without the signals for bursts."""

    obi: obi.Port
    amba: Any

    def __init__(self, *, address_bits: int) -> None:
        super().__init__({"obi": In(obi.SIGNATURE), "amba": Out(axi.lite_signature(address_bits))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.manager = manager = axi.AxiManager(bits=32)
        wiring.connect(m, wiring.flipped(self.obi), manager.obi)
        _join_namesakes(m, manager.amba, self.amba)
        return m


class AhbRequester(wiring.Component):
    """The CPU's accesses on an AHB-Lite bus with one subordinate."""

    obi: obi.Port
    amba: Any

    def __init__(self, *, address_bits: int) -> None:
        port = ahb.subordinate_signature(address_bits)
        super().__init__({"obi": In(obi.SIGNATURE), "amba": Out(port)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.manager = manager = ahb.AhbManager(bits=32)
        wiring.connect(m, wiring.flipped(self.obi), manager.obi)
        _join_namesakes(m, manager.amba, self.amba)
        m.d.comb += [
            self.amba.hsel.eq(1),
            self.amba.hready.eq(self.amba.hreadyout),
            manager.amba.hready.eq(self.amba.hreadyout),
        ]
        return m


def _join_namesakes(m: Module, inner: Any, outer: Any) -> None:
    """Bring out each signal that both ports have, in the same direction."""
    for name, member in outer.signature.members.items():
        if name not in inner.signature.members or inner.signature.members[name].flow != member.flow:
            continue
        if member.flow == Out:
            m.d.comb += getattr(outer, name).eq(getattr(inner, name))
        else:
            m.d.comb += getattr(inner, name).eq(getattr(outer, name))


class AxiMemory(wiring.Component):
    """AXI4 to the RAM: a port for reads and one for writes, each a beat a cycle.

    A burst's first beat goes to the RAM a cycle after its address. The manager must take every
    response at once, and make only incrementing bursts of whole words, as ours do.
    """

    amba: Any
    masters: list[obi.Port]

    def __init__(self, *, bits: int) -> None:
        self._lanes = bits // 8
        super().__init__(
            {"amba": In(axi.signature(bits)), "masters": Out(obi.signature(bits)).array(2)}
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        port, (reads, writes) = self.amba, self.masters
        reading, read_ends = self._add_bursts(m, "ar", reads)
        writing, write_ends = self._add_bursts(m, "aw", writes)
        failed = Signal()  # an earlier beat of the burst that is being answered
        m.d.comb += [
            reads.req.eq(reading),
            reads.be.eq(-1),
            port.rvalid.eq(reads.rvalid),
            port.rdata.eq(reads.rdata),
            port.rresp.eq(reads.err << 1),
            port.rlast.eq(read_ends),
            writes.req.eq(writing & port.wvalid),
            writes.we.eq(1),
            writes.be.eq(port.wstrb),
            writes.wdata.eq(port.wdata),
            port.wready.eq(writes.req & writes.gnt),
            port.bvalid.eq(writes.rvalid & write_ends),
            port.bresp.eq((failed | writes.err) << 1),
        ]
        with m.If(writes.rvalid):
            m.d.sync += failed.eq((failed | writes.err) & ~write_ends)
        return m

    def _add_bursts(self, m: Module, channel: str, bus: obi.Port) -> tuple[Value, Value]:
        """Step through a channel's bursts.

        Returns whether a beat is due, and whether the response now due is a burst's last.
        """
        valid, ready, address, length = (
            getattr(self.amba, channel + name) for name in ("valid", "ready", "addr", "len")
        )
        lasts = m.submodules[f"{channel}_lasts"] = SyncFIFO(width=1, depth=_MOST_IN_FLIGHT)
        active = Signal(name=f"{channel}_active")
        further_beats = Signal.like(length, name=f"{channel}_further_beats")
        granted, is_last = bus.req & bus.gnt, further_beats == 0
        m.d.comb += [
            ready.eq(~active | granted & is_last),
            lasts.w_en.eq(granted),
            lasts.w_data.eq(is_last),
            lasts.r_en.eq(bus.rvalid),
        ]
        with m.If(ready):
            m.d.sync += [active.eq(valid), bus.addr.eq(address), further_beats.eq(length)]
        with m.Elif(granted):
            m.d.sync += [bus.addr.eq(bus.addr + self._lanes), further_beats.eq(further_beats - 1)]
        return active, lasts.r_data


class AhbMemory(wiring.Component):
    """AHB-Lite to the RAM. A read has no wait state, and a write has one.

    A read asks the RAM in its address phase. A write, or a read that was not granted, asks in its
    data phase, from a copy of the address. An error takes AHB's two cycles.
    """

    amba: Any
    masters: list[obi.Port]

    def __init__(self, *, bits: int) -> None:
        super().__init__(
            {"amba": In(ahb.manager_signature(bits)), "masters": Out(obi.signature(bits)).array(1)}
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        port, (bus,) = self.amba, self.masters
        word_size = exact_log2(len(bus.be))
        lanes = Signal.like(bus.be)
        for size in range(word_size + 1):
            with m.If(port.hsize == size):
                m.d.comb += lanes.eq(Const((1 << (1 << size)) - 1) << port.haddr[:word_size])

        request = Cat(bus.addr, bus.we, bus.be)
        offered = Cat(port.haddr, port.hwrite, lanes)
        copy = Signal(len(request))
        ungranted = Signal()
        unanswered = Signal()
        second_error_cycle = Signal()
        starts = port.hready & port.htrans[1]
        fails = bus.rvalid & bus.err
        m.d.comb += [
            bus.req.eq(ungranted | starts & ~port.hwrite),
            request.eq(Mux(ungranted, copy, offered)),
            bus.wdata.eq(Mux(bus.we, port.hwdata, 0)),
            port.hready.eq(~unanswered | bus.rvalid & ~bus.err),
            port.hrdata.eq(bus.rdata),
            port.hresp.eq(fails | second_error_cycle),
        ]
        m.d.sync += [
            copy.eq(request),
            ungranted.eq((ungranted | starts) & ~(bus.req & bus.gnt)),
            unanswered.eq(starts | unanswered & ~bus.rvalid),
            second_error_cycle.eq(fails),
        ]
        return m
