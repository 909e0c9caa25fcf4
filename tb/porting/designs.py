"""Chips that have every coupling between them, and exercises for them."""

import random
from dataclasses import replace

from cryptodse.interfaces.params import Params
from cryptodse.kinds.hashing.exercises import interleaved
from cryptodse.registry import built_in
from tb.designs import point

HELD = {
    "keccak": ["sha3-256", "shake128", "keccak-f1600"],
    "sha2": ["sha-256", "sha-512", "hmac-sha-256"],
    "aes": [f"aes-128-{mode}" for mode in ("gcm", "ccm", "cbc", "ctr", "xts", "cmac")],
}
CHIPS = {
    "first": {"keccak": "dma", "sha2": "tight", "aes": "mailbox"},
    "second": {"keccak": "mailbox", "sha2": "rocc", "aes": "mmio"},
    "third": {"keccak": "tight", "sha2": "coprocessor", "aes": "tight"},
}


def design_of(couplings, *settings):
    for family, coupling in couplings.items():
        if family != "sha2":
            settings += (f"engines.{family}.coupling={coupling}",)
        if family != "keccak" and coupling != "software":
            settings += (f"engines.{family}.core.algorithms={','.join(HELD[family])}",)
    return point("sha-256", couplings["sha2"], *settings).design


def exercises_of(*names, every=1):
    """Every so many of the algorithms' own exercises, whose buffers have random alignments."""
    algorithms = {each.name: each for family in built_in().primitives for each in family.algorithms}
    rng, found = random.Random(0), []
    for name in names:
        exercises = algorithms[name].exercises(rng, Params())
        if name in ("sha3-256", "sha-256"):
            exercises.append(interleaved([algorithms[name]], rng))
        short = [e for e in exercises if sum(b.size for b in e.sequence.buffers) < 30_000]
        found += [replace(each, name=f"{name}, {each.name}") for each in short[::-every]]
    return found
