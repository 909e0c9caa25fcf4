"""The inputs of one use of an algorithm."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Request:
    """What one use of an algorithm is given.

    `output_bytes` is an XOF's length. To decrypt with an AEAD, `data` ends with the tag.

    `forged` says that the tag is wrong, so that the right answer is an error and zeros.
    `following` holds further messages under the same key.
    """

    data: bytes
    output_bytes: int | None = None
    key: bytes | None = None
    iv: bytes | None = None
    aad: bytes | None = None
    decrypt: bool = False
    tag_bytes: int | None = None
    forged: bool = False
    following: tuple["Request", ...] = ()
