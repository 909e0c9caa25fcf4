"""An XOR and one of ChaCha20's four rotations, as one instruction."""

from amaranth import Array, Module

from cryptodse.gateware.logic import named
from cryptodse.interfaces.attachment import CUSTOM_1, Attachment, Instruction
from cryptodse.interfaces.design import InstructionModels
from cryptodse.primitives.chacha.key_stream import ROTATIONS

XOR_ROL = Instruction(
    name="xor_rol",
    opcode=CUSTOM_1,
    funct3=5,
    funct7_mask=0x7C,
    effect="rd is the low 32 bits of rs1 ^ rs2, rotated left by 16, 12, 8 or 7 as funct7 is 0 to 3",
)


def models(xlen: int) -> InstructionModels:
    """On RV64 the result's sign is extended, as that of any instruction on words is."""

    def xor_rol(word: int, rs1: int, rs2: int) -> int:
        bits = f"{(rs1 ^ rs2) % (1 << 32):032b}"
        amount = (16, 12, 8, 7)[word >> 25 & 3]
        rotated = bits[amount:] + bits[:amount]
        return int(rotated.rjust(xlen, rotated[0]), 2)

    return {XOR_ROL: xor_rol}


class XorRotateUnit(Attachment):
    """`xor_rol`. It has no state, and never waits."""

    def __init__(self, xlen: int) -> None:
        super().__init__(instructions=[XOR_ROL], operand_bits=xlen)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        execute = self.execute
        mixed = named(m, "mixed", (execute.rs1 ^ execute.rs2)[:32])
        rotations = Array(mixed.rotate_left(amount) for amount in ROTATIONS)
        rotated = named(m, "rotated", rotations[execute.instr[25:27]].as_unsigned())
        m.d.comb += [execute.ready.eq(1), execute.result.eq(rotated.as_signed())]
        return m
