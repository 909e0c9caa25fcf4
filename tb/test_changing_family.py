"""A live context or key handle that is started again with another family's algorithm."""

import hashlib
import hmac
import itertools
import random
from dataclasses import replace
from types import SimpleNamespace

import pytest
from Crypto.Cipher import AES

from cryptodse.interfaces.calls import Buffer, Call, CallSequence, Exercise, Symbol
from cryptodse.interfaces.design import Design
from cryptodse.kinds.hashing.exercises import Script
from cryptodse.kinds.keyed.kind import KEY_HANDLE
from cryptodse.primitives.aes.primitive import AesPrimitive
from cryptodse.registry import built_in
from tb.designs import ALL_AES, point, three_engines
from tb.runs import errors

SHA2, SHA3 = (built_in().algorithms[name][1] for name in ("sha-256", "sha3-256"))
SECRET = bytes(range(16))


def beside_software(engine, algorithm):
    """Stands for a point. The software adds no hardware, so other tests build the same model."""
    (software,) = point(algorithm, "software").design.engines
    return SimpleNamespace(design=Design((engine, software)))


def mailbox_beside(algorithm):
    chosen = point("sha-256", "mailbox", "core.algorithms=sha-256,hmac-sha-256")
    return beside_software(chosen.design.engines[0], algorithm)


def test_the_old_engine_leaves_the_new_message_alone(run):
    exercises = []
    for (old, new), how in itertools.product([(SHA2, SHA3), (SHA3, SHA2)], ["init", "clone"]):
        script = Script(random.Random(0))
        context = script.init(old)
        script.update(context, 64)
        if how == "init":
            context = script.init(new, reusing=context)
        else:
            original = script.init(new)
            script.update(original, 70)
            context = script.clone(original, onto=context)
        script.update(context, 3)
        script.hash(old, script.message(64))  # the old engine now saves what it thinks it holds
        script.final(context)
        exercises.append(script.exercise(f"{how} of {new.name} over {old.name}"))
    assert errors(run(three_engines(), exercises)) == []


@pytest.mark.parametrize("how", ["init", "clone"])
def test_the_mailbox_gets_its_context_back(run, how):
    """It has room for 16."""
    script = Script(random.Random(0))
    original = script.init(SHA3)
    for _ in range(17):
        context = script.init(SHA2)
        script.update(context, 1)
        if how == "init":
            script.init(SHA3, reusing=context)
        else:
            script.clone(original, onto=context)
    context = script.init(SHA2)
    script.final(context)
    assert errors(run(mailbox_beside("sha3-256"), [script.exercise("")])) == []


def load(handle, algorithm):
    secret = Buffer.holding("key", SECRET)
    return Call("cdse_key_load", (handle, Symbol(f"cdse_{algorithm}"), secret, 16, 0))


def test_the_mailbox_gets_its_key_back(run):
    """It has room for 8."""
    *handles, last = (Buffer.of_type("key handle", KEY_HANDLE) for _ in range(10))
    calls = [load(each, name) for each in handles for name in ("hmac_sha_256", "aes_128_ecb")]
    tag = Buffer("tag", 32)
    calls += [load(last, "hmac_sha_256"), Call("cdse_mac", (last, tag, 0, tag))]
    exercise = Exercise(
        "", CallSequence(tuple(calls), (tag,)), hmac.digest(SECRET, b"", hashlib.sha256)
    )
    assert errors(run(mailbox_beside("aes-128-ecb"), [exercise])) == []


class AesWithABackDoor(AesPrimitive):
    """`use_the_cores_key` encrypts a block under whatever key is in the core."""

    def driver(self, params):
        door = """#include "engine.h"
        int use_the_cores_key(void *x) { return engine_run(OP_ECB_ENCRYPT, 0, x, 16, x, 16); }"""
        return super().driver(params) | {"door.c": door}


def test_the_old_engine_does_not_keep_the_key(run):
    (aes,) = point("aes-128-ecb", "dma", ALL_AES).design.engines
    chosen = beside_software(replace(aes, primitive=AesWithABackDoor()), "hmac-sha-256")
    handle = Buffer.of_type("key handle", KEY_HANDLE)
    before, after = (Buffer("block", 16, bytes(16)) for _ in range(2))
    calls = (
        *(load(handle, "aes_128_ecb"), Call("use_the_cores_key", (before,))),
        *(load(handle, "hmac_sha_256"), Call("use_the_cores_key", (after,))),
    )
    right = AES.new(SECRET, AES.MODE_ECB).encrypt(bytes(16))
    (outcome,) = run(chosen, [Exercise("", CallSequence(calls, (before, after)), right, 16)])
    assert errors([outcome]) == []
    assert outcome.outputs[1] != right
