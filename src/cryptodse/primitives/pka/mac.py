"""A multiply-accumulate for the CPU: one cycle for each product of a long multiplication."""

from amaranth import Module, Mux, Signal

from cryptodse.gateware.logic import named
from cryptodse.interfaces.attachment import CUSTOM_1, Attachment, Instruction
from cryptodse.interfaces.design import InstructionModels

_CARRY_BITS = 8

MAC = Instruction(
    name="mac",
    opcode=CUSTOM_1,
    funct3=6,
    effect="rd is the accumulator's low word, and then rs1 * rs2 is added to the accumulator",
)
MAC_TAKE = Instruction(
    name="mac_take",
    opcode=CUSTOM_1,
    funct3=7,
    sources=0,
    effect="rd is the accumulator's low word, which is then shifted out",
)


def models(xlen: int) -> InstructionModels:
    """They share an accumulator, which starts at zero as the unit's does."""
    accumulator = 0

    def mac(word: int, rs1: int, rs2: int) -> int:
        nonlocal accumulator
        low = accumulator % (1 << xlen)
        accumulator = (accumulator + rs1 * rs2) % (1 << 2 * xlen + _CARRY_BITS)
        return low

    def take(word: int, rs1: int, rs2: int) -> int:
        nonlocal accumulator
        accumulator, low = divmod(accumulator, 1 << xlen)
        return low

    return {MAC: mac, MAC_TAKE: take}


class MacUnit(Attachment):
    """An accumulator of two registers' bits and eight more.

    A product is added in the cycle after its instruction, and counts in that cycle's result, so
    the unit never waits.
    """

    def __init__(self, xlen: int) -> None:
        super().__init__(instructions=[MAC, MAC_TAKE], operand_bits=xlen)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        execute = self.execute
        xlen = len(execute.rs1)
        product, accumulator = Signal(2 * xlen), Signal(2 * xlen + _CARRY_BITS)
        total = named(m, "total", (accumulator + product)[:-1])
        takes = MAC_TAKE.is_among(self.instructions, execute.instr)
        m.d.sync += [
            product.eq(Mux(execute.valid & ~takes, execute.rs1 * execute.rs2, 0)),
            accumulator.eq(Mux(execute.valid & takes, total[xlen:], total)),
        ]
        m.d.comb += [execute.ready.eq(1), execute.result.eq(total)]
        return m
