"""The rotation of a lane as a stateless instruction: half of it on RV32, and all on RV64."""

from amaranth import Cat, Module, Mux, Signal

from cryptodse.gateware.logic import named
from cryptodse.interfaces.attachment import CUSTOM_1, Attachment, Instruction

ROL_32 = Instruction(
    name="rol_32",
    opcode=CUSTOM_1,
    funct3=0,
    funct7_mask=0x60,
    effect="rd is the high word of {rs1, rs2} << n, with n in the low five bits of funct7",
)
XOR_ROL_64 = Instruction(
    name="xor_rol_64",
    opcode=CUSTOM_1,
    funct3=0,
    funct7_mask=0x40,
    effect="rd is rs1 ^ rs2, rotated left by the low six bits of funct7",
)


class RotateUnit(Attachment):
    """An instruction for half of a 64-bit rotation.

    rd = the high word of {rs1, rs2} << n, where n is the low five bits of funct7.
    """

    def __init__(self) -> None:
        super().__init__(instructions=[ROL_32])

    def elaborate(self, platform: object) -> Module:
        m = Module()
        amount = self.execute.instr[25:30]
        window = Cat(self.execute.rs2[1:], self.execute.rs1)
        # The largest step comes first, as each step leaves fewer bits that can still matter.
        for bit in reversed(range(5)):
            step = 1 << bit
            narrower = Signal(len(window) - step, name=f"shifted_by_{step}")
            m.d.comb += narrower.eq(Mux(amount[bit], window[:-step], window[step:]))
            window = narrower
        m.d.comb += [self.execute.ready.eq(1), self.execute.result.eq(window)]
        return m


class Rotate64Unit(Attachment):
    """Theta's last step and rho for one lane: rd = (rs1 ^ rs2) <<< n."""

    def __init__(self) -> None:
        super().__init__(instructions=[XOR_ROL_64], operand_bits=64)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        lane = self.execute.rs1 ^ self.execute.rs2
        for bit, turns in enumerate(self.execute.instr[25:31]):
            lane = named(m, f"after_{1 << bit}", Mux(turns, lane.rotate_left(1 << bit), lane))
        m.d.comb += [self.execute.ready.eq(1), self.execute.result.eq(lane)]
        return m
