"""A core as the CPU drives it word by word, whether through registers or instructions."""

from amaranth import Cat, Module, ResetInserter, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from cryptodse.couplings.watchdog import Watchdog
from cryptodse.interfaces.core import LENGTH_BITS, Core

MEMBERS = {
    "command": In(1),
    "push": In(1),
    "pop": In(1),
    "reset": In(1),
    "word": In(32),
    "out_bytes": In(LENGTH_BITS),
    "stall": Out(1),
    "has_popped": Out(1),
    "popped": Out(32),
    "error": Out(1),
}


class PortSignals:
    """The `MEMBERS`, for type checkers."""

    command: Signal
    push: Signal
    pop: Signal
    reset: Signal
    word: Signal
    out_bytes: Signal
    stall: Signal
    has_popped: Signal
    popped: Signal
    error: Signal


class HostPort(wiring.Component, PortSignals):
    """A core's three streams as accesses that wait for it.

    The CPU holds one of `command`, `push` or `pop` while `stall` is high. One that can never
    complete is given up and sets `error`, which stays until `reset` resets the core, though not its
    RAMs. `popped` may be shown to the CPU only with `has_popped`: at other times it can hold a
    core's secrets.
    """

    def __init__(self, core: Core) -> None:
        self._core = core
        super().__init__(MEMBERS)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        core = self._core
        m.submodules.core = ResetInserter(self.reset)(core)
        m.submodules.watchdog = watchdog = Watchdog(latency=core.latency)
        m.d.comb += [
            core.cmd.valid.eq(self.command),
            core.cmd.payload.eq(Cat(self.word, self.out_bytes)),
            core.i.valid.eq(self.push),
            core.i.payload.eq(self.word),
            core.o.ready.eq(self.pop),
            self.has_popped.eq(self.pop & core.o.valid),
            self.popped.eq(core.o.payload),
            watchdog.waiting.eq(
                self.command & ~core.cmd.ready
                | self.push & ~core.i.ready
                | self.pop & ~core.o.valid
            ),
            self.stall.eq(watchdog.waiting & ~watchdog.expired),
        ]
        with m.If(self.reset):
            m.d.sync += self.error.eq(0)
        with m.Elif(watchdog.waiting & watchdog.expired):
            m.d.sync += self.error.eq(1)
        return m
