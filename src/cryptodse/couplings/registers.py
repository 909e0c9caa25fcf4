"""Decode a block of word registers from the declaration that also gives C its offsets."""

from collections.abc import Iterable
from enum import IntEnum

from amaranth import Module, Signal, Value

from cryptodse.interfaces import obi
from cryptodse.interfaces.c_source import defines
from cryptodse.interfaces.memory_map import REGISTERS_BASE, REGISTERS_BYTES, registers_of

REGISTERS_BASE_C = (
    f"#ifndef CDSE_REGISTERS_BASE\n#define CDSE_REGISTERS_BASE {REGISTERS_BASE:#x}u\n#endif\n"
)


class RegisterDecoder:
    """Adds the response to `bus`; the owner drives `gnt` and registers `rdata`.

    An access that is not to a whole, declared register does nothing and gets a bus error.
    """

    def __init__(self, m: Module, bus: obi.Port, layout: Iterable[IntEnum]) -> None:
        self._bus = bus
        self._offset = bus.addr[: REGISTERS_BYTES.bit_length() - 1]
        self._legal = Signal(name="legal_access")
        declared = self._offset.matches(*map(int, layout))
        m.d.comb += self._legal.eq(bus.req & declared & bus.be.all())
        m.d.sync += [bus.rvalid.eq(bus.req & bus.gnt), bus.err.eq(~self._legal)]

    def writes(self, register: IntEnum) -> Value:
        return self._legal & self._bus.we & (self._offset == int(register))

    def reads(self, register: IntEnum) -> Value:
        return self._legal & ~self._bus.we & (self._offset == int(register))


def register_defines(layout: Iterable[IntEnum], slot: int) -> str:
    block = (
        f"((volatile uint32_t *)(CDSE_REGISTERS_BASE + {registers_of(slot) - REGISTERS_BASE:#x}u))"
    )
    return REGISTERS_BASE_C + defines(
        {register.name: f"{block}[{register // 4}]" for register in layout}, "REG_"
    )
