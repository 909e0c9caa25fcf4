"""Test vectors: the records of a NIST CAVP file, and the cases that an algorithm makes of them."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Mapping
from dataclasses import dataclass

from cryptodse.errors import UsageError
from cryptodse.interfaces.acvp import AcvpTest
from cryptodse.interfaces.request import Request, from_hex

# Reasons to skip a case, which several readers give.
NOT_WHOLE_BYTES, OUT_OF_RANGE = "not whole bytes", "length out of range"


@dataclass(frozen=True)
class Record:
    """A paragraph of `Name = value` lines under the `[...]` headers in force.

    Names are in lower case. A bare word, such as FAIL, is a name with an empty value.
    """

    path: str
    line: int
    fields: Mapping[str, tuple[str, int]]  # each value with its line
    headers: Mapping[str, tuple[str, int]]

    def __contains__(self, name: str) -> bool:
        return name in self.fields or name in self.headers

    def _lookup(self, name: str) -> tuple[str, str]:
        if name not in self:
            raise UsageError(f"{self.path}:{self.line}: this case has no {name}")
        value, line = self.fields.get(name) or self.headers[name]
        return value, f"{self.path}:{line}: {name}"

    def text(self, name: str) -> str:
        return self._lookup(name)[0]

    def hex(self, name: str) -> bytes:
        return from_hex(*self._lookup(name))

    def number(self, name: str) -> int:
        value, place = self._lookup(name)
        if not (value.isascii() and value.isdigit() and len(value) < 20):
            raise UsageError(f"{place}: '{value[:40]}' is not a whole number")
        return int(value)

    def sized(self, name: str, size: int) -> bytes:
        """A field whose length the file states. It writes an empty one as 00."""
        value = self.hex(name)
        if size == 0 and value in (b"", b"\0"):
            return b""
        if len(value) != size:
            raise UsageError(
                f"{self._lookup(name)[1]} has {len(value)} bytes, but should have {size}"
            )
        return value

    def __str__(self) -> str:
        label = next((name for name in ("count", "len") if name in self.fields), None)
        return f"{self.path}:{self.line}" + (f" ({label} = {self.text(label)})" if label else "")


@dataclass(frozen=True)
class Vector:
    """A request with its known answer.

    With `compared_bytes`, the file gives only that much of the output. With `must_differ`,
    `expected` is a wrong MAC, which the output must not equal.
    """

    record: Record | AcvpTest
    request: Request
    expected: bytes
    compared_bytes: int | None = None
    must_differ: bool = False


@dataclass(frozen=True)
class MonteCarlo(ABC):
    """A checkpoint of a long chain, in which each request is made from earlier outputs."""

    record: Record | AcvpTest
    expected: bytes

    @abstractmethod
    def chain(self) -> Generator[Request, bytes, bytes]:
        """Yield requests, receive their outputs, and return the value to check."""


@dataclass(frozen=True)
class Skipped:
    """A case of a vector file that cannot be run."""

    record: Record | AcvpTest
    reason: str


Case = Vector | MonteCarlo | Skipped
