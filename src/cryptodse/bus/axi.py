"""Bridges between OBI and AXI."""

from typing import Any

from amaranth import Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from cryptodse.interfaces import obi

INCREMENTING = 1  # AxBURST


def lite_signature(address_bits: int) -> wiring.Signature:
    """AXI4-Lite, from the manager's side."""
    given = {"awaddr": address_bits, "awprot": 3, "awvalid": 1}
    given |= {"wdata": 32, "wstrb": 4, "wvalid": 1, "bready": 1}
    given |= {"araddr": address_bits, "arprot": 3, "arvalid": 1, "rready": 1}
    answered = {"awready": 1, "wready": 1, "bresp": 2, "bvalid": 1, "arready": 1}
    answered |= {"rdata": 32, "rresp": 2, "rvalid": 1}
    return _signature(given, answered)


def signature(bits: int) -> wiring.Signature:
    """AXI4, from the manager's side. AxPROT and AxCACHE are constants for the chip to choose."""
    address = {"id": 1, "addr": 32, "len": 8, "size": 3, "burst": 2, "valid": 1}
    given = {f"{channel}{name}": w for channel in ("aw", "ar") for name, w in address.items()}
    given |= {"wdata": bits, "wstrb": bits // 8, "wlast": 1, "wvalid": 1, "bready": 1, "rready": 1}
    answered = {"awready": 1, "wready": 1, "bid": 1, "bresp": 2, "bvalid": 1, "arready": 1}
    answered |= {"rid": 1, "rdata": bits, "rresp": 2, "rlast": 1, "rvalid": 1}
    return _signature(given, answered)


def _signature(given: dict[str, int], answered: dict[str, int]) -> wiring.Signature:
    outputs = {name: Out(bits) for name, bits in given.items()}
    return wiring.Signature(outputs | {name: In(bits) for name, bits in answered.items()})


class AxiLiteSubordinate(wiring.Component):
    """AXI4-Lite to OBI, one access at a time. No AXI output depends on an input.

    A read waits for every write whose address or data has arrived. Otherwise a read of a status
    could pass the write of the command that it asks about.
    """

    amba: Any
    obi: obi.Port

    def __init__(self, *, address_bits: int) -> None:
        super().__init__({"amba": In(lite_signature(address_bits)), "obi": Out(obi.SIGNATURE)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        axi, bus = self.amba, self.obi
        with m.FSM(name="lite"):
            with m.State("idle"):
                with m.If(axi.awvalid & axi.wvalid):
                    m.d.sync += [
                        bus.addr.eq(axi.awaddr),
                        bus.wdata.eq(axi.wdata),
                        bus.be.eq(axi.wstrb),
                    ]
                    m.d.sync += bus.we.eq(1)
                    m.next = "accept"
                with m.Elif(axi.arvalid & ~axi.awvalid & ~axi.wvalid):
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
        return m


class AxiManager(wiring.Component):
    """OBI to AXI4, in single beats. The OBI master may have four transfers in flight.

    AXI does not order reads against writes, so each kind waits for the other.
    """

    obi: obi.Port
    amba: Any

    def __init__(self, *, bits: int) -> None:
        super().__init__({"obi": In(obi.signature(bits)), "amba": Out(signature(bits))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        bus, axi = self.obi, self.amba
        owed, writing = Signal(3), Signal()
        address_sent, data_sent = Signal(), Signal()
        asks = bus.req & ((owed == 0) | (bus.we == writing))
        size = exact_log2(len(bus.be))
        for channel in ("aw", "ar"):
            m.d.comb += [
                getattr(axi, f"{channel}addr").eq(bus.addr >> size << size),
                getattr(axi, f"{channel}size").eq(size),
                getattr(axi, f"{channel}burst").eq(INCREMENTING),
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
        return m
