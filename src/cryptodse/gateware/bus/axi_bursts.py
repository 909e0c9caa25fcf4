"""A bridge from a DMA engine's two OBI masters to AXI4, in bursts.

OBI asks for one word at a time and says nothing of the next, so each half needs a trick. The
reader is told how many words a command will read, and fetches them ahead. The writer answers
writes early, so that more come, and sends those that it has gathered.
"""

from typing import Any

from amaranth import Cat, Const, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.fifo import SyncFIFO
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from cryptodse.gateware.bus import axi
from cryptodse.interfaces import obi
from cryptodse.interfaces.core import LENGTH_BITS

# A burst stays within an aligned group of this many words, so it never crosses 4 KiB.
BURST_WORDS = 8
BUFFER_WORDS = 2 * BURST_WORDS  # one burst moves while the next is prepared
_GROUP_BITS = exact_log2(BURST_WORDS)

# `start` pulses before a command's first read. Its reads are then of `words` consecutive words,
# or fewer if it fails.
READ_NOTICE = wiring.Signature({"start": Out(1), "words": Out(LENGTH_BITS)})


class AxiBurstManager(wiring.Component):
    """A bridge from a reader and a writer on OBI to one AXI4 port.

    Reads and writes run at once, in incrementing bursts. Each master may have four transfers in
    flight, and must not read what it has yet to have a write answered for.

    It reads no word that the notice did not cover. It never holds up the R channel, and starts a
    write burst only when it has all the data, so a slow core keeps nobody else from memory.
    """

    notice: Any
    reads: obi.Port
    writes: obi.Port
    amba: Any

    def __init__(self, *, bits: int) -> None:
        self._bits, self._size = bits, exact_log2(bits // 8)
        super().__init__(
            {
                "notice": In(READ_NOTICE),
                "reads": In(obi.signature(bits)),
                "writes": In(obi.signature(bits)),
                "amba": Out(axi.signature(bits)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        port = self.amba
        m.d.comb += [
            port.arsize.eq(self._size),
            port.awsize.eq(self._size),
            port.arburst.eq(axi.INCREMENTING),
            port.awburst.eq(axi.INCREMENTING),
            port.rready.eq(1),
            port.bready.eq(1),
        ]
        self._add_reads(m)
        self._add_writes(m)
        return m

    def _add_reads(self, m: Module) -> None:
        """After a notice the reader is `starting`: it drops what a failed command left behind, and
        takes the address from the first request. Then it fetches whenever a burst has room."""
        bus, port = self.reads, self.amba
        m.submodules.read_buffer = buffer = SyncFIFO(width=self._bits + 1, depth=BUFFER_WORDS)
        starting = Signal()
        next_word = Signal(32 - self._size)
        unfetched = Signal(LENGTH_BITS)
        reserved = Signal(range(BUFFER_WORDS + 1))  # words in the buffer or on their way
        owed = Signal(3)  # requests granted and not yet answered

        beats = Signal(range(BURST_WORDS + 1))
        fetches = Signal()
        rest_of_group = BURST_WORDS - next_word[:_GROUP_BITS]
        has_room = reserved <= BUFFER_WORDS - BURST_WORDS
        m.d.comb += [
            beats.eq(Mux(unfetched < rest_of_group, unfetched, rest_of_group)),
            fetches.eq(~starting & (unfetched != 0) & has_room & ~port.arvalid),
            buffer.w_en.eq(port.rvalid),
            buffer.w_data.eq(Cat(port.rdata, port.rresp[1])),
            buffer.r_en.eq(buffer.r_rdy & (starting | (owed != 0))),
            bus.gnt.eq(~starting),
            bus.rvalid.eq(buffer.r_rdy & (owed != 0)),
            Cat(bus.rdata, bus.err).eq(buffer.r_data),
        ]
        m.d.sync += [
            owed.eq(owed + (bus.req & bus.gnt) - bus.rvalid),
            reserved.eq(reserved + Mux(fetches, beats, 0) - buffer.r_en),
        ]
        with m.If(port.arready):
            m.d.sync += port.arvalid.eq(0)
        with m.If(fetches):
            m.d.sync += [
                port.arvalid.eq(1),
                port.araddr.eq(Cat(Const(0, self._size), next_word)),
                port.arlen.eq(beats - 1),
                next_word.eq(next_word + beats),
                unfetched.eq(unfetched - beats),
            ]
        with m.If(starting & bus.req & (reserved == 0)):
            m.d.sync += [starting.eq(0), next_word.eq(bus.addr[self._size :])]
        with m.If(self.notice.start):
            m.d.sync += [starting.eq(1), unfetched.eq(self.notice.words)]

    def _add_writes(self, m: Module) -> None:
        """A burst is gathered while consecutive writes keep coming, and then sent.

        A write is answered as soon as the next has been taken. The latest is answered only when
        memory has answered every burst, and with any error among them. So a master that has all
        its answers knows that its data is in memory.
        """
        bus, port = self.writes, self.amba
        payload = Cat(bus.wdata, bus.be)
        m.submodules.write_buffer = buffer = SyncFIFO(width=len(payload), depth=BUFFER_WORDS)
        word = bus.addr[self._size :]
        first_word = Signal(len(word))
        gathered = Signal(range(BURST_WORDS + 1))
        unsent = Signal(range(BURST_WORDS + 1))  # beats of the burst on the W channel
        bursts = Signal(2)  # sent or being sent, and not yet answered by memory
        owed = Signal(3)
        failed = Signal()

        follows = Signal()
        takes = Signal()
        sends = Signal()
        same_group = word[_GROUP_BITS:] == first_word[_GROUP_BITS:]
        in_turn = word[:_GROUP_BITS] == first_word[:_GROUP_BITS] + gathered
        can_send = ~port.awvalid & (unsent == 0) & ~bursts.all()
        drained = (gathered == 0) & (bursts == 0)
        m.d.comb += [
            follows.eq(bus.req & same_group & in_turn),
            sends.eq((gathered != 0) & ~follows & can_send),
            bus.gnt.eq(buffer.w_rdy & ((gathered == 0) | follows | sends)),
            takes.eq(bus.req & bus.gnt),
            bus.rvalid.eq((owed > 1) | (owed == 1) & drained),
            bus.err.eq(failed),
            buffer.w_en.eq(takes),
            buffer.w_data.eq(payload),
            buffer.r_en.eq(port.wvalid & port.wready),
            port.wvalid.eq(unsent != 0),
            port.wlast.eq(unsent == 1),
            Cat(port.wdata, port.wstrb).eq(Mux(port.wvalid, buffer.r_data, 0)),
        ]
        m.d.sync += [
            owed.eq(owed + takes - bus.rvalid),
            bursts.eq(bursts + sends - port.bvalid),
            gathered.eq(Mux(sends, 0, gathered) + takes),
            unsent.eq(Mux(sends, gathered, unsent - buffer.r_en)),
        ]
        with m.If(takes & ~((gathered != 0) & follows)):
            m.d.sync += first_word.eq(word)
        with m.If(port.awready):
            m.d.sync += port.awvalid.eq(0)
        with m.If(sends):
            m.d.sync += [
                port.awvalid.eq(1),
                port.awaddr.eq(Cat(Const(0, self._size), first_word)),
                port.awlen.eq(gathered - 1),
            ]
        with m.If(port.bvalid & port.bresp[1]):
            m.d.sync += failed.eq(1)
        with m.Elif(bus.rvalid):
            m.d.sync += failed.eq(0)
