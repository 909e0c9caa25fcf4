"""An algorithm behind the hash API."""

import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from cryptodse.interfaces.algorithm import Algorithm, MailboxService
from cryptodse.interfaces.c_source import c_name
from cryptodse.interfaces.calls import Buffer, Call, CallSequence, Exercise, Slice, Symbol
from cryptodse.interfaces.params import Parameter, Params
from cryptodse.interfaces.workload import BYTES, OUTPUT_BYTES
from cryptodse.kinds.hashing.acvp import digest_cases, xof_cases
from cryptodse.kinds.hashing.exercises import Exercises
from cryptodse.kinds.hashing.kind import CONTEXT, HASH
from cryptodse.kinds.hashing.request import HashRequest
from cryptodse.kinds.hashing.vectors import hash_cases
from cryptodse.kinds.lengths import length_classes
from cryptodse.vectors.acvp_test import AcvpTest
from cryptodse.vectors.cases import Case, VectorReader
from cryptodse.vectors.rsp import Record


@dataclass(frozen=True)
class Hash(Algorithm[HashRequest], VectorReader):
    """An algorithm behind `cdse_hash`. It is an XOF if it has no `digest_bytes`."""

    kind = HASH

    block_bytes: int
    digest_bytes: int | None
    chain_window: ClassVar[int] = 1  # the digests in each message of its Monte Carlo test

    @property
    def symbol(self) -> Symbol:
        return Symbol(f"cdse_{c_name(self.name)}")

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return () if self.digest_bytes else (OUTPUT_BYTES,)

    def check(self, params: Params) -> None:
        """Any length will do."""

    def descriptor(self, variant: int | str) -> str:
        """Its definition in C, for a file that has the `methods`."""
        fields = f"&methods, {self.digest_bytes or 0}, {self.block_bytes}, {variant}"
        return f"const cdse_hash_algorithm {self.symbol.name} = {{{fields}}};\n"

    def output_bytes(self, request: HashRequest) -> int:
        return self.digest_bytes or request.output_bytes or 0

    def request(self, workload: Params, rng: random.Random) -> HashRequest:
        return HashRequest(rng.randbytes(workload[BYTES]), workload.get(OUTPUT_BYTES))

    def request_from(
        self, data: bytes, options: Mapping[str, Any], settings: Params
    ) -> HashRequest:
        return HashRequest(data, settings.get(OUTPUT_BYTES))

    def call_sequence(self, request: HashRequest) -> CallSequence:
        message = Buffer.holding("message", request.data)
        digest = Buffer("digest", self.output_bytes(request))
        call = Call("cdse_hash", (self.symbol, message, message.size, digest, digest.size))
        return CallSequence((call,), (digest,))

    @property
    def period_bytes(self) -> int:
        return self.block_bytes

    @property
    def can_be_cut(self) -> bool:
        return True

    def in_pieces(self, call: Call, size: int) -> list[Call]:
        _, message, _, digest, out_bytes = call.arguments
        assert isinstance(message, Buffer)
        if message.size <= size:
            return [call]
        context = Buffer.of_type("context", CONTEXT, working=True)
        starts = range(0, message.size, size)
        pieces = [Slice(message, start, min(size, message.size - start)) for start in starts]
        return [
            Call("cdse_hash_init", (context, self.symbol)),
            *(Call("cdse_hash_update", (context, piece, piece.size)) for piece in pieces),
            Call("cdse_hash_final", (context, digest, out_bytes)),
        ]

    def mailbox_service(self, number: int) -> MailboxService:
        return MailboxService.for_descriptor(self.symbol.name, self.descriptor(number))

    def digest(self, data: bytes, out_bytes: int) -> bytes:
        return self.reference(HashRequest(data, output_bytes=out_bytes))[:out_bytes]

    @property
    def granule(self) -> int:
        """What a core's input must be a multiple of, until the last command."""
        return 4

    @property
    def length_classes(self) -> dict[str, range]:
        return length_classes(self.block_bytes)

    @property
    def boundary_lengths(self) -> list[int]:
        block = self.block_bytes
        return [0, 1, 2, 3, 4, 5, block - 4, block - 1, block, block + 1, 2 * block, 2 * block + 1]

    def exercises(self, rng: random.Random, params: Params) -> list[Exercise]:
        return Exercises(self, rng).all()

    @property
    def sample_sizes(self) -> tuple[int, ...]:
        return (13, self.block_bytes + 5)

    def cases(self, records: Sequence[Record]) -> Iterable[Case]:
        return hash_cases(records, self.digest_bytes, self.chain_window)

    def acvp_cases(self, test: AcvpTest) -> Iterable[Case]:
        if self.digest_bytes:
            return digest_cases(test, self.chain_window, self.reference)
        return xof_cases(test)
