"""Carry a design's instructions over VexRiscv's port for a custom function unit (CFU).

The CPU offloads only the opcode custom-0, and gives its funct7 and funct3 as a function's id. So
each instruction gets ids, the linked firmware is rewritten to use them, and the adapter turns each
id back into the instruction that the engines know.
"""

import struct
from collections.abc import Sequence
from typing import Any

from amaranth import Cat, Const, Module, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from cryptodse.errors import StageError
from cryptodse.interfaces import xif
from cryptodse.interfaces.attachment import CUSTOM_0, Instruction

_ID_BITS = 10
_RD, _RS1, _RS2 = (0x1F << place for place in (7, 15, 20))
CFU = wiring.Signature(
    {
        "command_valid": Out(1),
        "command_ready": In(1),
        "function_id": Out(_ID_BITS),
        "rs1": Out(32),
        "rs2": Out(32),
        "response_valid": In(1),
        "response_ready": Out(1),
        "response_data": In(32),
    }
)


def _immediate_bits(instruction: Instruction) -> list[int]:
    return [place for place in range(25, 32) if not instruction.mask >> place & 1]


class FunctionIds:
    """An instruction with an immediate has an id for each value, which is in the id's low bits."""

    def __init__(self, instructions: Sequence[Instruction]) -> None:
        self._first_ids: dict[Instruction, int] = {}
        count = 0
        for each in sorted(instructions, key=lambda each: -len(_immediate_bits(each))):
            self._first_ids[each] = count
            count += 1 << len(_immediate_bits(each))
        if count > 1 << _ID_BITS:
            raise StageError(
                f"the instructions and their immediates need {count:,} function ids, "
                f"but VexRiscv's CFU has {1 << _ID_BITS:,}"
            )
        self._used_bits = (count - 1).bit_length()

    def recoded(self, code: bytes) -> bytes:
        words = (word for (word,) in struct.iter_unpack("<I", code))
        return b"".join(self._recoded(word).to_bytes(4, "little") for word in words)

    def _recoded(self, word: int) -> int:
        for each, first in self._first_ids.items():
            if word & each.mask == each.match:
                bits = enumerate(_immediate_bits(each))
                funct7, funct3 = divmod(first + sum((word >> at & 1) << n for n, at in bits), 8)
                # The CPU always reads two registers and writes one, so an unused one must be x0.
                registers = (
                    _RD * each.writes | _RS1 * (each.sources > 0) | _RS2 * (each.sources > 1)
                )
                return funct7 << 25 | word & registers | funct3 << 12 | CUSTOM_0
        if word & 0x7F == CUSTOM_0:
            return 0  # illegal, as on any other CPU, and not some other instruction's id
        return word

    def instruction_of(self, m: Module, function_id: Value) -> Signal:
        word, used = Signal(32), function_id[: self._used_bits]
        for each, first in self._first_ids.items():
            places = _immediate_bits(each)
            bits: list[Value] = [Const(each.match >> n & 1, 1) for n in range(32)]
            for n, place in enumerate(places):
                bits[place] = used[n]
            with m.If(used >> len(places) == first >> len(places)):
                m.d.comb += word.eq(Cat(bits))
        return word


class CfuAdapter(wiring.Component):
    """From the CFU port to CV-X-IF 1.0.

    The CPU sends a command only when no older instruction can trap, so it is committed at once.
    """

    cpu: Any
    coprocessor: xif.Port

    def __init__(self, ids: FunctionIds) -> None:
        self._ids = ids
        super().__init__({"cpu": In(CFU), "coprocessor": Out(xif.SIGNATURE)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        cpu, out = self.cpu, self.coprocessor
        instr = self._ids.instruction_of(m, cpu.function_id)
        xif.issue_committed(m, out, cpu.command_valid, instr, cpu.rs1, cpu.rs2)
        m.d.comb += [
            cpu.command_ready.eq(out.issue_ready),
            cpu.response_valid.eq(out.result_valid),
            cpu.response_data.eq(out.result_data),
            out.result_ready.eq(cpu.response_ready),
        ]
        return m
