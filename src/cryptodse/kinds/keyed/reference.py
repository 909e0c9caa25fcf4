"""An AEAD's answer to a request, from a cipher of PyCryptodome's."""

from typing import Any

from cryptodse.kinds.keyed.request import KeyedRequest


def aead_answer(cipher: Any, request: KeyedRequest, tag_bytes: int) -> bytes | None:
    """`cipher` has the request's key and nonce. `None` if the tag is wrong."""
    cipher.update(request.aad or b"")
    if not request.decrypt:
        return b"".join(cipher.encrypt_and_digest(request.data))
    try:
        return cipher.decrypt_and_verify(request.data[:-tag_bytes], request.data[-tag_bytes:])
    except ValueError:
        return None
