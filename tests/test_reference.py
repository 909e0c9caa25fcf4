"""The references are checked against a second, unrelated implementation."""

import hashlib
import random

import pytest

from cryptodse.interfaces.request import Request
from cryptodse.primitives.keccak.algorithms import ALGORITHMS
from cryptodse.primitives.keccak.reference import permute


def test_a_sponge_on_the_permutation_model_is_shake128():
    message = random.Random(0).randbytes(167)
    state = (message + b"\x9f").ljust(200, b"\0")
    output = b""
    for _ in range(3):
        state = permute(state)
        output += state[:168]
    assert output == ALGORITHMS[4].reference(Request(message, output_bytes=3 * 168))


@pytest.mark.parametrize("algorithm", ALGORITHMS[:-1], ids=lambda algorithm: algorithm.name)
def test_each_name_has_the_right_reference_and_sizes(algorithm):
    other = hashlib.new(algorithm.name.replace("-", "_").replace("shake", "shake_"), b"abc")
    expected = other.digest() if other.digest_size else other.digest(50)
    assert algorithm.reference(Request(b"abc", output_bytes=50)) == expected
    assert (algorithm.block_bytes, algorithm.digest_bytes or 0) == (
        other.block_size,
        other.digest_size,
    )
