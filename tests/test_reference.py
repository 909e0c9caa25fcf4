"""The references are checked against a second, unrelated implementation."""

import hashlib
import random

import pytest

from cryptodse.kinds.hashing.request import HashRequest
from cryptodse.kinds.keyed.request import KeyedRequest
from cryptodse.primitives.aes import circuit, field, reference
from cryptodse.primitives.keccak.algorithms import ALGORITHMS
from cryptodse.primitives.keccak.reference import permute
from cryptodse.primitives.sha2.algorithms import HASHES
from cryptodse.primitives.sha2.constants import VARIANTS
from cryptodse.primitives.sha2.long_message import LongMessageHash


def test_a_sponge_on_the_permutation_model_is_shake128():
    message = random.Random(0).randbytes(167)
    state = (message + b"\x9f").ljust(200, b"\0")
    output = b""
    for _ in range(3):
        state = permute(state)
        output += state[:168]
    assert output == ALGORITHMS[4].reference(HashRequest(message, output_bytes=3 * 168))


@pytest.mark.parametrize("algorithm", ALGORITHMS[:-1], ids=lambda algorithm: algorithm.name)
def test_each_name_has_the_right_reference_and_sizes(algorithm):
    other = hashlib.new(algorithm.name.replace("-", "_").replace("shake", "shake_"), b"abc")
    expected = other.digest() if other.digest_size else other.digest(50)
    assert algorithm.reference(HashRequest(b"abc", output_bytes=50)) == expected
    assert (algorithm.block_bytes, algorithm.digest_bytes or 0) == (
        other.block_size,
        other.digest_size,
    )


@pytest.mark.parametrize(
    ("table", "maps"),
    [
        (field.SBOX, {"after": field.AFFINE}),
        (field.INVERSE_SBOX, {"before": field.UNDO_AFFINE}),
        (field.INVERSE, {}),
    ],
    ids=["forward", "inverse", "shared"],
)
def test_each_sbox_circuit_is_right_for_every_byte(table, maps):
    assert (field.SBOX[0x53], field.INVERSE_SBOX[0x63]) == (0xED, 0)  # FIPS 197
    gates = circuit.inversion(**maps)
    for byte in range(256):
        bits = [byte >> n & 1 for n in range(8)] + [1]
        for kind, a, b in gates.gates:
            bits.append(bits[a] & bits[b] if kind == "&" else bits[a] ^ bits[b])
        assert sum(bits[signal] << n for n, signal in enumerate(gates.outputs)) == table[byte]


def test_the_chosen_gcm_iv_makes_the_counter_wrap_in_32_bits_where_ctr_carries():
    key, upper = bytes(range(16)), bytes(range(12))
    iv = reference.iv_for_counter(key, upper + b"\xff" * 4)
    stream = reference.aead("gcm", KeyedRequest(bytes(16), key=key, iv=iv, tag_bytes=16))[:16]
    assert stream == reference.cipher("ecb", key, b"", upper + bytes(4), decrypt=False)
    assert (
        stream != reference.cipher("ctr", key, upper + b"\xff" * 4, bytes(32), decrypt=False)[16:]
    )


@pytest.mark.parametrize("variant", VARIANTS, ids=lambda variant: variant.name)
def test_the_far_along_model_is_sha2_when_it_skips_nothing(variant):
    message = random.Random(0).randbytes(250)
    expected = hashlib.new(variant.name.replace("-", "", 1).replace("-", "_"), message).digest()
    assert LongMessageHash.of(variant, 0).reference(HashRequest(message)) == expected
    assert HASHES[variant].reference(HashRequest(message)) == expected
