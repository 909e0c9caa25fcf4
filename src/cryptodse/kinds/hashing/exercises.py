"""Sequences of calls that test the hash API."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from cryptodse.interfaces.calls import (
    Argument,
    Buffer,
    Call,
    CallSequence,
    Exercise,
    Status,
    Symbol,
)
from cryptodse.kinds.hashing.kind import CONTEXT


class HashLike(Protocol):
    """What the exercises need of a hash, which in turn offers them."""

    @property
    def block_bytes(self) -> int: ...
    @property
    def digest_bytes(self) -> int | None: ...
    @property
    def symbol(self) -> Symbol: ...
    @property
    def boundary_lengths(self) -> list[int]: ...
    def digest(self, data: bytes, out_bytes: int) -> bytes: ...


@dataclass(eq=False)
class Context:
    """A `cdse_hash_context` of a script, with what it has been given so far."""

    algorithm: HashLike
    absorbed: bytes = b""
    squeezed: int | None = None
    memory: Buffer = field(default_factory=lambda: Buffer.of_type("context", CONTEXT))


class Script:
    """Records API calls on randomly aligned buffers, and what the reference says they give."""

    def __init__(self, rng: random.Random) -> None:
        self._rng = rng
        self._calls: list[Call] = []
        self._outputs: list[Buffer] = []
        self._expected = b""

    def exercise(self, name: str, *, interleaves: bool = False) -> Exercise:
        sequence = CallSequence(tuple(self._calls), tuple(self._outputs))
        return Exercise(name, sequence, self._expected, interleaves=interleaves)

    def call(self, name: str, *arguments: Argument, returns: Status = Status.OK) -> None:
        self._calls.append(Call(f"cdse_{name}", arguments, returns))

    def message(self, size: int, misalign: int | None = None) -> Buffer:
        misalign = self._rng.randrange(4) if misalign is None else misalign
        return Buffer.holding("message", self._rng.randbytes(size), misalign)

    def _output(self, expected: bytes) -> Buffer:
        self._outputs.append(Buffer("output", len(expected), misalign=self._rng.randrange(4)))
        self._expected += expected
        return self._outputs[-1]

    def hash(self, algorithm: HashLike, message: Buffer, xof_bytes: int = 32) -> None:
        out = self._output(algorithm.digest(message.data, algorithm.digest_bytes or xof_bytes))
        self.call("hash", algorithm.symbol, message, message.size, out, out.size)

    def hash_in_place(self, algorithm: HashLike, size: int) -> None:
        data, out_bytes = self._rng.randbytes(size), algorithm.digest_bytes or size
        room = max(size, out_bytes)  # a digest may be longer than a block
        both = Buffer("message and output", room, data, misalign=self._rng.randrange(4))
        self._outputs.append(both)
        self._expected += algorithm.digest(data, out_bytes) + data[out_bytes:]
        self.call("hash", algorithm.symbol, both, size, both, out_bytes)

    def init(self, algorithm: HashLike, reusing: Context | None = None) -> Context:
        context = Context(algorithm, memory=reusing.memory) if reusing else Context(algorithm)
        self.call("hash_init", context.memory, algorithm.symbol)
        return context

    def update(self, context: Context, size: int) -> None:
        message = self.message(size)
        context.absorbed += message.data
        self.call("hash_update", context.memory, message, size)

    def squeeze(self, context: Context, size: int, function: str = "hash_squeeze") -> None:
        start = context.squeezed or 0
        context.squeezed = start + size
        out = self._output(context.algorithm.digest(context.absorbed, start + size)[start:])
        self.call(function, context.memory, out, size)

    def final(self, context: Context) -> None:
        size = context.algorithm.digest_bytes or self._rng.randrange(1, 40)
        self.squeeze(context, size, "hash_final")

    def clone(self, context: Context, onto: Context | None = None) -> Context:
        copy = Context(context.algorithm, context.absorbed, context.squeezed)
        copy.memory = onto.memory if onto else copy.memory
        self.call("hash_clone", copy.memory, context.memory)
        return copy


def interleaved(algorithms: Sequence[HashLike], rng: random.Random, steps: int = 24) -> Exercise:
    """Several live contexts used in a random order, with clones and one-shot calls between."""
    script = Script(rng)
    live = [script.init(algorithms[n % len(algorithms)]) for n in range(3)]
    for _ in range(steps):
        context = rng.choice(live)
        algorithm = context.algorithm
        size = rng.choice([rng.randrange(9), rng.randrange(algorithm.block_bytes)])
        action = rng.random()
        if action < 0.1 and len(live) < 5:
            live.append(script.clone(context))
        elif action < 0.15:
            script.hash(rng.choice(algorithms), script.message(size))
        elif context.squeezed is not None or (action < 0.3 and not algorithm.digest_bytes):
            script.squeeze(context, size)
        else:
            script.update(context, size)
    for context in live:
        script.final(context)
    return script.exercise("interleaved contexts", interleaves=True)


class Exercises:
    """The tests of the C API for one hash."""

    def __init__(self, algorithm: HashLike, rng: random.Random) -> None:
        self._algorithm = algorithm
        self._rng = rng

    def all(self) -> list[Exercise]:
        algorithm = self._algorithm
        lengths = algorithm.boundary_lengths
        exercises = [self._one_shot(size, 32, n % 4) for n, size in enumerate(lengths)]
        if not algorithm.digest_bytes:
            exercises += [self._one_shot(7, size, 0) for size in lengths]
        exercises += [self._in_place(), self._clones(), self._misuse()]
        exercises += [interleaved([algorithm], self._rng), self._one_context_at_a_time()]
        return exercises + [self._interrupted(by) for by in ("one-shot", "context", "clone")]

    def _one_shot(self, size: int, xof_bytes: int, misalign: int) -> Exercise:
        script = Script(self._rng)
        script.hash(self._algorithm, script.message(size, misalign), xof_bytes)
        return script.exercise(f"{size} bytes in, {self._algorithm.digest_bytes or xof_bytes} out")

    def _in_place(self) -> Exercise:
        script = Script(self._rng)
        script.hash_in_place(self._algorithm, self._algorithm.block_bytes + 5)
        return script.exercise("output over the input")

    def _clones(self) -> Exercise:
        """A clone of a fresh, a resident and an evicted context, and one onto a resident one."""
        algorithm, script = self._algorithm, Script(self._rng)
        original = script.init(algorithm)
        fresh = script.clone(original)
        script.update(original, 13)
        resident = script.clone(original)
        script.update(resident, 6)
        evicted = script.clone(original)
        script.update(fresh, 8)
        replaced = script.clone(resident, onto=fresh)
        script.update(original, 8)
        restarted = script.init(algorithm, reusing=original)
        for context in (replaced, restarted, resident, evicted):
            script.final(context)
        return script.exercise("cloned contexts", interleaves=True)

    def _one_context_at_a_time(self) -> Exercise:
        """Parts that end around a block's end, then each way of giving up a message."""
        algorithm, script = self._algorithm, Script(self._rng)
        block = algorithm.block_bytes
        context = script.init(algorithm)
        for size in (0, 1, block - 2, 1, block + 3, block - 3, block - 5):
            script.update(context, size)
        script.final(context)
        context = script.init(algorithm)
        script.update(context, block + 1)
        context = script.init(algorithm, reusing=context)
        script.update(context, block + 2)
        script.call("hash_release", context.memory)
        script.hash(algorithm, script.message(5))
        script.final(script.init(algorithm))
        return script.exercise("one context at a time")

    def _interrupted(self, by: str) -> Exercise:
        """Another message is hashed while the core has had a block of the first."""
        algorithm, script = self._algorithm, Script(self._rng)
        first = script.init(algorithm)
        script.update(first, algorithm.block_bytes + 1)
        if by == "one-shot":
            script.hash(algorithm, script.message(3))
        else:
            script.final(script.clone(first) if by == "clone" else script.init(algorithm))
        script.final(first)
        return script.exercise(f"a message interrupted by a {by}", interleaves=True)

    def _misuse(self) -> Exercise:
        algorithm, script = self._algorithm, Script(self._rng)
        untouched = script.message(128)
        too_long = (algorithm.digest_bytes or 0x1FF_FFFF) + 1
        length, state = Status.ERROR_LENGTH, Status.ERROR_STATE
        script.call("hash", algorithm.symbol, untouched, 1, untouched, too_long, returns=length)
        context = script.init(algorithm)
        script.call("hash_update", context.memory, untouched, 1 << 25, returns=length)
        script.call("hash_final", context.memory, untouched, too_long, returns=length)
        script.update(context, 9)
        if algorithm.digest_bytes:
            script.call("hash_squeeze", context.memory, untouched, 4, returns=state)
        else:
            script.squeeze(context, 3)
            script.call("hash_update", context.memory, untouched, 4, returns=state)
        script.final(context)
        script.call("hash_update", context.memory, untouched, 4, returns=state)
        script.call("hash_clone", untouched, context.memory, returns=state)
        script.call("hash_release", context.memory)
        return script.exercise("wrong lengths and call orders")
