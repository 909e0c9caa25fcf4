"""The inputs of one use of an algorithm."""

import re
from dataclasses import dataclass

from cryptodse.errors import UsageError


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


def from_hex(text: str, place: str) -> bytes:
    """Hex as people paste it: in either case, with 0x, spaces, colons or underscores."""
    digits = re.sub(r"\b0[xX]|[\s:_]", "", text)
    if wrong := re.search(r"[^0-9a-fA-F]", digits):
        raise UsageError(f"{place}: {wrong[0]!r} is not a hex digit")
    if len(digits) % 2:
        raise UsageError(f"{place}: {len(digits)} hex digits are not a whole number of bytes")
    return bytes.fromhex(digits)
