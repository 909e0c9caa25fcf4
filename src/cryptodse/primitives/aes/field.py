"""GF(2^8) and the S-box, derived as FIPS 197 defines them."""

from functools import reduce
from operator import xor


def _powers_of_generator() -> list[int]:
    powers = [1]
    for _ in range(254):
        doubled = powers[-1] << 1 ^ (0x11B if powers[-1] & 0x80 else 0)
        powers.append(doubled ^ powers[-1])
    return powers


_EXP = _powers_of_generator()
_LOG = {value: exponent for exponent, value in enumerate(_EXP)}


def multiply(a: int, b: int) -> int:
    return _EXP[(_LOG[a] + _LOG[b]) % 255] if a and b else 0


def power(a: int, exponent: int) -> int:
    return _EXP[_LOG[a] * exponent % 255] if a else 0


def _affine(byte: int) -> int:
    return reduce(xor, ((byte << n | byte >> 8 - n) & 0xFF for n in range(5)), 0x63)


Table = tuple[int, ...]

IDENTITY: Table = tuple(range(256))
INVERSE: Table = tuple(power(byte, 254) for byte in range(256))
AFFINE: Table = tuple(map(_affine, range(256)))
UNDO_AFFINE: Table = tuple(map(AFFINE.index, range(256)))
SBOX: Table = tuple(AFFINE[byte] for byte in INVERSE)
INVERSE_SBOX: Table = tuple(INVERSE[byte] for byte in UNDO_AFFINE)
