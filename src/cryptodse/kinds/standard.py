"""Which kinds a design's firmware has."""

from collections.abc import Iterable

from cryptodse.interfaces.design import Engine
from cryptodse.interfaces.kind import Kind
from cryptodse.kinds.function.kind import FUNCTION
from cryptodse.kinds.hashing.kind import HASH
from cryptodse.kinds.keyed.kind import KEYED

# Every design has their calls, so that a library that picks its algorithms at run time links.
_STANDARD = (HASH, KEYED, FUNCTION)


def kinds_of(engines: Iterable[Engine]) -> list[Kind]:
    own = (algorithm.kind for engine in engines for algorithm in engine.primitive.algorithms)
    return [*dict.fromkeys([*_STANDARD, *own])]
