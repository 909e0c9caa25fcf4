"""OBI, the CPU's bus, without `rready` and with a grant that may follow the request (COMB_GNT)."""

from amaranth import Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

REQUEST_FIELDS = ("addr", "we", "be", "wdata")


def signature(bits: int, *, address_bits: int = 32) -> wiring.Signature:
    return wiring.Signature(
        {
            "req": Out(1),
            "gnt": In(1),
            "addr": Out(address_bits),
            "we": Out(1),
            "be": Out(bits // 8),
            "wdata": Out(bits),
            "rvalid": In(1),
            "rdata": In(bits),
            "err": In(1),
        }
    )


SIGNATURE = signature(32)  # the CPU's


class Port(wiring.PureInterface):
    """The members of `SIGNATURE`, for type checkers."""

    req: Signal
    gnt: Signal
    addr: Signal
    we: Signal
    be: Signal
    wdata: Signal
    rvalid: Signal
    rdata: Signal
    err: Signal
