"""The DMA engine: registers, a command, and both channels running at once."""

from enum import IntEnum, IntFlag

from amaranth import Cat, Module, Mux, ResetInserter, Signal
from amaranth.lib import wiring

from cryptodse.couplings.dma.channels import Reader, Writer
from cryptodse.couplings.registers import RegisterDecoder
from cryptodse.couplings.watchdog import Watchdog
from cryptodse.interfaces.attachment import Attachment
from cryptodse.interfaces.core import LENGTH_BITS, Core


class Register(IntEnum):
    SOURCE = 0x00  # both addresses advance as data moves, so each command sets them
    DESTINATION = 0x04
    OUT_BYTES = 0x08
    COMMAND = 0x0C  # a write starts the transfer
    STATUS = 0x10  # a read lowers the interrupt; a write clears the errors and resets the core


class Status(IntFlag):
    BUSY = 1
    BUS_ERROR = 2
    CORE_STUCK = 4
    REFUSED = 8  # a register was written while busy; the running command is unharmed


class DmaAttachment(Attachment):
    """Runs one command at a time, and raises `irq` when it ends, well or badly.

    A command has ended when the core has taken all its input and memory has answered the last
    write. A bus error or a stuck core ends it early and resets the core.
    """

    def __init__(self, core: Core) -> None:
        self._core = core
        super().__init__(registers=True, masters=2, irq=True)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        core, bus = self._core, self.registers
        reader, writer = Reader(), Writer()
        abort = Signal()
        clear = Signal()
        m.submodules.core = ResetInserter(abort | clear)(core)
        m.submodules.reader = ResetInserter(abort)(reader)
        m.submodules.writer = ResetInserter(abort)(writer)
        m.submodules.watchdog = watchdog = Watchdog(latency=core.latency)
        wiring.connect(m, reader.o, core.i)
        wiring.connect(m, core.o, writer.i)
        wiring.connect(m, reader.bus, wiring.flipped(self.masters[0]))
        wiring.connect(m, writer.bus, wiring.flipped(self.masters[1]))

        busy, bus_error, core_stuck, refused = Signal(), Signal(), Signal(), Signal()
        status = Cat(busy, bus_error, core_stuck, refused)
        start = Signal()
        command = Signal(32)
        out_bytes = Signal(LENGTH_BITS)
        access = RegisterDecoder(m, bus, Register)
        m.d.comb += [
            bus.gnt.eq(1),
            start.eq(access.writes(Register.COMMAND) & ~busy),
            clear.eq(access.writes(Register.STATUS) & ~busy),
            reader.set_address.eq(access.writes(Register.SOURCE) & ~busy),
            writer.set_address.eq(access.writes(Register.DESTINATION) & ~busy),
            reader.length.eq(bus.wdata),
            writer.length.eq(out_bytes),
            core.cmd.payload.eq(Cat(command, out_bytes)),
        ]
        m.d.sync += bus.rdata.eq(Mux(access.reads(Register.STATUS), status, 0))
        with m.If(access.reads(Register.STATUS)):
            m.d.sync += self.irq.eq(0)
        with m.If(access.writes(Register.OUT_BYTES) & ~busy):
            m.d.sync += out_bytes.eq(bus.wdata)
        with m.If(Cat(map(access.writes, Register)).any() & busy):
            m.d.sync += refused.eq(1)
        with m.If(clear):
            m.d.sync += Cat(bus_error, core_stuck, refused).eq(0)

        failing = Signal()
        for channel in (reader, writer):
            m.d.comb += [
                channel.address.eq(bus.wdata),
                channel.start.eq(start),
                channel.halt.eq(failing),
            ]
            with m.If(channel.bus.rvalid & channel.bus.err):
                m.d.sync += [bus_error.eq(1), failing.eq(1)]

        quiet = reader.quiet & writer.quiet
        moving = core.cmd.valid & core.cmd.ready | core.i.valid & core.i.ready
        m.d.comb += [watchdog.waiting.eq(busy & quiet & ~moving), abort.eq(failing & quiet)]
        with m.If(watchdog.expired & watchdog.waiting):
            m.d.sync += [core_stuck.eq(1), failing.eq(1)]

        with m.If(core.cmd.ready):
            m.d.sync += core.cmd.valid.eq(0)
        with m.If(start):
            m.d.sync += [busy.eq(1), self.irq.eq(0), command.eq(bus.wdata), core.cmd.valid.eq(1)]
        with m.If(abort | busy & ~core.cmd.valid & reader.drained & writer.done):
            m.d.sync += [busy.eq(0), self.irq.eq(1), failing.eq(0), core.cmd.valid.eq(0)]
        return m
