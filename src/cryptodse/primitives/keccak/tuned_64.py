"""Generate Keccak-f[1600] for RV64, where the state all but fits in the registers.

Theta is applied to every lane as soon as it is known, so only a few lanes are spilled, and only
while the parities are live. The state passes through memory once in several rounds.
"""

from collections.abc import Sequence
from functools import reduce
from operator import xor

from cryptodse.interfaces.c_source import defines, header
from cryptodse.interfaces.design import Sources
from cryptodse.primitives.assembly import REGISTERS, RV64, Allocator, Block, function
from cryptodse.primitives.keccak.chi import COMPLEMENTED, Chi
from cryptodse.primitives.keccak.constants import PI_SOURCES, ROTATIONS, ROUND_CONSTANTS
from cryptodse.primitives.keccak.rotate import XOR_ROL_64

_UNROLLED = 8
_STATE_POINTER, _NEXT_CONSTANT, _END_OF_CONSTANTS, _SPILLS = 0, 8, 16, 24


class _Rounds(Block):
    def __init__(self, *, zbb: bool, xor_rol: bool) -> None:
        super().__init__(RV64)
        self._zbb, self._xor_rol = zbb, xor_rol
        self.stored = [not zbb and n in COMPLEMENTED for n in range(25)]  # inverted

    def write(self) -> None:
        state = self.load("sp", _STATE_POINTER)
        lanes = [self.load(state, 8 * n) for n in range(25)]
        for number in range(_UNROLLED):
            lanes = self._round(lanes, number)
        state = self.load("sp", _STATE_POINTER)
        for n, lane in enumerate(lanes):
            self.store(lane, state, 8 * n)

    def _round(self, lanes: Sequence[int], number: int) -> list[int]:
        stored = self.stored
        column = [reduce(xor, stored[x::5]) for x in range(5)]
        inverted = [stored[n] ^ column[(n - 1) % 5] ^ column[(n + 1) % 5] for n in range(25)]
        parity = [reduce(lambda a, b: self.alu("xor", a, b), lanes[x::5]) for x in range(5)]
        rotated: dict[int, int] = {}
        for x in (0, 2, 4, 1, 3):  # an order in which each step frees a parity
            theta = self.alu("xor", parity[x - 1], self._rotated(parity[(x + 1) % 5], 1))
            for n in range(x, 25, 5):
                rotated[n] = self._rotated_sum(lanes[n], theta, ROTATIONS[n])

        result: list[int] = []
        for row in range(0, 25, 5):
            sources = PI_SOURCES[row : row + 5]
            words, arrive = [rotated[n] for n in sources], [inverted[n] for n in sources]
            chi = Chi(self, words, arrive, stored[row : row + 5])
            result += [chi.with_andn(x) if self._zbb else chi.with_complements(x) for x in range(5)]
        constant = self.load(self.load("sp", _NEXT_CONSTANT), 8 * number)
        return [self.alu("xor", result[0], constant), *result[1:]]

    def _rotated_sum(self, first: int, second: int | str, left: int) -> int:
        if self._xor_rol and left:
            text = f"{XOR_ROL_64.assembly} + {left}, {{d}}, {{0}}, {{1}}"
            return self.emit(text, first, second, late=True)
        return self._rotated(self.alu("xor", first, second), left)

    def _rotated(self, lane: int, left: int) -> int:
        if left == 0:
            return lane
        if self._zbb:
            return self.immediate("rori", lane, 64 - left)
        if self._xor_rol:
            return self._rotated_sum(lane, "x0", left)
        high, low = self.immediate("slli", lane, left), self.immediate("srli", lane, 64 - left)
        return self.alu("or", high, low)


def sources(*, zbb: bool, xor_rol: bool) -> Sources:
    rounds, allocator = _Rounds(zbb=zbb, xor_rol=xor_rol), Allocator(REGISTERS, _SPILLS)
    rounds.write()
    body = [
        f"sd a0, {_STATE_POINTER}(sp)",
        "la a1, round_constants",
        f"addi a2, a1, {8 * len(ROUND_CONSTANTS)}",
        f"sd a2, {_END_OF_CONSTANTS}(sp)",
        "1:",
        f"sd a1, {_NEXT_CONSTANT}(sp)",
        *allocator.assemble(rounds, inputs={}, outputs={}),
        f"ld a1, {_NEXT_CONSTANT}(sp)",
        f"ld a2, {_END_OF_CONSTANTS}(sp)",
        f"addi a1, a1, {8 * _UNROLLED}",
        "bne a1, a2, 1b",
    ]
    table = "".join(f"    .dword {constant:#x}\n" for constant in ROUND_CONSTANTS)
    code = function("keccak_rounds", body, allocator.frame_bytes, RV64)
    complemented = sum(
        is_stored_inverted << n for n, is_stored_inverted in enumerate(rounds.stored)
    )
    return {
        "layout.h": header(defines({"interleaved": 0, "complemented": complemented}, "LANES_")),
        "rounds.S": f"{code}\n    .section .rodata\n    .balign 8\nround_constants:\n{table}",
    }
