"""Keccak's algorithms, with PyCryptodome as their reference."""

import importlib
from dataclasses import dataclass
from typing import Literal

from Crypto.Hash import SHAKE128, SHAKE256

from cryptodse.kinds.function.algorithm import Function, Operand
from cryptodse.kinds.hashing.algorithm import Hash
from cryptodse.kinds.hashing.request import HashRequest
from cryptodse.primitives.keccak.constants import PERMUTATION, SPONGES, STATE_BYTES
from cryptodse.primitives.keccak.reference import permute


@dataclass(frozen=True)
class Sha3(Hash):
    """A SHA-3 hash, with PyCryptodome as its reference."""

    @property
    def acvp_name(self) -> str:
        return self.name.upper()

    def reference(self, request: HashRequest) -> bytes:
        module = importlib.import_module(f"Crypto.Hash.{self.name.upper().replace('-', '_')}")
        return module.new(request.data).digest()


@dataclass(frozen=True)
class Shake(Hash):
    """A SHAKE function, with PyCryptodome as its reference."""

    @property
    def acvp_name(self) -> str:
        return self.name.replace("shake", "SHAKE-")

    def reference(self, request: HashRequest) -> bytes:
        module = SHAKE128 if self.name == "shake128" else SHAKE256
        return module.new(request.data).read(self.output_bytes(request))


@dataclass(frozen=True)
class Permutation(Function):
    """Keccak-f[1600] alone, in place."""

    @property
    def work(self) -> Literal["bits"]:
        """Papers give a permutation's throughput in bits of its state."""
        return "bits"

    def compute(self, *operands: bytes) -> bytes:
        return permute(*operands)


ALGORITHMS = (
    *((Sha3 if s.digest_bytes else Shake)(s.name, s.rate, s.digest_bytes) for s in SPONGES),
    Permutation(PERMUTATION, (Operand("state", STATE_BYTES),), None),
)
