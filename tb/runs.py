"""Helpers for tests that run firmware."""

import random
from dataclasses import replace

import pytest

from cryptodse.errors import StageError
from cryptodse.interfaces.calls import Exercise
from cryptodse.verify.exercising import CALM

ROUGH = replace(CALM, stall_seed=1, interrupt_seed=2)


def full(*values):
    """A case that only `nox -s full` runs."""
    return pytest.param(*values, marks=pytest.mark.full)


def errors(outcomes):
    assert outcomes
    return [str(outcome) for outcome in outcomes if isinstance(outcome, StageError)]


def workload_of(chosen):
    """The point's workload as an exercise."""
    request = chosen.algorithm.request(chosen.workload, random.Random(0))
    return Exercise(
        "", chosen.algorithm.call_sequence(request), chosen.algorithm.reference(request)
    )
