"""Keccak-f[1600] step by step, after FIPS 202 section 3.2.

PyCryptodome does not expose the bare permutation. This model shares no table with the hardware
or the firmware, and a test checks a sponge built on it against PyCryptodome.
"""

import struct

_MASK = (1 << 64) - 1


def _rotate(lane: int, amount: int) -> int:
    amount %= 64
    return (lane << amount | lane >> 64 - amount) & _MASK


def _round_constant_bit(t: int) -> int:
    register = [1, 0, 0, 0, 0, 0, 0, 0]
    for _ in range(t % 255):
        register = [0, *register]
        overflow = register.pop()
        for tap in (0, 4, 5, 6):
            register[tap] ^= overflow
    return register[0]


_IOTA = [sum(_round_constant_bit(j + 7 * i) << 2**j - 1 for j in range(7)) for i in range(24)]


def permute(state: bytes) -> bytes:
    cells = [(x, y) for y in range(5) for x in range(5)]
    a = dict(zip(cells, struct.unpack("<25Q", state), strict=True))
    for constant in _IOTA:
        c = [a[x, 0] ^ a[x, 1] ^ a[x, 2] ^ a[x, 3] ^ a[x, 4] for x in range(5)]
        a = {(x, y): a[x, y] ^ c[(x - 1) % 5] ^ _rotate(c[(x + 1) % 5], 1) for x, y in cells}
        x, y, offset = 1, 0, 0
        for t in range(24):
            offset += t + 1
            a[x, y] = _rotate(a[x, y], offset)
            x, y = y, (2 * x + 3 * y) % 5
        a = {(x, y): a[(x + 3 * y) % 5, x] for x, y in cells}
        a = {(x, y): a[x, y] ^ (~a[(x + 1) % 5, y] & a[(x + 2) % 5, y]) for x, y in cells}
        a[0, 0] ^= constant
    return struct.pack("<25Q", *(a[cell] for cell in cells))


def rol_32(word: int, rs1: int, rs2: int) -> int:
    return _rotate(rs1 << 32 | rs2, word >> 25) >> 32


def xor_rol_64(word: int, rs1: int, rs2: int) -> int:
    bits, left = f"{rs1 ^ rs2:064b}", word >> 25 & 63
    return int(bits[left:] + bits[:left], 2)
