"""NIST's vectors: a sample of each file, and in `nox -s full` all of them."""

import random

import pytest

from cryptodse.interfaces.calls import Exercise
from cryptodse.interfaces.request import Request
from cryptodse.verify.exercising import run_exercises
from cryptodse.verify.known_answers import vector_check
from tb.designs import STREAMING, subject
from tb.nist import FILES, NIST

KNOWN_ANSWERS = [(name, path) for name, path in FILES if "Monte" not in path.name]


def file_names(value):
    return getattr(value, "stem", None)


@pytest.fixture
def passes(cache, tmp_path):
    def passes(chosen, path, sample=None):
        (finding,) = vector_check(chosen, path, sample).run(cache, tmp_path)
        assert finding.problems == []
        count, rest = finding.summary.split(" passed, 0 failed, ")
        assert int(count) > 0
        assert sample or rest == "0 skipped"
        print(f"{path.name} on {chosen.name}: {finding.summary}")
        return True

    return passes


@pytest.mark.parametrize(("algorithm", "path"), FILES, ids=file_names)
def test_a_sample_on_the_core(passes, algorithm, path):
    assert passes(subject(algorithm, "core"), path, sample=2 if "Monte" in path.name else 6)


@pytest.mark.parametrize("coupling", [*STREAMING, "tight", "software"])
def test_a_sample_on_the_system(passes, coupling):
    path = NIST / "hashes/SHAKE/SHAKE256VariableOut.rsp"
    assert passes(subject("shake256", coupling), path, sample=6)


@pytest.mark.full
@pytest.mark.parametrize(("algorithm", "path"), FILES, ids=file_names)
def test_every_case_on_the_core(passes, algorithm, path):
    assert passes(subject(algorithm, "core"), path)


@pytest.mark.full
@pytest.mark.parametrize("coupling", [*STREAMING, "tight", "software"])
@pytest.mark.parametrize(("algorithm", "path"), KNOWN_ANSWERS, ids=file_names)
def test_every_case_on_the_system(passes, algorithm, path, coupling):
    # On the CPU, a file of long messages takes a hundred million cycles.
    slow = coupling not in STREAMING and "Long" in path.name
    assert passes(subject(algorithm, coupling), path, sample=3 if slow else None)


@pytest.mark.full
@pytest.mark.parametrize(("algorithm", "path"), KNOWN_ANSWERS, ids=file_names)
def test_the_netlist_whose_luts_are_counted(passes, algorithm, path):
    chosen = subject(algorithm, "dma", netlist="xcup")
    assert passes(chosen, path, sample=3 if "Long" in path.name else None)


@pytest.mark.full
def test_the_largest_payload(cache, tmp_path):
    """Only this takes the length counters through their upper bits."""
    chosen, size = subject("shake128", "dma"), (16 << 20) - 1
    request = Request(random.Random(0).randbytes(size), output_bytes=size)
    exercise = Exercise("", chosen.algorithm.program(request), chosen.algorithm.reference(request))
    (outcome,) = run_exercises(cache, chosen.system(), [exercise], tmp_path)
    assert outcome.output == exercise.expected
