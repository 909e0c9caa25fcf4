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
                "empty": Out(1),
                "lanes": Out(width // 8),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        words = Signal(LENGTH_BITS - len(self.tail))
        m.d.comb += [
            self.full.eq(words != 0),
            self.empty.eq(~self.full & (self.tail == 0)),
            self.lanes.eq(Cat(self.full | (self.tail > lane) for lane in range(len(self.lanes)))),
        ]
        with m.If(self.load):
            m.d.sync += Cat(self.tail, words).eq(self.length)
        with m.Elif(self.step & self.full):
            m.d.sync += words.eq(words - 1)
        with m.Elif(self.step):
            m.d.sync += self.tail.eq(0)
        return m
