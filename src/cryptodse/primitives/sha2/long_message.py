"""Messages that pretend to be far along, to try the length counter beyond any real message.

Only this knows the format of a saved state, and only tests use it.
"""

import struct
from dataclasses import dataclass

from cryptodse.kinds.hashing.request import HashRequest
from cryptodse.primitives.sha2.algorithms import Sha2Hash
from cryptodse.primitives.sha2.constants import ROUND_CONSTANTS, VARIANTS, Variant
from cryptodse.primitives.sha2.operations import COUNT_BITS


@dataclass(frozen=True)
class LongMessageHash(Sha2Hash):
    """Starts from the initial value, but pads as though `skipped` bytes had gone before.

    PyCryptodome cannot do that, so this is FIPS 180-4 section 6 step by step.
    """

    variant: Variant
    skipped: int

    @staticmethod
    def of(variant: Variant, skipped: int) -> "LongMessageHash":
        block = variant.family.block_bytes
        return LongMessageHash(variant.name, block, variant.digest_bytes, variant, skipped)

    @staticmethod
    def from_saved(saved: bytes) -> "LongMessageHash":
        low, high = struct.unpack(">2I", saved[-8:])
        index, beats = divmod(high << 32 | low, 1 << COUNT_BITS)
        return LongMessageHash.of(VARIANTS[index], 4 * beats)

    def saved(self, word_bits: int) -> bytes:
        words = [word << word_bits - self.variant.family.bits for word in self.variant.initial]
        count = VARIANTS.index(self.variant) << COUNT_BITS | self.skipped // 4
        state = b"".join(word.to_bytes(word_bits // 8, "big") for word in reversed(words))
        return state + struct.pack(">2I", count & 0xFFFF_FFFF, count >> 32)

    def reference(self, request: HashRequest) -> bytes:
        size, block = self.variant.family.bits // 8, self.block_bytes
        length = (8 * (self.skipped + len(request.data))).to_bytes(2 * size, "big")
        zeros = -(len(request.data) + 1 + len(length)) % block
        padded = request.data + b"\x80" + bytes(zeros) + length
        words = [int.from_bytes(padded[n : n + size], "big") for n in range(0, len(padded), size)]
        state = list(self.variant.initial)
        for start in range(0, len(words), 16):
            state = self._compress(state, words[start : start + 16])
        return b"".join(word.to_bytes(size, "big") for word in state)[: self.digest_bytes]

    def _compress(self, state: list[int], w: list[int]) -> list[int]:
        family = self.variant.family
        bits, mask = family.bits, (1 << family.bits) - 1

        def sigma(x: int, amounts: tuple[int, int, int], *, small: bool = False) -> int:
            a, b, c = ((x >> n | x << bits - n) & mask for n in amounts)
            return a ^ b ^ (x >> amounts[2] if small else c)

        a, b, c, d, e, f, g, h = state
        for t, constant in enumerate(ROUND_CONSTANTS[: family.rounds]):
            if t >= 16:
                early = sigma(w[-15], family.small_sigma0, small=True)
                w.append(
                    w[-16] + early + w[-7] + sigma(w[-2], family.small_sigma1, small=True) & mask
                )
            first = (
                h + sigma(e, family.big_sigma1) + (e & f ^ ~e & g) + (constant >> 64 - bits) + w[t]
            )
            second = sigma(a, family.big_sigma0) + (a & b ^ a & c ^ b & c)
            a, b, c, d, e, f, g, h = first + second & mask, a, b, c, d + first & mask, e, f, g
        return [old + new & mask for old, new in zip(state, (a, b, c, d, e, f, g, h), strict=True)]
