"""The two halves of the DMA engine: memory to a stream, and a stream to memory."""

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.fifo import SyncFIFO
from amaranth.lib.wiring import In, Out

from cryptodse.gateware.beats import BeatCounter
from cryptodse.gateware.logic import named
from cryptodse.interfaces import obi
from cryptodse.interfaces.core import LENGTH_BITS

IN_FLIGHT = 4


class _Tally:
    """A count from 0 to `IN_FLIGHT`, as that many ones from the lowest bit up.

    It needs no adder and no comparator, which would lie on the path of the bus's grant.
    """

    def __init__(self, name: str) -> None:
        self._ones = Signal(IN_FLIGHT, name=name)
        self.any, self.is_full = self._ones[0], self._ones[-1]

    def count(self, m: Module, *, up: Value, down: Value) -> None:
        with m.If(up & ~down):
            m.d.sync += self._ones.eq(Cat(Const(1), self._ones[:-1]))
        with m.Elif(down & ~up):
            m.d.sync += self._ones.eq(self._ones[1:])


class _Channel(wiring.Component):
    """Visits exactly the words that hold the `length` bytes from the address last set.

    It is `quiet` while the bus is clear of it. With `halt` it starts no further request, and is
    then `halted` once it is quiet.
    """

    set_address: Signal
    address: Signal
    start: Signal
    length: Signal
    halt: Signal
    done: Signal
    quiet: Signal
    halted: Signal
    bus: obi.Port

    def __init__(self, width: int, data: dict[str, wiring.Member]) -> None:
        super().__init__(
            {
                "set_address": In(1),
                "address": In(32),
                "start": In(1),
                "length": In(LENGTH_BITS),
                "halt": In(1),
                "done": Out(1),
                "quiet": Out(1),
                "halted": Out(1),
                "bus": Out(obi.signature(width)),
                **data,
            }
        )
        self._width, self._lanes = width, width // 8
        self._offset = Signal(range(self._lanes), name="offset")
        self._beats = BeatCounter(width)
        self._extra_word = Signal(name="extra_word")  # the buffer spans a word more than its beats
        self._in_flight = _Tally("in_flight")
        self._granted = Signal(name="granted")

    def _spills(self) -> Value:
        """Whether the offset pushes the last byte into an extra word."""
        bits = len(self._offset)
        return ((self.length[:bits] - 1)[:bits] + self._offset)[bits]

    def _add_requests(self, m: Module, may_request: Value) -> None:
        m.submodules.beats = beats = self._beats
        bus = self.bus
        word_address = Signal(32 - len(self._offset))
        stalled = Signal()  # OBI forbids taking a request back
        words_left = ~beats.empty | self._extra_word
        m.d.comb += [
            beats.load.eq(self.start),
            beats.length.eq(self.length),
            beats.step.eq(self._granted),
            bus.req.eq(words_left & may_request & (~self.halt | stalled)),
            bus.addr.eq(Cat(Const(0, len(self._offset)), word_address)),
            self._granted.eq(bus.req & bus.gnt),
            self.quiet.eq(~bus.req & ~self._in_flight.any),
            self.halted.eq(self.halt & ~stalled & ~self._in_flight.any),
            self.done.eq(~words_left & ~self._in_flight.any),
        ]
        m.d.sync += stalled.eq(bus.req & ~bus.gnt)
        self._in_flight.count(m, up=self._granted, down=bus.rvalid)
        with m.If(self.set_address):
            m.d.sync += Cat(self._offset, word_address).eq(self.address)
        with m.Elif(self._granted):
            m.d.sync += word_address.eq(word_address + 1)
        with m.If(self.start):
            m.d.sync += self._extra_word.eq(self._spills() & (self.length != 0))
        with m.Elif(self._granted & beats.empty):
            m.d.sync += self._extra_word.eq(0)


