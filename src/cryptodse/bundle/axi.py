"""Bridges between OBI and AXI."""

from typing import Any

from amaranth import Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from cryptodse.interfaces import obi

_INCREMENTING = 1


def lite_ports(address_bits: int) -> dict[str, wiring.Member]:
    """As the subordinate sees them."""
    given = {
        "awaddr": address_bits,
        "awprot": 3,
        "awvalid": 1,
        "wdata": 32,
        "wstrb": 4,
        "wvalid": 1,
    }
    given |= {"bready": 1, "araddr": address_bits, "arprot": 3, "arvalid": 1, "rready": 1}
    answered = {"awready": 1, "wready": 1, "bresp": 2, "bvalid": 1, "arready": 1}
    answered |= {"rdata": 32, "rresp": 2, "rvalid": 1}
    return {n: In(w) for n, w in given.items()} | {n: Out(w) for n, w in answered.items()}


def master_ports(bits: int) -> dict[str, wiring.Member]:
    address = {"id": 1, "addr": 32, "len": 8, "size": 3, "burst": 2, "prot": 3, "valid": 1}
    given = {f"{channel}{name}": w for channel in ("aw", "ar") for name, w in address.items()}
    given |= {"wdata": bits, "wstrb": bits // 8, "wlast": 1, "wvalid": 1, "bready": 1, "rready": 1}
    answered = {"awready": 1, "wready": 1, "bid": 1, "bresp": 2, "bvalid": 1, "arready": 1}
    answered |= {"rid": 1, "rdata": bits, "rresp": 2, "rlast": 1, "rvalid": 1}
    return {n: Out(w) for n, w in given.items()} | {n: In(w) for n, w in answered.items()}


def add_lite_subordinate(m: Module, axi: Any, bus: obi.Port) -> None:
    """One access at a time. A request is registered, so no AXI output depends on an input."""
    with m.FSM(name="lite"):
        with m.State("idle"):
            with m.If(axi.awvalid & axi.wvalid & ~(axi.arvalid & bus.we)):  # the two take turns
                m.d.sync += [bus.addr.eq(axi.awaddr), bus.wdata.eq(axi.wdata), bus.be.eq(axi.wstrb)]
                m.d.sync += bus.we.eq(1)
                m.next = "accept"
            with m.Elif(axi.arvalid):
                m.d.sync += [bus.addr.eq(axi.araddr), bus.be.eq(0b1111), bus.we.eq(0)]
                m.next = "accept"
        with m.State("accept"):
            m.d.comb += [axi.awready.eq(bus.we), axi.wready.eq(bus.we), axi.arready.eq(~bus.we)]
            m.next = "request"
        with m.State("request"):
            m.d.comb += bus.req.eq(1)
            with m.If(bus.gnt):
                m.next = "wait"
        with m.State("wait"), m.If(bus.rvalid):
            slave_error = bus.err << 1
            m.d.sync += [
                axi.rdata.eq(bus.rdata),
                axi.rresp.eq(slave_error),
                axi.bresp.eq(slave_error),
            ]
            m.next = "answer"
        with m.State("answer"):
            m.d.comb += [axi.bvalid.eq(bus.we), axi.rvalid.eq(~bus.we)]
            with m.If(Mux(bus.we, axi.bready, axi.rready)):
                m.next = "idle"


def add_master(m: Module, bus: obi.Port, axi: Any) -> None:
    """Single beats. AXI does not order reads against writes, so each kind waits for the other."""
    owed, writing = Signal(3), Signal()
    address_sent, data_sent = Signal(), Signal()
    asks = bus.req & ((owed == 0) | (bus.we == writing))
    size = exact_log2(len(bus.be))
    for channel in ("aw", "ar"):
        m.d.comb += [
            getattr(axi, f"{channel}addr").eq(bus.addr >> size << size),
            getattr(axi, f"{channel}size").eq(size),
            getattr(axi, f"{channel}burst").eq(_INCREMENTING),
        ]
    written = (address_sent | axi.awready) & (data_sent | axi.wready)
    m.d.comb += [
        axi.arvalid.eq(asks & ~bus.we),
        axi.awvalid.eq(asks & bus.we & ~address_sent),
        axi.wvalid.eq(asks & bus.we & ~data_sent),
        axi.wdata.eq(bus.wdata),
        axi.wstrb.eq(bus.be),
        axi.wlast.eq(1),
        axi.bready.eq(1),
        axi.rready.eq(1),
        bus.gnt.eq(asks & Mux(bus.we, written, axi.arready)),
        bus.rvalid.eq(axi.bvalid | axi.rvalid),
        bus.rdata.eq(axi.rdata),
        bus.err.eq(Mux(writing, axi.bresp[1], axi.rresp[1])),
    ]
    m.d.sync += [
        owed.eq(owed + bus.gnt - bus.rvalid),
        address_sent.eq(~bus.gnt & (address_sent | axi.awvalid & axi.awready)),
        data_sent.eq(~bus.gnt & (data_sent | axi.wvalid & axi.wready)),
    ]
    with m.If(bus.gnt):
        m.d.sync += writing.eq(bus.we)
