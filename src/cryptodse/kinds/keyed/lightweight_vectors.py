"""Read known answers in the format of NIST's lightweight cryptography competition."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from cryptodse.kinds.keyed.request import KeyedRequest
from cryptodse.vectors.cases import Vector
from cryptodse.vectors.rsp import Record


def aead_cases(records: Sequence[Record]) -> Iterator[Vector]:
    """Each record gives an encryption and a decryption. Its CT ends with the tag."""
    for record in records:
        text, sealed = record.hex("pt"), record.hex("ct")
        sealing = KeyedRequest(
            text,
            key=record.hex("key"),
            iv=record.hex("nonce"),
            aad=record.hex("ad"),
            tag_bytes=len(sealed) - len(text),
        )
        yield Vector(record, sealing, sealed)
        yield Vector(record, replace(sealing, data=sealed, decrypt=True), text)


def mac_cases(records: Sequence[Record]) -> Iterator[Vector]:
    for record in records:
        request = KeyedRequest(record.hex("msg"), key=record.hex("key"))
        yield Vector(record, request, record.hex("tag"))
