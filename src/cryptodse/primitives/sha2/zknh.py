"""RISC-V's Zknh instructions for the word sizes in use, with `rev8` for big-endian loads."""

from collections.abc import Sequence

from amaranth import Cat, Module, Value

from cryptodse.gateware.byte_swap import REV8, REV8_64, rev8_64_model, rev8_model, swap_bytes
from cryptodse.interfaces.attachment import OP, OP_IMM, Attachment, Instruction
from cryptodse.interfaces.design import InstructionModels
from cryptodse.primitives.sha2 import isa_model
from cryptodse.primitives.sha2.compressor import big_sigma, small_sigma
from cryptodse.primitives.sha2.constants import NARROW, WIDE, Family

_NARROW_CODES = {"sum0": 0, "sum1": 1, "sig0": 2, "sig1": 3}
_WIDE_CODES = {
    "sum0r": 0x28,
    "sum1r": 0x29,
    "sig0l": 0x2A,
    "sig1l": 0x2B,
    "sig0h": 0x2E,
    "sig1h": 0x2F,
}

_INSTRUCTIONS = {
    NARROW: [
        Instruction(name=f"sha256{name}", opcode=OP_IMM, funct3=1, funct7=8, rs2=code, sources=1)
        for name, code in _NARROW_CODES.items()
    ],
    WIDE: [
        Instruction(name=f"sha512{name}", opcode=OP, funct3=0, funct7=code)
        for name, code in _WIDE_CODES.items()
    ],
}
_WIDE_ON_RV64 = [
    Instruction(name=f"sha512{name}", opcode=OP_IMM, funct3=1, funct7=8, rs2=4 + code, sources=1)
    for name, code in _NARROW_CODES.items()
]


def models(families: Sequence[Family], xlen: int) -> InstructionModels:
    if xlen == 64:
        by_family = _INSTRUCTIONS | {WIDE: _WIDE_ON_RV64}
        own = [instruction for family in families for instruction in by_family[family]]
        return {each: isa_model.MODELS_64[each.name] for each in own} | {REV8_64: rev8_64_model}
    own = [instruction for family in families for instruction in _INSTRUCTIONS[family]]
    return {each: isa_model.MODELS[each.name] for each in own} | {REV8: rev8_model}


class ZknhUnit(Attachment):
    """The sigma and sum instructions of Zknh."""

    def __init__(self, families: Sequence[Family], xlen: int) -> None:
        super().__init__(instructions=[*models(families, xlen)], operand_bits=xlen)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        execute = self.execute
        is_rv64 = len(execute.rs1) == 64
        results = (
            self._results_64(execute.rs1) if is_rv64 else self._results(execute.rs1, execute.rs2)
        )
        m.d.comb += execute.ready.eq(1)
        for instruction in self.instructions:
            with m.If(instruction.is_among(self.instructions, execute.instr)):
                m.d.comb += execute.result.eq(results[instruction.name])
        return m

    @staticmethod
    def _results(rs1: Value, rs2: Value) -> dict[str, Value]:
        """A 64-bit function gives the half of its result that rs1 is of its operand."""
        rs1_low, rs1_high = Cat(rs1, rs2), Cat(rs2, rs1)
        return {
            "rev8": swap_bytes(rs1),
            "sha256sum0": big_sigma(rs1, NARROW.big_sigma0),
            "sha256sum1": big_sigma(rs1, NARROW.big_sigma1),
            "sha256sig0": small_sigma(rs1, NARROW.small_sigma0),
            "sha256sig1": small_sigma(rs1, NARROW.small_sigma1),
            "sha512sum0r": big_sigma(rs1_low, WIDE.big_sigma0)[:32],
            "sha512sum1r": big_sigma(rs1_low, WIDE.big_sigma1)[:32],
            "sha512sig0l": small_sigma(rs1_low, WIDE.small_sigma0)[:32],
            "sha512sig1l": small_sigma(rs1_low, WIDE.small_sigma1)[:32],
            "sha512sig0h": small_sigma(rs1_high, WIDE.small_sigma0)[32:],
            "sha512sig1h": small_sigma(rs1_high, WIDE.small_sigma1)[32:],
        }

    @staticmethod
    def _results_64(rs1: Value) -> dict[str, Value]:
        """A narrow result is sign-extended."""
        results = {"rev8": swap_bytes(rs1)}
        for prefix, family in {"sha256": NARROW, "sha512": WIDE}.items():
            word = rs1[: family.bits]
            results |= {
                f"{prefix}sum0": big_sigma(word, family.big_sigma0).as_signed(),
                f"{prefix}sum1": big_sigma(word, family.big_sigma1).as_signed(),
                f"{prefix}sig0": small_sigma(word, family.small_sigma0).as_signed(),
                f"{prefix}sig1": small_sigma(word, family.small_sigma1).as_signed(),
            }
        return results
