"""Which kinds a design's firmware has."""

from collections.abc import Iterable

from cryptodse.interfaces.design import Engine
from cryptodse.interfaces.kind import Kind
from cryptodse.kinds.function.kind import FUNCTION
from cryptodse.kinds.hashing.kind import HASH
from cryptodse.kinds.keyed.kind import KEYED
from cryptodse.kinds.random.drbg import CTR_DRBG

# Every design has their calls, so that a library that picks its algorithms at run time links.
_STANDARD = (HASH, KEYED, FUNCTION)


def kinds_of(engines: Iterable[Engine]) -> list[Kind]:
    algorithms = [each for engine in engines for each in engine.primitive.algorithms]
    if any(each.name == CTR_DRBG.runs_on for each in algorithms):  # on a user's AES too
        algorithms.append(CTR_DRBG)
    return [*dict.fromkeys([*_STANDARD, *(each.kind for each in algorithms)])]
