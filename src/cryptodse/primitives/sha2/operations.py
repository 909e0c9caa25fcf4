"""The commands of the SHA-2 core, and what a set of algorithms needs of it."""

from collections.abc import Collection
from dataclasses import dataclass

from cryptodse.interfaces.core import Operation
from cryptodse.primitives.sha2.constants import NARROW, VARIANTS, WIDE, Family, Variant

VARIANT_BITS = 3
COUNT_BITS = 59  # whole beats of a message of up to 2^64 bits


def _per_variant(name: str, first_code: int) -> dict[Variant, Operation]:
    return {
        variant: Operation(name=f"{name}-{variant.name}", code=first_code + index)
        for index, variant in enumerate(VARIANTS)
    }


START = _per_variant("start", 0)
ABSORB = Operation(name="absorb", code=8)
SAVE = Operation(name="save", code=10)
RESTORE = Operation(name="restore", code=11)
WIPE = Operation(name="wipe", code=12)
KEY = _per_variant("key", 16)
MAC = _per_variant("hmac", 24)


@dataclass(frozen=True)
class Contents:
    """An HMAC brings its plain hash with it, which the driver needs for long keys."""

    variants: tuple[Variant, ...]
    keyed: tuple[Variant, ...]

    @staticmethod
    def of(algorithms: Collection[str]) -> "Contents":
        keyed = tuple(v for v in VARIANTS if f"hmac-{v.name}" in algorithms)
        return Contents(tuple(v for v in VARIANTS if v.name in algorithms or v in keyed), keyed)

    @property
    def families(self) -> list[Family]:
        return [f for f in (NARROW, WIDE) if any(v.family == f for v in self.variants)]

    @property
    def word_bits(self) -> int:
        return self.families[-1].bits

    @property
    def saved_bytes(self) -> int:
        """Eight words of state, then the length so far with the variant."""
        return self.word_bits + 8

    @property
    def operations(self) -> tuple[Operation, ...]:
        keyed = [table[variant] for variant in self.keyed for table in (KEY, MAC)]
        starts = [START[variant] for variant in self.variants]
        if keyed:
            keyed.append(WIPE)
        return (*starts, ABSORB, SAVE, RESTORE, *keyed)
