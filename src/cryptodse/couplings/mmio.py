"""`mmio`: a core behind bus registers. The CPU loads and stores every word."""

from amaranth import Module, Mux

from cryptodse.couplings.host_port import HostPort
from cryptodse.couplings.registers import RegisterDecoder, register_defines
from cryptodse.couplings.streaming import FOLDER, StreamingCoupling
from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.interfaces.attachment import Attachment
from cryptodse.interfaces.c_source import header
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
from cryptodse.resources import read_files

_DATA_FIELDS = (Field("value", 32, Access.QUEUE),)
_STATUS_FIELDS = (Field("error", 1, Access.CLEARED_BY_WRITE),)


class Register(Registers):
    DATA = 0x0, _DATA_FIELDS, "a write pushes a word, and a read pops one"
    OUT_BYTES = 0x4, OUT_BYTES_FIELDS, "the next command's bytes out"
    COMMAND = 0x8, COMMAND_FIELDS, "writing the command word issues it"
    STATUS = 0xC, _STATUS_FIELDS, "bit 0 is the error; a write clears it and resets the core"


class MmioAttachment(Attachment):
    """An access that the core is not ready for waits for its grant, so nobody polls."""

    def __init__(self, core: Core) -> None:
        super().__init__(registers=True, core=core)
        self._port = HostPort(core)
        self.stalls.append(self._port.stall)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.port = port = self._port
        bus = self.registers
        access = RegisterDecoder(m, bus, Register)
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
        m.d.sync += bus.rdata.eq(Mux(port.has_popped, port.popped, status))
        return m


class Mmio(StreamingCoupling):
    name = "mmio"
    summary = "core behind bus registers; the CPU loads and stores the data"
    registers = Register

    def parameters(self, primitive: Primitive, algorithm: Algorithm) -> tuple[Parameter, ...]:
        return (*super().parameters(primitive, algorithm), BUS)

    def attach(self, core: Core, slot: int) -> Attachment:
        return MmioAttachment(core)

    def transport(self, engine: Engine, slot: int) -> Sources:
        transport = header(register_defines(Register, slot), '#include "mmio.h"\n')
        return {"transport.h": transport, **read_files(FOLDER, "mmio.h", "push_pop.h")}
