"""The right outputs of the example programs, from other people's implementations."""

import hashlib
import hmac

from Crypto.Cipher import AES, ChaCha20_Poly1305
from Crypto.Hash import SHA256
from Crypto.Protocol import DH
from Crypto.PublicKey import ECC
from Crypto.Signature import DSS
from kyber_py.ml_kem import ML_KEM_768


def random_stream(seed):
    """As `cdse_random` gives it."""
    state = seed

    def take(count):
        nonlocal state
        return bytes((state := (state * 1664525 + 1013904223) % 2**32) >> 24 for _ in range(count))

    return take


def exchange(take):
    public, secret = ML_KEM_768.key_derive(take(64))
    shared, ciphertext = ML_KEM_768._encaps_internal(public, take(32))
    return public, secret, ciphertext, shared


def ml_kem(seed):
    _, secret, ciphertext, shared = exchange(random_stream(seed))
    received = bytes([ciphertext[0] ^ seed % 2]) + ciphertext[1:]
    return secret + received + shared + ML_KEM_768.decaps(secret, received)


def tls13(seed, records=12, chacha=False):
    take = random_stream(seed)
    public, _, ciphertext, shared = exchange(take)
    ours, server_share = DH.import_x25519_private_key(take(32)), take(32)
    theirs = DH.import_x25519_public_key(server_share)
    shared += DH.key_agreement(eph_priv=ours, eph_pub=theirs, kdf=bytes)

    def signature(messages):
        key = ECC.construct(curve="p256", d=int.from_bytes(bytes(range(1, 33))))
        context = b" " * 64 + b"TLS 1.3, server CertificateVerify\0"
        content = SHA256.new(context + hashlib.sha256(messages).digest())
        return DSS.new(key, "deterministic-rfc6979").sign(content)

    def mac(key, data):
        return hmac.digest(key, data, "sha256")

    def expand(secret, label, size=32, messages=None):
        context = b"" if messages is None else hashlib.sha256(messages).digest()
        fields = (bytes([len(each)]) + each for each in (b"tls13 " + label, context))
        return mac(secret, size.to_bytes(2) + b"".join(fields) + b"\1")[:size]

    def finished(traffic, messages):
        return mac(expand(traffic, b"finished"), hashlib.sha256(messages).digest())

    def record(traffic, sequence, text):
        nonce = (int.from_bytes(expand(traffic, b"iv", 12)) ^ sequence).to_bytes(12)
        if chacha:
            cipher = ChaCha20_Poly1305.new(key=expand(traffic, b"key", 32), nonce=nonce)
        else:
            cipher = AES.new(expand(traffic, b"key", 16), AES.MODE_GCM, nonce=nonce)
        cipher.update(b"\x17\3\3" + (len(text) + 16).to_bytes(2))
        return b"".join(cipher.encrypt_and_digest(text))

    hellos = public + ours.public_key().export_key(format="raw") + ciphertext + server_share
    handshake = mac(expand(mac(bytes(32), bytes(32)), b"derived", messages=b""), shared)
    client, server = (expand(handshake, s + b" hs traffic", messages=hellos) for s in (b"c", b"s"))
    flight = take(2500 - 64 - 32)
    flight += signature(hellos + flight)
    flight += finished(server, hellos + flight)
    output = record(server, 0, flight) + record(client, 0, finished(client, hellos + flight))
    master = mac(expand(handshake, b"derived", messages=b""), bytes(32))
    traffic = [expand(master, s + b" ap traffic", messages=hellos + flight) for s in (b"c", b"s")]
    return output + b"".join(record(traffic[n % 2], n // 2, take(1400)) for n in range(records))


def tls13_chacha(seed):
    return tls13(seed, chacha=True)


def matrix_times_vector(seed):
    """As `own-function` works it out, but by one multiplication of integers for each product."""
    take, slot = random_stream(seed), 48

    def polynomial():
        data = take(512)
        words = (int.from_bytes(data[n : n + 2], "little") for n in range(0, 512, 2))
        return sum(word << slot * n for n, word in enumerate(words))

    matrix = [[polynomial() for _ in range(3)] for _ in range(3)]
    secret = [polynomial() for _ in range(3)]
    key = b""
    for row in matrix:
        total = sum(a * s for a, s in zip(row, secret, strict=True))
        terms = [total >> slot * n & 0xFFFF for n in range(512)]
        rounded = ((terms[n] - terms[256 + n] + 4) >> 3 & 0x3FF for n in range(256))
        key += b"".join(each.to_bytes(2, "little") for each in rounded)
    return key
