"""An algorithm behind the public-key API: a signature scheme, or a key agreement."""

import hashlib
import random
import secrets
from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

from cryptodse.files import UserFile
from cryptodse.interfaces.algorithm import Algorithm, InputError, MailboxService
from cryptodse.interfaces.c_source import c_name
from cryptodse.interfaces.calls import CallSequence, Exercise, Status, Symbol
from cryptodse.interfaces.params import Parameter, Params
from cryptodse.interfaces.workload import BYTES, OPERATION
from cryptodse.kinds.public_key.exercises import Exercises
from cryptodse.kinds.public_key.kind import KEY_FILE, PUBLIC_KEY, SIGNATURE
from cryptodse.kinds.public_key.request import Action, PublicKeyRequest
from cryptodse.kinds.public_key.script import Script
from cryptodse.kinds.public_key.sizes import Sizes
from cryptodse.vectors.cases import VectorReader

_USUAL_MESSAGE_BYTES = 32
_REJECTIONS = {
    Status.ERROR_SIGNATURE: "the signature is wrong: it is not this key's for this message",
    Status.ERROR_VALUE: "the key is not valid, so the call is refused",
}


@dataclass(frozen=True)
class PublicKey(Algorithm[PublicKeyRequest], VectorReader):
    """A timed run loads any private key, and then does one of its `actions` once.

    Keys and signatures are bytes, in the C API's format.
    """

    kind = PUBLIC_KEY

    @property
    @abstractmethod
    def sizes(self) -> Sizes: ...

    @property
    @abstractmethod
    def actions(self) -> tuple[Action, ...]:
        """The first is the default."""

    @abstractmethod
    def draw_private_key(self, secret: random.Random) -> bytes:
        """A legal one, out of `secret.randbytes`."""

    @abstractmethod
    def public_key_of(self, private_key: bytes) -> bytes: ...

    @abstractmethod
    def outcome(self, request: PublicKeyRequest) -> tuple[Status, bytes]:
        """The reference's status and output, for any action but `keygen`."""

    @abstractmethod
    def read_key(self, file: UserFile) -> tuple[bytes | None, bytes]:
        """The private key, if the file has one, and the public key."""

    def read_signature(self, file: UserFile) -> bytes:
        """A key agreement has none."""
        raise InputError(SIGNATURE.name, f"{self.name} {SIGNATURE.refusal}")

    def digest_of(self, message: bytes) -> bytes:
        """By the SHA-2 of its digest's size."""
        return hashlib.new(f"sha{8 * self.sizes.digest}", message).digest()

    def special_requests(self, rng: random.Random) -> dict[str, PublicKeyRequest]:
        """Cases that random inputs would never hit, by name. Most are to be refused."""
        return {}

    def illegal_private_keys(self, rng: random.Random) -> list[bytes]:
        return []

    # The workload.

    @property
    def work(self) -> Literal["bits", "operations"]:
        return "operations"

    @property
    def signs(self) -> bool:
        return "sign" in self.actions

    @property
    def size_parameter(self) -> Parameter[int]:
        return replace(BYTES, default=self.sample_sizes[0], settled=False)

    @property
    def sample_sizes(self) -> tuple[int, ...]:
        return (_USUAL_MESSAGE_BYTES if self.signs else self.sizes.public,)

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return (replace(OPERATION, choices=self.actions, default=self.actions[0]),)

    def check(self, params: Params) -> None:
        if not self.signs and (size := params[BYTES]) != self.sizes.public:
            rule = f"{self.name} takes no message, only a public key of {self.sizes.public} bytes"
            raise InputError(BYTES, f"{rule}, not {size}")

    def request(self, workload: Params, rng: random.Random) -> PublicKeyRequest:
        return self.request_with_secrets(workload, rng, rng)

    def request_with_secrets(
        self, workload: Params, public: random.Random, secret: random.Random
    ) -> PublicKeyRequest:
        action: Any = workload.get(OPERATION, self.actions[0])
        private_key = self.draw_private_key(public if action == "verify" else secret)
        if not self.signs:
            return PublicKeyRequest(
                self.public_key_of(self.draw_private_key(public)), action, private_key
            )
        salt = public.randbytes(self._usual_salt_bytes)
        request = PublicKeyRequest(
            public.randbytes(workload[BYTES]), "sign", private_key, salt=salt
        )
        return self.verifying(request) if action == "verify" else replace(request, action=action)

    def verifying(self, signing: PublicKeyRequest) -> PublicKeyRequest:
        public_key, signature = self.public_key_of(signing.private_key), self.reference(signing)
        return PublicKeyRequest(signing.data, "verify", public_key=public_key, signature=signature)

    @property
    def _usual_salt_bytes(self) -> int:
        return min(self.sizes.digest, self.sizes.most_salt)

    # A user's own inputs.

    def request_from(
        self, data: bytes, options: Mapping[str, Any], settings: Params
    ) -> PublicKeyRequest:
        if KEY_FILE.name not in options:
            raise InputError(KEY_FILE.name, f"{self.name} takes a key; none was given")
        key_file = options[KEY_FILE.name]
        private_key, public_key = self.read_key(key_file)
        if SIGNATURE.name in options:
            signature = self.read_signature(options[SIGNATURE.name])
            return PublicKeyRequest(data, "verify", public_key=public_key, signature=signature)
        if private_key is None:
            advice = "; to verify with it, add --signature" if self.signs else ""
            raise InputError(KEY_FILE.name, f"{key_file} has only a public key{advice}")
        if self.signs:
            salt = secrets.token_bytes(self._usual_salt_bytes)
            return PublicKeyRequest(data, "sign", private_key, salt=salt)
        _, peer_key = self.read_key(UserFile.holding("--input", data))
        return PublicKeyRequest(peer_key, "derive", private_key)

    def workload_of(self, request: PublicKeyRequest) -> Params:
        size = len(request.data) if self.signs else self.sizes.public
        return Params().updated({BYTES: size, OPERATION: request.action})

    def rejection(self, request: PublicKeyRequest) -> str | None:
        return _REJECTIONS.get(self.status_of(request))

    # The reference.

    def status_of(self, request: PublicKeyRequest) -> Status:
        if request.claimed is not None:
            return request.claimed
        return Status.OK if request.action == "keygen" else self.outcome(request)[0]

    def reference(self, request: PublicKeyRequest) -> bytes:
        if request.action == "keygen":
            return self.public_key_of(request.private_key)
        return self.outcome(request)[1]

    # The C.

    @property
    def symbol(self) -> Symbol:
        return Symbol(f"cdse_{c_name(self.name)}")

    @property
    def roles(self) -> tuple[str, ...]:
        """The methods that its descriptor has, besides those for the key."""
        return ("sign", "verify") if self.signs else ("derive",)

    def descriptor(self, methods: Mapping[str, str | int]) -> str:
        values = {f"{name}_bytes": size for name, size in asdict(self.sizes).items()}
        values |= {"makes_keys": int("keygen" in self.actions), **methods}
        declaration = ""
        for name in self.helpers:
            values["hash"] = f"&cdse_{c_name(name)}"
            declaration = f"extern const cdse_hash_algorithm cdse_{c_name(name)};\n"
        fields = ", ".join(f".{name} = {value}" for name, value in values.items())
        return f"{declaration}const cdse_public_key_algorithm {self.symbol.name} = {{{fields}}};\n"

    def mailbox_service(self, number: int) -> MailboxService:
        methods = {role: f"forward_{role}" for role in ("public_key", *self.roles)}
        methods |= {role: f"forward_private_{role}" for role in ("load", "wipe")}
        definition = self.descriptor({**methods, "variant": number})
        return MailboxService.for_descriptor(self.symbol.name, definition)

    def call_sequence(self, request: PublicKeyRequest) -> CallSequence:
        script = Script(self.symbol, self.sizes)
        script.perform(request, self.status_of(request))
        return script.call_sequence()

    def exercises(self, rng: random.Random, params: Params) -> list[Exercise]:
        return Exercises(self, rng).all()
