"""A wrong output names its first wrong byte, and the cause if the bytes show one."""

import hashlib
import struct

import pytest

from cryptodse.verify.mismatch import mismatch

RIGHT, INPUT, NOISE = (hashlib.sha256(seed).digest() for seed in (b"right", b"input", b"noise"))
WORDS = struct.unpack("<8I", RIGHT)


def words(*order):
    return struct.pack("<8I", *(WORDS[n] for n in order))


CAUSES = {
    "the bytes are reversed; check a block cipher's `byte_order`": RIGHT[::-1],
    "the bytes are reversed in each block": RIGHT[:16][::-1] + RIGHT[16:][::-1],
    "the 32-bit words are in reverse order;": words(7, 6, 5, 4, 3, 2, 1, 0),
    "the 32-bit words are in reverse order in each block": words(3, 2, 1, 0, 7, 6, 5, 4),
    "the words are swapped in pairs": words(1, 0, 3, 2, 5, 4, 7, 6),
    "the bytes are swapped in each 32-bit word": struct.pack(">8I", *WORDS),
    "the bytes are swapped in each 64-bit word": struct.pack(">4Q", *struct.unpack("<4Q", RIGHT)),
    "it is all zeros": bytes(32),
    "from byte 20 on it is all zeros": RIGHT[:20] + bytes(12),
    "it was never written": b"\xa5" * 32,
    "from byte 16 on it was never written": RIGHT[:16] + b"\xa5" * 16,
    "the input passed through": INPUT,
    "every bit is inverted": bytes(255 - byte for byte in RIGHT),
    "it is shifted, each word coming one place late; check a register core's `read_latency`": (
        bytes(4) + RIGHT[:28]
    ),
    "it is shifted, each word coming one place early": RIGHT[4:] + bytes(4),
    "only the first block is right. A block cipher may need `hold_block": RIGHT[:16] + NOISE[16:],
}


@pytest.mark.parametrize(("cause", "actual"), CAUSES.items(), ids=[each[:40] for each in CAUSES])
def test_a_pattern_is_named(cause, actual):
    assert f". Likely cause: {cause}" in mismatch(actual, RIGHT, INPUT)


def test_noise_gets_its_first_wrong_byte_and_no_guess():
    assert mismatch(RIGHT[:5] + NOISE[5:], RIGHT, INPUT) == (
        "the output differs from the reference from byte 5: "
        f"got {NOISE[5:21].hex()}, expected {RIGHT[5:21].hex()}"
    )


def test_a_wrong_length_says_how_far_it_is_right():
    assert mismatch(RIGHT, RIGHT) is None
    assert mismatch(RIGHT[:8], RIGHT).endswith("the reference 32; they agree as far as both go")
    assert mismatch(RIGHT[:3] + NOISE, RIGHT).endswith("they agree up to byte 3")
