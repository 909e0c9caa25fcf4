"""A source of true random bytes, as an algorithm."""

import random
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from cryptodse.interfaces.algorithm import Algorithm, InputError, MailboxService
from cryptodse.interfaces.calls import Buffer, Call, CallSequence, Exercise, Status
from cryptodse.interfaces.core import MAX_COMMAND_BYTES
from cryptodse.interfaces.params import Parameter, Params
from cryptodse.interfaces.workload import BYTES
from cryptodse.kinds.random import noise
from cryptodse.kinds.random.conditioners import HASH, Conditioned
from cryptodse.kinds.random.kind import OUTPUT_BYTES, RANDOM
from cryptodse.kinds.random.openssl import OpenSslDrbg
from cryptodse.kinds.random.request import NEED_BOTH, USUAL_BYTES, RandomRequest

MOST_BYTES = 1 << 20
START, READ, RAW = "cdse_trng_start", "cdse_trng_read", "cdse_trng_raw"
SAMPLE_CYCLES = Parameter(
    key="core.sample_cycles",
    help="the cycles between two samples; only silicon can tell how many give enough jitter",
    choices=(1, 8, 64),
    default=8,
)


@dataclass(frozen=True)
class Source(Algorithm[RandomRequest]):
    """A timed run is the start-up test, and then one read.

    The simulated noise is the same in every run, so the output can be held against a reference.
    """

    kind = RANDOM

    conditioner: str = HASH

    @property
    def seed_bytes(self) -> int:
        """The output that 768 samples or more have gone into: 384 bits, at half a bit each."""
        return 48 if self.conditioner == HASH else 4 * 768

    @property
    def c_names(self) -> tuple[str, ...]:
        return (START, READ, RAW, *NEED_BOTH)

    @property
    def takes_input(self) -> bool:
        return False

    @property
    def size_parameter(self) -> Parameter[int]:
        return replace(BYTES, default=USUAL_BYTES)

    @property
    def period_bytes(self) -> int:
        return 32

    def mailbox_service(self, number: int) -> MailboxService:
        return MailboxService(host="", guest="", target="NULL")

    def check(self, params: Params) -> None:
        if not 1 <= (size := params[BYTES]) <= MOST_BYTES:
            raise InputError(BYTES, f"{self.name} gives 1 to {MOST_BYTES:,} bytes, not {size:,}")

    def request(self, workload: Params, rng: random.Random) -> RandomRequest:
        return RandomRequest(b"", workload[BYTES])

    def request_from(
        self, data: bytes, options: Mapping[str, Any], settings: Params
    ) -> RandomRequest:
        size = options.get(OUTPUT_BYTES.name, settings.get(BYTES, USUAL_BYTES))
        if size > MOST_BYTES:
            raise InputError(OUTPUT_BYTES.name, f"{self.name} gives at most {MOST_BYTES:,} bytes")
        return RandomRequest(b"", size)

    def workload_of(self, request: RandomRequest) -> Params:
        return Params({BYTES.key: request.size})

    def reference(self, request: RandomRequest) -> bytes:
        return Conditioned(self.conditioner, noise.samples()).read(request.size)

    def call_sequence(self, request: RandomRequest) -> CallSequence:
        output = Buffer("output", request.size)
        return CallSequence((Call(START), Call(READ, (output, output.size))), (output,))

    def exercises(self, rng: random.Random, params: Params) -> list[Exercise]:
        reads = [(READ, size) for size in (0, 1, 3, 4, 31, 32, 33, 70)]
        mixed = [(RAW, 5), (RAW, 128), (READ, 9), (RAW, 0), (READ, 4)]
        return [
            self._calls("each length", reads, rng),
            self._calls("raw samples between reads", mixed, rng),
            self._stretched(rng),
        ]

    def _calls(self, name: str, sizes: list[tuple[str, int]], rng: random.Random) -> Exercise:
        """A read after raw samples begins again with the start-up test."""
        source, expected, previous = Conditioned(self.conditioner, noise.samples()), b"", READ
        calls = [
            Call(each, (0, MAX_COMMAND_BYTES + 1), Status.ERROR_LENGTH) for each in (READ, RAW)
        ]
        outputs = []
        for function, size in sizes:
            if (previous, function) == (RAW, READ):
                source.restart()
            expected += source.read(size) if function == READ else source.raw(size)
            outputs.append(Buffer("output", size, misalign=rng.randrange(4)))
            calls.append(Call(function, (outputs[-1], size)))
            previous = function
        return Exercise(name, CallSequence(tuple(calls), tuple(outputs)), expected)

    def _stretched(self, rng: random.Random) -> Exercise:
        drbg = OpenSslDrbg(self.reference(RandomRequest(b"", self.seed_bytes)))
        outputs = tuple(Buffer("output", size, misalign=rng.randrange(4)) for size in (32, 7))
        calls = tuple(Call("cdse_random_bytes", (each, each.size)) for each in outputs)
        expected = b"".join(drbg.generate(each.size) for each in outputs)
        return Exercise("seeding the DRBG", CallSequence(calls, outputs), expected)
