"""RSA's keys as the C API takes them: n and e; then p, q, d mod p - 1, d mod q - 1, 1 / q mod p."""

from functools import lru_cache
from math import lcm

from Crypto.PublicKey import RSA

from cryptodse.primitives.pka.microcode.rsa import EXPONENT_BITS
from cryptodse.primitives.pka.schemes.scheme import big, from_big

_EXPONENT_BYTES = EXPONENT_BITS // 8


def beyond_limits(key: RSA.RsaKey) -> str | None:
    if key.e >> EXPONENT_BITS:
        return f"the public exponent must fit {EXPONENT_BITS} bits"
    if key.has_private() and max(key.p, key.q).bit_length() > key.size_in_bits() // 2:
        return "each prime must have half of the key's bits"
    return None


def public_bytes(key: RSA.RsaKey) -> bytes:
    return big(key.size_in_bytes(), key.n) + big(_EXPONENT_BYTES, key.e)


def public_numbers(public_key: bytes) -> tuple[int, int]:
    n, e = public_key[:-_EXPONENT_BYTES], public_key[-_EXPONENT_BYTES:]
    return int.from_bytes(n), int.from_bytes(e)


def private_bytes(key: RSA.RsaKey) -> bytes:
    p, q, d = key.p, key.q, key.d
    parts = (p, q, d % (p - 1), d % (q - 1), pow(q, -1, p))
    return public_bytes(key) + big(key.size_in_bytes() // 2, *parts)


@lru_cache
def private_key_of(private_key: bytes, size: int) -> RSA.RsaKey | None:
    """`None` if its parts do not belong together."""
    n, e = public_numbers(private_key[: size + _EXPONENT_BYTES])
    p, q, *_ = from_big(size // 2, private_key[size + _EXPONENT_BYTES :])
    try:
        key = RSA.construct((n, e, pow(e, -1, lcm(p - 1, q - 1)), p, q))
    except ValueError:
        return None
    return key if private_bytes(key) == private_key else None
