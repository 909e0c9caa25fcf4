from Crypto.Cipher import Ascon

TAG_BYTES = 16


def seal(key: bytes, nonce: bytes, aad: bytes, text: bytes) -> bytes:
    cipher = Ascon.new(key, nonce=nonce)
    cipher.update(aad)
    return b"".join(cipher.encrypt_and_digest(text))


def unseal(key: bytes, nonce: bytes, aad: bytes, sealed: bytes) -> bytes | None:
    cipher = Ascon.new(key, nonce=nonce)
    cipher.update(aad)
    try:
        return cipher.decrypt_and_verify(sealed[:-TAG_BYTES], sealed[-TAG_BYTES:])
    except ValueError:  # the tag is wrong
        return None
