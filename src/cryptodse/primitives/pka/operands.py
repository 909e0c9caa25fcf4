"""Inputs for the core's commands: random ones, and ones that stress carries and special cases."""

import random
from collections.abc import Sequence

from cryptodse.primitives.pka.curves import Curve
from cryptodse.primitives.pka.microcode.x25519 import PRIME
from cryptodse.primitives.pka.schemes import points
from cryptodse.primitives.pka.schemes.x25519 import clamped


def number(bits: int, rng: random.Random) -> int:
    """Often of runs of zeros and ones, along which a carry goes far."""
    if rng.random() < 0.4:
        return rng.getrandbits(bits)
    size = rng.choice((16, 32, 64, bits))
    pieces = (0, 0, 1, 1 << size - 1, (1 << size) - 1, (1 << size) - 1, (1 << size) - 2)
    return sum(rng.choice(pieces) << place for place in range(0, bits, size))


def below(limit: int, rng: random.Random, least: int = 0) -> int:
    """Sometimes at either end, where a final subtraction is only just due or not."""
    if rng.random() < 0.2:
        return rng.choice((least, least + 1, limit - 2, limit - 1))
    return least + number(limit.bit_length(), rng) % (limit - least)


def modulus(bits: int, rng: random.Random) -> int:
    return number(bits, rng) | 1 << bits - 1 | 1


def for_ladder(rng: random.Random) -> Sequence[int]:
    u = rng.choice([below(1 << 255, rng)] * 4 + [PRIME + rng.randrange(-2, 19)])
    return clamped(number(256, rng)), u


def for_keygen(curve: Curve, rng: random.Random) -> Sequence[int]:
    return [below(curve.n, rng, least=1)]


def for_derive(curve: Curve, rng: random.Random) -> Sequence[int]:
    x, y = points.coordinates(points.first_point_from(curve, below(curve.p - 99, rng)))
    faults = [(x, y ^ 1 << rng.randrange(curve.bits)), (0, 0)]
    if (x + curve.p).bit_length() == curve.bits:
        faults.append((x + curve.p, y))
    return *for_keygen(curve, rng), *(rng.choice(faults) if rng.random() < 0.3 else (x, y))


def for_sign(curve: Curve, rng: random.Random) -> Sequence[int]:
    return *for_keygen(curve, rng), *for_keygen(curve, rng), number(curve.bits, rng)


def for_verify(curve: Curve, rng: random.Random) -> Sequence[int]:
    nonce, private_key, digest = for_sign(curve, rng)
    if rng.random() < 0.6:
        r, s, x, y = rng.choice([*points.awkward_signatures(curve, digest, rng).values()])
        return r, s, digest, x, y
    key = points.coordinates(points.generator(curve) * private_key)
    signature = points.signature_of(curve, nonce, private_key, digest)
    return *signature, digest ^ (rng.random() < 0.3), *key


def for_private(half: int, rng: random.Random) -> Sequence[int]:
    low, high, dq, dp, q_inverse = (number(half, rng) for _ in range(5))
    return low, high, modulus(half, rng), dq, modulus(half, rng), dp, q_inverse


def for_usual(bits: int, rng: random.Random) -> Sequence[int]:
    n = modulus(bits, rng)
    return n, below(n, rng)


def for_general(bits: int, rng: random.Random) -> Sequence[int]:
    return *for_usual(bits, rng), number(bits, rng)
