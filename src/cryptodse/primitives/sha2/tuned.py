"""Generate SHA-2's compression function as assembly.

Every round is unrolled, but for SHA-512 on RV64: that is a loop of sixteen, since all eighty would
not fit CVA6's instruction cache.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce

from cryptodse.primitives.assembly import REGISTERS, RV32, RV64, Allocator, Block, function
from cryptodse.primitives.sha2.constants import ROUND_CONSTANTS, Family

Word = list[int]  # one register, or two with the low half first

_STATE_POINTER = 0
_WINDOW, _SPILLS_OF_LOOP = 8, 8 + 16 * 8
_CONSTANTS = "a2"
_FREE = [register for register in REGISTERS if register != _CONSTANTS]


@dataclass(frozen=True)
class Target:
    """The instructions that the generated assembly may use."""

    zbb: bool
    zknh: bool
    xlen: int

    @property
    def loads_words(self) -> bool:
        """Whether a block is read in words, which `rev8` then swaps, and not in bytes."""
        return self.zbb or self.zknh


class _Compression(Block):
    def __init__(self, family: Family, target: Target) -> None:
        super().__init__(RV64 if target.xlen == 64 else RV32)
        self._family, self._target = family, target
        self._size = family.bits // 8
        self._part = RV64 if family.bits == target.xlen == 64 else RV32  # of a word, in a register
        # On RV64 a narrow word has rubbish above it, which these forms of the shifts ignore.
        self._suffix = "" if self._part == self.width else "w"

    def write(self, state_pointer: int, block_pointer: int) -> None:
        work, w = self.begin(state_pointer), list[Word]()
        for t in range(self._family.rounds):
            w.append(self._load_big(block_pointer, t) if t < 16 else self._scheduled(w))
            work = self._round(work, w[t], t)
        self.end(work)

    def begin(self, state_pointer: int) -> list[Word]:
        """The working variables a to h, and then b ^ c."""
        self.store(state_pointer, "sp", _STATE_POINTER)
        work = [self._load_word(state_pointer, n) for n in range(8)]
        return [*work, self._bitwise("xor", work[1], work[2])]

    def sixteen_rounds(self, work: list[Word], block_pointer: int | None) -> list[Word]:
        """Of the block, or else of the schedule. Its last sixteen words are kept on the stack."""
        w: dict[int, Word] = {}

        def word(t: int) -> Word:
            if t not in w:
                w[t] = [self.load("sp", _WINDOW + 8 * (t % 16))]
            return w[t]

        for t in range(16):
            if block_pointer is None:
                # Those that are used again only nine rounds on are loaded anew, and not spilled.
                w[t] = self._scheduled({-back: word(t - back) for back in (16, 15, 7, 2)})
                del w[t - 7]
            else:
                w[t] = self._load_big(block_pointer, t)
            self.store(w[t][0], "sp", _WINDOW + 8 * t)
            work = self._round(work, w[t], t)
        return work

    def end(self, work: Sequence[Word]) -> None:
        state_pointer = self.load("sp", _STATE_POINTER)
        for n, word in enumerate(work[:8]):
            for half, value in enumerate(self._add(word, self._load_word(state_pointer, n))):
                self.store(value, state_pointer, self._size * n + 4 * half, self._part)

    def _round(self, work: Sequence[Word], word: Word, t: int) -> list[Word]:
        a, b, c, d, e, f, g, h, b_xor_c = work
        first = self._add(h, word, self._load_word(_CONSTANTS, t))
        choice = self._bitwise("xor", g, self._bitwise("and", e, self._bitwise("xor", f, g)))
        first = self._add(self._add(first, choice), self._sigma("sum1", e))
        new_e = self._add(d, first)
        a_xor_b = self._bitwise("xor", a, b)  # the next round's b ^ c
        majority = self._bitwise("xor", b, self._bitwise("and", a_xor_b, b_xor_c))
        new_a = self._add(self._add(first, majority), self._sigma("sum0", a))
        return [new_a, a, b, c, new_e, e, f, g, a_xor_b]

    def _scheduled(self, w: Sequence[Word] | Mapping[int, Word]) -> Word:
        early = self._add(w[-16], self._sigma("sig0", w[-15]), w[-7])
        return self._add(early, self._sigma("sig1", w[-2]))

    def _load_word(self, base: int | str, index: int) -> Word:
        places = range(self._size * index, self._size * (index + 1), self._part.bytes)
        return [self.load(base, place, self._part) for place in places]

    def _load_big(self, base: int, index: int) -> Word:
        if self._target.loads_words:
            swapped = reversed(self._load_word(base, index))
            word = [self.emit("rev8 {d}, {0}", v, late=not self._target.zbb) for v in swapped]
            return [self.immediate("srli", word[0], 32)] if self._suffix else word

        def byte(offset: int, shift: int) -> int:
            value = self.emit(f"lbu {{d}}, {offset}({{0}})", base, late=True)
            return self.immediate("slli", value, shift) if shift else value

        size = self._part.bytes
        starts = reversed(range(self._size * index, self._size * (index + 1), size))
        parts = ([byte(s + n, 8 * (size - 1 - n)) for n in range(size)] for s in starts)
        return [*map(self._xor_all, parts)]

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
            return [self.emit(f"sha{8 * family.bits}{name} {{d}}, {{0}}", *x, late=True)]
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
        total, part_bits = None, 8 * self._part.bytes
        for index, amount in enumerate(amounts):
            place, bits = half + amount // part_bits, amount % part_bits
            rotates = not (ends_in_shift and index == 2)
            shifts = [("srli", x[place % len(x)], bits)]
            if rotates and len(x) == 1 and self._target.zbb:
                shifts = [("rori", x[0], bits)]
            elif rotates or place + 1 < len(x):
                shifts.append(("slli", x[(place + 1) % len(x)], part_bits - bits))
            for mnemonic, source, distance in shifts:
                term = self.immediate(mnemonic + self._suffix, source, distance)
                total = term if total is None else self.alu("xor", total, term)
        assert total is not None
        return total


def _unrolled(family: Family, target: Target) -> tuple[list[str], int]:
    """The instructions, and the bytes of their frame."""
    block = _Compression(family, target)
    allocator = Allocator(_FREE, spill_offset=block.width.bytes)
    state_pointer, block_pointer = block.value(), block.value()
    block.write(state_pointer, block_pointer)
    body = allocator.assemble(block, inputs={state_pointer: "a0", block_pointer: "a1"}, outputs={})
    return body, allocator.frame_bytes


def _looped(family: Family, target: Target) -> tuple[list[str], int]:
    first, loop, last = (_Compression(family, target) for _ in range(3))
    allocator = Allocator(_FREE, _SPILLS_OF_LOOP)

    def homes(work: Sequence[Word]) -> dict[int, str]:
        return {word[0]: register for word, register in zip(work, _FREE[-9:], strict=True)}

    state_pointer, block_pointer = first.value(), first.value()
    begun = first.sixteen_rounds(first.begin(state_pointer), block_pointer)
    before = [[loop.value()] for _ in begun]
    after = loop.sixteen_rounds(before, None)
    final = [[last.value()] for _ in begun]
    last.end(final)
    step, size = 2 * family.bits, family.rounds * family.bits // 8
    pointers = {state_pointer: "a0", block_pointer: "a1"}
    body = [
        *allocator.assemble(first, inputs=pointers, outputs=homes(begun)),
        "1:",
        f"addi {_CONSTANTS}, {_CONSTANTS}, {step}",
        *allocator.assemble(loop, inputs=homes(before), outputs=homes(after)),
        f"la a0, constants + {size - step}",
        f"bne a0, {_CONSTANTS}, 1b",
        *allocator.assemble(last, inputs=homes(final), outputs={}),
    ]
    return body, allocator.frame_bytes


def assembly(family: Family, target: Target) -> str:
    """`sha2_compress_<bits>(state, block)`."""
    width = RV64 if target.xlen == 64 else RV32
    is_looped = target.xlen == family.bits == 64
    body, frame_bytes = (_looped if is_looped else _unrolled)(family, target)
    name = f"sha2_compress_{family.bits}"
    code = function(name, [f"la {_CONSTANTS}, constants", *body], frame_bytes, width)
    directive = ".word" if family.bits == 32 else ".dword"
    constants = [constant >> 64 - family.bits for constant in ROUND_CONSTANTS[: family.rounds]]
    table = "".join(f"    {directive} {constant:#x}\n" for constant in constants)
    swap = "    .option arch, +zbkb\n" if target.zknh else ""  # for rev8 alone
    alignment = f"    .balign {width.bytes}"
    return f"{swap}{code}\n    .section .rodata\n{alignment}\nconstants:\n{table}"
