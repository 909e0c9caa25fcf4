"""RISC-V's Zkne and Zknd instructions, with Zbkc for GHASH and `rev8` for counters."""

from amaranth import Cat, Const, Module, Mux, Value

from cryptodse.gateware.byte_swap import REV8, rev8_model, swap_bytes
from cryptodse.gateware.logic import named, xor_selected
from cryptodse.interfaces.attachment import OP, Attachment, Instruction
from cryptodse.interfaces.design import InstructionModels
from cryptodse.primitives.aes import isa_model
from cryptodse.primitives.aes.operations import Contents
from cryptodse.primitives.aes.sbox import add_sbox, before_inverse_mix, mix_column


def _aes32(name: str, funct7: int) -> Instruction:
    return Instruction(name=f"aes32{name}", opcode=OP, funct3=0, funct7=funct7, funct7_mask=0x1F)


_ZKNE = (_aes32("esi", 0x11), _aes32("esmi", 0x13))
_ZKND = (_aes32("dsi", 0x15), _aes32("dsmi", 0x17))
CLMUL = Instruction(name="clmul", opcode=OP, funct3=1, funct7=5)
CLMULH = Instruction(name="clmulh", opcode=OP, funct3=3, funct7=5)
_MIXES, _DECRYPTS = 26, 27  # bits of the instruction word


def has_rev8(contents: Contents) -> bool:
    return any(mode in contents.modes for mode in ("ctr", "gcm", "ccm"))


def models(contents: Contents) -> InstructionModels:
    own = [*_ZKNE]
    if contents.decrypts:
        own += _ZKND
    if "gcm" in contents.modes:
        own += [CLMUL, CLMULH]
    swap = {REV8: rev8_model} if has_rev8(contents) else {}
    return {each: isa_model.MODELS[each.name] for each in own} | swap


class ZknUnit(Attachment):
    """The AES instructions of Zkne and Zknd, with Zbkc's carry-less multiplies for GCM."""

    def __init__(self, contents: Contents, sbox: str) -> None:
        self._decrypts = contents.decrypts
        self._sbox = sbox
        super().__init__(instructions=[*models(contents)])

    def elaborate(self, platform: object) -> Module:
        m = Module()
        execute = self.execute
        m.d.comb += [execute.ready.eq(1), execute.result.eq(self._aes32(m))]
        others: dict[Instruction, Value] = {}
        if REV8 in self.instructions:
            others[REV8] = swap_bytes(execute.rs1)
        if CLMUL in self.instructions:
            rows = [(execute.rs2[n], Cat(Const(0, n), execute.rs1)) for n in range(32)]
            product = named(m, "product", xor_selected(m, "row", rows))
            others |= {CLMUL: product[:32], CLMULH: product[32:]}
        for instruction, result in others.items():
            with m.If(instruction.is_among(self.instructions, execute.instr)):
                m.d.comb += execute.result.eq(result)
        return m

    def _aes32(self, m: Module) -> Value:
        instr = self.execute.instr
        select, inverse = instr[30:], instr[_DECRYPTS] if self._decrypts else None
        chosen = named(m, "chosen", self.execute.rs2.word_select(select, 8))
        column = Cat(add_sbox(m, "sbox", chosen, self._sbox, inverse), Const(0, 24))
        unmixed: Value = column
        if inverse is not None:
            unmixed = named(
                m, "unmixed", Mux(inverse, before_inverse_mix(m, "spread", column), column)
            )
        word = named(m, "word", Mux(instr[_MIXES], mix_column(m, "mixed", unmixed), column))
        word = named(m, "turned", Mux(select[0], word.rotate_left(8), word))
        return self.execute.rs1 ^ Mux(select[1], word.rotate_left(16), word)
