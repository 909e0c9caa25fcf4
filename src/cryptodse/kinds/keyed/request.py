"""The inputs of a cipher, an AEAD or a MAC."""

from dataclasses import dataclass

from cryptodse.interfaces.request import Request


@dataclass(frozen=True)
class KeyedRequest(Request):
    """A message with its key. To decrypt with an AEAD, `data` ends with the tag.

    `forged` says that the tag is wrong, so that the right answer is an error and zeros.
    `following` holds further messages under the same key.
    """

    key: bytes | None = None
    iv: bytes | None = None
    aad: bytes | None = None
    decrypt: bool = False
    tag_bytes: int | None = None
    forged: bool = False
    following: tuple["KeyedRequest", ...] = ()

    @property
    def message_sizes(self) -> list[int]:
        return [len(each.data) for each in (self, *self.following)]
