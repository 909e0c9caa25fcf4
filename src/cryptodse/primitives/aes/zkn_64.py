"""RV64's forms of Zkne and Zknd, with Zbkc for GHASH and `rev8` for counters."""

from amaranth import Cat, Const, Module, Mux, Value

from cryptodse.gateware.byte_swap import REV8_64, rev8_64_model, swap_bytes
from cryptodse.gateware.logic import lookup, named, xor_selected
from cryptodse.interfaces.attachment import OP, OP_IMM, Attachment, Instruction
from cryptodse.interfaces.design import InstructionModels
from cryptodse.primitives.aes import isa_model
from cryptodse.primitives.aes.operations import Contents
from cryptodse.primitives.aes.sbox import add_sbox, before_inverse_mix, mix_column
from cryptodse.primitives.aes.zkn import CLMUL, CLMULH, has_rev8

_ES, _ESM, _DS, _DSM, _KS2 = (
    Instruction(name=f"aes64{name}", opcode=OP, funct3=0, funct7=funct7)
    for name, funct7 in {"es": 0x19, "esm": 0x1B, "ds": 0x1D, "dsm": 0x1F, "ks2": 0x3F}.items()
)
_IM = Instruction(name="aes64im", opcode=OP_IMM, funct3=1, funct7=0x18, rs2=0, sources=1)
_KS1I = Instruction(
    name="aes64ks1i", opcode=OP_IMM, funct3=1, funct7=0x18, rs2=0x10, rs2_mask=0x10, sources=1
)
_ROUND_CONSTANTS = (1, 2, 4, 8, 0x10, 0x20, 0x40, 0x80, 0x1B, 0x36, *[0] * 6)
_NO_ROTATION = 10  # in place of a round's number


def models(contents: Contents) -> InstructionModels:
    own = [_ES, _ESM, _KS1I, _KS2]
    if contents.decrypts:
        own += [_DS, _DSM, _IM]
    if "gcm" in contents.modes:
        own += [CLMUL, CLMULH]
    swap = {REV8_64: rev8_64_model} if has_rev8(contents) else {}
    return {each: isa_model.MODELS_64[each.name] for each in own} | swap


class Zkn64Unit(Attachment):
    """Half a round of AES in an instruction, on eight S-boxes that the key schedule shares."""

    def __init__(self, contents: Contents, sbox: str) -> None:
        self._decrypts = contents.decrypts
        self._sbox = sbox
        super().__init__(instructions=[*models(contents)], operand_bits=64)

    def _is(self, *some: Instruction) -> Value:
        held = (each for each in some if each in self.instructions)
        return Cat(each.is_among(self.instructions, self.execute.instr) for each in held).any()

    def elaborate(self, platform: object) -> Module:
        m = Module()
        execute, rs1, rs2 = self.execute, self.execute.rs1, self.execute.rs2
        round_number = execute.instr[20:24]
        substituted = self._substituted(m, round_number)
        constant = lookup(m, "round_constant", _ROUND_CONSTANTS, 8, round_number)
        key_word = rs1[32:] ^ rs2[:32]
        results = {
            (_ESM, _DSM, _IM): self._mixed(m, Mux(self._is(_IM), rs1, substituted)),
            (_KS1I,): (substituted[:32] ^ constant).replicate(2),
            (_KS2,): Cat(key_word, key_word ^ rs2[32:]),
            (REV8_64,): swap_bytes(rs1),
        }
        if CLMUL in self.instructions:
            rows = [(rs2[n], Cat(Const(0, n), rs1)) for n in range(64)]
            product = named(m, "product", xor_selected(m, "row", rows))
            results |= {(CLMUL,): product[:64], (CLMULH,): product[64:]}
        m.d.comb += [execute.ready.eq(1), execute.result.eq(substituted)]
        for instructions, result in results.items():
            with m.If(self._is(*instructions)):
                m.d.comb += execute.result.eq(result)
        return m

    def _substituted(self, m: Module, round_number: Value) -> Value:
        """The first two columns after ShiftRows and SubBytes, or else the key schedule's word."""
        state = Cat(self.execute.rs1, self.execute.rs2)

        def shifted(step: int) -> Value:
            places = (
                (4 * (column + step * row) + row) % 16 for column in (0, 1) for row in range(4)
            )
            return Cat(state.word_select(place, 8) for place in places)

        inverse = named(m, "inverse", self._is(_DS, _DSM)) if self._decrypts else None
        rows = shifted(1) if inverse is None else Mux(inverse, shifted(-1), shifted(1))
        word = self.execute.rs1[32:]
        key_word = Mux(round_number == _NO_ROTATION, word, word.rotate_right(8))
        chosen = named(m, "chosen", Cat(Mux(self._is(_KS1I), key_word, rows[:32]), rows[32:]))
        return Cat(
            add_sbox(m, f"sbox{n}", chosen.word_select(n, 8), self._sbox, inverse) for n in range(8)
        )

    def _mixed(self, m: Module, both: Value) -> Value:
        columns = []
        for n in range(2):
            column = named(m, f"column{n}", both.word_select(n, 32))
            if self._decrypts:
                spread = before_inverse_mix(m, f"spread{n}", column)
                column = named(m, f"unmixed{n}", Mux(self._is(_ESM), column, spread))
            columns.append(mix_column(m, f"mixed{n}", column))
        return Cat(columns)
