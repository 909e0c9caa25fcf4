"""The inputs of one use of an algorithm."""

import re
from dataclasses import dataclass

from cryptodse.errors import UsageError


@dataclass(frozen=True)
class Request:
    """`output_bytes` is an XOF's length."""

    data: bytes
    output_bytes: int | None = None


def from_hex(text: str, place: str) -> bytes:
    """Hex as people paste it: in either case, with 0x, spaces, colons or underscores."""
    digits = re.sub(r"\b0[xX]|[\s:_]", "", text)
    if wrong := re.search(r"[^0-9a-fA-F]", digits):
        raise UsageError(f"{place}: {wrong[0]!r} is not a hex digit")
    if len(digits) % 2:
        raise UsageError(f"{place}: {len(digits)} hex digits are not a whole number of bytes")
    return bytes.fromhex(digits)
