"""The cases in RFC 8439's, OpenSSL's and BoringSSL's files, as `cryptography-vectors` has them."""

from collections.abc import Iterator
from dataclasses import replace

from cryptodse.kinds.keyed.request import KeyedRequest
from cryptodse.vectors.cases import FOREIGN, OUT_OF_RANGE, Case, Skipped, Vector
from cryptodse.vectors.rsp import Record

# Each field of an AEAD's case, as OpenSSL and as BoringSSL name it.
_NONCE, _AAD = ("iv", "nonce"), ("aad", "ad")
_PLAINTEXT, _CIPHERTEXT = ("plaintext", "in"), ("ciphertext", "ct")


def cipher_case(record: Record) -> Case:
    if "initial_block_counter" not in record:
        return Skipped(record, FOREIGN)
    counter = record.number("initial_block_counter")
    if counter >> 32:
        return Skipped(record, OUT_OF_RANGE)
    iv = counter.to_bytes(4, "little") + record.hex("nonce")
    request = KeyedRequest(record.hex("plaintext"), key=record.hex("key"), iv=iv)
    return Vector(record, request, record.hex("ciphertext"))


def mac_case(record: Record) -> Case:
    if "msg" not in record or "tag" not in record:
        return Skipped(record, FOREIGN)
    return Vector(record, KeyedRequest(record.hex("msg"), key=record.hex("key")), record.hex("tag"))


def aead_cases(record: Record) -> Iterator[Case]:
    """A case is sealed and opened, or only opened if it has a `Result`, which marks a forgery."""
    if "tag" not in record or not any(name in record for name in _AAD):
        yield Skipped(record, FOREIGN)
        return
    tag, plaintext = record.hex("tag"), _field(record, _PLAINTEXT)
    sealed = _field(record, _CIPHERTEXT) + tag
    sealing = KeyedRequest(
        plaintext,
        key=record.hex("key"),
        iv=_field(record, _NONCE),
        aad=_field(record, _AAD),
        tag_bytes=len(tag),
    )
    opening = replace(sealing, data=sealed, decrypt=True)
    if "result" in record:
        yield Vector(record, replace(opening, forged=True), bytes(len(plaintext)))
    else:
        yield Vector(record, sealing, sealed)
        yield Vector(record, opening, plaintext)


def _field(record: Record, names: tuple[str, str]) -> bytes:
    """It is in hex, or text between quotes."""
    name = names[1] if names[1] in record else names[0]
    text = record.text(name)
    if len(text) >= 2 and text[0] == text[-1] == '"':
        return text[1:-1].encode()
    return record.hex(name)
