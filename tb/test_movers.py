"""`rocc`, `mailbox`, wide buses and the other Keccak cores, with firmware on the real CPUs."""

import random
import struct

import pytest

from cryptodse.interfaces.calls import Buffer, Call, CallSequence, Exercise, Status
from cryptodse.interfaces.memory_map import GUEST_BASE, RAM_END
from cryptodse.kinds.hashing.exercises import interleaved
from cryptodse.primitives.keccak.algorithms import ALGORITHMS as KECCAK
from cryptodse.primitives.sha2.algorithms import HASHES
from tb.designs import point
from tb.runs import ROUGH, errors, full, workload_of

SHA2 = "core.algorithms=sha-256,hmac-sha-256"
AES = "core.algorithms=aes-256-ecb,aes-256-cbc,aes-256-ctr"
BUFFERED = "core.input_buffer=true system.bus_bits=128"
ALL_KECCAK = [each.name for each in KECCAK]


def cycles(run, algorithm, design, size, *more):
    chosen = point(algorithm, *design.split(), f"workload.bytes={size}", *more)
    outcomes = run(chosen, [workload_of(chosen)])
    assert errors(outcomes) == []
    return outcomes[0].cycles


@pytest.mark.parametrize(
    ("design", "algorithms"),
    [
        (f"rocc {AES}", ["aes-256-ecb", "aes-256-cbc", "aes-256-ctr"]),
        (f"rocc {AES} rocc.command=block", ["aes-256-ecb", "aes-256-cbc", "aes-256-ctr"]),
        (f"mailbox {SHA2}", ["sha-256", "hmac-sha-256"]),
        (f"dma {BUFFERED}", ALL_KECCAK),
        ("dma core.fold=25", ["shake128", "keccak-f1600"]),
        full("mmio core.fold=50", ALL_KECCAK),
        full("rocc rocc.command=block", ALL_KECCAK[:-1]),
        full("dma system.bus_bits=64", ALL_KECCAK),
        full("coprocessor core.input_buffer=true", ALL_KECCAK),
        full(f"mailbox {BUFFERED}", ALL_KECCAK),
        full("mailbox system.bus_bits=128", ["aes-128-gcm"]),
        full("mailbox", ["aes-256-cbc"]),
    ],
    ids=lambda value: value[:60] if isinstance(value, str) else "",
)
def test_the_api_under_stalls_and_interrupts(run, design, algorithms):
    rng, points = random.Random(design), [point(name, *design.split()) for name in algorithms]
    exercises = [each for p in points for each in p.algorithm.exercises(rng, p.params)]
    if "sha3-256" in algorithms:
        exercises.append(interleaved(KECCAK[:-1], rng, steps=60))
    elif "sha-256" in algorithms:
        exercises.append(interleaved([[*HASHES.values()][1]], rng, steps=60))
    assert errors(run(points[0], exercises, ROUGH)) == []


def test_roccs_cycles_for_each_further_block(run):
    for command, each in (("block", 39), ("batch", 15)):
        design = f"rocc {AES} rocc.command={command}"
        few, more = (cycles(run, "aes-256-ecb", design, 16 * n) for n in (10, 20))
        assert more - few == 10 * each


def test_a_buffered_sha3_512_takes_25_cycles_a_block(run):
    assert 25 * 911 <= cycles(run, "sha3-512", f"dma {BUFFERED}", 64 << 10) <= 25.2 * 911


def test_a_folded_keccak_takes_1225_cycles_a_permutation(run):
    few, more = (cycles(run, "sha3-512", "dma core.fold=25", 72 * n) for n in (6, 12))
    assert more - few == 6 * (1225 + 18)


def test_the_mailbox_reaches_85_percent_of_the_cores_limit(run):
    assert 65 * 256 / cycles(run, "sha-256", f"mailbox {SHA2}", 16 << 10) >= 0.85


def test_malformed_descriptors_get_an_error_and_harm_nothing(run):
    """Buffers are named by address here: 0x2000 is shared RAM that the request only reads."""
    shared, spare = 0x2000, RAM_END - 0x100
    hashing, key_load, mac, sha_256, hmac = 1, 7, 13, 1, 5

    def ask(*fields, returns=Status.ERROR_REQUEST, misalign=0):
        words = struct.pack("<11I", *fields, *[0] * (11 - len(fields)))
        return Call("cdse_mailbox_call", (Buffer.holding("descriptor", words, misalign),), returns)

    well_formed = (hashing, sha_256, 0, shared, 8, spare, 32)
    calls = [
        ask(*well_formed, returns=Status.OK),
        ask(*well_formed, misalign=2),
        *(Call("cdse_mailbox_call", (at,), Status.ERROR_REQUEST) for at in (0, GUEST_BASE)),
        ask(0),
        ask(99),
        ask(hashing, 99, 0, shared, 8, spare, 32),
        ask(hashing, hmac, 0, shared, 8, spare, 32),
        ask(hashing, sha_256, 0, GUEST_BASE, 8, spare, 32),
        ask(hashing, sha_256, 0, shared, 8, GUEST_BASE, 32),
        ask(hashing, sha_256, 0, shared, 2**32 - 4, spare, 32),
        ask(hashing, sha_256, 0, shared, 8, RAM_END - 31, 32),
        ask(mac, 0, 1234, shared, 8, spare),
        ask(key_load, hmac, 1234, GUEST_BASE, 16),
        *(ask(key_load, hmac, name, shared, 16, returns=Status.OK) for name in range(1, 9)),
        ask(key_load, hmac, 9, shared, 16),
        ask(mac, 0, 8, shared, 8, RAM_END - 31),
        ask(mac, 0, 8, shared, 8, RAM_END - 32, returns=Status.OK),
    ]
    chosen = point("sha-256", "mailbox", SHA2)
    after = workload_of(chosen)
    sequence = CallSequence((*calls, *after.sequence.calls), after.sequence.outputs)
    assert errors(run(chosen, [Exercise("", sequence, after.expected)])) == []


def test_the_hosts_key_handle_holds_no_key(run):
    chosen = point("hmac-sha-256", "mailbox", SHA2)
    sequence = workload_of(chosen).sequence
    handle = next(buffer for buffer in sequence.buffers if buffer.working)
    watching = Exercise("", CallSequence(sequence.calls, (handle,)), b"", compared_bytes=0)
    (outcome,) = run(chosen, [watching])
    assert len(set(outcome.output[8:])) == 1  # the poison, untouched
