"""Zbkb's `rev8`, which instruction units add for the algorithms that are big-endian."""

from dataclasses import replace

from amaranth import Cat, Value

from cryptodse.interfaces.attachment import OP_IMM, Instruction

REV8 = Instruction(name="rev8", opcode=OP_IMM, funct3=5, funct7=0x34, rs2=0x18, sources=1)
REV8_64 = replace(REV8, funct7=0x35)


def swap_bytes(value: Value) -> Value:
    return Cat(value.word_select(n, 8) for n in reversed(range(len(value) // 8)))


def rev8_model(word: int, rs1: int, rs2: int) -> int:
    return int.from_bytes(rs1.to_bytes(4, "little"), "big")


def rev8_64_model(word: int, rs1: int, rs2: int) -> int:
    return int.from_bytes(rs1.to_bytes(8, "little"), "big")