class Reader(_Channel):
    """The channel from memory to the core.

    Reads ahead of the core, and delivers a beat a cycle from any alignment.

    A buffer may start anywhere in a word. Each beat is then cut from two neighbouring words: the
    `previous` one and the one at the head of the FIFO.
    """

    o: stream.Interface
    drained: Signal

    def __init__(self, width: int) -> None:
        super().__init__(width, {"o": Out(stream.Signature(width)), "drained": Out(1)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.fifo = fifo = SyncFIFO(width=self._width, depth=IN_FLIGHT)
        # A response cannot be refused, so each request reserves its place in the FIFO.
        reserved = _Tally("reserved")
        reserved.count(m, up=self._granted, down=fifo.r_rdy & fifo.r_en)
        self._add_requests(m, ~reserved.is_full)

        previous = Signal(self._width - 8)
        priming = Signal()  # an unaligned buffer's first word makes no beat yet
        flush_due = Signal()  # and its last beat may lie wholly in `previous`
        exhausted = self._beats.empty & ~self._extra_word & ~reserved.any
        flushing = flush_due & exhausted
        pair = Cat(previous, fifo.r_data)
        m.d.comb += [
            self.bus.be.eq(-1),
            fifo.w_en.eq(self.bus.rvalid),
            fifo.w_data.eq(self.bus.rdata),
            fifo.r_en.eq(priming | self.o.ready),
            self.o.valid.eq(fifo.r_rdy & ~priming | flushing),
            self.o.payload.eq(_bytes_from(m, pair, (self._offset - 1)[: len(self._offset)])),
            self.drained.eq(exhausted & ~flush_due),
        ]
        with m.If(fifo.r_rdy & fifo.r_en):
            m.d.sync += [previous.eq(fifo.r_data[8:]), priming.eq(0)]
        with m.If(flushing & self.o.ready):
            m.d.sync += flush_due.eq(0)
        with m.If(self.start):
            unaligned = (self._offset != 0) & (self.length != 0)
            m.d.sync += [priming.eq(unaligned), flush_due.eq(unaligned & ~self._spills())]
        return m


class Writer(_Channel):
    """The channel from the core to memory.

    Stores a beat a cycle at any alignment, enabling no byte outside the buffer.

    For a buffer that starts within a word, each write joins the end of the `previous` beat to the
    start of the present one. One more write may follow the last beat.

    A beat that the bus does not take at once is `held` here, so the core never waits on the grant.
    """

    i: stream.Interface

    def __init__(self, width: int) -> None:
        super().__init__(width, {"i": In(stream.Signature(width))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        beats = self._beats
        held = Signal(self._width)
        is_held = Signal()
        has_word = self.i.valid | is_held | beats.empty
        self._add_requests(m, has_word & ~self._in_flight.is_full)

        previous = Signal(self._width - 8)
        previous_lanes = Signal(self._lanes - 1)
        # The core's payload means nothing once the beats are over, yet `wdata` must hold still.
        beat = named(m, "beat", Mux(self.i.ready, self.i.payload, held))
        lanes = Cat(previous_lanes, beats.lanes)
        m.d.comb += [
            self.bus.we.eq(1),
            self.bus.wdata.eq(_bytes_from(m, Cat(previous, beat), ~self._offset)),
            self.bus.be.eq(lanes.bit_select(~self._offset, self._lanes)),
            self.i.ready.eq(~is_held & ~beats.empty),
        ]
        with m.If(self.i.valid & self.i.ready):
            m.d.sync += [held.eq(self.i.payload), is_held.eq(1)]
        with m.If(self._granted):
            m.d.sync += [previous.eq(beat[8:]), previous_lanes.eq(beats.lanes[1:]), is_held.eq(0)]
        with m.If(self.start):
            m.d.sync += previous_lanes.eq(0)
        return m


def _bytes_from(m: Module, pair: Value, start: Value) -> Value:
    """A word of `pair` from byte `start` on, shifted in steps of four ways: one LUT each."""
    for low in reversed(range(0, len(start), 2)):
        digit, step = start[low : low + 2], 8 << low
        kept = len(pair) - step * ((1 << len(digit)) - 1)
        ways = [pair[step * n :][:kept] for n in range(1 << len(digit))]
        for bit in digit:
            ways = [Mux(bit, odd, even) for even, odd in zip(ways[::2], ways[1::2], strict=True)]
        pair = Signal(kept, name=f"shifted{low}")
        m.d.comb += pair.eq(ways[0])
    return pair
