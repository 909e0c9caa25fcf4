"""AES's modes on PyCryptodome, which has no XTS of its own. With `own`, over that cipher."""

from typing import Any

from Crypto.Cipher import AES
from Crypto.Hash import CMAC

from cryptodse.kinds.keyed.reference import aead_answer
from cryptodse.kinds.keyed.request import KeyedRequest
from cryptodse.primitives.aes.any_cipher import AnyCipher, ghash_product, xor

_aes: Any = AES


def cipher(
    mode: str, key: bytes, iv: bytes, data: bytes, *, decrypt: bool, own: AnyCipher | None = None
) -> bytes:
    """ECB, CBC, CTR, XTS or CMAC."""
    if mode == "xts":
        return _xts(key, iv, data, decrypt=decrypt, own=own)
    if own:
        return own.cipher(mode, key, iv, data, decrypt=decrypt)
    if mode == "cmac":
        return CMAC.new(key, data, ciphermod=AES).digest()
    options = {"ecb": {}, "cbc": {"iv": iv}, "ctr": {"nonce": b"", "initial_value": iv}}[mode]
    engine = _aes.new(key, getattr(AES, f"MODE_{mode.upper()}"), **options)
    return engine.decrypt(data) if decrypt else engine.encrypt(data)


def aead(mode: str, request: KeyedRequest, own: AnyCipher | None = None) -> bytes | None:
    if own:
        return own.aead(mode, request)
    tag_bytes = request.tag_bytes or 0
    code = AES.MODE_GCM if mode == "gcm" else AES.MODE_CCM
    engine = _aes.new(request.key, code, nonce=request.iv, mac_len=tag_bytes)
    return aead_answer(engine, request, tag_bytes)


def _xts(key: bytes, iv: bytes, data: bytes, *, decrypt: bool, own: AnyCipher | None) -> bytes:
    """IEEE 1619 section 5."""
    data_key, tweak_key = key[: len(key) // 2], key[len(key) // 2 :]
    tweak, tweaks = (
        int.from_bytes(cipher("ecb", tweak_key, b"", iv, decrypt=False, own=own), "little"),
        [],
    )
    for _ in range(0, len(data), 16):
        tweaks.append(tweak.to_bytes(16, "little"))
        tweak = tweak << 1 ^ (1 << 128 | 0x87) * (tweak >> 127)

    def blocks(text: bytes, masks: list[bytes]) -> bytes:
        mask = b"".join(masks)
        return xor(cipher("ecb", data_key, b"", xor(text, mask), decrypt=decrypt, own=own), mask)

    if not (rest := len(data) % 16):
        return blocks(data, tweaks)
    if decrypt:
        tweaks[-2:] = tweaks[-1], tweaks[-2]
    whole = blocks(data[:-rest], tweaks[:-1])
    last = blocks(data[-rest:] + whole[-16:][rest:], tweaks[-1:])
    return whole[:-16] + last + whole[-16:][:rest]


def iv_for_counter(key: bytes, counter: bytes, own: AnyCipher | None = None) -> bytes:
    """The 16-byte GCM IV that hashes to this first counter block."""
    times = ghash_product
    square = int.from_bytes(cipher("ecb", key, b"", bytes(16), decrypt=False, own=own), "big")
    inverse = 1 << 127
    for _ in range(127):  # H^(2^128 - 2)
        square = times(square, square)
        inverse = times(inverse, square)
    return times(times(int.from_bytes(counter, "big"), inverse) ^ 128, inverse).to_bytes(16, "big")
