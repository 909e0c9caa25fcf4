"""Algorithms whose reference is a user's Python function."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from cryptodse.errors import StageError
from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.interfaces.c_source import header
from cryptodse.kinds.function.algorithm import Function
from cryptodse.kinds.hashing.algorithm import Hash
from cryptodse.kinds.hashing.request import HashRequest
from cryptodse.kinds.keyed.algorithm import Keyed
from cryptodse.kinds.keyed.lightweight_vectors import aead_cases, mac_cases
from cryptodse.kinds.keyed.request import KeyedRequest
from cryptodse.user.python_code import BytesFunction, PythonCode
from cryptodse.vectors.cases import Case
from cryptodse.vectors.rsp import Record


@dataclass(frozen=True)
class Timing:
    """What a config says of an algorithm's time. `Algorithm` explains both."""

    call_cycles: int = 0
    time_varies: bool = False


@dataclass(frozen=True)
class _Timed:
    timing: Timing = field(default=Timing(), kw_only=True)

    @property
    def call_cycles(self) -> int:
        return self.timing.call_cycles

    @property
    def time_varies(self) -> bool:
        return self.timing.time_varies


@dataclass(frozen=True)
class OwnHash(_Timed, Hash):
    """A hash whose reference is a user's function of the message."""

    function: BytesFunction

    def reference(self, request: HashRequest) -> bytes:
        return self.function(request.data)


@dataclass(frozen=True)
class OwnKeyed(_Timed, Keyed):
    """A user's AEAD or MAC. `block_bytes` steers the tests and the extrapolation."""

    block_bytes: int

    @property
    def period_bytes(self) -> int:
        return self.block_bytes

    @property
    def boundary_lengths(self) -> list[int]:
        block = self.block_bytes
        around = (block - 1, block, block + 1, 2 * block, 2 * block + 3, 3 * block)
        return sorted({*super().boundary_lengths, *around})


@dataclass(frozen=True)
class OwnAead(OwnKeyed):
    """A user's AEAD.

    Both functions take the key, the nonce, the associated data and their input.

    `seal` gives the ciphertext with its tag. `unseal` gives the plaintext, or `None` for a forgery.
    """

    seal: PythonCode
    unseal: PythonCode

    def transform(self, request: KeyedRequest) -> bytes | None:
        arguments = (request.key, request.iv, request.aad or b"", request.data)
        (tag_bytes,) = self.rules.tag_sizes
        if not request.decrypt:
            return BytesFunction(self.seal, len(request.data) + tag_bytes)(*arguments)
        if (text := self.unseal(*arguments)) is None:
            return None
        return BytesFunction(self.unseal, len(request.data) - tag_bytes).checked(text)

    def inverse(self, encryption: KeyedRequest) -> KeyedRequest:
        """A reference that rejected its own messages would make a right core look wrong."""
        decryption = super().inverse(encryption)
        if self.transform(decryption) != encryption.data:
            raise StageError(f"{self.unseal} does not give back what {self.seal} sealed")
        return decryption

    def cases(self, records: Sequence[Record]) -> Iterable[Case]:
        return aead_cases(records)


@dataclass(frozen=True)
class OwnMac(OwnKeyed):
    """A MAC whose reference is a user's function of the key and the message."""

    function: BytesFunction

    def transform(self, request: KeyedRequest) -> bytes:
        return self.function(request.key, request.data)

    def cases(self, records: Sequence[Record]) -> Iterable[Case]:
        return mac_cases(records)


@dataclass(frozen=True)
class OwnFunction(_Timed, Function):
    """A user's function of fixed operands.

    `function` takes the operands, and so does `legaliser`, which gives legal ones for them.
    """

    function: BytesFunction
    legaliser: PythonCode | None

    def compute(self, *operands: bytes) -> bytes:
        return self.function(*operands)

    def make_legal(self, *operands: bytes) -> Sequence[bytes]:
        if self.legaliser is None:
            return operands
        answer = self.legaliser(*operands)
        legal = answer if isinstance(answer, tuple | list) else [answer]
        if len(legal) != len(operands):
            raise StageError(f"{self.legaliser} must return all {len(operands)} operands")
        pairs = zip(legal, self.operands, strict=True)
        return [BytesFunction(self.legaliser, each.size).checked(data) for data, each in pairs]


def declarations(algorithms: Iterable[Algorithm]) -> str:
    """The header that names them for C."""
    return header('#include "cryptodse.h"\n', "".join(map(_declaration, algorithms)))


def _declaration(algorithm: Algorithm) -> str:
    if isinstance(algorithm, Function):
        return f"{algorithm.prototype};\n"
    assert isinstance(algorithm, Hash | Keyed)
    return f"extern const cdse_{algorithm.kind.name}_algorithm {algorithm.symbol.name};\n"
