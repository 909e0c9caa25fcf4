"""Keccak's algorithms, with PyCryptodome as their reference."""

import importlib
from dataclasses import dataclass

from Crypto.Hash import SHAKE128, SHAKE256

from cryptodse.interfaces.algorithm import Algorithm, InputError, Request
from cryptodse.interfaces.calls import Buffer, Call, Program
from cryptodse.interfaces.params import Params
from cryptodse.primitives.hashing import Hash
from cryptodse.primitives.keccak.constants import PERMUTATION, SPONGES, STATE_BYTES
from cryptodse.primitives.keccak.reference import permute


@dataclass(frozen=True)
class Sha3(Hash):
    def reference(self, request: Request) -> bytes:
        module = importlib.import_module(f"Crypto.Hash.{self.name.upper().replace('-', '_')}")
        return module.new(request.data).digest()


@dataclass(frozen=True)
class Shake(Hash):
    def reference(self, request: Request) -> bytes:
        module = SHAKE128 if self.name == "shake128" else SHAKE256
        return module.new(request.data).read(self.output_bytes(request))


@dataclass(frozen=True)
class Permutation(Algorithm):
    def check(self, workload: Params) -> None:
        if (size := workload["workload.bytes"]) != STATE_BYTES:
            raise InputError(
                "workload.bytes", f"{self.name} takes exactly {STATE_BYTES} bytes, not {size}"
            )

    def reference(self, request: Request) -> bytes:
        return permute(request.data)

    def program(self, request: Request) -> Program:
        state = Buffer("state", STATE_BYTES, request.data)
        return Program((Call("cdse_keccak_f1600", (state,)),), (state,))


ALGORITHMS = (
    *((Sha3 if s.digest_bytes else Shake)(s.name, s.rate, s.digest_bytes) for s in SPONGES),
    Permutation(PERMUTATION),
)
