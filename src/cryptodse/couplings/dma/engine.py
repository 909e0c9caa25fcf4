"""The DMA engine: the mover behind registers."""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import wiring

from cryptodse.couplings.dma.mover import Mover, Status
from cryptodse.couplings.registers import RegisterDecoder
from cryptodse.interfaces.attachment import Attachment
from cryptodse.interfaces.core import LENGTH_BITS, Core
from cryptodse.interfaces.registers import (
    ADDRESS_FIELDS,
    COMMAND_FIELDS,
    OUT_BYTES_FIELDS,
    Access,
    Field,
    Registers,
)

_STATUS_FIELDS = tuple(
    Field(name.lower(), 1, Access.READ_ONLY if flag == Status.BUSY else Access.CLEARED_BY_WRITE)
    for name, flag in Status.__members__.items()
)


class Register(Registers):
    """The DMA engine's registers."""

    SOURCE = (
        0x00,
        ADDRESS_FIELDS,
        "any alignment; it advances as data moves, so set it for each command",
    )
    DESTINATION = 0x04, ADDRESS_FIELDS, "the same; it may equal SOURCE"
    OUT_BYTES = 0x08, OUT_BYTES_FIELDS, "the next command's bytes out"
    COMMAND = 0x0C, COMMAND_FIELDS, "writing the command word starts the transfer"
    STATUS = (
        0x10,
        _STATUS_FIELDS,
        (
            f"{', '.join(f'bit {n}: {flag.name}' for n, flag in enumerate(Status))}. "
            "A read lowers the interrupt; a write clears the errors and resets the core"
        ),
    )


class DmaAttachment(Attachment):
    """A mover behind registers.

    Runs one command at a time, and raises `irq` when it ends, well or badly.
    """

    def __init__(self, core: Core) -> None:
        self.mover = Mover(core)
        super().__init__(registers=True, masters=2, irq=True, core=core)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.mover = mover = self.mover
        for inner, outer in zip(mover.masters, self.masters, strict=True):
            wiring.connect(m, inner, wiring.flipped(outer))

        bus, busy = self.registers, mover.busy
        refused = Signal()
        command = Signal(32)
        out_bytes = Signal(LENGTH_BITS)
        access = RegisterDecoder(m, bus, Register)
        m.d.comb += [
            bus.gnt.eq(1),
            mover.start.eq(access.writes(Register.COMMAND) & ~busy),
            mover.forget.eq(access.writes(Register.STATUS) & ~busy),
            mover.reset_core.eq(mover.forget),
            mover.set_source.eq(access.writes(Register.SOURCE) & ~busy),
            mover.set_destination.eq(access.writes(Register.DESTINATION) & ~busy),
            mover.source.eq(bus.wdata),
            mover.destination.eq(bus.wdata),
            mover.in_bytes.eq(bus.wdata),
            mover.command.eq(Cat(command, out_bytes)),
        ]
        m.d.sync += bus.rdata.eq(Mux(access.reads(Register.STATUS), Cat(mover.status, refused), 0))
        with m.If(access.writes(Register.OUT_BYTES) & ~busy):
            m.d.sync += out_bytes.eq(bus.wdata)
        with m.If(mover.start):
            m.d.sync += command.eq(bus.wdata)
        with m.If(mover.forget):
            m.d.sync += refused.eq(0)
        with m.Elif(Cat(map(access.writes, Register)).any() & busy):
            m.d.sync += refused.eq(1)
        with m.If(mover.ends):
            m.d.sync += self.irq.eq(1)
        with m.Elif(mover.start | access.reads(Register.STATUS)):
            m.d.sync += self.irq.eq(0)
        return m
