"""The DMA engine: the mover behind registers."""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import wiring

from cryptodse.couplings.dma.mover import Mover, Status
from cryptodse.couplings.dma.queue import ADDITION, STRIDE_BITS, QueuedMovers
from cryptodse.couplings.registers import RegisterDecoder
from cryptodse.interfaces.attachment import Attachment
from cryptodse.interfaces.core import LENGTH_BITS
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
_STRIDE_FIELDS = (Field("value", STRIDE_BITS, Access.WRITE_ONLY),)
_ADD_FIELDS = tuple(Field(str(name), field.width, Access.WRITE_ONLY) for name, field in ADDITION)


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


class QueueRegister(Registers):
    """Those that a queue adds."""

    SETUP = 0x14, ADDRESS_FIELDS, "the job that gives each further core the key"
    STRIDE = 0x18, _STRIDE_FIELDS, "the bytes from one job to the next"
    JOBS = 0x1C, ADDRESS_FIELDS, "writing the first job's address opens a batch"
    ADD = 0x20, _ADD_FIELDS, "adds so many jobs to the open batch; bit 31 closes it"


def registers_with(*, queue: bool) -> list[Registers]:
    return [*Register, *QueueRegister] if queue else [*Register]


class DmaAttachment(Attachment):
    """A mover behind registers.

    Runs one command or one batch at a time, and raises `irq` when it ends, well or badly.
    """

    def __init__(self, mover: Mover | QueuedMovers) -> None:
        self.mover = mover
        super().__init__(registers=True, masters=2, irq=True, core=mover.cores[0])
        self.cores = mover.cores

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.mover = mover = self.mover
        for inner, outer in zip(mover.masters, self.masters, strict=True):
            wiring.connect(m, inner, wiring.flipped(outer))

        bus, busy = self.registers, mover.busy
        refused = Signal()
        command = Signal(32)
        out_bytes = Signal(LENGTH_BITS)
        layout = registers_with(queue=isinstance(mover, QueuedMovers))
        access = RegisterDecoder(m, bus, layout)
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
        with m.Elif(Cat(access.writes(r) for r in layout if r != QueueRegister.ADD).any() & busy):
            m.d.sync += refused.eq(1)
        with m.If(mover.ends):
            m.d.sync += self.irq.eq(1)
        with m.Elif(mover.start | access.reads(Register.STATUS)):
            m.d.sync += self.irq.eq(0)
        if isinstance(mover, QueuedMovers):
            self._add_queue(m, mover, access)
        return m

    def _add_queue(self, m: Module, queue: QueuedMovers, access: RegisterDecoder) -> None:
        word = self.registers.wdata
        m.d.comb += [
            queue.open.eq(access.writes(QueueRegister.JOBS) & ~queue.busy),
            queue.jobs.eq(word),
            queue.add.eq(access.writes(QueueRegister.ADD)),
            queue.addition.eq(word),
        ]
        for register, held in (
            (QueueRegister.SETUP, queue.setup),
            (QueueRegister.STRIDE, queue.stride),
        ):
            with m.If(access.writes(register) & ~queue.busy):
                m.d.sync += held.eq(word)
        with m.If(queue.open):
            m.d.sync += self.irq.eq(0)
