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

    def opened(self, text: bytes, *, accepted: bool) -> bytes:
        """The answer to this decryption, from a core's text and its verdict on the tag.

        A wrong verdict gives words, since zeros would pass for an empty or all-zero message.
        """
        if accepted == self.forged:
            return b"accepted a forgery" if accepted else b"rejected a right tag"
        return text if accepted else bytes(len(text))
