"""The cases that an algorithm makes of a vector file."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic

from cryptodse.interfaces.algorithm import RequestType
from cryptodse.vectors.acvp_test import AcvpTest
from cryptodse.vectors.rsp import Record

# Reasons to skip a case, which several readers give.
NOT_WHOLE_BYTES, OUT_OF_RANGE = "not whole bytes", "length out of range"
FOREIGN = "not a case for this algorithm"


@dataclass(frozen=True)
class Vector(Generic[RequestType]):
    """A request with its known answer.

    With `compared_bytes`, the file gives only that much of the output. With `must_differ`,
    `expected` is a wrong MAC, which the output must not equal.
    """

    record: Record | AcvpTest
    request: RequestType
    expected: bytes
    compared_bytes: int | None = None
    must_differ: bool = False


@dataclass(frozen=True)
class MonteCarlo(ABC):
    """A checkpoint of a long chain, in which each request is made from earlier outputs."""

    record: Record | AcvpTest
    expected: bytes

    @abstractmethod
    def chain(self) -> Generator[Any, bytes, bytes]:
        """Yield requests, receive their outputs, and return the value to check."""


@dataclass(frozen=True)
class Skipped:
    """A case of a vector file that cannot be run."""

    record: Record | AcvpTest
    reason: str


Case = Vector | MonteCarlo | Skipped


class VectorReader(ABC):
    """The part of an algorithm that understands vector files. Not every algorithm has one."""

    name: str

    @abstractmethod
    def cases(self, records: Sequence[Record]) -> Iterable[Case]:
        """What a file of `Name = value` records asks of it."""

    @property
    def acvp_name(self) -> str | None:
        """Its name in NIST's ACVP files, if it has any."""
        return None

    def acvp_cases(self, test: AcvpTest) -> Iterable[Case]:
        """What a test in a vector set for `acvp_name` asks of it."""
        return [Skipped(test, f"{self.name} has no vector format")]
