"""The SHA-2 core alone, on streams that never stall."""

import hashlib

import pytest

from cryptodse.gateware.gearbox import latency_of
from cryptodse.interfaces.core import Command
from cryptodse.primitives.sha2.operations import ABSORB, START
from cryptodse.verify.direct import FixedSequence, run_on_core
from tb.designs import ALL_SHA2, subject
from tb.runs import full

STARTS = {variant.name: operation for variant, operation in START.items()}


@pytest.mark.parametrize(
    "settings",
    ["", full("core.input_buffer=true"), full("core.rounds_per_cycle=2 core.input_buffer=true")],
)
@pytest.mark.parametrize(("old", "new"), [("sha-512", "sha-256"), ("sha-256", "sha-512")])
def test_a_message_may_start_in_any_round_of_an_abandoned_one(cache, tmp_path, settings, old, new):
    """The word size changes under the running block, and with it the number of rounds."""
    chosen = subject("sha-256", "core", ALL_SHA2, *settings.split())
    digest = hashlib.new(new.replace("-", ""), b"abc").digest()
    abandoned = Command(STARTS[old], bytes(256))
    wanted = Command(STARTS[new], b"abc", len(digest), last=True)
    sequences = [
        FixedSequence([abandoned, *[Command(ABSORB)] * pause, wanted]) for pause in range(80)
    ]
    answers = run_on_core(cache.get(chosen.unit()), sequences, tmp_path, latency_of(chosen.engine))
    assert [pause for pause, each in enumerate(answers) if each.output != digest] == []
