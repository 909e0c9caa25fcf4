"""An algorithm behind the keyed API."""

import random
from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from cryptodse.interfaces.algorithm import Algorithm, InputError, MailboxService
from cryptodse.interfaces.c_source import c_name
from cryptodse.interfaces.calls import CallSequence, Exercise, Symbol
from cryptodse.interfaces.params import Parameter, Params, Setting
from cryptodse.interfaces.queue import has_queue
from cryptodse.interfaces.workload import (
    AAD_BYTES,
    BATCH_MESSAGES,
    BYTES,
    DIRECTION,
    IV_BYTES,
    KEY_BYTES,
    MESSAGES,
    TAG_BYTES,
)
from cryptodse.kinds.keyed.exercises import Exercises
from cryptodse.kinds.keyed.kind import KEYED
from cryptodse.kinds.keyed.request import KeyedRequest
from cryptodse.kinds.keyed.rules import Rules
from cryptodse.kinds.keyed.script import Script
from cryptodse.vectors.cases import VectorReader


@dataclass(frozen=True)
class Keyed(Algorithm[KeyedRequest], VectorReader):
    """A cipher, an AEAD or a MAC. A timed run loads the key once, then handles each message."""

    kind = KEYED

    rules: Rules

    @abstractmethod
    def transform(self, request: KeyedRequest) -> bytes | None:
        """The reference's output for one message, or None if it rejects the tag."""

    def special_requests(self, rng: random.Random) -> dict[str, KeyedRequest]:
        """Cases that random inputs would never hit, by name."""
        return {}

    def can_decrypt(self, params: Params) -> bool:
        return self.rules.kind != "mac"

    @property
    def symbol(self) -> Symbol:
        return Symbol(f"cdse_{c_name(self.name)}")

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return self.rules.parameters

    @property
    def boundary_lengths(self) -> list[int]:
        sizes = [0, 1, 3, 4, 15, 16, 17, 31, 32, 33, 47, 48, 50, 64, 83, 112]
        return [
            n for n in sizes if n >= self.rules.min_bytes and n % self.rules.multiple_bytes == 0
        ]

    @property
    def sample_sizes(self) -> tuple[int, ...]:
        return (16, self.boundary_lengths[-2])

    def descriptor(self, methods: Mapping[str, str | int]) -> str:
        values, guards = {**methods, **self.rules.c_fields}, ""
        limit = self.rules.c_limit
        for role in ("encrypt", "decrypt"):
            if limit and role in methods:
                values[role] = guard = f"limited_{c_name(self.name)}_{role}"
                guards += f"LIMITED_CIPHER({guard}, {methods[role]}, {limit})\n"
        fields = ", ".join(f".{k} = {v}" for k, v in values.items())
        return f"{guards}const cdse_keyed_algorithm {self.symbol.name} = {{{fields}}};\n"

    def mailbox_service(self, number: int) -> MailboxService:
        roles = {"cipher": ["encrypt", "decrypt"], "aead": ["seal", "open"], "mac": ["mac"]}
        methods = {role: f"forward_{role}" for role in ("load", "wipe", *roles[self.rules.kind])}
        definition = self.descriptor({**methods, "variant": number})
        return MailboxService.for_descriptor(self.symbol.name, definition, self.rules.mac_bytes)

    def check(self, params: Params) -> None:
        self.rules.check(self.name, params)

    def request_from(
        self, data: bytes, options: Mapping[str, Any], settings: Params
    ) -> KeyedRequest:
        return KeyedRequest(
            data,
            key=options.get("key"),
            iv=options.get("iv"),
            aad=options.get("aad"),
            decrypt="decrypt" in options or settings.get(DIRECTION) == "decrypt",
            tag_bytes=settings.get(TAG_BYTES),
        )

    def workload_of(self, request: KeyedRequest) -> Params:
        rules, name = self.rules, self.name
        if request.key is None or len(request.key) != (rules.key_bytes or len(request.key)):
            wanted = f"a key of {rules.key_bytes} bytes" if rules.key_bytes else "a key"
            given = "; none was given" if request.key is None else f", not {len(request.key)}"
            raise InputError("key", f"{name} takes {wanted}{given}")
        rules.check_iv(name, len(request.iv or b""), "iv")
        rules.check_counter(name, request.iv or b"", len(request.data))
        if request.aad is not None and rules.kind != "aead":
            raise InputError("aad", f"{name} takes no associated data")
        if request.decrypt and rules.kind == "mac":
            raise InputError("decrypt", f"{name} cannot decrypt")

        found: dict[Parameter, Setting] = {BYTES: len(request.data), MESSAGES: 1}
        if rules.kind != "mac":
            found[DIRECTION] = "decrypt" if request.decrypt else "encrypt"
        if not rules.key_bytes:
            found[KEY_BYTES] = len(request.key)
        if rules.kind == "aead":
            tag_bytes = found[TAG_BYTES] = request.tag_bytes or 0
            found |= {IV_BYTES: len(request.iv or b""), AAD_BYTES: len(request.aad or b"")}
            if request.decrypt:
                if len(request.data) < tag_bytes:
                    rule = f"the input is shorter than the {tag_bytes}-byte tag that must end it"
                    raise InputError(BYTES, rule)
                found[BYTES] = len(request.data) - tag_bytes
        return Params().updated(found)

    def request(self, workload: Params, rng: random.Random) -> KeyedRequest:
        key = rng.randbytes(self.rules.key_bytes or workload[KEY_BYTES])
        count = workload[MESSAGES]
        first, *others = (self.message(workload, key, rng) for _ in range(count))
        return replace(first, following=tuple(others))

    def message(self, workload: Params, key: bytes, rng: random.Random) -> KeyedRequest:
        is_aead = self.rules.kind == "aead"
        iv_bytes = workload[IV_BYTES] if is_aead else self.rules.iv_sizes[0]
        request = KeyedRequest(
            rng.randbytes(workload[BYTES]),
            key=key,
            iv=rng.randbytes(iv_bytes) if iv_bytes else None,
            aad=rng.randbytes(workload[AAD_BYTES]) if is_aead else None,
            tag_bytes=workload.get(TAG_BYTES),
        )
        return self.inverse(request) if workload[DIRECTION] == "decrypt" else request

    def inverse(self, encryption: KeyedRequest) -> KeyedRequest:
        return replace(encryption, data=self.reference(encryption), decrypt=True)

    def payload_bits(self, workload: Params) -> int:
        return 8 * workload[BYTES] * workload[MESSAGES]

    def rejection(self, request: KeyedRequest) -> str | None:
        if self.rules.kind == "aead" and request.decrypt and self.transform(request) is None:
            return "the tag is wrong: the message is not authentic, so the output is zeros"
        return None

    def reference(self, request: KeyedRequest) -> bytes:
        outputs = ((self.transform(each), each) for each in (request, *request.following))
        return b"".join(
            bytes(len(each.data) - (each.tag_bytes or 0)) if output is None else output
            for output, each in outputs
        )

    def call_sequence(self, request: KeyedRequest) -> CallSequence:
        script = Script(self.symbol, self.rules)
        key = script.load(request)
        for each in (request, *request.following):
            script.use(key, replace(each, forged=each.forged or bool(self.rejection(each))))
        return script.call_sequence()

    def batch_sequence(self, request: KeyedRequest) -> CallSequence:
        script = Script(self.symbol, self.rules)
        key = script.load(request)
        messages = [
            replace(each, forged=each.forged or bool(self.rejection(each)))
            for each in (request, *request.following)
        ]
        for start in range(0, len(messages), BATCH_MESSAGES):
            # A program would use one array again and again, so only the first counts as RAM.
            batch = messages[start : start + BATCH_MESSAGES]
            script.wait(script.submit(key, batch, working=start == 0), batch)
        return script.call_sequence()

    def exercises(self, rng: random.Random, params: Params) -> list[Exercise]:
        exercises = Exercises(self, rng, decrypts=self.can_decrypt(params))
        return exercises.all(has_queue=has_queue(params))

    def exercises_without_decryption(self, rng: random.Random, params: Params) -> list[Exercise]:
        return Exercises(self, rng, decrypts=False).all(has_queue=has_queue(params))
