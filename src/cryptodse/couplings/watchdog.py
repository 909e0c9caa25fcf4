"""Tells a transfer that is slow from one that can never complete."""

from amaranth import Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out


def timeout_cycles(latency: int) -> int:
    """A power of two, which takes no comparator."""
    return 1 << (latency + 1).bit_length()


class Watchdog(wiring.Component):
    """A timer for a transfer that can never complete.

    `expired` pulses once `waiting` has held for `timeout_cycles`.
    """

    waiting: Signal
    expired: Signal

    def __init__(self, *, latency: int) -> None:
        self._bits = timeout_cycles(latency).bit_length()
        super().__init__({"waiting": In(1), "expired": Out(1)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        count = Signal(self._bits)
        m.d.sync += count.eq(Mux(self.waiting & ~self.expired, count + 1, 0))
        m.d.comb += self.expired.eq(count[-1])
        return m
