"""A stream of words as one of wider or narrower words."""

from amaranth import Cat, Module, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out


class Repacker(wiring.Component):
    """Joins or splits words, the lowest first. It keeps nothing of a word that it has given.

    It either takes or gives in a cycle, and `i.ready` stays high until it has taken.
    """

    i: stream.Interface
    o: stream.Interface

    def __init__(self, in_bits: int, out_bits: int) -> None:
        self._in_bits, self._out_bits = in_bits, out_bits
        super().__init__({"i": In(stream.Signature(in_bits)), "o": Out(stream.Signature(out_bits))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        in_bits, out_bits = self._in_bits, self._out_bits
        held = Signal(max(in_bits, out_bits))
        ratio = len(held) // min(in_bits, out_bits)
        moved = Signal(range(ratio))  # of the narrower words
        m.d.comb += [self.i.ready.eq(~self.o.valid), self.o.payload.eq(held)]
        takes, gives = self.i.valid & self.i.ready, self.o.valid & self.o.ready
        with m.If(takes if in_bits < out_bits else gives):
            m.d.sync += moved.eq(moved + 1)
        is_last = moved == ratio - 1
        with m.If(takes):
            m.d.sync += held.eq(Cat(held[in_bits:], self.i.payload))
            m.d.sync += self.o.valid.eq(is_last if in_bits < out_bits else 1)
        with m.If(gives):
            m.d.sync += held.eq(held[out_bits:])
            m.d.sync += self.o.valid.eq(0 if in_bits < out_bits else ~is_last)
        return m
