"""Turn operations into calls of the C API, with the output that the reference expects of them.

The same calls serve a live application and the replay of its trace, so both take the same cycles.
A context or a key that has lost its place is built up again when it is next used, and those calls
count.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace

from cryptodse.interfaces.calls import Argument, Buffer, Call, CallSequence, Status
from cryptodse.kinds.hashing.algorithm import Hash
from cryptodse.kinds.hashing.kind import CONTEXT
from cryptodse.kinds.keyed.algorithm import Keyed
from cryptodse.kinds.keyed.kind import CIPHER_CONTEXT, KEY_HANDLE
from cryptodse.kinds.keyed.request import KeyedRequest
from cryptodse.kinds.public_key.algorithm import PublicKey
from cryptodse.kinds.public_key.kind import PRIVATE_KEY_HANDLE
from cryptodse.kinds.public_key.request import PublicKeyRequest
from cryptodse.trace.operations import Operation
from cryptodse.trace.places import Allocate, Places

MOST_PLACES = 64
_BEHIND_A_MAILBOX = {CONTEXT: 16, KEY_HANDLE: 8, CIPHER_CONTEXT: 8, PRIVATE_KEY_HANDLE: 4}
# The functions that a verb may call.
_OF_A_HASH = ("init", "update", "clone", "final", "release")
_OF_A_CIPHER = ("init", "aad", "update", "final", "release")
_OF_A_KEYED = {
    **{verb: [verb] for verb in ("encrypt", "decrypt", "seal", "open")},
    **{verb: [f"key_{verb}"] for verb in ("load", "wipe")},
}
_OF_A_PUBLIC_KEY = {
    **{verb: [f"{verb}_digest"] for verb in ("sign", "verify")},
    **{verb: [f"private_key_{verb}"] for verb in ("load", "wipe")},
    "keygen": ["keygen", "private_key_load"],
    "derive": ["derive"],
}


@dataclass(frozen=True)
class Inputs:
    """An operation's data. For `open`, `data` ends with the tag; for a signature it is a digest."""

    data: bytes = b""
    key: bytes = b""  # to verify, the public one
    iv: bytes = b""
    aad: bytes = b""
    salt: bytes = b""
    signature: bytes = b""


@dataclass
class Step:
    """An operation's calls. The last must return `status`, and `output` then be `expected`."""

    calls: list[Call] = field(default_factory=list)
    output: Buffer | None = None
    expected: bytes = b""
    status: Status = Status.OK

    @property
    def sequence(self) -> CallSequence:
        return CallSequence(tuple(self.calls), (self.output,) if self.output else ())

    def call(self, name: str, *arguments: Argument) -> None:
        self.calls.append(Call(f"cdse_{name}", arguments, self.status))

    def expect(self, expected: bytes, status: Status = Status.OK) -> Buffer:
        self.expected, self.status, self.output = expected, status, Buffer("output", len(expected))
        return self.output


@dataclass(frozen=True)
class _Message:
    """A hash or an AEAD in parts, with all its input so far."""

    beginning: Operation
    inputs: Inputs = Inputs()
    parts: tuple[bytes, ...] = ()


def _given(data: bytes) -> tuple[Buffer, int]:
    return Buffer.holding("input", data), len(data)


