"""`mmio`: a core behind bus registers. The CPU loads and stores every word."""

from amaranth import Module, Mux

from cryptodse.couplings.posted_port import (
    POLL_MEANING,
    Poll,
    PostedPort,
    is_polled,
    port_for,
    push_pop_transport,
)
from cryptodse.couplings.registers import RegisterDecoder, register_defines
from cryptodse.couplings.streaming import StreamingCoupling
from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.interfaces.attachment import Attachment
from cryptodse.interfaces.core import Core
from cryptodse.interfaces.design import BUS, Engine, Primitive, Sources
from cryptodse.interfaces.params import Parameter
from cryptodse.interfaces.registers import (
    COMMAND_FIELDS,
    OUT_BYTES_FIELDS,
    Access,
    Field,
    Registers,
)

_DATA_FIELDS = (Field("value", 32, Access.QUEUE),)
_STATUS_FIELDS = (Field("error", 1, Access.CLEARED_BY_WRITE),)
_POLL_FIELDS = tuple(Field(name.lower(), 1, Access.READ_ONLY) for name in Poll.__members__)


class Register(Registers):
    """The registers in front of the core."""

    DATA = 0x0, _DATA_FIELDS, "a write pushes a word, and a read pops one"
    OUT_BYTES = 0x4, OUT_BYTES_FIELDS, "the next command's bytes out"
    COMMAND = 0x8, COMMAND_FIELDS, "writing the command word issues it"
    STATUS = 0xC, _STATUS_FIELDS, "bit 0 is the error; a write clears it and resets the core"
    POLL = 0x10, _POLL_FIELDS, POLL_MEANING


def registers_with(*, polled: bool) -> list[Register]:
    return [each for each in Register if polled or each != Register.POLL]


class MmioAttachment(Attachment):
    """A core behind registers.

    An access that the core is not ready for waits for its grant. Only a slow core is polled.
    """

    def __init__(self, core: Core) -> None:
        super().__init__(registers=True, core=core)
        self._port = port_for(core)
        self.stalls.append(self._port.stall)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.port = port = self._port
        bus = self.registers
        access = RegisterDecoder(m, bus, registers_with(polled=isinstance(port, PostedPort)))
        m.d.comb += [
            port.command.eq(access.writes(Register.COMMAND)),
            port.push.eq(access.writes(Register.DATA)),
            port.pop.eq(access.reads(Register.DATA)),
            port.reset.eq(access.writes(Register.STATUS)),
            port.word.eq(bus.wdata),
            bus.gnt.eq(~port.stall),
        ]
        with m.If(access.writes(Register.OUT_BYTES)):
            m.d.sync += port.out_bytes.eq(bus.wdata)
        status = access.reads(Register.STATUS) & port.error
        if isinstance(port, PostedPort):
            m.d.comb += port.reads_error.eq(access.reads(Register.STATUS))
            status = Mux(access.reads(Register.POLL), port.poll, status)
        m.d.sync += bus.rdata.eq(Mux(port.has_popped, port.popped, status))
        return m


class Mmio(StreamingCoupling):
    """A core that the CPU feeds with loads and stores."""

    name = "mmio"
    summary = "core behind bus registers; the CPU loads and stores the data"
    has_registers = True

    def parameters(self, primitive: Primitive, algorithm: Algorithm) -> tuple[Parameter, ...]:
        return (*super().parameters(primitive, algorithm), BUS)

    def attach(self, core: Core, slot: int) -> Attachment:
        return MmioAttachment(core)

    def registers(self, engine: Engine) -> list[Register]:
        return registers_with(polled=is_polled(engine))

    def transport(self, engine: Engine, slot: int) -> Sources:
        return push_pop_transport(engine, register_defines(self.registers(engine), slot), "mmio.h")
