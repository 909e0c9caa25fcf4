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
    """AXI4-Lite to OBI: an access every two cycles. No AXI output depends on an AXI input.

    Each of the AW, W and AR channels fills a register, which OBI's grant empties. OBI's response
    goes straight out, and is kept only if the manager does not take it at once.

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
        has_awaddr = Signal()
        has_wdata = Signal()
        has_araddr = Signal()
        awaddr = Signal.like(axi.awaddr)
        araddr = Signal.like(axi.araddr)
        wstrb = Signal.like(axi.wstrb)
        m.d.comb += [
            axi.awready.eq(~has_awaddr),
            axi.wready.eq(~has_wdata),
            axi.arready.eq(~has_araddr),
        ]
        with m.If(axi.awvalid & axi.awready):
            m.d.sync += [has_awaddr.eq(1), awaddr.eq(axi.awaddr)]
        with m.If(axi.wvalid & axi.wready):
            m.d.sync += [has_wdata.eq(1), bus.wdata.eq(axi.wdata), wstrb.eq(axi.wstrb)]
        with m.If(axi.arvalid & axi.arready):
            m.d.sync += [has_araddr.eq(1), araddr.eq(axi.araddr)]

        answering = Signal()  # from the grant until B or R is taken
        answers_a_write = Signal()
        write_offered = Signal()  # in the last cycle, perhaps while its register was full
        read_stalled = Signal()  # OBI forbids changing a request, so a later write waits
        reads = has_araddr & (read_stalled | ~(has_awaddr | has_wdata | write_offered))
        m.d.comb += [
            bus.req.eq(~answering & (reads | has_awaddr & has_wdata)),
            bus.we.eq(~reads),
            bus.addr[2:].eq(Mux(reads, araddr, awaddr)[2:]),
            bus.be.eq(Mux(reads, 0b1111, wstrb)),
        ]
        m.d.sync += [
            write_offered.eq(axi.awvalid | axi.wvalid),
            read_stalled.eq(bus.req & ~bus.gnt & reads),
        ]
        with m.If(bus.req & bus.gnt):
            m.d.sync += [answering.eq(1), answers_a_write.eq(bus.we)]
            with m.If(bus.we):
                m.d.sync += [has_awaddr.eq(0), has_wdata.eq(0)]
            with m.Else():
                m.d.sync += has_araddr.eq(0)

        is_kept = Signal()
        kept_data = Signal(32)
        kept_error = Signal()
        has_response = is_kept | bus.rvalid
        slave_error = Mux(is_kept, kept_error, bus.err) << 1
        m.d.comb += [
            axi.bvalid.eq(has_response & answers_a_write),
            axi.rvalid.eq(has_response & ~answers_a_write),
            axi.rdata.eq(Mux(is_kept, kept_data, bus.rdata)),
            axi.bresp.eq(slave_error),
            axi.rresp.eq(slave_error),
        ]
        with m.If(bus.rvalid):
            m.d.sync += [is_kept.eq(1), kept_data.eq(bus.rdata), kept_error.eq(bus.err)]
        with m.If(axi.bvalid & axi.bready | axi.rvalid & axi.rready):
            m.d.sync += [is_kept.eq(0), answering.eq(0)]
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
        owed = Signal(3)
        writing = Signal()
        address_sent = Signal()
        data_sent = Signal()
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
