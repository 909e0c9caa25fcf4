"""The core's end of the noise source."""

from amaranth import Module, Mux, Signal
from amaranth.hdl import IOBufferInstance, IOPort  # pyright: ignore[reportAttributeAccessIssue]
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from cryptodse.interfaces import noise
from cryptodse.kinds.random.health import WINDOW


class Sampler(wiring.Component):
    """Takes `count` samples after `begin`, each after `period` cycles in which jitter builds up.

    The source is not part of the core, since it is no synchronous logic. Its three wires go
    straight to ports of whatever module is the top.
    """

    enable: Signal
    begin: Signal
    count: Signal
    strobe: Signal
    sample: Signal
    done: Signal

    def __init__(self, *, period: int) -> None:
        self._period = period
        super().__init__(
            {
                "enable": In(1),
                "begin": In(1),
                "count": In(range(WINDOW + 1)),
                "strobe": Out(1),
                "sample": Out(1),
                "done": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        left = Signal.like(self.count)
        waited = Signal(range(self._period))
        level = Signal()
        take = Signal()
        m.submodules += [
            IOBufferInstance(IOPort(1, name=noise.ENABLE), o=self.enable),
            IOBufferInstance(IOPort(1, name=noise.TAKE), o=take),
            IOBufferInstance(IOPort(1, name=noise.SAMPLE), i=level),
        ]
        m.d.comb += [
            self.done.eq(left == 0),
            self.strobe.eq(~self.done & (waited == self._period - 1)),
            self.sample.eq(level & self.enable),
            take.eq(self.strobe & self.enable),
        ]
        m.d.sync += waited.eq(Mux(self.done | self.strobe, 0, waited + 1))
        with m.If(self.begin):
            m.d.sync += left.eq(self.count)
        with m.Elif(self.strobe):
            m.d.sync += left.eq(left - 1)
        return m
