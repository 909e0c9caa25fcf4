"""What the core's algorithms have in common."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from cryptodse.interfaces.calls import Status
from cryptodse.interfaces.core import Command, Operation
from cryptodse.kinds.public_key.algorithm import PublicKey
from cryptodse.kinds.public_key.request import PublicKeyRequest


@dataclass(frozen=True)
class Scheme(PublicKey):
    """An algorithm of the public-key core."""

    @property
    @abstractmethod
    def operations(self) -> Mapping[str, Operation]:
        """The commands that it needs, by their fields in the driver's struct for it."""

    @property
    @abstractmethod
    def c_methods(self) -> Mapping[str, str]:
        """The driver's function for each role."""

    @property
    @abstractmethod
    def c_type(self) -> str:
        """That struct's."""

    @property
    def c_constants(self) -> Mapping[str, str]:
        """Its other fields."""
        return {}

    def command(self, request: PublicKeyRequest) -> Command | None:
        """The one that does all of the request, unless firmware must pad or make a nonce."""
        return None

    def answer(self, request: PublicKeyRequest, output: bytes) -> tuple[Status, bytes]:
        """What the driver makes of that command's output."""
        return Status.OK, output


def hashed(request: PublicKeyRequest, hash_module: Any) -> Any:
    """Its message as PyCryptodome's signers take one, though they only ask it for the digest."""
    hashing = hash_module.new(request.data)
    if request.is_digest:
        hashing.digest = lambda: request.data
    return hashing


def little(size: int, *numbers: int) -> bytes:
    """As the core takes and gives them."""
    return b"".join(each.to_bytes(size, "little") for each in numbers)


def big(size: int, *numbers: int) -> bytes:
    """As the API takes and gives them."""
    return b"".join(each.to_bytes(size) for each in numbers)


def from_little(size: int, data: bytes) -> list[int]:
    return [int.from_bytes(data[n : n + size], "little") for n in range(0, len(data), size)]


def from_big(size: int, data: bytes) -> list[int]:
    return [int.from_bytes(data[n : n + size]) for n in range(0, len(data), size)]
