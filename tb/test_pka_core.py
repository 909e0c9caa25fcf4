"""The public-key core alone, against Python's integers and PyCryptodome."""

import random

import pytest

from cryptodse.gateware.gearbox import latency_of
from cryptodse.primitives.pka.model import drawn_command, output_of
from cryptodse.verify.checks import checks_of
from cryptodse.verify.direct import FixedSequence, run_on_core
from tb.designs import subject
from tb.pka import pka_subject
from tb.runs import full


@pytest.mark.parametrize(
    ("algorithm", "bits", "draws"),
    [
        full("x25519", 64, 6),
        full("x25519", 32, 2),
        full("ecdsa-p384", 64, 3),
        full("ecdsa-p384", 32, 1),
    ],
)
def test_every_operation_on_awkward_numbers(cache, tmp_path, algorithm, bits, draws):
    """Each takes the same cycles for all of them, and fewer than the core declares."""
    check_operations(
        cache, tmp_path, pka_subject(algorithm, f"core core.multiplier_bits={bits}"), draws
    )


@pytest.mark.parametrize("algorithm", ["x25519", full("ecdsa-p256"), full("rsa-1024-pkcs1")])
def test_the_narrowest_core(cache, tmp_path, algorithm):
    check_operations(cache, tmp_path, subject(algorithm, "core", "core.multiplier_bits=16"), 1)


def check_operations(cache, folder, chosen, draws):
    engine, rng = chosen.engine, random.Random(draws)
    operations = engine.primitive.operations(engine.params)
    commands = [drawn_command(each, rng) for each in operations for _ in range(draws)]
    sequences = [FixedSequence([each]) for each in commands]
    unit = cache.get(chosen.unit())
    answers = run_on_core(unit, sequences, folder, latency_of(engine), settles=False)
    pairs = list(zip(commands, answers, strict=True))
    assert [str(command) for command, answer in pairs if answer.output != output_of(command)] == []
    assert len({(command.operation, answer.cycles) for command, answer in pairs}) == len(operations)
    assert 0.95 < max(answer.cycles for answer in answers) / latency_of(engine) <= 1


@pytest.mark.parametrize(
    ("algorithm", "design"),
    [
        ("x25519", "tight"),
        full("x25519", "tight system.cpu=cva6"),
        full("x25519", "core"),
        full("rsa-1024-pkcs1", "core"),
        full("x25519", "dma"),
        full("x25519", "mmio"),
    ],
)
def test_the_kits_benches(cache, tmp_path, algorithm, design):
    (check,) = [
        each for each in checks_of(subject(algorithm, *design.split())) if each.name == "unit"
    ]
    findings = check.run(cache, tmp_path)
    assert "coverage" in [each.check for each in findings]
    assert [problem for each in findings for problem in each.problems] == []
