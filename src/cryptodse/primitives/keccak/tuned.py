"""Generate the fastest Keccak-f[1600] that we know for each instruction set of RV32.

A round loads and stores each word of the state once: column parities are gathered from chi's
outputs while they are still in registers. Rounds alternate between the caller's state and a copy
on the stack.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import xor

from cryptodse.interfaces.c_source import defines, header
from cryptodse.interfaces.design import Sources
from cryptodse.primitives.assembly import REGISTERS, Allocator, Block, function
from cryptodse.primitives.keccak.chi import COMPLEMENTED, Chi
from cryptodse.primitives.keccak.constants import (
    PI_SOURCES,
    ROTATIONS,
    ROUND_CONSTANTS,
    STATE_BYTES,
)
from cryptodse.primitives.keccak.rotate import ROL_32

Lane = tuple[int, int]

_NEXT_CONSTANT, _END_OF_CONSTANTS, _SPILLS = STATE_BYTES, STATE_BYTES + 4, STATE_BYTES + 8
_PARITY_REGISTERS = REGISTERS[-10:]


@dataclass(frozen=True)
class Target:
    """The instructions that the generated assembly may use."""

    zbb: bool
    rol_32: bool

    @property
    def interleaved(self) -> bool:
        """Even bits in one word and odd bits in the other: a lane then rotates word by word."""
        return not self.rol_32

    @property
    def complemented(self) -> frozenset[int]:
        return frozenset() if self.zbb else COMPLEMENTED


class _Rounds(Block):
    def __init__(self, target: Target) -> None:
        super().__init__()
        self._target = target
        self.parity_registers: dict[int, str] = {}

    def add(self, parity: Sequence[Lane], source: str, destination: str) -> list[Lane]:
        """One round; takes and returns the column parities of the state as stored."""
        stored = [n in self._target.complemented for n in range(25)]
        column = [reduce(xor, stored[x::5]) for x in range(5)]
        inverted = [stored[n] ^ column[(n - 1) % 5] ^ column[(n + 1) % 5] for n in range(25)]

        def mixed(x: int, half: int) -> int:
            rotated = self._rotated_half(parity[(x + 1) % 5], 1, half)
            return self.alu("xor", parity[(x - 1) % 5][half], rotated)

        theta = [(mixed(x, 0), mixed(x, 1)) for x in range(5)]

        def after_theta(n: int, half: int) -> int:
            return self.alu("xor", self.load(source, 8 * n + 4 * half), theta[n % 5][half])

        def after_rho(n: int, half: int) -> int:
            word, amount = _interleaved_rotation(ROTATIONS[n], half)
            return self._rotate_word(after_theta(n, word), amount)

        sums: dict[tuple[int, int], int] = {}
        for row in range(0, 25, 5):
            lanes = PI_SOURCES[row : row + 5]
            whole: list[list[int]] = []
            if not self._target.interleaved:
                for n in lanes:
                    lane = (after_theta(n, 0), after_theta(n, 1))
                    whole.append([self._rotated_half(lane, ROTATIONS[n], h) for h in range(2)])
            for half in range(2):
                words = [lane[half] for lane in whole] or [after_rho(n, half) for n in lanes]
                chi = Chi(self, words, [inverted[n] for n in lanes], stored[row : row + 5])
                for x in range(5):
                    word = chi.with_andn(x) if self._target.zbb else chi.with_complements(x)
                    if row + x == 0:
                        word = self._iota(word, half)
                    self.store(word, destination, 8 * (row + x) + 4 * half)
                    sums[x, half] = self.alu("xor", sums[x, half], word) if row else word
                    self.parity_registers[sums[x, half]] = _PARITY_REGISTERS[2 * x + half]
        return [(sums[x, 0], sums[x, 1]) for x in range(5)]

    def _iota(self, word: int, half: int) -> int:
        pointer = self.load("sp", _NEXT_CONSTANT)
        constant = self.load(pointer, 4 * half)
        if half:
            self.store(self.immediate("addi", pointer, 8), "sp", _NEXT_CONSTANT)
        return self.alu("xor", word, constant)

    def _rotated_half(self, lane: Lane, amount: int, half: int) -> int:
        if self._target.interleaved:
            word, amount = _interleaved_rotation(amount, half)
            return self._rotate_word(lane[word], amount)
        half ^= amount // 32
        if amount % 32 == 0:
            return lane[half]
        text = f"{ROL_32.assembly} + {amount % 32}, {{d}}, {{0}}, {{1}}"
        return self.emit(text, lane[half], lane[1 - half], late=True)

    def _rotate_word(self, word: int, left: int) -> int:
        if left == 0:
            return word
        if self._target.zbb:
            return self.immediate("rori", word, 32 - left)
        high, low = self.immediate("slli", word, left), self.immediate("srli", word, 32 - left)
        return self.alu("or", high, low)


def _interleaved_rotation(amount: int, half: int) -> tuple[int, int]:
    """Which word becomes `half` when a lane rotates left, and how far that word rotates."""
    if amount % 2 == 0:
        return half, amount // 2
    return 1 - half, (amount + 1 - 2 * half) // 2 % 32


def _constant_words(constant: int, target: Target) -> list[int]:
    if not target.interleaved:
        return [constant & 0xFFFF_FFFF, constant >> 32]
    return [sum((constant >> 2 * n + half & 1) << n for n in range(32)) for half in range(2)]


def _permutation(target: Target) -> str:
    allocator = Allocator([register for register in REGISTERS if register != "a0"], _SPILLS)

    first = Block()
    sums = [first.load("a0", 4 * word) for word in range(10)]
    for word in range(10, 50):
        sums[word % 10] = first.alu("xor", sums[word % 10], first.load("a0", 4 * word))
    gather = allocator.assemble(
        first, inputs={}, outputs=dict(zip(sums, _PARITY_REGISTERS, strict=True))
    )

    loop = _Rounds(target)
    before = [(loop.value(), loop.value()) for _ in range(5)]
    after = loop.add(loop.add(before, "a0", "sp"), "sp", "a0")
    inputs, outputs = (
        dict(zip((word for lane in parity for word in lane), _PARITY_REGISTERS, strict=True))
        for parity in (before, after)
    )
    rounds = allocator.assemble(loop, inputs=inputs, outputs=outputs, hints=loop.parity_registers)

    body = [
        "la a1, round_constants",
        f"addi a2, a1, {8 * len(ROUND_CONSTANTS)}",
        f"sw a1, {_NEXT_CONSTANT}(sp)",
        f"sw a2, {_END_OF_CONSTANTS}(sp)",
        *gather,
        "1:",
        *rounds,
        f"lw a1, {_NEXT_CONSTANT}(sp)",
        f"lw a2, {_END_OF_CONSTANTS}(sp)",
        "bne a1, a2, 1b",
    ]
    words = [word for constant in ROUND_CONSTANTS for word in _constant_words(constant, target)]
    table = "".join(f"    .word {word:#010x}\n" for word in words)
    code = function("keccak_rounds", body, allocator.frame_bytes)
    return f"{code}\n    .section .rodata\n    .balign 4\nround_constants:\n{table}"


def sources(target: Target) -> Sources:
    layout = {
        "interleaved": target.interleaved,
        "complemented": sum(1 << n for n in target.complemented),
    }
    return {"layout.h": header(defines(layout, "LANES_")), "rounds.S": _permutation(target)}
