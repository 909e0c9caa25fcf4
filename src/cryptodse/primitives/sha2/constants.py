"""The constants of FIPS 180-4, derived as the standard defines them."""

from dataclasses import dataclass

_PRIMES = [n for n in range(2, 410) if all(n % divisor for divisor in range(2, n))]


def _root_fraction(number: int, degree: int) -> int:
    """The first 64 bits of the root's fractional part."""
    root = 0
    for bit in reversed(range(70)):
        if (root | 1 << bit) ** degree <= number << 64 * degree:
            root |= 1 << bit
    return root & (1 << 64) - 1


# SHA-256's are the upper halves of the first 64.
ROUND_CONSTANTS = tuple(_root_fraction(prime, 3) for prime in _PRIMES[:80])
_ROOTS = [_root_fraction(prime, 2) for prime in _PRIMES[:16]]


@dataclass(frozen=True)
class Family:
    """A word size, with the amounts of its four functions. A small sigma's last is a shift."""

    bits: int
    rounds: int
    big_sigma0: tuple[int, int, int]
    big_sigma1: tuple[int, int, int]
    small_sigma0: tuple[int, int, int]
    small_sigma1: tuple[int, int, int]

    @property
    def block_bytes(self) -> int:
        return 2 * self.bits


NARROW = Family(32, 64, (2, 13, 22), (6, 11, 25), (7, 18, 3), (17, 19, 10))
WIDE = Family(64, 80, (28, 34, 39), (14, 18, 41), (1, 8, 7), (19, 61, 6))


@dataclass(frozen=True)
class Variant:
    """One hash function of FIPS 180-4."""

    name: str
    family: Family
    digest_bytes: int
    initial: tuple[int, ...]


# Section 5.3.6.2: this one is itself a hash, so the standard lists it.
_INITIAL_512_256 = (
    *(0x22312194FC2BF72C, 0x9F555FA3C84C64C2, 0x2393B86B6F53B151, 0x963877195940EABD),
    *(0x96283EE2A88EFFE3, 0xBE5E1E2553863992, 0x2B0199FC2C85B8AA, 0x0EB72DDC81C52CA2),
)

# A variant's index is the low bits of its operations' codes.
VARIANTS = (
    Variant("sha-224", NARROW, 28, tuple(root & 0xFFFF_FFFF for root in _ROOTS[8:])),
    Variant("sha-256", NARROW, 32, tuple(root >> 32 for root in _ROOTS[:8])),
    Variant("sha-384", WIDE, 48, tuple(_ROOTS[8:])),
    Variant("sha-512", WIDE, 64, tuple(_ROOTS[:8])),
    Variant("sha-512-256", WIDE, 32, _INITIAL_512_256),
)
