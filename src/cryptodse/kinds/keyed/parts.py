"""Sequences of calls that test messages in parts, and detached tags."""

import random
import struct
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from cryptodse.interfaces.calls import Argument, Buffer, Exercise, Slice, Status, Symbol
from cryptodse.kinds.keyed.kind import CIPHER_CONTEXT
from cryptodse.kinds.keyed.request import KeyedRequest
from cryptodse.kinds.keyed.rules import COUNTED_BLOCK
from cryptodse.kinds.keyed.script import KeyedLike, Script

# Each way to cut a message: the sizes of its parts of associated data, and of text. Between them
# they end a part at, before and after a block's end, and fill a driver's buffers in every way.
_CUTS = {
    "no parts": ((), ()),
    "only associated data": ((5, 0, 16), ()),
    "short parts": ((1, 14, 1, 3), (0, 1, 15, 3, 0, 29, 5, 11)),
    "a block at a time": ((16,), (16,) * 9),
    "long parts": ((150, 42), (131, 13, 32, 112)),
}


class PartsScript(Script):
    """A script for messages in parts, which keeps what the reference says of each output."""

    def __init__(self, algorithm: KeyedLike, rng: random.Random | None = None) -> None:
        super().__init__(algorithm.symbol, algorithm.rules, rng)
        self._reference = algorithm.reference
        self._expected = b""

    def exercise(self, name: str) -> Exercise:
        return Exercise(name, self.call_sequence(), self._expected)

    def output(self, expected: bytes, holding: bytes = b"") -> Buffer:
        """What the call does not write of `holding` must stay."""
        size = max(len(expected), len(holding))
        self.outputs.append(Buffer("output", size, holding, misalign=self._misalign()))
        self._expected += expected + holding[len(expected) :]
        return self.outputs[-1]

    def whole(self, key: Buffer, request: KeyedRequest) -> None:
        self.use(key, request)
        self._expected += self._reference(request)

    def _texts_and_tag(self, request: KeyedRequest) -> tuple[bytes, bytes, bytes]:
        """The text in, the text out, and the tag that is given or expected."""
        data, result = request.data, self._reference(request)
        size = len(result) if request.decrypt else len(data)
        return data[:size], result[:size], (data if request.decrypt else result)[size:]

    def detached(self, key: Buffer, request: KeyedRequest, *, in_place: bool = False) -> None:
        text, result, tag = self._texts_and_tag(request)
        iv, aad = self._input("iv", request.iv), self._input("aad", request.aad)
        target = self.output(result, text if in_place else b"")
        source = target if in_place else self._input("input", text)
        arguments = (
            Symbol("cdse_open_detached" if request.decrypt else "cdse_seal_detached"),
            *(key, iv, aad, source, target),
            self._input("tag", tag) if request.decrypt else self.output(tag),
            Buffer.holding("lengths", struct.pack("<3I", iv.size, aad.size, len(text))),
        )
        returns = Status.ERROR_TAG if request.forged else Status.OK
        self.call("call_detached", *arguments, returns=returns)

    def begin(self, key: Buffer, request: KeyedRequest, returns: Status = Status.OK) -> Buffer:
        context = Buffer.of_type("context", CIPHER_CONTEXT)
        iv = self._input("iv", request.iv)
        text_bytes = len(request.data) - ((request.tag_bytes or 0) if request.decrypt else 0)
        totals: tuple[Argument, ...] = (0, 0)  # which only CCM may read
        if self._rules.iv_limits_length:
            totals = (len(request.aad or b""), text_bytes)
        direction = int(request.decrypt)
        self.call("cipher_init", context, key, direction, iv, iv.size, *totals, returns=returns)
        return context

    def steps(
        self,
        key: Buffer,
        request: KeyedRequest,
        aad_sizes: Sequence[int],
        text_sizes: Sequence[int],
        *,
        in_place: bool = False,
    ) -> Iterator[None]:
        """Records a message in parts, and pauses after each call so that others can go between."""
        text, result, tag = self._texts_and_tag(request)
        context = self.begin(key, request)
        yield
        aad, taken = self._input("aad", request.aad), 0
        for size in aad_sizes:
            self.call("cipher_aad", context, Slice(aad, taken, size), size)
            taken += size
            yield
        taken = given = 0
        for size in text_sizes:
            part, taken = text[taken : taken + size], taken + size
            due = result[given : taken - taken % self._rules.multiple_bytes]
            given += len(due)
            target = self.output(due, part if in_place else b"")
            source = target if in_place else self._input("input", part)
            count = Buffer("out_bytes", 8, b"\xff" * 4 + bytes(4))  # a size_t of either width
            self.outputs.append(count)
            self._expected += struct.pack("<Q", len(due))
            self.call("cipher_update", context, source, size, target, count)
            yield
        if request.decrypt and tag:
            self.call("cipher_check", context, self._input("tag", tag))
        else:
            self.call("cipher_final", context, self.output(tag))

    def in_parts(
        self,
        key: Buffer,
        request: KeyedRequest,
        cut: Sequence[Sequence[int]],
        *,
        in_place: bool = False,
    ) -> None:
        for _ in self.steps(key, request, *cut, in_place=in_place):
            pass


