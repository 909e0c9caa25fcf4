"""PyCryptodome's ChaCha20, Poly1305 and AEAD, and inputs that test Poly1305's carries."""

import random

from Crypto.Cipher import ChaCha20, ChaCha20_Poly1305
from Crypto.Hash.Poly1305 import Poly1305_MAC

from cryptodse.kinds.keyed.reference import aead_answer
from cryptodse.kinds.keyed.request import KeyedRequest
from cryptodse.primitives.chacha.operations import MAC_BLOCK, STREAM_BLOCK, TAG_BYTES

PRIME = (1 << 130) - 5
STEERING_BYTES = 5 * MAC_BLOCK  # of `blocks_reaching`
_CLAMP = 0x0FFFFFFC_0FFFFFFC_0FFFFFFC_0FFFFFFF


def chacha20(key: bytes, iv: bytes, data: bytes) -> bytes:
    """PyCryptodome stops a block early with a 12-byte nonce, so this is the form with 8.

    Its 64-bit counter is the RFC's counter and the nonce's first word.
    """
    cipher = ChaCha20.new(key=key, nonce=iv[8:])
    cipher.seek(STREAM_BLOCK * int.from_bytes(iv[:8], "little"))
    return cipher.encrypt(data)


def poly1305(key: bytes, data: bytes) -> bytes:
    return Poly1305_MAC(key[:16], key[16:], data).digest()


def aead(request: KeyedRequest) -> bytes | None:
    """`None` if the tag is wrong."""
    cipher = ChaCha20_Poly1305.new(key=request.key or b"", nonce=request.iv)
    return aead_answer(cipher, request, TAG_BYTES)


def r_of(one_time_key: bytes) -> int:
    return int.from_bytes(one_time_key[:16], "little") & _CLAMP


def polynomial(r: int, data: bytes, start: int = 0) -> int:
    """The sum after these blocks, each padded with zeros."""
    total = start
    for at in range(0, len(data), MAC_BLOCK):
        block = int.from_bytes(data[at : at + MAC_BLOCK], "little") + (1 << 128)
        total = (total + block) * r % PRIME
    return total


def blocks_reaching(total: int, r: int, rng: random.Random, after: bytes = b"") -> bytes:
    """Blocks that bring the sum to `total`, once the blocks `after` have followed them.

    All but the last are random. They are four, so that they reach every sum even if r is 1.
    """
    inverse = pow(r, -1, PRIME)
    for at in reversed(range(0, len(after), MAC_BLOCK)):
        block = int.from_bytes(after[at : at + MAC_BLOCK], "little") + (1 << 128)
        total = (total * inverse - block) % PRIME
    while True:  # a quarter of all values are blocks
        first = rng.randbytes(4 * MAC_BLOCK)
        last = (total * inverse - polynomial(r, first) - (1 << 128)) % PRIME
        if last < 1 << 128:
            return first + last.to_bytes(MAC_BLOCK, "little")


# Before its last reduction, a sum below 5 may stand at the prime or above, yet below 2^130.
AWKWARD_SUMS = {
    "0": 0,
    "4": 4,
    "5": 5,
    "2^128 - 1": (1 << 128) - 1,
    "2^128": 1 << 128,
    "the prime less 1": PRIME - 1,
}
