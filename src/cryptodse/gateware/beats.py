"""Counting the beats of a transfer whose length is in bytes."""

from amaranth import Cat, Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from cryptodse.interfaces.core import LENGTH_BITS


class BeatCounter(wiring.Component):
    """A counter of the beats that are left of a command's bytes.

    Loads `length` bytes, and counts one beat off at each `step`.

    `full` says that the next beat is a whole one. Otherwise it has `tail` bytes, and `empty` says
    that there is none. `lanes` marks the bytes that the next beat uses.

    `full` and `empty` are registers, as every handshake starts from them.
    """

    load: Signal
    length: Signal
    step: Signal
    full: Signal
    tail: Signal
    empty: Signal
    lanes: Signal

    def __init__(self, width: int = 32) -> None:
        super().__init__(
            {
                "load": In(1),
                "length": In(LENGTH_BITS),
                "step": In(1),
                "full": Out(1),
                "tail": Out(exact_log2(width // 8)),
                "empty": Out(1, init=1),
                "lanes": Out(width // 8),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        words = Signal(LENGTH_BITS - len(self.tail))
        lanes = range(len(self.lanes))
        m.d.comb += self.lanes.eq(Cat(self.full | (self.tail > lane) for lane in lanes))
        with m.If(self.load):
            has_word = self.length[len(self.tail) :].any()
            m.d.sync += [
                Cat(self.tail, words).eq(self.length),
                self.full.eq(has_word),
                self.empty.eq(~has_word & (self.length[: len(self.tail)] == 0)),
            ]
        with m.Elif(self.step & self.full):
            has_another = words[1:].any()
            m.d.sync += [
                words.eq(words - 1),
                self.full.eq(has_another),
                self.empty.eq(~has_another & (self.tail == 0)),
            ]
        with m.Elif(self.step):
            m.d.sync += [self.tail.eq(0), self.empty.eq(1)]
        return m
