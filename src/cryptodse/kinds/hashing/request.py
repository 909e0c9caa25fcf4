"""The inputs of a hash."""

from dataclasses import dataclass

from cryptodse.interfaces.request import Request


@dataclass(frozen=True)
class HashRequest(Request):
    """A message and, for an XOF, the length of the output."""

    output_bytes: int | None = None
