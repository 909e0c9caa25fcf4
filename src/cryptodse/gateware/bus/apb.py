"""A bridge from APB to OBI."""

from typing import Any

from amaranth import Module, Mux
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from cryptodse.interfaces import obi


def signature(address_bits: int) -> wiring.Signature:
    """APB4, from the requester's side."""
    return wiring.Signature(
        {
            "psel": Out(1),
            "penable": Out(1),
            "paddr": Out(address_bits),
            "pprot": Out(3),
            "pwrite": Out(1),
            "pstrb": Out(4),
            "pwdata": Out(32),
            "pready": In(1),
            "prdata": In(32),
            "pslverr": In(1),
        }
    )


class ApbSubordinate(wiring.Component):
    """APB4 to OBI. An access takes three cycles, and more while OBI keeps it waiting.

    The request is registered in the setup phase, so no APB output depends on an input.
    """

    amba: Any
    obi: obi.Port

    def __init__(self, *, address_bits: int) -> None:
        super().__init__({"amba": In(signature(address_bits)), "obi": Out(obi.SIGNATURE)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        apb, bus = self.amba, self.obi
        with m.If(apb.psel & ~apb.penable):
            m.d.sync += [
                bus.req.eq(1),
                bus.addr.eq(apb.paddr),
                bus.we.eq(apb.pwrite),
                bus.be.eq(Mux(apb.pwrite, apb.pstrb, 0b1111)),  # a read has no strobes
                bus.wdata.eq(apb.pwdata),
            ]
        with m.Elif(bus.gnt):
            m.d.sync += bus.req.eq(0)
        m.d.comb += [
            apb.pready.eq(bus.rvalid),
            apb.prdata.eq(bus.rdata),
            apb.pslverr.eq(bus.rvalid & bus.err),
        ]
        return m
