"""The commands that a driver sends for a request."""

from cryptodse.interfaces.core import Command
from cryptodse.kinds.keyed.request import KeyedRequest
from cryptodse.primitives.aes import operations as ops
from cryptodse.primitives.aes.operations import AEAD_MODES, BLOCK


def commands_for(mode: str, request: KeyedRequest) -> list[Command]:
    return [*key_commands(mode, request.key or b""), *message_commands(mode, request)]


def key_commands(mode: str, key: bytes) -> list[Command]:
    if mode != "xts":
        return [Command(ops.KEY, key)]
    return [Command(ops.KEY, key[: len(key) // 2]), Command(ops.TWEAK_KEY, key[len(key) // 2 :])]


def message_commands(mode: str, request: KeyedRequest) -> list[Command]:
    operation = (ops.DECRYPT if request.decrypt else ops.ENCRYPT)[mode]
    iv, aad, text = request.iv or b"", request.aad or b"", request.data
    if mode not in AEAD_MODES:
        begin = [Command(ops.BEGIN[mode], iv)] if mode in ops.BEGIN else []
        return [*begin, Command(operation, text, BLOCK if mode == "cmac" else len(text))]
    tag_bytes = request.tag_bytes or 0
    end = Command(ops.TAG, out_bytes=tag_bytes)
    if request.decrypt:
        text, end = text[:-tag_bytes], Command(ops.CHECK, text[-tag_bytes:], 4)
    if mode == "gcm":
        begin = [Command(ops.GCM_IV, iv), Command(ops.AAD, aad)]
    else:
        begin = _begin_ccm(iv, aad, len(text), tag_bytes)
    return [*begin, Command(operation, text, len(text)), end]


def _begin_ccm(nonce: bytes, aad: bytes, text_bytes: int, tag_bytes: int) -> list[Command]:
    """SP 800-38C appendix A. The header is filled to whole blocks from the AAD."""
    length_bytes = 15 - len(nonce)
    flags = bool(aad) << 6 | (tag_bytes - 2) // 2 << 3 | length_bytes - 1
    header = bytes([flags]) + nonce + text_bytes.to_bytes(length_bytes, "big")
    if aad:
        is_short = len(aad) < 0xFF00
        header += (
            len(aad).to_bytes(2, "big") if is_short else b"\xff\xfe" + len(aad).to_bytes(4, "big")
        )
    taken = 2 * BLOCK - len(header)
    counter = bytes([length_bytes - 1]) + nonce + bytes(length_bytes)
    parts = (header + aad[:taken], aad[taken:])
    return [Command(ops.CCM_IV, counter), *(Command(ops.AAD, part) for part in parts)]
