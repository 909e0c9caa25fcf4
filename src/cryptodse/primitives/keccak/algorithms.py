"""Keccak's algorithms, with PyCryptodome as their reference."""

import importlib
import random
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from Crypto.Hash import SHAKE128, SHAKE256

from cryptodse.interfaces.algorithm import Algorithm, Forwarding, InputError
from cryptodse.interfaces.calls import Buffer, Call, CallSequence, Exercise
from cryptodse.interfaces.kind import Kind
from cryptodse.interfaces.params import Params
from cryptodse.interfaces.request import Request
from cryptodse.interfaces.workload import BYTES
from cryptodse.kinds.hashing.algorithm import Hash
from cryptodse.kinds.hashing.request import HashRequest
from cryptodse.primitives.keccak.constants import PERMUTATION, SPONGES, STATE_BYTES
from cryptodse.primitives.keccak.reference import permute

_FUNCTION = "cdse_keccak_f1600"


@dataclass(frozen=True)
class Sha3(Hash):
    @property
    def acvp_name(self) -> str:
        return self.name.upper()

    def reference(self, request: HashRequest) -> bytes:
        module = importlib.import_module(f"Crypto.Hash.{self.name.upper().replace('-', '_')}")
        return module.new(request.data).digest()


@dataclass(frozen=True)
class Shake(Hash):
    @property
    def acvp_name(self) -> str:
        return self.name.replace("shake", "SHAKE-")

    def reference(self, request: HashRequest) -> bytes:
        module = SHAKE128 if self.name == "shake128" else SHAKE256
        return module.new(request.data).read(self.output_bytes(request))


@dataclass(frozen=True)
class Permutation(Algorithm):
    """Keccak-f[1600] alone, in place."""

    kind = Kind(name="function")

    def request(self, workload: Params, rng: random.Random) -> Request:
        return Request(rng.randbytes(workload[BYTES]))

    def request_from(self, data: bytes, options: Mapping[str, Any], settings: Params) -> Request:
        return Request(data)

    @property
    def sample_sizes(self) -> tuple[int, ...]:
        return (STATE_BYTES,)

    def check(self, params: Params) -> None:
        if (size := params[BYTES]) != STATE_BYTES:
            raise InputError(BYTES, f"{self.name} takes exactly {STATE_BYTES} bytes, not {size}")

    def reference(self, request: Request) -> bytes:
        return permute(request.data)

    def call_sequence(self, request: Request) -> CallSequence:
        return _permute_in_place(request.data, misalign=0)

    def forwarding(self, number: int) -> Forwarding:
        body = f"return forward_in_place({number}, state);"
        definition = f"int {_FUNCTION}(void *state) {{ {body} }}\n"
        return Forwarding("in_place", _FUNCTION, definition, STATE_BYTES)

    def exercises(self, rng: random.Random, params: Params) -> list[Exercise]:
        states = {misalign: rng.randbytes(STATE_BYTES) for misalign in (0, 1, 2, 3, 4)}
        return [
            Exercise(
                f"in place, {misalign} past alignment",
                _permute_in_place(state, misalign),
                permute(state),
            )
            for misalign, state in states.items()
        ]


def _permute_in_place(data: bytes, misalign: int) -> CallSequence:
    state = Buffer("state", STATE_BYTES, data, misalign=misalign)
    return CallSequence((Call(_FUNCTION, (state,)),), (state,))


ALGORITHMS = (
    *((Sha3 if s.digest_bytes else Shake)(s.name, s.rate, s.digest_bytes) for s in SPONGES),
    Permutation(PERMUTATION),
)
