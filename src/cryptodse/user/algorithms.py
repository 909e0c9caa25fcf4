"""Algorithms whose reference is a user's Python function."""

from collections.abc import Iterable
from dataclasses import dataclass

from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.interfaces.c_source import header
from cryptodse.kinds.hashing.algorithm import Hash
from cryptodse.kinds.hashing.request import HashRequest
from cryptodse.kinds.keyed.algorithm import Keyed
from cryptodse.user.python_code import BytesFunction


@dataclass(frozen=True)
class OwnHash(Hash):
    """A hash whose reference is a user's function."""

    function: BytesFunction

    def reference(self, request: HashRequest) -> bytes:
        return self.function(request.data)


def declarations(algorithms: Iterable[Algorithm]) -> str:
    """The header that names them for C."""
    kinds = ((each, kind) for each in algorithms for kind in (Hash, Keyed))
    lines = (
        f"extern const cdse_{kind.__name__.lower()}_algorithm {each.symbol.name};\n"
        for each, kind in kinds
        if isinstance(each, kind)
    )
    return header('#include "cryptodse.h"\n', "".join(lines))
