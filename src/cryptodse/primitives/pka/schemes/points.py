"""PyCryptodome's points on NIST's curves, and ECDSA on bare numbers."""

import random

from Crypto.PublicKey.ECC import EccPoint  # pyright: ignore[reportPrivateImportUsage]

from cryptodse.primitives.pka.curves import Curve


def point_at(curve: Curve, x: int, y: int) -> EccPoint | None:
    """`None` unless these are the coordinates of a point, other than infinity."""
    if not (x < curve.p and 0 < y < curve.p):
        return None
    try:
        return EccPoint(x, y, curve.name)
    except ValueError:
        return None


def generator(curve: Curve) -> EccPoint:
    return EccPoint(*curve.generator, curve.name)


def coordinates(point: EccPoint) -> tuple[int, int]:
    return int(point.x), int(point.y)


def first_point_from(curve: Curve, x: int) -> EccPoint:
    """Both primes are 3 mod 4, so a square root is a power."""
    while True:
        y = pow(x**3 - 3 * x + curve.b, (curve.p + 1) // 4, curve.p)
        if (point := point_at(curve, x, y)) is not None:
            return point
        x += 1


def signature_of(curve: Curve, nonce: int, private_key: int, digest: int) -> tuple[int, int]:
    r = int((generator(curve) * nonce).x) % curve.n
    return r, (digest + r * private_key) * pow(nonce, -1, curve.n) % curve.n


def verifies(curve: Curve, r: int, s: int, digest: int, key: EccPoint) -> bool:
    n = curve.n
    if not (0 < r < n and 0 < s < n):
        return False
    total = generator(curve) * (digest * pow(s, -1, n) % n) + key * (r * pow(s, -1, n) % n)
    return not total.is_point_at_infinity() and int(total.x) % n == r


def awkward_signatures(
    curve: Curve, digest: int, rng: random.Random
) -> dict[str, tuple[int, int, int, int]]:
    """By name, an r, an s, and a public key's x and y. A key can be made to fit any signature."""
    n, p, base = curve.n, curve.p, generator(curve)
    nonce, s = rng.randrange(1, n), rng.randrange(1, n)
    r = int((base * nonce).x) % n

    def with_key(private_key: int) -> tuple[int, int, int, int]:
        return *signature_of(curve, nonce, private_key, digest), *coordinates(base * private_key)

    def landing_on(point: EccPoint, r: int, s: int) -> tuple[int, int, int, int]:
        key = (point * s + base * (-digest % n)) * pow(r, -1, n)
        return r, s, *coordinates(key)

    low, high = first_point_from(curve, 1), first_point_from(curve, n + 1)
    good = with_key(rng.randrange(1, n))
    cases = {
        "the key is the generator": with_key(1),
        "the key is the generator's opposite": with_key(n - 1),
        "x is r + n": landing_on(high, int(high.x) - n, s),
        "r is x, but above n": landing_on(high, int(high.x), s),
        "r + n is x only modulo p": landing_on(low, int(low.x) + p - n, s),
        "s is above n": (r, n + 1, *landing_on(base * nonce, r, 1)[2:]),
        "r is 0": (0, *good[1:]),
        "s is 0": (good[0], 0, *good[2:]),
        "the key is off the curve": (*good[:3], good[3] ^ 1),
        "the key's x is above p": (*good[:2], int(low.x) + p, int(low.y)),
    }
    if digest % n:
        halves_equal = digest * pow(r, -1, n) % n
        cases["the sum is a doubling"] = with_key(halves_equal)
        cases["the sum is infinity"] = (r, s, *coordinates(base * (n - halves_equal)))
    return cases
