"""A program that uses OpenSSL in ways that its command does not. It prints what it gets.

Run it with and without the provider: the two outputs must be the same.
"""

import os
import random
from ctypes import CDLL, byref, c_int, c_size_t, c_void_p, create_string_buffer

GET_TAG, SET_TAG = 0x10, 0x11
ssl, rng = CDLL("libcrypto.so.3"), random.Random(1)


def made(name, *arguments):
    function = getattr(ssl, name)
    function.restype = c_void_p
    return c_void_p(function(*arguments))


def hashing(name, *parts):
    context = made("EVP_MD_CTX_new")
    assert ssl.EVP_DigestInit_ex(context, made("EVP_MD_fetch", None, name, None), None)
    return absorbing(context, *parts)


def absorbing(context, *parts):
    for part in parts:
        assert ssl.EVP_DigestUpdate(context, part, c_size_t(len(part)))
    return context


def show_digest(context):
    digest = create_string_buffer(64)
    assert ssl.EVP_DigestFinal_ex(context, digest, None)
    print(digest.raw.hex(), flush=True)


def start(name, key, iv, encrypts):
    context, cipher = made("EVP_CIPHER_CTX_new"), made("EVP_CIPHER_fetch", None, name, None)
    assert ssl.EVP_CipherInit_ex(context, cipher, None, key, iv, encrypts)
    return context


def update(context, data, is_text=True):
    out, size = create_string_buffer(len(data) + 16), c_int()
    assert ssl.EVP_CipherUpdate(context, out if is_text else None, byref(size), data, len(data))
    return out.raw[: size.value] if is_text else b""


def finish(context):
    out, size = create_string_buffer(16), c_int()
    return out.raw[: size.value] if ssl.EVP_CipherFinal_ex(context, out, byref(size)) > 0 else None


def cut(data, sizes):
    return [data[sum(sizes[:n]) :][:size] for n, size in enumerate(sizes)]


def aead(name, sizes, *, tag_first):
    key, iv, text = rng.randbytes(32), rng.randbytes(12), rng.randbytes(sum(sizes))
    sealing, tag = start(name, key, iv, 1), create_string_buffer(16)
    update(sealing, b"head", False), update(sealing, b"er", False)
    sealed = b"".join(update(sealing, part) for part in cut(text, sizes)) + finish(sealing)
    assert ssl.EVP_CIPHER_CTX_ctrl(sealing, GET_TAG, 16, tag)
    print(sealed.hex(), tag.raw.hex())
    for given in (tag.raw, tag.raw[:12], bytes(16)):
        opening = start(name, key, iv, 0)
        assert not tag_first or ssl.EVP_CIPHER_CTX_ctrl(opening, SET_TAG, len(given), given)
        update(opening, b"header", False)
        opened = b"".join(update(opening, part) for part in cut(sealed, sizes))
        assert tag_first or ssl.EVP_CIPHER_CTX_ctrl(opening, SET_TAG, len(given), given)
        print(opened == text, finish(opening))


def many_at_once():
    """More than a mailbox has room for."""
    hashes = [hashing(b"SHA256", rng.randbytes(70), rng.randbytes(3)) for _ in range(20)]
    ciphers = [start(b"AES-256-GCM", rng.randbytes(32), rng.randbytes(12), 1) for _ in range(10)]
    for _ in range(3):
        print([update(each, rng.randbytes(21)).hex() for each in ciphers])
    for each in hashes:
        show_digest(absorbing(each, b"more"))


def across_a_fork():
    context = hashing(b"SHA3-256", b"before", b"the fork")
    if not os.fork():
        show_digest(absorbing(context, b"child"))
        os._exit(0)
    assert os.wait()[1] == 0
    show_digest(absorbing(context, b"parent"))


if __name__ == "__main__":
    for name in (b"AES-256-GCM", b"ChaCha20-Poly1305"):
        for sizes in ([], [40], [5, 16, 70]):
            aead(name, sizes, tag_first=True), aead(name, sizes, tag_first=False)
    for name in (b"AES-256-CTR", b"AES-256-CBC", b"ChaCha20"):
        context = start(name, rng.randbytes(32), b"\xff" * 4 + rng.randbytes(8) + b"\xff" * 4, 1)
        print(
            [update(context, rng.randbytes(size)).hex() for size in (5, 11, 70, 1, 64)],
            finish(context),
        )
    many_at_once()
    across_a_fork()
