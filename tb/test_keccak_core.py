"""The Keccak core alone, on streams that never stall."""

import hashlib
import random

import pytest

from cryptodse.gateware.gearbox import latency_of
from cryptodse.interfaces.core import Command
from cryptodse.primitives.keccak.operations import START
from cryptodse.sim.unit import BuildUnit
from cryptodse.soc.verilog import GenerateCore
from cryptodse.verify.direct import FixedSequence, run_on_core
from tb.designs import point
from tb.runs import full

RATES = {
    "sha3-224": 144,
    "sha3-256": 136,
    "sha3-384": 104,
    "sha3-512": 72,
    "shake128": 168,
    "shake256": 136,
}


def run(cache, folder, commands, *settings):
    design = point("sha3-256", "dma", *settings).design
    sequences = [FixedSequence([command]) for command in commands]
    model = cache.get(BuildUnit(GenerateCore(design)))
    return run_on_core(model, sequences, folder, latency_of(design.engines[0]))


def hashlib_digest(name, message):
    state = hashlib.new(name.replace("-", "_").replace("shake", "shake_"), message)
    return state.digest(RATES[name] + 3) if "shake" in name else state.digest()


@pytest.mark.parametrize("rounds", [1, 2, full(3), full(4), full(6)])
def test_digests_and_cycles_per_block(cache, tmp_path, rounds):
    rng = random.Random(rounds)
    cases = [
        (name, rng.randbytes(size))
        for name, rate in RATES.items()
        for size in (0, 1, rate - 1, rate, rate + 1, 2 * rate)
    ]
    expected = [hashlib_digest(name, message) for name, message in cases]
    commands = [
        Command(START[name], message, len(digest), last=True)
        for (name, message), digest in zip(cases, expected, strict=True)
    ]
    answers = run(cache, tmp_path, commands, f"core.rounds_per_cycle={rounds}")

    assert [answer.output for answer in answers] == expected
    cycles = {(name, len(m)): a.cycles for (name, m), a in zip(cases, answers, strict=True)}
    for name, rate in RATES.items():
        assert cycles[name, 2 * rate] - cycles[name, rate] == rate // 4 + 24 // rounds


def test_a_core_with_one_algorithm_is_right_at_every_length(cache, tmp_path):
    messages = [random.Random(size).randbytes(size) for size in range(2 * 136 + 2)]
    commands = [Command(START["sha3-256"], message, 32, last=True) for message in messages]
    answers = run(cache, tmp_path, commands, "core.algorithms=sha3-256")
    assert [a.output for a in answers] == [hashlib.sha3_256(m).digest() for m in messages]
