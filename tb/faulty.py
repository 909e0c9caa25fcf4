"""Cores with known faults, to show that the checks can fail."""

from amaranth import Module, Mux, ResetSignal, Signal
from amaranth.lib import wiring

from cryptodse.gateware.beats import BeatCounter
from cryptodse.interfaces.core import Core
from cryptodse.primitives.keccak.primitive import Keccak
from cryptodse.verify.probe import Probe, ProbeCore


class Tampered(Core):
    """Wraps a core; `tamper(m, self, inner)` overrides some of the connections."""

    def __init__(self, inner, tamper):
        self._inner, self._tamper = inner, tamper
        super().__init__(latency=inner.latency)

    def elaborate(self, platform):
        m = Module()
        m.submodules.inner = self._inner
        wiring.connect(m, wiring.flipped(self), self._inner)
        self._tamper(m, self, self._inner)
        return m


class WrongBitKeccak(Keccak):
    """With two rounds per cycle, one bit of the fourth output word is wrong."""

    def core(self, params):
        def tamper(m, outer, inner):
            beats = Signal(8)
            m.d.sync += beats.eq(beats + (inner.o.valid & inner.o.ready))
            m.d.comb += outer.o.payload[9].eq(inner.o.payload[9] ^ (beats == 3))

        core = super().core(params)
        return Tampered(core, tamper) if params.get("core.rounds_per_cycle") == 2 else core


class MuteProbe(Probe):
    """Never gives output."""

    def core(self, params):
        def tamper(m, outer, inner):
            m.d.comb += [outer.o.valid.eq(0), inner.o.ready.eq(0)]

        return Tampered(super().core(params), tamper)


class LongInputProbe(Probe):
    """Wrong for inputs of 21 bytes or more."""

    def core(self, params):
        def tamper(m, outer, inner):
            is_long = Signal()
            with m.If(inner.cmd.valid & inner.cmd.ready):
                m.d.sync += is_long.eq(inner.cmd.payload.in_bytes >= 21)
            m.d.comb += outer.o.payload[0].eq(inner.o.payload[0] ^ is_long)

        return Tampered(super().core(params), tamper)


class ShyProbe(Probe):
    """Its `valid` waits for `ready`."""

    def core(self, params):
        def tamper(m, outer, inner):
            m.d.comb += outer.o.valid.eq(inner.o.valid & outer.o.ready)

        return Tampered(super().core(params), tamper)


class HastyProbe(Probe):
    """Declares less latency than it has."""

    def core(self, params):
        core = Tampered(super().core(params), lambda *_: None)
        core.latency = 5
        return core


class LateResetProbe(Probe):
    """Slow, and wrong for good after a reset that finds it over 400 cycles into a command."""

    def core(self, params):
        def tamper(m, outer, inner):
            age, spoilt = Signal(16), Signal(reset_less=True)
            m.d.sync += age.eq(Mux(inner.cmd.ready, 0, age + 1))
            with m.If(ResetSignal() & (age > 400)):
                m.d.sync += spoilt.eq(1)
            m.d.comb += outer.o.payload[0].eq(inner.o.payload[0] ^ spoilt)

        core = Tampered(ProbeCore(delay=60), tamper)
        core.latency = 200
        return core


class MiscountingProbe(Probe):
    """Right at its ports for any length that can be simulated, but it has a counter that takes a
    length of 4 MiB or more wrongly."""

    def core(self, params):
        def tamper(m, outer, inner):
            m.submodules.beats = beats = BeatCounter()
            length = inner.cmd.payload.in_bytes
            m.d.comb += [
                beats.load.eq(inner.cmd.valid & inner.cmd.ready),
                beats.length.eq(length ^ length[22] << 10),
                beats.step.eq(inner.i.valid & inner.i.ready),
                outer.i.ready.eq(inner.i.ready & ~beats.empty),
                inner.i.valid.eq(outer.i.valid & ~beats.empty),
            ]

        return Tampered(super().core(params), tamper)


class LeakyProbe(Probe):
    """Right, but a cycle slower for each odd word."""

    def core(self, params):
        class Leaky(ProbeCore):
            def extra_delay(self, word):
                return word[0]

        return Leaky(delay=0)
