"""The messages between the provider and us.

A message is a list of byte strings, each after its length, and all after theirs. A request begins
with its method and the address of a context, and an answer with a `Verdict`.
"""

import struct
import sys
from collections.abc import Sequence
from enum import IntEnum
from io import BufferedIOBase

_LENGTH = struct.Struct("=Q")


class Verdict(IntEnum):
    """As in `provider/provider.h`."""

    FAILED = 0
    DONE = 1
    ON_HOST = 2
    LEFT_ALONE = 3


class RefusedError(Exception):
    """A call fails as it would in any provider, as on a wrong tag. The chip is not at fault."""


Answer = Sequence[bytes | int]


def number(field: bytes) -> int:
    """Also one of OpenSSL's big numbers."""
    return int.from_bytes(field, sys.byteorder)


def parameters(fields: Sequence[bytes]) -> dict[str, bytes]:
    return {name.decode(): value for name, value in zip(fields[::2], fields[1::2], strict=True)}


def receive(stream: BufferedIOBase) -> list[bytes] | None:
    """`None` once the process has gone."""
    size = number(stream.read(_LENGTH.size))
    whole, fields, start = stream.read(size), [], 0
    if not size or len(whole) < size:
        return None
    while start < size:
        end = start + _LENGTH.size + _LENGTH.unpack_from(whole, start)[0]
        fields.append(whole[start + _LENGTH.size : end])
        start = end
    return fields


def encoded(answer: Answer) -> bytes:
    fields = (_LENGTH.pack(each) if isinstance(each, int) else each for each in answer)
    whole = b"".join(_LENGTH.pack(len(field)) + field for field in fields)
    return _LENGTH.pack(len(whole)) + whole
