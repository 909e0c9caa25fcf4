"""Zkne, Zknd and Zbkc on RV32, as the RISC-V scalar cryptography manual defines them.

It shares no table with the hardware.
"""

from collections.abc import Callable
from functools import cache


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
