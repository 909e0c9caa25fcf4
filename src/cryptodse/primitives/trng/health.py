"""The health tests, which see every raw sample."""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from cryptodse.kinds.random.health import PATTERN, WINDOW
from cryptodse.primitives.trng.operations import CUTOFFS


class HealthTests(wiring.Component):
    """Three tests, each with a bit of `alarms` that stays up until a reset.

    - Repetition count: so many equal samples in a row.
    - Adaptive proportion: so many ones, or zeros, in a window.
    - Period: a window's first `PATTERN` samples come again within it. The standard's two tests pass
      a source that only alternates, as one that has locked to a clock may.

    A sample is counted in the cycle of its `strobe` and judged in the next, in which `settled` is
    low. `history` has the latest samples, the newest at the top.
    """

    strobe: Signal
    sample: Signal
    cutoffs: data.View
    history: Signal
    alarms: Signal
    settled: Signal

    def __init__(self) -> None:
        super().__init__(
            {
                "strobe": In(1),
                "sample": In(1),
                "cutoffs": In(CUTOFFS),
                "history": Out(PATTERN),
                "alarms": Out(3),
                "settled": Out(1, init=1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        cutoffs, history = self.cutoffs, self.history
        repeats = Signal.like(cutoffs.repetition)
        ones = Signal(range(WINDOW + 1))
        zeros = Signal.like(ones)
        position = Signal(range(WINDOW))  # the window's samples so far, or 0 once it is full
        pattern = Signal(PATTERN)
        has_pattern = Signal()

        m.d.sync += self.settled.eq(~self.strobe)
        with m.If(self.strobe):
            begins_window = position == 0
            m.d.sync += [
                history.eq(Cat(history[1:], self.sample)),
                position.eq(position + 1),
                repeats.eq(Mux(self.sample == history[-1], repeats, 0) + 1),
                ones.eq(Mux(begins_window, 0, ones) + self.sample),
                zeros.eq(Mux(begins_window, 0, zeros) + ~self.sample),
            ]
        with m.If(~self.settled):
            failures = Cat(
                repeats >= cutoffs.repetition,
                (ones >= cutoffs.proportion) | (zeros >= cutoffs.proportion),
                has_pattern & (history == pattern),
            )
            m.d.sync += self.alarms.eq(self.alarms | failures)
            with m.If(position == PATTERN):
                m.d.sync += [pattern.eq(history), has_pattern.eq(1)]
            with m.Elif(position == 0):
                m.d.sync += has_pattern.eq(0)
        return m
