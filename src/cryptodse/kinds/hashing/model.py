"""The reference model of a core that `engine_hash.h` can drive."""

import random
from collections.abc import Mapping
from dataclasses import dataclass, replace

from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.interfaces.core import Command, Operation
from cryptodse.interfaces.core_model import CoreModel, Shape, random_bytes
from cryptodse.kinds.hashing.algorithm import Hash
from cryptodse.kinds.hashing.request import HashRequest
from cryptodse.kinds.lengths import class_of

WHOLE_STATE = "whole state"


@dataclass(frozen=True)
class HashOperations:
    """The operations through which a core does its hashes."""

    starts: Mapping[Hash, Operation]
    absorb: Operation
    squeeze: Operation | None
    save: Operation
    restore: Operation
    saved_bytes: int
    word_bytes: int = 4


@dataclass(frozen=True)
class _Message:
    algorithm: Hash
    absorbed: bytes = b""
    squeezed: int = 0


class HashModel(CoreModel):
    """Keeps the message so far, and asks the algorithm's reference for every output."""

    def __init__(self, operations: HashOperations) -> None:
        self._ops = operations
        self._started_by = {start: algorithm for algorithm, start in operations.starts.items()}
        self._xofs = [algorithm for algorithm in operations.starts if not algorithm.digest_bytes]
        self._message: _Message | None = None
        self._saving: list[_Message | None] = []
        self._saved: dict[bytes, _Message | None] = {}

    @property
    def shapes(self) -> list[Shape]:
        ops = self._ops
        if not ops.starts:
            return []
        sized = [
            *ops.starts.values(),
            ops.absorb,
            *([ops.squeeze] if ops.squeeze and self._xofs else []),
        ]
        whole = [(ops.save.name, WHOLE_STATE), (ops.restore.name, WHOLE_STATE)]
        lengths = next(iter(ops.starts)).length_classes
        return [(op.name, length) for op in sized for length in lengths] + whole

    def commands(self, algorithm: Algorithm, request: HashRequest) -> list[Command] | None:
        if not isinstance(algorithm, Hash) or algorithm not in self._ops.starts:
            return None
        start = self._ops.starts[algorithm]
        return [Command(start, request.data, algorithm.output_bytes(request), last=True)]

    def predict(self, command: Command) -> tuple[Shape, bytes | None]:
        operation = command.operation
        if operation == self._ops.save:
            self._saving.append(self._message)
            return (operation.name, WHOLE_STATE), None
        if operation == self._ops.restore:
            self._message = self._saved[command.data]
            return (operation.name, WHOLE_STATE), b""
        if operation in self._started_by:
            self.begin(self._started_by[operation])
        if (message := self._message) is None:
            raise ValueError(f"{operation.name} with no message begun")
        absorbed, end = message.absorbed + command.data, message.squeezed + command.out_bytes
        self._message = replace(message, absorbed=absorbed, squeezed=end)
        size = command.out_bytes if operation == self._ops.squeeze else len(command.data)
        length = class_of(size, message.algorithm.length_classes)
        output = message.algorithm.digest(absorbed, end)[message.squeezed :]
        return (operation.name, length), output

    def begin(self, algorithm: Hash) -> None:
        self._message = _Message(algorithm)

    def learn(self, output: bytes) -> None:
        self._saved[output] = self._saving.pop(0)

    def job(self, shape: Shape, rng: random.Random) -> list[Command]:
        (name, length), ops = shape, self._ops
        if length == WHOLE_STATE:
            return self._context_switch(rng)
        named = [algorithm for algorithm, start in ops.starts.items() if start.name == name]
        algorithm = rng.choice(named or ([*ops.starts] if name == ops.absorb.name else self._xofs))
        size = rng.choice(algorithm.length_classes[length])
        if ops.squeeze and name == ops.squeeze.name:
            more = (
                [] if size % ops.word_bytes else [Command(ops.squeeze, out_bytes=rng.randrange(9))]
            )
            return [self._begin_output(algorithm, rng), Command(ops.squeeze, b"", size), *more]
        before = [] if named else [self._begin_input(algorithm, rng)]
        operation = ops.starts[algorithm] if named else ops.absorb
        if size % self._granule(algorithm) or rng.randrange(2) == 0:
            return [*before, self._finish(algorithm, operation, size, rng)]
        ending = self._finish(algorithm, ops.absorb, rng.randrange(9), rng)
        return [*before, Command(operation, random_bytes(rng, size)), ending]

    def long_job(self, size: int, rng: random.Random) -> list[Command]:
        if not self._ops.starts:
            return []
        algorithm = rng.choice(self._xofs or [*self._ops.starts])
        start, out_bytes = self._ops.starts[algorithm], algorithm.digest_bytes or size
        return [Command(start, random_bytes(rng, size), out_bytes, last=True)]

    def overlong(self, size: int, rng: random.Random) -> list[Command]:
        if self._xofs and rng.randrange(2):
            start = self._ops.starts[rng.choice(self._xofs)]
            return [Command(start, random_bytes(rng, 3), 24, last=True, unread=size - 24)]
        starts = [*self._ops.starts.values()]
        return [Command(rng.choice(starts), bytes(24), unsent=size - 24)] if starts else []

    def _context_switch(self, rng: random.Random) -> list[Command]:
        """Save; carry on, to see that saving harms nothing; hash another message; restore."""
        ops = self._ops
        algorithm, other = rng.choice([*ops.starts]), rng.choice([*ops.starts])
        if algorithm.digest_bytes or not ops.squeeze or rng.randrange(2) == 0:
            begin = self._begin_input(algorithm, rng)
            rest = self._finish(algorithm, ops.absorb, rng.randrange(9), rng)
        else:
            begin = self._begin_output(algorithm, rng)
            rest = Command(ops.squeeze, out_bytes=algorithm.block_bytes + rng.randrange(9))
        return [
            begin,
            Command(ops.save, out_bytes=ops.saved_bytes),
            rest,
            self._finish(other, ops.starts[other], rng.randrange(9), rng),
            Command(ops.restore, bytes(ops.saved_bytes), replays=3),
            rest,
        ]

    def _begin_input(self, algorithm: Hash, rng: random.Random) -> Command:
        return Command(
            self._ops.starts[algorithm], random_bytes(rng, self._granules(algorithm, rng))
        )

    def _begin_output(self, algorithm: Hash, rng: random.Random) -> Command:
        data = random_bytes(rng, rng.randrange(9))
        return Command(self._ops.starts[algorithm], data, self._granules(algorithm, rng), last=True)

    def _finish(
        self, algorithm: Hash, operation: Operation, size: int, rng: random.Random
    ) -> Command:
        out_bytes = algorithm.digest_bytes or rng.randrange(8, algorithm.block_bytes + 9)
        return Command(operation, random_bytes(rng, size), out_bytes, last=True)

    def _granule(self, algorithm: Hash) -> int:
        return max(algorithm.granule, self._ops.word_bytes)

    def _granules(self, algorithm: Hash, rng: random.Random) -> int:
        """Whole granules up to two more than a block, and often exactly a block."""
        block, granule = algorithm.block_bytes, self._granule(algorithm)
        return rng.choice([granule * rng.randrange(block // granule + 3), block])
