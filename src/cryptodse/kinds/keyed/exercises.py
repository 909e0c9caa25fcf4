"""Sequences of calls that test the keyed API."""

import random
from collections.abc import Iterator
from dataclasses import replace

from cryptodse.interfaces.calls import Exercise, Status
from cryptodse.interfaces.params import Params
from cryptodse.interfaces.workload import AAD_BYTES, BYTES, IV_BYTES, KEY_BYTES, TAG_BYTES
from cryptodse.kinds.keyed.batches import BatchExercises
from cryptodse.kinds.keyed.parts import PartsExercises
from cryptodse.kinds.keyed.request import KeyedRequest
from cryptodse.kinds.keyed.rules import COUNTED_BLOCK
from cryptodse.kinds.keyed.script import KeyedLike, Script

_AAD_SIZES = (0, 0, 1, 13, 14, 15, 16, 17, 30, 45)
_KEY_SIZES = (0, 1, 20, 63, 64, 65, 127, 128, 129, 200)


class Exercises:
    """The tests of the C API for one keyed algorithm."""

    def __init__(self, algorithm: KeyedLike, rng: random.Random, *, decrypts: bool) -> None:
        self._algorithm = algorithm
        self._rules = algorithm.rules
        self._rng = rng
        self._decrypts = decrypts

    def all(self, *, has_queue: bool) -> list[Exercise]:
        algorithm, rules = self._algorithm, self._rules
        requests = {f"{size} bytes": self._request(size) for size in algorithm.boundary_lengths}
        requests |= algorithm.special_requests(self._rng)
        if not rules.key_bytes:
            keys = [self._rng.randbytes(size) for size in _KEY_SIZES]
            requests |= {f"a {len(k)}-byte key": replace(self._request(9), key=k) for k in keys}
        if rules.kind == "aead":
            requests["nothing at all"] = replace(self._request(0), aad=b"")
            requests["only associated data"] = replace(self._request(0), aad=bytes(range(21)))
        exercises = [self._both_ways(name, request) for name, request in requests.items()]
        exercises += [self._in_place(), self._two_keys(), self._misuse()]
        if rules.kind == "aead" and self._decrypts:
            exercises.append(self._forgeries())
        parts = PartsExercises(algorithm, self._rng, self._request, decrypts=self._decrypts)
        batches = BatchExercises(algorithm, self._rng, self._request, decrypts=self._decrypts)
        return exercises + parts.all() + batches.all(has_queue=has_queue)

    def _request(self, size: int) -> KeyedRequest:
        rng, rules = self._rng, self._rules
        workload = {
            BYTES: size,
            KEY_BYTES: rules.mac_bytes,
            AAD_BYTES: rng.choice(_AAD_SIZES),
            IV_BYTES: rng.choice([rules.usual_iv_bytes, *rng.choices(rules.iv_sizes[:40], k=2)]),
        }
        if rules.kind == "aead":
            workload[TAG_BYTES] = rng.choice(rules.tag_sizes)
        return self._algorithm.request(Params().updated(workload), rng)

    def _directions(self, request: KeyedRequest) -> Iterator[KeyedRequest]:
        yield request
        if self._decrypts:
            yield self._algorithm.inverse(request)

    def _script(self) -> Script:
        return Script(self._algorithm.symbol, self._rules, self._rng)

    def _exercise(self, name: str, script: Script, requests: list[KeyedRequest]) -> Exercise:
        return Exercise(
            name, script.call_sequence(), b"".join(map(self._algorithm.reference, requests))
        )

    def _both_ways(self, name: str, request: KeyedRequest) -> Exercise:
        script, requests = self._script(), [*self._directions(request)]
        key = script.load(request)
        for each in requests:
            script.use(key, each)
        return self._exercise(name, script, requests)

    def _in_place(self) -> Exercise:
        script, request = self._script(), self._request(self._algorithm.boundary_lengths[-2])
        key, expected = script.load(request), b""
        for each in self._directions(request):
            script.use(key, each, in_place=True)
            output = self._algorithm.reference(each)
            expected += output + each.data[len(output) :]
        return Exercise("in place", script.call_sequence(), expected)

    def _two_keys(self) -> Exercise:
        """Each change of key is followed at once by a change of direction."""
        script = self._script()
        first, second, third = ([*self._directions(self._request(32))] for _ in range(3))
        one, other = script.load(first[0]), script.load(second[0])
        order = [(one, first[0]), (other, second[-1]), (one, first[0]), (one, first[-1])]
        for key, request in order:
            script.use(key, request)
        script.use(script.load(third[0], handle=one), third[-1])
        script.call("key_wipe", one)
        script.use(other, second[0])
        requests = [*(request for _, request in order), third[-1], second[0]]
        return self._exercise("keys in turn", script, requests)

    def _forgeries(self) -> Exercise:
        script, request = self._script(), replace(self._request(21), aad=b"header")
        honest = self._algorithm.inverse(request)
        forged = [replace(honest, aad=b"Header", forged=True)]
        for index in (0, 20, 21, len(honest.data) - 1):
            data = bytearray(honest.data)
            data[index] ^= 1 << self._rng.randrange(8)
            forged.append(replace(honest, data=bytes(data), forged=True))
        key = script.load(request)
        for each in (*forged, honest):
            script.use(key, each)
        return self._exercise("forgeries", script, [*forged, honest])

    def _misuse(self) -> Exercise:
        script, rules, request = self._script(), self._rules, self._request(16)
        key = script.load(request)
        wrong_keys = [replace(request, tag_bytes=3)]
        if rules.key_bytes:
            wrong_keys.append(replace(request, key=bytes(rules.key_bytes + 1)))
        for wrong in wrong_keys:
            script.load(wrong, handle=key, returns=Status.ERROR_LENGTH)
        wrong_uses = []
        if rules.min_bytes or rules.multiple_bytes > 1:
            wrong_uses.append(replace(request, data=bytes(15)))
        if rules.kind == "aead":
            wrong_uses.append(replace(request, iv=b""))
        if rules.iv_limits_length:
            wrong_uses += [replace(request, iv=bytes(14))]
            wrong_uses += [replace(request, iv=bytes(13), data=bytes(1 << 16))]
        if rules.short_counter:
            wrong_uses.append(replace(request, iv=b"\xff" * 16, data=bytes(COUNTED_BLOCK + 1)))
        for wrong in wrong_uses:
            script.use(key, wrong, refused=Status.ERROR_LENGTH)
        if rules.max_bytes:  # refused before any buffer is read, so it needs none
            for name in ("encrypt", "decrypt") if self._decrypts else ("encrypt",):
                script.call(name, key, 0, 0, rules.max_bytes + 1, 0, returns=Status.ERROR_LENGTH)
        other_kind = "encrypt" if rules.kind == "mac" else "mac"
        script.call(other_kind, key, 0, 0, 0, returns=Status.ERROR_STATE)
        script.use(key, request)
        script.call("key_wipe", key)
        script.use(key, request, refused=Status.ERROR_STATE)
        script.erased.append(key)
        expected = self._algorithm.reference(request)
        return Exercise("wrong lengths, and a wiped key", script.call_sequence(), expected)
