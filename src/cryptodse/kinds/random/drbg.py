"""CTR_DRBG, which runs on a design's AES."""

import random
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from cryptodse.interfaces.algorithm import Algorithm, InputError
from cryptodse.interfaces.calls import (
    Argument,
    Buffer,
    Call,
    CallSequence,
    Exercise,
    Status,
    Symbol,
)
from cryptodse.interfaces.params import Parameter, Params
from cryptodse.interfaces.workload import BYTES
from cryptodse.kinds.random.kind import DRBG_STATE, OUTPUT_BYTES, RANDOM
from cryptodse.kinds.random.openssl import OpenSslDrbg
from cryptodse.kinds.random.request import NEED_BOTH, USUAL_BYTES, RandomRequest

CIPHER = "aes-256-ctr"
SEED_BYTES, MOST_BYTES = 48, 65_536
_SYMBOL = Symbol("cdse_aes_256_ctr")


@dataclass(frozen=True)
class CtrDrbg(Algorithm[RandomRequest]):
    """A timed run instantiates it from given bytes, and makes one request."""

    kind = RANDOM

    @property
    def runs_on(self) -> str:
        return CIPHER

    @property
    def c_names(self) -> tuple[str, ...]:
        return (*super().c_names, *NEED_BOTH)

    @property
    def call_cycles(self) -> int:
        return 500_000

    def typical_cycles(self, workload: Params) -> int:
        return 50_000

    @property
    def size_parameter(self) -> Parameter[int]:
        return replace(BYTES, default=USUAL_BYTES)

    def check(self, params: Params) -> None:
        if not 1 <= (size := params[BYTES]) <= MOST_BYTES:
            raise InputError(BYTES, f"{self.name} gives 1 to {MOST_BYTES:,} bytes, not {size:,}")

    def request(self, workload: Params, rng: random.Random) -> RandomRequest:
        return RandomRequest(rng.randbytes(SEED_BYTES), workload[BYTES])

    def request_from(
        self, data: bytes, options: Mapping[str, Any], settings: Params
    ) -> RandomRequest:
        if not SEED_BYTES <= len(data) <= MOST_BYTES:
            rule = f"{self.name} takes a seed of {SEED_BYTES} to {MOST_BYTES:,} bytes"
            raise InputError(BYTES, f"{rule}, not {len(data):,}")
        size = options.get(OUTPUT_BYTES.name, settings.get(BYTES, USUAL_BYTES))
        if size > MOST_BYTES:
            raise InputError(OUTPUT_BYTES.name, f"{self.name} gives at most {MOST_BYTES:,} bytes")
        return RandomRequest(data, size)

    def workload_of(self, request: RandomRequest) -> Params:
        return Params({BYTES.key: request.size})

    def reference(self, request: RandomRequest) -> bytes:
        return OpenSslDrbg(request.data).generate(request.size)

    def call_sequence(self, request: RandomRequest) -> CallSequence:
        script = _Script()
        script.instantiate(request.data)
        script.generate(request.size)
        return script.call_sequence()

    def exercises(self, rng: random.Random, params: Params) -> list[Exercise]:
        sizes = [(48, 0, 0), (49, 6, 1), (55, 0, 7), (56, 16, 8), (100, 33, 40)]
        return [*(_life(rng, *each) for each in sizes), _misuse(rng)]


class _Script:
    """Builds calls on one generator. With an `rng`, every buffer gets a random alignment."""

    def __init__(self, rng: random.Random | None = None) -> None:
        self._rng = rng
        self._state = Buffer.of_type("generator", DRBG_STATE, working=True)
        self._calls: list[Call] = []
        self._outputs: list[Buffer] = []

    def call_sequence(self) -> CallSequence:
        return CallSequence(tuple(self._calls), tuple(self._outputs))

    def call(self, name: str, *arguments: Argument, returns: Status = Status.OK) -> None:
        self._calls.append(Call(f"cdse_drbg_{name}", (self._state, *arguments), returns))

    def instantiate(self, seed: bytes, personal: bytes = b"", returns: Status = Status.OK) -> None:
        self.call(
            "instantiate", _SYMBOL, *self._input(seed), *self._input(personal), returns=returns
        )

    def reseed(self, entropy: bytes, additional: bytes = b"", returns: Status = Status.OK) -> None:
        self.call("reseed", *self._input(entropy), *self._input(additional), returns=returns)

    def generate(self, size: int, additional: bytes = b"") -> None:
        self._outputs.append(output := Buffer("output", size, misalign=self._misalign()))
        self.call("generate", output, size, *self._input(additional))

    def _input(self, data: bytes) -> tuple[Buffer, int]:
        return Buffer.holding("input", data, self._misalign()), len(data)

    def _misalign(self) -> int:
        return self._rng.randrange(4) if self._rng else 0


def _life(rng: random.Random, seed_bytes: int, personal_bytes: int, extra_bytes: int) -> Exercise:
    """Requests on both sides of a reseeding, with inputs that end at awkward places in a block."""
    script, expected = _Script(rng), b""
    seed, personal = rng.randbytes(seed_bytes), rng.randbytes(personal_bytes)
    script.instantiate(seed, personal)
    reference = OpenSslDrbg(seed, personal)
    for size in (1, 16, 0, 17, 64):
        additional = rng.randbytes(extra_bytes)
        if size:
            script.generate(size, additional)
            expected += reference.generate(size, additional)
        else:
            script.reseed(entropy := rng.randbytes(seed_bytes - 16), additional)
            reference.reseed(entropy, additional)
    name = f"inputs of {seed_bytes}, {personal_bytes} and {extra_bytes} bytes"
    return Exercise(name, script.call_sequence(), expected)


def _misuse(rng: random.Random) -> Exercise:
    script, seed = _Script(rng), rng.randbytes(SEED_BYTES)
    script.instantiate(seed)
    script.instantiate(seed[1:], returns=Status.ERROR_LENGTH)
    script.reseed(bytes(31), returns=Status.ERROR_LENGTH)
    script.call("generate", 0, MOST_BYTES + 1, 0, 0, returns=Status.ERROR_LENGTH)
    script.generate(32)
    script.call("wipe")
    script.call("generate", 0, 1, 0, 0, returns=Status.ERROR_STATE)
    script.reseed(seed, returns=Status.ERROR_STATE)
    name = "wrong lengths, and a wiped generator"
    return Exercise(name, script.call_sequence(), OpenSslDrbg(seed).generate(32))


CTR_DRBG = CtrDrbg("ctr-drbg-aes-256")
