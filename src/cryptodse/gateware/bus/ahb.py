"""Bridges between OBI and AHB-Lite."""

from typing import Any

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from cryptodse.interfaces import obi

_IDLE, _NONSEQ = 0b00, 0b10  # HTRANS
_BYTE, _HALFWORD = 0, 1  # HSIZE


def subordinate_signature(address_bits: int) -> wiring.Signature:
    """A subordinate's port, from the interconnect's side."""
    return wiring.Signature(
        {
            "hsel": Out(1),
            "haddr": Out(address_bits),
            "htrans": Out(2),
            "hsize": Out(3),
            "hwrite": Out(1),
            "hwdata": Out(32),
            "hready": Out(1),
            "hreadyout": In(1),
            "hrdata": In(32),
            "hresp": In(1),
        }
    )


def manager_signature(bits: int) -> wiring.Signature:
    """A manager's port. HPROT is a constant for the chip to choose."""
    return wiring.Signature(
        {
            "haddr": Out(32),
            "htrans": Out(2),
            "hsize": Out(3),
            "hburst": Out(3),
            "hmastlock": Out(1),
            "hwrite": Out(1),
            "hwdata": Out(bits),
            "hready": In(1),
            "hrdata": In(bits),
            "hresp": In(1),
        }
    )


class AhbSubordinate(wiring.Component):
    """AHB-Lite to OBI. A transfer has one wait state, and more while OBI keeps it waiting.

    The OBI request is made in the data phase, when the write data is there. An error takes the
    two cycles that AHB prescribes: `hresp` with `hreadyout` low, then with it high.
    """

    amba: Any
    obi: obi.Port

    def __init__(self, *, address_bits: int) -> None:
        port = subordinate_signature(address_bits)
        super().__init__({"amba": In(port), "obi": Out(obi.SIGNATURE)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        ahb, bus = self.amba, self.obi
        unanswered = Signal()
        second_error_cycle = Signal()
        fails = bus.rvalid & bus.err
        m.d.sync += second_error_cycle.eq(fails)
        m.d.comb += [
            bus.wdata.eq(ahb.hwdata),
            ahb.hreadyout.eq(~unanswered | bus.rvalid & ~bus.err),
            ahb.hrdata.eq(bus.rdata),
            ahb.hresp.eq(fails | second_error_cycle),
        ]
        with m.If(bus.gnt):
            m.d.sync += bus.req.eq(0)
        with m.If(bus.rvalid):
            m.d.sync += unanswered.eq(0)
        with m.If(ahb.hsel & ahb.hready & ahb.htrans[1]):  # NONSEQ or SEQ
            lanes = Mux(ahb.hsize == _BYTE, 0b1, Mux(ahb.hsize == _HALFWORD, 0b11, 0b1111))
            m.d.sync += [
                unanswered.eq(1),
                bus.req.eq(1),
                bus.addr.eq(ahb.haddr),
                bus.we.eq(ahb.hwrite),
                bus.be.eq(lanes << ahb.haddr[:2]),
            ]
        return m


class AhbManager(wiring.Component):
    """OBI to AHB-Lite, in pipelined single transfers: a word a cycle.

    An OBI request is the address phase, and its response the end of the data phase. AHB-Lite has
    no byte strobes, so a write of part of a word goes out byte by byte. It is granted with its
    last byte, and fails if any byte did.
    """

    obi: obi.Port
    amba: Any

    def __init__(self, *, bits: int) -> None:
        super().__init__({"obi": In(obi.signature(bits)), "amba": Out(manager_signature(bits))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        bus, ahb = self.obi, self.amba
        lanes = len(bus.be)
        word_size = exact_log2(lanes)

        whole = Signal()
        sent = Signal(lanes)  # bytes of a partial write
        unsent = Signal(lanes)
        lane = Signal(word_size)  # the lowest unsent byte
        m.d.comb += [whole.eq(~bus.we | bus.be.all()), unsent.eq(bus.be & ~sent)]
        for index in reversed(range(lanes)):
            with m.If(~whole & unsent[index]):
                m.d.comb += lane.eq(index)
        is_last = whole | ((unsent & (unsent - 1)) == 0)

        answering = Signal()  # this data phase is a request's last
        failed = Signal()  # an earlier one of the same request had an error
        m.d.comb += [
            ahb.htrans.eq(Mux(bus.req & (whole | unsent.any()), _NONSEQ, _IDLE)),
            ahb.haddr.eq(Cat(lane, bus.addr[word_size:])),
            ahb.hsize.eq(Mux(whole, word_size, _BYTE)),
            ahb.hwrite.eq(bus.we),
            bus.gnt.eq(bus.req & ahb.hready & is_last),
            bus.rvalid.eq(answering & ahb.hready),
            bus.rdata.eq(ahb.hrdata),
            bus.err.eq(ahb.hresp | failed),
        ]
        with m.If(ahb.hready):
            m.d.sync += [answering.eq(bus.gnt), failed.eq(bus.err & ~answering)]
            with m.If(bus.req & bus.we):
                m.d.sync += [ahb.hwdata.eq(bus.wdata), sent.eq(Mux(is_last, 0, sent | 1 << lane))]
        return m
