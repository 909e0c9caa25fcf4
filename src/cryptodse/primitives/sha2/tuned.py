"""Generate SHA-2's compression function as assembly, with every round unrolled."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

from cryptodse.primitives.assembly import REGISTERS, Allocator, Block, function
from cryptodse.primitives.sha2.constants import ROUND_CONSTANTS, Family

Word = list[int]  # one register, or two with the low half first

_STATE_POINTER, _SPILLS = 0, 4
_CONSTANTS = "a2"


@dataclass(frozen=True)
class Target:
    """The instructions that the generated assembly may use."""

    zbb: bool
    zknh: bool

    @property
    def loads_words(self) -> bool:
        """Whether a block is read in words, which `rev8` then swaps, and not in bytes."""
        return self.zbb or self.zknh


class _Compression(Block):
    def __init__(self, family: Family, target: Target) -> None:
        super().__init__()
        self._family, self._target = family, target
        self._size = family.bits // 8

    def write(self, state_pointer: int, block_pointer: int) -> None:
        self.store(state_pointer, "sp", _STATE_POINTER)
        a, b, c, d, e, f, g, h = (self._load_word(state_pointer, n) for n in range(8))
        w: list[Word] = []
        b_xor_c = self._bitwise("xor", b, c)
        for t in range(self._family.rounds):
            w.append(self._load_big(block_pointer, t) if t < 16 else self._scheduled(w))
            first = self._add(h, w[t], self._load_word(_CONSTANTS, t))
            choice = self._bitwise("xor", g, self._bitwise("and", e, self._bitwise("xor", f, g)))
            first = self._add(self._add(first, choice), self._sigma("sum1", e))
            new_e = self._add(d, first)
            a_xor_b = self._bitwise("xor", a, b)  # the next round's b ^ c
            majority = self._bitwise("xor", b, self._bitwise("and", a_xor_b, b_xor_c))
            new_a = self._add(self._add(first, majority), self._sigma("sum0", a))
            a, b, c, d, e, f, g, h, b_xor_c = new_a, a, b, c, new_e, e, f, g, a_xor_b

        state_pointer = self.load("sp", _STATE_POINTER)
        for n, word in enumerate((a, b, c, d, e, f, g, h)):
            for half, value in enumerate(self._add(word, self._load_word(state_pointer, n))):
                self.store(value, state_pointer, self._size * n + 4 * half)

    def _scheduled(self, w: Sequence[Word]) -> Word:
        early = self._add(w[-16], self._sigma("sig0", w[-15]), w[-7])
        return self._add(early, self._sigma("sig1", w[-2]))

    def _load_word(self, base: int | str, index: int) -> Word:
        return [self.load(base, self._size * index + n) for n in range(0, self._size, 4)]

    def _load_big(self, base: int, index: int) -> Word:
        if self._target.loads_words:
            swapped = reversed(self._load_word(base, index))
            return [self.emit("rev8 {d}, {0}", v, late=not self._target.zbb) for v in swapped]

        def byte(offset: int, shift: int) -> int:
            value = self.emit(f"lbu {{d}}, {offset}({{0}})", base, late=True)
            return self.immediate("slli", value, shift) if shift else value

        starts = reversed(range(self._size * index, self._size * (index + 1), 4))
        return [self._xor_all([byte(s + n, 24 - 8 * n) for n in range(4)]) for s in starts]

    def _xor_all(self, values: Sequence[int]) -> int:
        return reduce(lambda x, y: self.alu("xor", x, y), values)

    def _bitwise(self, mnemonic: str, x: Word, y: Word) -> Word:
        return [self.alu(mnemonic, one, other) for one, other in zip(x, y, strict=True)]

    def _add(self, total: Word, *terms: Word) -> Word:
        for term in terms:
            total = self._bitwise("add", total, term)
            if len(total) == 2:
                total[1] = self.alu("add", total[1], self.alu("sltu", total[0], term[0]))
        return total

    def _sigma(self, name: str, x: Word) -> Word:
        family, is_small = self._family, name.startswith("sig")
        if self._target.zknh and len(x) == 1:
            return [self.emit(f"sha256{name} {{d}}, {{0}}", *x, late=True)]
        if self._target.zknh:
            return [
                self.emit(f"sha512{name}{suffix} {{d}}, {{0}}, {{1}}", x[n], x[1 - n], late=True)
                for n, suffix in enumerate("lh" if is_small else "rr")
            ]
        amounts = {
            "sum0": family.big_sigma0,
            "sum1": family.big_sigma1,
            "sig0": family.small_sigma0,
            "sig1": family.small_sigma1,
        }[name]
        return [self._sigma_half(x, half, amounts, is_small) for half in range(len(x))]

    def _sigma_half(self, x: Word, half: int, amounts: Sequence[int], ends_in_shift: bool) -> int:
        total = None
        for index, amount in enumerate(amounts):
            place, bits = half + amount // 32, amount % 32
            rotates = not (ends_in_shift and index == 2)
            shifts = [("srli", x[place % len(x)], bits)]
            if rotates and len(x) == 1 and self._target.zbb:
                shifts = [("rori", x[0], bits)]
            elif rotates or place + 1 < len(x):
                shifts.append(("slli", x[(place + 1) % len(x)], 32 - bits))
            for shift in shifts:
                term = self.immediate(*shift)
                total = term if total is None else self.alu("xor", total, term)
        assert total is not None
        return total


def assembly(family: Family, target: Target) -> str:
    """`sha2_compress_<bits>(state, block)`."""
    block = _Compression(family, target)
    state_pointer, block_pointer = block.value(), block.value()
    block.write(state_pointer, block_pointer)
    allocator = Allocator([register for register in REGISTERS if register != _CONSTANTS], _SPILLS)
    body = allocator.assemble(block, inputs={state_pointer: "a0", block_pointer: "a1"}, outputs={})
    name = f"sha2_compress_{family.bits}"
    code = function(name, [f"la {_CONSTANTS}, constants", *body], allocator.frame_bytes)
    directive = ".word" if family.bits == 32 else ".dword"
    constants = [constant >> 64 - family.bits for constant in ROUND_CONSTANTS[: family.rounds]]
    table = "".join(f"    {directive} {constant:#x}\n" for constant in constants)
    swap = "    .option arch, +zbkb\n" if target.zknh else ""  # for rev8 alone
    return f"{swap}{code}\n    .section .rodata\n    .balign 4\nconstants:\n{table}"
