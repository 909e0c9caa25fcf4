"""The inputs of one signature, verification, key agreement or key generation."""

from dataclasses import dataclass
from typing import Literal

from cryptodse.interfaces.calls import Status
from cryptodse.interfaces.request import Request

Action = Literal["sign", "verify", "derive", "keygen"]


@dataclass(frozen=True)
class PublicKeyRequest(Request):
    """Its `data` is the message, or the peer's public key. Keys are as the C API takes them.

    `claimed` is the status that a vector file gives, which then stands in the reference's place.
    With `is_digest`, the data is the message's hash.
    """

    action: Action
    private_key: bytes = b""
    public_key: bytes = b""
    signature: bytes = b""
    salt: bytes = b""
    claimed: Status | None = None
    is_digest: bool = False
