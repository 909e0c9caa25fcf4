"""Zkne, Zknd and Zbkc, as the RISC-V scalar cryptography manual defines them.

It shares no table with the hardware.
"""

from collections.abc import Callable
from functools import cache, reduce
from operator import xor


def _carryless(a: int, b: int) -> int:
    product = 0
    for bit in range(b.bit_length()):
        product ^= (a << bit) * (b >> bit & 1)
    return product


def _times(a: int, b: int) -> int:
    product = _carryless(a, b)
    while product >> 8:
        product ^= 0x11B << product.bit_length() - 9
    return product


@cache
def _sbox() -> list[int]:
    inverses = [0] + [next(b for b in range(256) if _times(a, b) == 1) for a in range(1, 256)]
    return [_carryless(x, 0x1F) & 0xFF ^ _carryless(x, 0x1F) >> 8 ^ 0x63 for x in inverses]


def _aes32(*, inverse: bool, column: tuple[int, int, int, int]) -> Callable[[int, int, int], int]:
    def model(word: int, rs1: int, rs2: int) -> int:
        shift = 8 * (word >> 30)
        byte = rs2 >> shift & 0xFF
        byte = _sbox().index(byte) if inverse else _sbox()[byte]
        mixed = int.from_bytes(bytes(_times(byte, factor) for factor in column), "little")
        return rs1 ^ (mixed << shift | mixed >> 32 - shift) & 0xFFFF_FFFF

    return model


MODELS: dict[str, Callable[[int, int, int], int]] = {
    "aes32esi": _aes32(inverse=False, column=(1, 0, 0, 0)),
    "aes32esmi": _aes32(inverse=False, column=(2, 1, 1, 3)),
    "aes32dsi": _aes32(inverse=True, column=(1, 0, 0, 0)),
    "aes32dsmi": _aes32(inverse=True, column=(14, 9, 13, 11)),
    "clmul": lambda _, rs1, rs2: _carryless(rs1, rs2) & 0xFFFF_FFFF,
    "clmulh": lambda _, rs1, rs2: _carryless(rs1, rs2) >> 32,
}

_MIX, _UNMIX = (2, 3, 1, 1), (14, 11, 13, 9)


def _mixed(half: bytes, factors: tuple[int, ...]) -> bytes:
    def byte(first: int, row: int) -> int:
        return reduce(xor, (_times(half[first + (row + n) % 4], factors[n]) for n in range(4)))

    return bytes(byte(first, row) for first in (0, 4) for row in range(4))


def _aes64(*, inverse: bool, mix: tuple[int, ...] = (1, 0, 0, 0)) -> Callable[[int, int, int], int]:
    picked = (0, 13, 10, 7, 4, 1, 14, 11) if inverse else (0, 5, 10, 15, 4, 9, 14, 3)

    def model(word: int, rs1: int, rs2: int) -> int:
        state = (rs2 << 64 | rs1).to_bytes(16, "little")
        half = bytes(_sbox().index(state[n]) if inverse else _sbox()[state[n]] for n in picked)
        return int.from_bytes(_mixed(half, mix), "little")

    return model


def _aes64ks1i(word: int, rs1: int, rs2: int) -> int:
    """The numbers above 10 are reserved. They rotate, and add no constant."""
    number, upper = word >> 20 & 15, (rs1 >> 32).to_bytes(4, "little")
    turned = upper if number == 10 else upper[1:] + upper[:1]
    constant = _times(1 << number, 1) if number < 10 else 0
    return (int.from_bytes(bytes(_sbox()[n] for n in turned), "little") ^ constant) * (1 << 32 | 1)


def _aes64ks2(word: int, rs1: int, rs2: int) -> int:
    low = rs1 >> 32 ^ rs2 & 0xFFFF_FFFF
    return (low ^ rs2 >> 32) << 32 | low


MODELS_64: dict[str, Callable[[int, int, int], int]] = {
    "aes64es": _aes64(inverse=False),
    "aes64esm": _aes64(inverse=False, mix=_MIX),
    "aes64ds": _aes64(inverse=True),
    "aes64dsm": _aes64(inverse=True, mix=_UNMIX),
    "aes64im": lambda _, rs1, rs2: int.from_bytes(
        _mixed(rs1.to_bytes(8, "little"), _UNMIX), "little"
    ),
    "aes64ks1i": _aes64ks1i,
    "aes64ks2": _aes64ks2,
    "clmul": lambda _, rs1, rs2: _carryless(rs1, rs2) % (1 << 64),
    "clmulh": lambda _, rs1, rs2: _carryless(rs1, rs2) >> 64,
}
