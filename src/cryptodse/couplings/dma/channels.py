"""The two halves of the DMA engine: memory to a stream, and a stream to memory."""

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.fifo import SyncFIFO
from amaranth.lib.wiring import In, Out

from cryptodse.interfaces import obi
from cryptodse.interfaces.beats import BeatCounter
from cryptodse.interfaces.core import LENGTH_BITS

IN_FLIGHT = 4


class _Channel(wiring.Component):
    """Visits exactly the words that hold the `length` bytes from the address last set.

    With `halt` it starts no further request, and `quiet` tells when the bus is clear of it.
    """

    set_address: Signal
    address: Signal
    start: Signal
    length: Signal
    halt: Signal
    done: Signal
    quiet: Signal
    bus: obi.Port

    def __init__(self, data: dict[str, wiring.Member]) -> None:
        super().__init__(
            {
                "set_address": In(1),
                "address": In(32),
                "start": In(1),
                "length": In(LENGTH_BITS),
                "halt": In(1),
                "done": Out(1),
                "quiet": Out(1),
                "bus": Out(obi.SIGNATURE),
                **data,
            }
        )
        self._offset = Signal(2, name="offset")
        self._beats = BeatCounter()
        self._extra_word = Signal(name="extra_word")  # the buffer spans a word more than its beats
        self._in_flight = Signal(range(IN_FLIGHT + 1), name="in_flight")
        self._granted = Signal(name="granted")

    def _last_lane(self) -> Value:
        """The last byte's lane; from 4 up, it has spilled into the extra word."""
        return (self.length[:2] - 1)[:2] + self._offset

    def _add_requests(self, m: Module, may_request: Value) -> None:
        m.submodules.beats = beats = self._beats
        bus = self.bus
        word_address = Signal(30)
        stalled = Signal()  # OBI forbids taking a request back
        words_left = ~beats.empty | self._extra_word
        m.d.comb += [
            beats.load.eq(self.start),
            beats.length.eq(self.length),
            beats.step.eq(self._granted),
            bus.req.eq(words_left & may_request & (~self.halt | stalled)),
            bus.addr.eq(Cat(Const(0, 2), word_address)),
            self._granted.eq(bus.req & bus.gnt),
            self.quiet.eq(~bus.req & (self._in_flight == 0)),
            self.done.eq(~words_left & (self._in_flight == 0)),
        ]
        m.d.sync += [
            stalled.eq(bus.req & ~bus.gnt),
            self._in_flight.eq(self._in_flight + self._granted - bus.rvalid),
        ]
        with m.If(self.set_address):
            m.d.sync += Cat(self._offset, word_address).eq(self.address)
        with m.Elif(self._granted):
            m.d.sync += word_address.eq(word_address + 1)
        with m.If(self.start):
            m.d.sync += self._extra_word.eq(self._last_lane()[2] & (self.length != 0))
        with m.Elif(self._granted & beats.empty):
            m.d.sync += self._extra_word.eq(0)


class Reader(_Channel):
    """Reads ahead of the core, and delivers a beat a cycle from any alignment."""

    o: stream.Interface
    drained: Signal

    def __init__(self) -> None:
        super().__init__({"o": Out(stream.Signature(32)), "drained": Out(1)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.fifo = fifo = SyncFIFO(width=32, depth=IN_FLIGHT)
        # A response cannot be refused, so each request reserves its place in the FIFO.
        self._add_requests(m, fifo.r_level + self._in_flight < IN_FLIGHT)

        previous = Signal(24)
        priming = Signal()  # an unaligned buffer's first word makes no beat yet
        flush_due = Signal()  # and its last beat may lie wholly in `previous`
        flushing = flush_due & self.done & ~fifo.r_rdy
        pair = Cat(previous, fifo.r_data)
        m.d.comb += [
            self.bus.be.eq(0b1111),
            fifo.w_en.eq(self.bus.rvalid),
            fifo.w_data.eq(self.bus.rdata),
            fifo.r_en.eq(priming | self.o.ready),
            self.o.valid.eq(fifo.r_rdy & ~priming | flushing),
            self.o.payload.eq(_bytes_from(pair, self._offset, [3, 0, 1, 2])),
            self.drained.eq(self.done & ~fifo.r_rdy & ~flush_due),
        ]
        with m.If(fifo.r_rdy & fifo.r_en):
            m.d.sync += [previous.eq(fifo.r_data[8:]), priming.eq(0)]
        with m.If(flushing & self.o.ready):
            m.d.sync += flush_due.eq(0)
        with m.If(self.start):
            unaligned = (self._offset != 0) & (self.length != 0)
            m.d.sync += [priming.eq(unaligned), flush_due.eq(unaligned & ~self._last_lane()[2])]
        return m


class Writer(_Channel):
    """Stores a beat a cycle at any alignment, enabling no byte outside the buffer."""

    i: stream.Interface

    def __init__(self) -> None:
        super().__init__({"i": In(stream.Signature(32))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        beats = self._beats
        self._add_requests(m, (self.i.valid | beats.empty) & (self._in_flight != IN_FLIGHT))

        previous = Signal(24)
        previous_lanes = Signal(3)
        # The core's payload means nothing once the beats are over, yet `wdata` must hold still.
        beat = Mux(beats.empty, 0, self.i.payload)
        lanes = Cat(previous_lanes, beats.lanes)
        m.d.comb += [
            self.bus.we.eq(1),
            self.bus.wdata.eq(_bytes_from(Cat(previous, beat), self._offset, [3, 2, 1, 0])),
            self.bus.be.eq(lanes.bit_select(~self._offset, 4)),
            self.i.ready.eq(self._granted & ~beats.empty),
        ]
        with m.If(self._granted):
            m.d.sync += [previous.eq(self.i.payload[8:]), previous_lanes.eq(beats.lanes[1:])]
        with m.If(self.start):
            m.d.sync += previous_lanes.eq(0)
        return m


def _bytes_from(pair: Value, offset: Value, starts: list[int]) -> Value:
    """The four bytes of `pair` from byte `starts[offset]` on."""
    a, b, c, d = (pair[8 * start : 8 * start + 32] for start in starts)
    return Mux(offset[1], Mux(offset[0], d, c), Mux(offset[0], b, a))
