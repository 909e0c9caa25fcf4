"""Make up the data that a trace leaves out, and plan all of its calls."""

import random
from collections.abc import Iterable
from dataclasses import replace

from cryptodse.interfaces.calls import Buffer
from cryptodse.interfaces.design import Design
from cryptodse.interfaces.params import Params
from cryptodse.interfaces.workload import BYTES
from cryptodse.kinds.keyed.algorithm import Keyed
from cryptodse.kinds.public_key.algorithm import PublicKey
from cryptodse.kinds.public_key.request import PublicKeyRequest
from cryptodse.trace.operations import Operation
from cryptodse.trace.places import Allocate
from cryptodse.trace.planner import Inputs, Planner, Step


def planner_for(design: Design, allocate: Allocate) -> Planner:
    whole = (e for e in design.engines if e.coupling.has_core and not e.primitive.takes_parts)
    names = [algorithm.name for each in whole for algorithm in each.primitive.algorithms]
    return Planner(allocate, has_mailbox=design.guest is not None, only_whole=names)


def replay(operations: Iterable[Operation], design: Design, seed: int) -> list[Step]:
    """Every design gets the same data. Each tag and signature that is checked is right."""
    rng = random.Random(seed)
    planner = planner_for(design, lambda c_type, _: Buffer.of_type(c_type, c_type, working=True))
    return [planner.plan(each, _inputs(each, planner, rng)) for each in operations]


def _inputs(operation: Operation, planner: Planner, rng: random.Random) -> Inputs:
    algorithm = operation.algorithm
    if isinstance(algorithm, PublicKey):
        return _for_public_key(algorithm, operation, rng)
    inputs = Inputs(rng.randbytes(operation.bytes), aad=rng.randbytes(operation.aad_bytes))
    if not isinstance(algorithm, Keyed):
        return inputs
    if operation.verb == "load":
        return Inputs(key=rng.randbytes(algorithm.rules.key_bytes or 0))
    inputs = replace(inputs, iv=rng.randbytes(operation.iv_bytes) or _usual_iv(algorithm, rng))
    if operation.verb == "open":
        return replace(inputs, data=algorithm.reference(planner.request_for(operation, inputs)))
    return inputs


def _usual_iv(algorithm: Keyed, rng: random.Random) -> bytes:
    if algorithm.rules.kind != "cipher":
        return b""
    return algorithm.message(Params().updated({BYTES: 0}), b"", rng).iv or b""


def _for_public_key(algorithm: PublicKey, operation: Operation, rng: random.Random) -> Inputs:
    if operation.verb in ("load", "keygen"):
        return Inputs(key=algorithm.draw_private_key(rng))
    if operation.verb == "derive":
        return Inputs(algorithm.public_key_of(algorithm.draw_private_key(rng)))
    digest, salt = rng.randbytes(algorithm.sizes.digest), rng.randbytes(operation.salt_bytes)
    if operation.verb != "verify":
        return Inputs(digest, salt=salt)
    secret = algorithm.draw_private_key(rng)
    signature = algorithm.reference(
        PublicKeyRequest(digest, "sign", secret, salt=salt, is_digest=True)
    )
    return Inputs(digest, algorithm.public_key_of(secret), signature=signature)