class Planner:
    """Follows one chip. A hash that is `only_whole` there is computed when it ends."""

    def __init__(
        self, allocate: Allocate, *, has_mailbox: bool = False, only_whole: Collection[str] = ()
    ) -> None:
        self._places = {
            c_type: Places(c_type, count if has_mailbox else MOST_PLACES, allocate)
            for c_type, count in _BEHIND_A_MAILBOX.items()
        }
        self._only_whole = only_whole
        self._messages: dict[int, _Message] = {}
        self._keys: dict[int, tuple[Operation, bytes]] = {}

    def plan(self, operation: Operation, inputs: Inputs) -> Step:
        step, algorithm = Step(), operation.algorithm
        if operation.verb == "load":
            self._keys[operation.key] = operation, inputs.key
            self._key(step, operation.key)
        elif operation.verb == "wipe":
            self._wipe(step, operation)
        elif isinstance(algorithm, Hash):
            self._hash(step, algorithm, operation, inputs.data)
        elif isinstance(algorithm, PublicKey):
            self._public_key(step, algorithm, operation, inputs)
        elif isinstance(algorithm, Keyed) and operation.context:
            self._aead_in_parts(step, algorithm, operation, inputs)
        elif isinstance(algorithm, Keyed):
            self._keyed(step, algorithm, operation, inputs)
        if operation.verb in ("end", "release"):
            del self._messages[operation.context]
        return step

    def request_for(self, operation: Operation, inputs: Inputs) -> KeyedRequest:
        """The sealing or encryption of these inputs, under the operation's key."""
        loading, secret = self._keys[operation.key]
        return KeyedRequest(inputs.data, secret, inputs.iv, inputs.aad, tag_bytes=loading.tag_bytes)

    # Hashes

    def _hash(self, step: Step, algorithm: Hash, operation: Operation, data: bytes) -> None:
        verb, number, places = operation.verb, operation.context, self._places[CONTEXT]
        in_parts = algorithm.name not in self._only_whole
        if verb == "begin":
            self._messages[number] = _Message(operation)
            if in_parts:
                self._hash_context(step, algorithm, number)
        elif verb == "clone":
            self._messages[number] = self._messages[operation.original]
            if in_parts:
                original = self._hash_context(step, algorithm, operation.original)
                step.call("hash_clone", places.take(number), original)
        elif verb == "update":
            if in_parts:
                step.call("hash_update", self._hash_context(step, algorithm, number), *_given(data))
            self._extend(number, data)
        elif verb == "release":
            if number in places:
                step.call("hash_release", places.give_up(number))
        else:
            whole = b"".join(self._messages[number].parts) if verb == "end" else data
            digest = step.expect(algorithm.digest(whole, operation.output_bytes))
            if number in places:
                step.call("hash_final", places.give_up(number), digest, digest.size)
            else:
                step.call("hash", algorithm.symbol, *_given(whole), digest, digest.size)

    def _hash_context(self, step: Step, algorithm: Hash, number: int) -> Argument:
        places = self._places[CONTEXT]
        if number not in places:
            step.call("hash_init", places.take(number), algorithm.symbol)
            for part in self._messages[number].parts:
                step.call("hash_update", places.take(number), *_given(part))
        return places.take(number)

    def _extend(self, number: int, data: bytes) -> None:
        message = self._messages[number]
        self._messages[number] = replace(message, parts=(*message.parts, data))

    # Keys

    def _places_for(self, operation: Operation) -> Places:
        is_private = isinstance(operation.algorithm, PublicKey)
        return self._places[PRIVATE_KEY_HANDLE if is_private else KEY_HANDLE]

    def _key(self, step: Step, number: int) -> Argument:
        loading, secret = self._keys[number]
        algorithm, places = loading.algorithm, self._places_for(loading)
        if number in places:
            return places.take(number)
        if isinstance(algorithm, PublicKey):
            step.call("private_key_load", places.take(number), algorithm.symbol, *_given(secret))
        elif isinstance(algorithm, Keyed):
            step.call(
                "key_load",
                places.take(number),
                algorithm.symbol,
                *_given(secret),
                loading.tag_bytes,
            )
            for context, message in self._messages.items():  # they refer to where it was before
                if message.beginning.key == number and context in self._places[CIPHER_CONTEXT]:
                    self._places[CIPHER_CONTEXT].give_up(context)
        return places.take(number)

    def _wipe(self, step: Step, operation: Operation) -> None:
        places = self._places_for(operation)
        if operation.key in places:
            name = "private_key_wipe" if isinstance(operation.algorithm, PublicKey) else "key_wipe"
            step.call(name, places.give_up(operation.key))
        del self._keys[operation.key]

    # Ciphers and AEADs

    def _keyed(self, step: Step, algorithm: Keyed, operation: Operation, inputs: Inputs) -> None:
        verb, key = operation.verb, self._key(step, operation.key)
        request = replace(self.request_for(operation, inputs), decrypt=verb in ("decrypt", "open"))
        answer = algorithm.transform(request)
        if answer is None:
            output = step.expect(bytes(operation.bytes), Status.ERROR_TAG)
        else:
            output = step.expect(answer)
        iv, source = _given(inputs.iv), Buffer.holding("input", inputs.data)
        before = (*iv, *_given(inputs.aad)) if algorithm.rules.kind == "aead" else iv[:1]
        step.call(verb, key, *before, source, operation.bytes, output)

    def _aead_in_parts(
        self, step: Step, algorithm: Keyed, operation: Operation, inputs: Inputs
    ) -> None:
        verb, number, places = operation.verb, operation.context, self._places[CIPHER_CONTEXT]
        if verb == "release":
            if number in places:
                step.call("cipher_release", places.give_up(number))
            return
        if verb.startswith("begin"):
            self._messages[number] = _Message(operation, inputs)
        context = self._cipher_context(step, number)
        if verb.startswith("begin"):
            return
        if verb == "update":
            self._extend(number, inputs.data)
        text, tag = self._so_far(algorithm, self._messages[number])
        if verb == "update":
            output = step.expect(text[len(text) - operation.bytes :])
            step.call("cipher_update", context, *_given(inputs.data), output, 0)
        else:
            step.call("cipher_final", places.give_up(number), step.expect(tag))

    def _cipher_context(self, step: Step, number: int) -> Argument:
        message, places = self._messages[number], self._places[CIPHER_CONTEXT]
        key = self._key(step, message.beginning.key)
        if number not in places:
            context, opens = places.take(number), message.beginning.verb == "begin-opening"
            step.call("cipher_init", context, key, int(opens), *_given(message.inputs.iv), 0, 0)
            if message.inputs.aad:
                step.call("cipher_aad", context, *_given(message.inputs.aad))
            for part in message.parts:
                step.call("cipher_update", context, *_given(part), Buffer("again", len(part)), 0)
        return places.take(number)

    def _so_far(self, algorithm: Keyed, message: _Message) -> tuple[bytes, bytes]:
        """Its output and its tag. The key stream is the same both ways, so sealing opens too."""
        text = b"".join(message.parts)
        request = self.request_for(message.beginning, replace(message.inputs, data=text))
        sealed = algorithm.reference(request)
        output = sealed[: len(text)]
        if message.beginning.verb == "begin-opening":
            sealed = algorithm.reference(replace(request, data=output))
        return output, sealed[len(text) :]

    # Public keys

    def _public_key(
        self, step: Step, algorithm: PublicKey, operation: Operation, inputs: Inputs
    ) -> None:
        verb, data = operation.verb, _given(inputs.data)
        if verb == "keygen":
            self._keys[operation.key] = operation, inputs.key
            handle = self._places_for(operation).take(operation.key)
            public_key = step.expect(algorithm.public_key_of(inputs.key))
            step.call("keygen", handle, algorithm.symbol, *_given(inputs.key), public_key)
        elif verb == "verify":
            request = PublicKeyRequest(
                inputs.data, verb, b"", inputs.key, inputs.signature, is_digest=True
            )
            step.status = algorithm.status_of(request)
            step.call(
                "verify_digest",
                algorithm.symbol,
                *_given(inputs.key),
                *data,
                *_given(inputs.signature),
            )
        else:
            key, (_, secret) = self._key(step, operation.key), self._keys[operation.key]
            action = "sign" if verb == "sign" else "derive"
            request = PublicKeyRequest(
                inputs.data, action, secret, salt=inputs.salt, is_digest=True
            )
            status, answer = algorithm.outcome(request)
            output = step.expect(answer, status)
            if verb == "sign":
                step.call("sign_digest", key, *data, *_given(inputs.salt), output)
            else:
                step.call("derive", key, *data, output)


def symbols_for(operations: Iterable[Operation]) -> frozenset[str]:
    """What a firmware must hold for these, however few places its chip has."""
    symbols = set[str]()
    for algorithm, verb in {(each.algorithm, each.verb) for each in operations}:
        if isinstance(algorithm, Hash):
            names = (
                ["hash"] if verb == "hash" else ["hash", *(f"hash_{each}" for each in _OF_A_HASH)]
            )
        elif isinstance(algorithm, PublicKey):
            names = _OF_A_PUBLIC_KEY[verb]
        else:
            names = _OF_A_KEYED.get(verb, [f"cipher_{each}" for each in _OF_A_CIPHER])
        symbols |= {algorithm.c_names[0], *(f"cdse_{name}" for name in names)}
    return frozenset(symbols)