class PartsExercises:
    """The tests of messages in parts. `make_request` gives a random encryption of so many bytes."""

    def __init__(
        self,
        algorithm: KeyedLike,
        rng: random.Random,
        make_request: Callable[[int], KeyedRequest],
        *,
        decrypts: bool,
    ) -> None:
        self._algorithm, self._rules = algorithm, algorithm.rules
        self._rng = rng
        self._make_request = make_request
        self._decrypts = decrypts
        self._is_aead = algorithm.rules.kind == "aead"

    def all(self) -> list[Exercise]:
        if self._rules.kind == "mac" or self._rules.min_bytes:
            return [self._not_in_parts()]
        cuts = {name: cut for name, cut in _CUTS.items() if self._is_aead or cut[1] or not cut[0]}
        exercises = [self._cut(name, cut) for name, cut in cuts.items()]
        exercises += [self._interleaved(), self._misuse(), *self._counters()]
        if self._rules.short_counter:
            exercises.append(self._past_the_counters_end())
        if self._is_aead:
            exercises.append(self._detached(decrypt=False))
        if self._is_aead and self._decrypts:
            exercises += [self._detached(decrypt=True), self._forged_in_parts()]
        return exercises

    def _script(self) -> PartsScript:
        return PartsScript(self._algorithm, self._rng)

    def _request(self, aad_bytes: int, text_bytes: int) -> KeyedRequest:
        request = self._make_request(text_bytes)
        return replace(request, aad=self._rng.randbytes(aad_bytes)) if self._is_aead else request

    def _back(self, request: KeyedRequest) -> KeyedRequest:
        """Its decryption, if there is any."""
        return self._algorithm.inverse(request) if self._decrypts else request

    def _cut(self, name: str, cut: tuple[Sequence[int], Sequence[int]]) -> Exercise:
        cut = cut if self._is_aead else ((), cut[1])
        script, request = self._script(), self._request(*map(sum, cut))
        key, in_place = script.load(request), self._rng.random() < 0.5
        script.in_parts(key, request, cut, in_place=in_place)
        script.in_parts(key, self._back(request), cut, in_place=not in_place)
        return script.exercise(f"in parts: {name}")

    def _interleaved(self) -> Exercise:
        """Three messages under two keys take turns, with whole messages between them."""
        script, rng = self._script(), self._rng
        cut = ((7, 20) if self._is_aead else (), (21, 16, 27))
        first, second = (self._request(*map(sum, cut)) for _ in range(2))
        third = replace(self._request(*map(sum, cut)), key=first.key, tag_bytes=first.tag_bytes)
        if self._is_aead and {12, 13} <= {*self._rules.iv_sizes[:14]}:  # GCM treats 12 apart
            first, second = (replace(each, iv=rng.randbytes(12)) for each in (first, second))
            third = replace(third, iv=rng.randbytes(13))
        one, other = script.load(first), script.load(second)
        messages = [(one, first), (other, self._back(second)), (one, third)]
        live = [script.steps(key, request, *cut) for key, request in messages]
        while live:
            live = [steps for steps in live if next(steps, "ended") is None]
            script.whole(one, replace(first, data=rng.randbytes(16)))
        return script.exercise("interleaved messages in parts")

    def _counters(self) -> Iterator[Exercise]:
        """The core is lost between two parts, just as the counter carries."""
        for name, request in self._algorithm.special_requests(self._rng).items():
            if name.endswith(("2^32", "2^128")):
                script = self._script()
                key = script.load(request)
                for _ in script.steps(key, request, (), (20, 13, len(request.data) - 33)):
                    script.load(request)
                yield script.exercise(f"in parts: {name}")

    def _past_the_counters_end(self) -> Exercise:
        """A part that would pass it is refused, and one that reaches it is not."""
        script = self._script()
        request = replace(self._make_request(COUNTED_BLOCK), iv=b"\xff" * 4 + bytes(12))
        context, result = (
            script.begin(script.load(request), request),
            self._algorithm.reference(request),
        )
        text, spare = Buffer.holding("input", request.data), Buffer.holding("spare", bytes(64))
        for start, size in ((0, 20), (20, COUNTED_BLOCK - 20)):
            out = script.output(result[start : start + size])
            script.call("cipher_update", context, Slice(text, start, size), size, out, 0)
            too_many = COUNTED_BLOCK - start - size + 1
            script.call(
                "cipher_update", context, spare, too_many, spare, 0, returns=Status.ERROR_LENGTH
            )
        script.call("cipher_final", context, 0)
        return script.exercise("in parts: past the counter's end")

    def _detached(self, *, decrypt: bool) -> Exercise:
        script = self._script()
        for size, in_place in ((0, False), (37, False), (48, True)):
            request = self._request(size // 3, size)
            key = script.load(request)
            request = self._algorithm.inverse(request) if decrypt else request
            script.detached(key, request, in_place=in_place)
            if decrypt and size == 37:
                forged = request.data[:-1] + bytes([request.data[-1] ^ 1])
                script.detached(key, replace(request, data=forged, forged=True))
        return script.exercise(f"{'opening' if decrypt else 'sealing'} with a detached tag")

    def _forged_in_parts(self) -> Exercise:
        """Each of the tag's ends is compared, and a decryption can also give its tag."""
        script, request = self._script(), self._request(0, 0)
        key, opening = script.load(request), self._algorithm.inverse(request)
        for index in (0, -1):
            forged = bytearray(opening.data)
            forged[index] ^= 1 << self._rng.randrange(8)
            context, tag = script.begin(key, opening), Buffer.holding("tag", bytes(forged))
            script.call("cipher_check", context, tag, returns=Status.ERROR_TAG)
            script.call("cipher_check", context, tag, returns=Status.ERROR_STATE)
        script.call("cipher_final", script.begin(key, opening), script.output(opening.data))
        return script.exercise("forgeries in parts")

    def _misuse(self) -> Exercise:
        """A refused call changes nothing, so the message still comes out right."""
        script, rules, request = self._script(), self._rules, self._request(4, 32)
        length, state = Status.ERROR_LENGTH, Status.ERROR_STATE
        spare = Buffer.holding("spare", bytes(48))
        key, result = script.load(request), self._algorithm.reference(request)
        if request.iv:
            script.begin(key, replace(request, iv=b""), returns=length)
        context = script.begin(key, request)
        script.call("cipher_init", context, key, 2, spare, 16, 0, 0, returns=state)
        if rules.iv_limits_length:
            script.call("cipher_aad", context, spare, 5, returns=length)
            script.call("cipher_update", context, spare, 1, spare, 0, returns=length)
        if self._is_aead:
            script.call("cipher_aad", context, Buffer.holding("aad", request.aad or b""), 4)
        else:
            script.call("cipher_check", context, spare, returns=state)
        text, out = Buffer.holding("input", request.data), script.output(result[:32])
        script.call("cipher_update", context, text, 17, out, 0)
        script.call("cipher_aad", context, spare, 0, returns=state)
        script.call("cipher_update", context, spare, 1 << 25, spare, 0, returns=length)
        if rules.iv_limits_length:
            script.call("cipher_update", context, spare, 16, spare, 0, returns=length)
        if rules.iv_limits_length or rules.multiple_bytes > 1:
            script.call("cipher_final", context, spare, returns=length)
        given = 17 - 17 % rules.multiple_bytes
        rest = Slice(out, given, 32 - given, output=True)
        script.call("cipher_update", context, Slice(text, 17, 15), 15, rest, 0)
        script.call("cipher_final", context, script.output(result[32:]))
        script.call("cipher_update", context, spare, 16, spare, 0, returns=state)

        orphan = script.begin(key, request)
        script.call("key_wipe", key)
        script.call("cipher_final", orphan, spare, returns=state)
        script.call("cipher_release", orphan)
        script.begin(key, request, returns=state)
        script.erased += [context, orphan]
        return script.exercise("wrong lengths and call orders in parts")

    def _not_in_parts(self) -> Exercise:
        script, request = self._script(), self._make_request(16)
        script.begin(script.load(request), request, returns=Status.ERROR_STATE)
        return script.exercise("a mode that is not taken in parts")
