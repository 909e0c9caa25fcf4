"""The constants of FIPS 202, derived as the standard defines them. Lane (x, y) is x + 5y."""

from dataclasses import dataclass

ROUNDS = 24
STATE_BYTES = 200
PERMUTATION = "keccak-f1600"


@dataclass(frozen=True)
class Sponge:
    """The parameters of one function of FIPS 202."""

    name: str
    rate: int  # bytes
    suffix: int  # the domain bits and the first bit of the padding
    digest_bytes: int | None  # None for an XOF


SPONGES = (
    *(Sponge(f"sha3-{n}", STATE_BYTES - n // 4, 0x06, n // 8) for n in (224, 256, 384, 512)),
    *(Sponge(f"shake{n}", STATE_BYTES - n // 4, 0x1F, None) for n in (128, 256)),
)


def _round_constants() -> tuple[int, ...]:
    """Section 3.2.5: an 8-bit LFSR gives the bits at positions 2^j - 1."""
    constants, lfsr = [], 1
    for _ in range(ROUNDS):
        constant = 0
        for j in range(7):
            constant |= (lfsr & 1) << (2**j - 1)
            lfsr = lfsr << 1 ^ (0x171 if lfsr & 0x80 else 0)
        constants.append(constant)
    return tuple(constants)


def _rotations() -> tuple[int, ...]:
    """Section 3.2.2."""
    rotations, x, y = [0] * 25, 1, 0
    for t in range(24):
        rotations[x + 5 * y] = (t + 1) * (t + 2) // 2 % 64
        x, y = y, (2 * x + 3 * y) % 5
    return tuple(rotations)


ROUND_CONSTANTS = _round_constants()
ROTATIONS = _rotations()
# Section 3.2.3: the lane that pi moves to each position.
PI_SOURCES = tuple((x + 3 * y) % 5 + 5 * x for y in range(5) for x in range(5))
