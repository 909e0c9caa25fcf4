"""Between streams of 32-bit beats and 128-bit blocks."""

from amaranth import Cat, Const, Module, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from cryptodse.gateware.beats import BeatCounter
from cryptodse.gateware.logic import byte_mask, named
from cryptodse.interfaces.core import LENGTH_BITS


class BlockReader(wiring.Component):
    """Gathers `length` bytes into blocks, the last filled up with zeros.

    A `valid` block stays until `take`. `lanes` marks its bytes; `final` says that it is the last,
    and `before_partial` that only part of a block follows.
    """

    i: stream.Interface
    load: Signal
    length: Signal
    take: Signal
    block: Signal
    lanes: Signal
    valid: Signal
    empty: Signal
    final: Signal
    before_partial: Signal

    def __init__(self) -> None:
        flags = dict.fromkeys(("valid", "empty", "final", "before_partial"), Out(1))
        controls = {"load": In(1), "length": In(LENGTH_BITS), "take": In(1)}
        data = {"i": In(stream.Signature(32)), "block": Out(128), "lanes": Out(16)}
        super().__init__(data | controls | flags)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        whole = Signal(LENGTH_BITS - 4)
        rest = Signal(4)
        index = Signal(2)
        # Whether at most one whole block is left, or none. These two, `valid` and `i.ready` are
        # registers, as the control of every mode starts from them.
        at_most_one = Signal(init=1)
        partial = Signal(init=1)
        beat_lanes = named(m, "beat_lanes", self.lanes.word_select(index, 4))
        m.d.comb += [
            self.lanes.eq(Cat(~partial | (rest > lane) for lane in range(16))),
            self.empty.eq(~self.valid & ~self.i.ready),
            self.final.eq(partial | at_most_one & (rest == 0)),
            self.before_partial.eq(at_most_one & ~self.final),
        ]
        beat = named(m, "beat", self.i.payload & byte_mask(beat_lanes))
        with m.If(self.take):
            m.d.sync += [self.block.eq(0), index.eq(0), self.valid.eq(0)]
            m.d.sync += self.i.ready.eq(~self.final)
        with m.Elif(self.i.valid & self.i.ready):
            has_another = Cat(self.lanes[4::4], Const(0)).bit_select(index, 1)
            m.d.sync += [self.i.ready.eq(has_another), self.valid.eq(~has_another)]
            m.d.sync += index.eq(index + 1)
            for n in range(4):
                with m.If(index == n):
                    m.d.sync += self.block.word_select(n, 32).eq(beat)
        with m.If(self.load):
            m.d.sync += [
                Cat(rest, whole).eq(self.length),
                at_most_one.eq(self.length[5:] == 0),
                partial.eq(self.length[4:] == 0),
                self.i.ready.eq(self.length != 0),
                self.valid.eq(0),
            ]
        with m.Elif(self.take & partial):
            m.d.sync += rest.eq(0)
        with m.Elif(self.take):
            m.d.sync += [
                whole.eq(whole - 1),
                at_most_one.eq((whole[2:] == 0) & ~whole[:2].all()),
                partial.eq(at_most_one),
            ]
        return m


class BlockWriter(wiring.Component):
    """Gives out the first `length` bytes of the blocks `put` into it while it is `free`."""

    o: stream.Interface
    load: Signal
    length: Signal
    put: Signal
    block: Signal
    free: Signal
    lanes: Signal

    def __init__(self) -> None:
        controls = {"load": In(1), "length": In(LENGTH_BITS), "put": In(1), "free": Out(1)}
        data = {"o": Out(stream.Signature(32)), "block": In(128), "lanes": Out(4)}
        super().__init__(data | controls)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.beats = beats = BeatCounter()
        block = Signal(128)
        index = Signal(3, init=4)
        m.d.comb += [
            beats.load.eq(self.load),
            beats.length.eq(self.length),
            beats.step.eq(self.o.valid & self.o.ready),
            self.lanes.eq(beats.lanes),
            self.o.valid.eq(~index[2] & ~beats.empty),
            self.o.payload.eq(block.word_select(index[:2], 32)),
            self.free.eq(~self.o.valid),
        ]
        with m.If(self.put):
            m.d.sync += [block.eq(self.block), index.eq(0)]
        with m.Elif(self.load):
            m.d.sync += index.eq(4)
        with m.Elif(beats.step):
            m.d.sync += index.eq(index + 1)
        return m
