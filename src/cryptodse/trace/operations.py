"""One thing that an application asks for, with its sizes and none of its data."""

from dataclasses import dataclass
from typing import Literal

from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.kinds.hashing.algorithm import Hash
from cryptodse.kinds.keyed.algorithm import Keyed
from cryptodse.kinds.public_key.algorithm import PublicKey

Role = Literal["hash", "cipher", "aead", "signature", "agreement"]
_KEYED: tuple[Role, ...] = ("cipher", "aead", "signature", "agreement")
_WHOLE_AEAD = ("key", "bytes", "aad_bytes", "iv_bytes")
_AEAD_IN_PARTS = ("context", "key", "aad_bytes", "iv_bytes")
# For each verb, the algorithms that take it, and its fields.
VERBS: dict[str, tuple[tuple[Role, ...], tuple[str, ...]]] = {
    "hash": (("hash",), ("bytes", "output_bytes")),
    "begin": (("hash",), ("context",)),
    "clone": (("hash",), ("context", "original")),
    "update": (("hash", "aead"), ("context", "bytes")),
    "end": (("hash", "aead"), ("context", "output_bytes")),
    "release": (("hash", "aead"), ("context",)),
    "load": (_KEYED, ("key", "tag_bytes")),
    "wipe": (_KEYED, ("key",)),
    "encrypt": (("cipher",), ("key", "bytes")),
    "decrypt": (("cipher",), ("key", "bytes")),
    "seal": (("aead",), _WHOLE_AEAD),
    "open": (("aead",), _WHOLE_AEAD),
    "begin-sealing": (("aead",), _AEAD_IN_PARTS),
    "begin-opening": (("aead",), _AEAD_IN_PARTS),
    "keygen": (("signature", "agreement"), ("key",)),
    "sign": (("signature",), ("key", "salt_bytes")),
    "verify": (("signature",), ("salt_bytes",)),
    "derive": (("agreement",), ("key",)),
}


@dataclass(frozen=True)
class Operation:
    """A `context` or a `key` is a number that stands for it from its beginning to its end."""

    verb: str
    algorithm: Algorithm
    context: int = 0
    original: int = 0
    key: int = 0
    bytes: int = 0
    aad_bytes: int = 0
    iv_bytes: int = 0
    tag_bytes: int = 0
    salt_bytes: int = 0
    output_bytes: int = 0

    def __str__(self) -> str:
        values = ((name, getattr(self, name)) for name in VERBS[self.verb][1])
        return " ".join([self.verb, self.algorithm.name, *(f"{k}={v}" for k, v in values if v)])


def role_of(algorithm: Algorithm) -> Role | None:
    """`None` if no operation takes it."""
    if isinstance(algorithm, Hash):
        return "hash"
    if isinstance(algorithm, PublicKey):
        return "signature" if algorithm.signs else "agreement"
    if isinstance(algorithm, Keyed) and algorithm.rules.kind != "mac":
        return algorithm.rules.kind
    return None
