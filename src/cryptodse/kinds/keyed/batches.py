"""Sequences of calls that test batches."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace

from cryptodse.interfaces.calls import Exercise, Status
from cryptodse.kinds.keyed.request import KeyedRequest
from cryptodse.kinds.keyed.script import KeyedLike, Script

_MANY = 35  # more than a mailbox's CPU takes at a time


class BatchExercises:
    """`request` draws one of a size. Without a queue a batch is only a loop, and has one test."""

    def __init__(
        self,
        algorithm: KeyedLike,
        rng: random.Random,
        request: Callable[[int], KeyedRequest],
        *,
        decrypts: bool,
    ) -> None:
        self._algorithm, self._rules, self._rng = algorithm, algorithm.rules, rng
        self._request, self._decrypts = request, decrypts

    def all(self, *, has_queue: bool) -> list[Exercise]:
        lengths = self._algorithm.boundary_lengths
        if not has_queue:
            return [self._both_ways("a batch", lengths[1:3])]
        exercises = [
            self._both_ways("a batch of each length", lengths),
            self._both_ways("a long batch", self._rng.choices(lengths, k=_MANY)),
            self._both_ways("a batch of one", lengths[-1:]),
            self._in_place(),
            self._overtaken(),
            self._misuse(),
        ]
        if self._rules.kind == "aead" and self._decrypts:
            exercises.append(self._forgeries())
        return exercises

    def _under_one_key(self, sizes: Sequence[int]) -> list[KeyedRequest]:
        first, *others = map(self._request, sizes)
        return [first, *(replace(e, key=first.key, tag_bytes=first.tag_bytes) for e in others)]

    def _directions(self, requests: list[KeyedRequest]) -> list[list[KeyedRequest]]:
        if not self._decrypts:
            return [requests]
        return [requests, [*map(self._algorithm.inverse, requests)]]

    def _script(self) -> Script:
        return Script(self._algorithm.symbol, self._rules, self._rng)

    def _exercise(self, name: str, script: Script, requests: Sequence[KeyedRequest]) -> Exercise:
        expected = b"".join(map(self._algorithm.reference, requests))
        return Exercise(name, script.call_sequence(), expected)

    def _both_ways(self, name: str, sizes: Sequence[int]) -> Exercise:
        script, batches = self._script(), self._directions(self._under_one_key(sizes))
        key = script.load(batches[0][0])
        for batch in batches:
            script.wait(script.submit(key, batch), batch)
        return self._exercise(name, script, [each for batch in batches for each in batch])

    def _in_place(self) -> Exercise:
        requests = self._under_one_key(self._algorithm.boundary_lengths[-5:])
        script, expected = self._script(), b""
        key = script.load(requests[0])
        for batch in self._directions(requests):
            script.wait(script.submit(key, batch, in_place=True), batch)
            for each in batch:
                output = self._algorithm.reference(each)
                expected += output + each.data[len(output) :]
        return Exercise("a batch in place", script.call_sequence(), expected)

    def _overtaken(self) -> Exercise:
        """Another key's batch and a single message come before the first batch is waited for."""
        script, sizes = self._script(), self._algorithm.boundary_lengths[-5:]
        first, second = self._under_one_key(sizes), self._under_one_key(sizes)
        one, other = script.load(first[0]), script.load(second[0])
        earlier, later = script.submit(one, first), script.submit(other, second)
        script.use(one, first[0])
        script.wait(later, second)
        script.wait(earlier, first)
        return self._exercise("batches in turn", script, [*first, *second, first[0]])

    def _forgeries(self) -> Exercise:
        script = self._script()
        _, batch = self._directions(self._under_one_key([21] * 6))
        for place, byte in ((1, 0), (4, -1)):
            data = bytearray(batch[place].data)
            data[byte] ^= 1 << self._rng.randrange(8)
            batch[place] = replace(batch[place], data=bytes(data), forged=True)
        script.wait(script.submit(script.load(batch[0]), batch), batch)
        return self._exercise("forgeries in a batch", script, batch)

    def _misuse(self) -> Exercise:
        script, rules = self._script(), self._rules
        good = self._under_one_key([16, 32])
        key = script.load(good[0])
        wrong = None
        if rules.min_bytes or rules.multiple_bytes > 1:
            wrong = replace(good[0], data=bytes(15))
        elif rules.kind == "aead":
            wrong = replace(good[0], iv=b"")
        elif rules.short_counter:
            wrong = replace(good[0], iv=b"\xff" * 16, data=bytes(65))
        if wrong:
            batch = script.submit(key, [wrong, *good, wrong], refused=(0, 3))
            script.call("wait", batch, returns=Status.ERROR_LENGTH)
        else:
            script.wait(script.submit(key, good), good)
        empty = script.submit(key, [])
        script.call("is_done", empty, returns=1)
        script.wait(empty, [])
        script.call("wait", empty, returns=Status.ERROR_STATE)
        script.call("submit", empty, key, 2, 0, 0, returns=Status.ERROR_STATE)
        script.call("wait", empty, returns=Status.ERROR_STATE)
        return self._exercise("wrong lengths in a batch, and wrong calls", script, good)
