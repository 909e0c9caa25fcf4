"""A core between memory and memory: one command, with both channels running at once."""

from enum import IntFlag

from amaranth import Cat, Module, ResetInserter, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from cryptodse.couplings.dma.channels import Reader, Writer
from cryptodse.couplings.watchdog import Watchdog
from cryptodse.interfaces import obi
from cryptodse.interfaces.core import COMMAND, LENGTH_BITS, Core


class Status(IntFlag):
    """The bits that a `dma` or `rocc` engine reports."""

    BUSY = 1
    BUS_ERROR = 2
    CORE_STUCK = 4
    REFUSED = 8  # a register was written while busy; the running command is unharmed


def mover_ports(width: int) -> dict[str, wiring.Member]:
    controls = ("set_source", "set_destination", "start", "reset_core", "forget")
    return {
        **{name: In(1) for name in controls},
        "source": In(32),
        "destination": In(32),
        "in_bytes": In(LENGTH_BITS),
        "command": In(COMMAND.size),
        "ends": Out(1),
        "status": Out(3),
        "masters": Out(obi.signature(width)).array(2),
    }


class Mover(wiring.Component):
    """A core, a reader and a writer, run as one command from memory to memory.

    Its controls are for when it is not busy. `command` must hold from `start` to the end,
    though its low word may come a cycle late, as `in_bytes` stands in for it.

    A command `ends` when the core has taken all its input and memory has answered the last
    write. A bus error or a stuck core ends it early and resets the core. The error stays in
    `status` until `forget`.
    """

    set_source: Signal
    source: Signal
    set_destination: Signal
    destination: Signal
    start: Signal
    in_bytes: Signal
    command: Signal
    reset_core: Signal
    forget: Signal
    ends: Signal
    status: Signal
    masters: list[obi.Port]

    def __init__(self, core: Core) -> None:
        self.cores = [core]
        super().__init__(mover_ports(core.width))

    @property
    def busy(self) -> Value:
        return self.status[0]

    def elaborate(self, platform: object) -> Module:
        m = Module()
        (core,) = self.cores
        reader, writer = Reader(core.width), Writer(core.width)
        abort = Signal()
        failing = Signal()
        busy = Signal()
        bus_error = Signal()
        core_stuck = Signal()
        resets_core = Signal()  # a register, as it reaches every flip-flop of the core
        m.d.sync += resets_core.eq(abort | self.reset_core)
        m.submodules.core = ResetInserter(resets_core)(core)
        m.submodules.reader = ResetInserter(abort)(reader)
        m.submodules.writer = ResetInserter(abort)(writer)
        m.submodules.watchdog = watchdog = Watchdog(latency=core.latency)
        wiring.connect(m, reader.o, core.i)
        wiring.connect(m, core.o, writer.i)
        m.d.comb += [
            self.status.eq(Cat(busy, bus_error, core_stuck)),
            reader.set_address.eq(self.set_source),
            reader.address.eq(self.source),
            reader.length.eq(self.in_bytes),
            writer.set_address.eq(self.set_destination),
            writer.address.eq(self.destination),
            writer.length.eq(self.command[32:]),
            core.cmd.payload.eq(self.command),
        ]
        with m.If(self.forget):
            m.d.sync += Cat(bus_error, core_stuck).eq(0)
        for channel, port in zip((reader, writer), self.masters, strict=True):
            wiring.connect(m, channel.bus, wiring.flipped(port))
            m.d.comb += [channel.start.eq(self.start), channel.halt.eq(failing)]
            with m.If(channel.bus.rvalid & channel.bus.err):
                m.d.sync += [bus_error.eq(1), failing.eq(1)]

        quiet = reader.quiet & writer.quiet
        moving = core.cmd.valid & core.cmd.ready | core.i.valid & core.i.ready
        m.d.comb += [
            watchdog.waiting.eq(busy & quiet & ~moving),
            abort.eq(reader.halted & writer.halted),
        ]
        finished = busy & ~core.cmd.valid & reader.drained & writer.done
        with m.If(watchdog.expired & watchdog.waiting & ~finished):
            m.d.sync += [core_stuck.eq(1), failing.eq(1)]

        m.d.comb += self.ends.eq(abort | finished)
        with m.If(core.cmd.ready):
            m.d.sync += core.cmd.valid.eq(0)
        with m.If(self.start):
            m.d.sync += [busy.eq(1), core.cmd.valid.eq(1)]
        with m.If(self.ends):
            m.d.sync += [busy.eq(0), failing.eq(0), core.cmd.valid.eq(0)]
        return m
