"""OBI, the CPU's bus, without `rready` and with a grant that may follow the request (COMB_GNT)."""

from amaranth import Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

REQUEST_FIELDS = ("addr", "we", "be", "wdata")

SIGNATURE = wiring.Signature(
    {
        "req": Out(1),
        "gnt": In(1),
        "addr": Out(32),
        "we": Out(1),
        "be": Out(4),
        "wdata": Out(32),
        "rvalid": In(1),
        "rdata": In(32),
        "err": In(1),
    }
)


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
