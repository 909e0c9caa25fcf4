"""Several bus masters on one OBI port."""

from collections.abc import Sequence

from amaranth import Array, Cat, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.fifo import SyncFIFO
from amaranth.lib.wiring import In, Out

from cryptodse.gateware.bus.upsizer import widened
from cryptodse.interfaces import obi


class Arbiter(wiring.Component):
    """An arbiter that gives several OBI masters one port.

    Round robin, one transfer a cycle, with no added latency. Responses may take any time.
    """

    masters: list[obi.Port]
    shared: obi.Port

    def __init__(self, *, masters: int, bits: int) -> None:
        port = obi.signature(bits)
        super().__init__({"masters": In(port).array(masters), "shared": Out(port)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        count, shared = len(self.masters), self.shared
        favoured = Signal(range(count))
        chosen = Signal(range(count))
        m.submodules.owners = owners = SyncFIFO(width=len(chosen), depth=4)

        for first in range(count):
            with m.If(favoured == first):
                for index in reversed(range(first, first + count)):
                    with m.If(self.masters[index % count].req):
                        m.d.comb += chosen.eq(index % count)
        with m.If(shared.req):
            # A stalled request stays favoured, since OBI forbids changing it.
            following = Mux(chosen == count - 1, 0, chosen + 1)
            m.d.sync += favoured.eq(Mux(shared.gnt, following, chosen))

        for field in obi.REQUEST_FIELDS:
            offered = Array(getattr(master, field) for master in self.masters)
            m.d.comb += getattr(shared, field).eq(offered[chosen])
        m.d.comb += [
            shared.req.eq(Cat(master.req for master in self.masters).any() & owners.w_rdy),
            owners.w_en.eq(shared.req & shared.gnt),
            owners.w_data.eq(chosen),
            owners.r_en.eq(shared.rvalid),
        ]
        for index, master in enumerate(self.masters):
            m.d.comb += [
                master.gnt.eq(owners.w_en & (chosen == index)),
                master.rvalid.eq(shared.rvalid & (owners.r_data == index)),
                master.rdata.eq(shared.rdata),
                master.err.eq(shared.err),
            ]
        return m


def share(m: Module, cpu: obi.Port, masters: Sequence[obi.Port], bits: int) -> obi.Port:
    """Add what puts a CPU's port and some masters on one port of `bits`, and return that port."""
    ports = [widened(m, "cpu", cpu, bits)]
    ports += [widened(m, f"master{index}", port, bits) for index, port in enumerate(masters)]
    m.submodules.arbiter = arbiter = Arbiter(masters=len(ports), bits=bits)
    for master, port in zip(ports, arbiter.masters, strict=True):
        wiring.connect(m, master, port)
    return arbiter.shared
