"""The cases in a CAVP file for one of AES's modes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from cryptodse.errors import UsageError
from cryptodse.kinds.keyed.request import KeyedRequest
from cryptodse.primitives.aes.monte_carlo import CHAINED_MODES, CipherChain
from cryptodse.primitives.aes.operations import BLOCK
from cryptodse.vectors.cases import FOREIGN, NOT_WHOLE_BYTES, OUT_OF_RANGE, Case, Skipped, Vector
from cryptodse.vectors.rsp import Record


def aes_cases(records: Sequence[Record], mode: str) -> Iterator[Case]:
    """CCM's files give some fields once, in a record of their own, for the cases that follow."""
    marks, read = _READERS[mode]
    shared: dict[str, tuple[str, int]] = {}
    for record in records:
        if mode == "ccm" and set(record.fields) <= {"key", "nonce", "alen", "plen", "nlen", "tlen"}:
            shared |= record.fields
            continue
        record = replace(record, headers={**shared, **record.headers})
        if not any(mark in record for mark in marks):
            yield Skipped(record, FOREIGN)
        elif "monte carlo" in record:
            yield _checkpoint(record, mode)
        else:
            yield read(record)


def _both_ways(record: Record, plain: str, secret: str, iv: bytes | None) -> Vector:
    decrypt = "decrypt" in record
    given, expected = (secret, plain) if decrypt else (plain, secret)
    request = KeyedRequest(record.hex(given), key=record.hex("key"), iv=iv, decrypt=decrypt)
    return Vector(record, request, record.hex(expected))


def _block_mode(record: Record) -> Vector:
    return _both_ways(
        record, "plaintext", "ciphertext", record.hex("iv") if "iv" in record else None
    )


def _checkpoint(record: Record, mode: str) -> Case:
    if mode not in CHAINED_MODES or record.text("monte carlo") != mode:
        return Skipped(record, "a Monte Carlo test of another mode")
    for name in ("plaintext", "ciphertext"):
        record.sized(name, BLOCK)
    ends = _block_mode(record)
    return CipherChain(record, ends.expected, ends.request)


def _xts(record: Record) -> Case:
    if record.number("dataunitlen") % 8:
        return Skipped(record, NOT_WHOLE_BYTES)
    if "i" in record:
        return _both_ways(record, "pt", "ct", record.hex("i"))
    return _both_ways(record, "pt", "ct", record.number("dataunitseqnumber").to_bytes(16, "little"))


def _cmac(record: Record) -> Case:
    """From SP 800-38B's examples, or from NIST's files, which may truncate the tag."""
    if "message" in record:
        request = KeyedRequest(record.hex("message"), key=record.hex("key"))
        return Vector(record, request, record.hex("output"))
    request = KeyedRequest(record.sized("msg", record.number("mlen")), key=record.hex("key"))
    size = record.number("tlen")
    if not 1 <= size <= BLOCK:
        return Skipped(record, OUT_OF_RANGE)
    if "result" not in record:
        return Vector(record, request, record.hex("mac"), compared_bytes=size)
    verdict = record.text("result")[:1].upper()
    if verdict not in ("P", "F"):
        raise UsageError(f"{record}: Result must start with P or F")
    # A tag of another length would differ from any output, so the length is checked.
    mac = record.sized("mac", size)
    return Vector(record, request, mac, compared_bytes=size, must_differ=verdict == "F")


def _aead(
    record: Record, sealed: KeyedRequest, plain: Callable[[], bytes], *, decrypt: bool
) -> Vector:
    if not decrypt:
        return Vector(record, replace(sealed, data=plain()), sealed.data)
    zeros = bytes(max(0, len(sealed.data) - (sealed.tag_bytes or 0)))
    return Vector(record, replace(sealed, decrypt=True), zeros if sealed.forged else plain())


def _gcm(record: Record) -> Case:
    tag = record.hex("tag")
    sealed = KeyedRequest(
        record.hex("ct") + tag,
        key=record.hex("key"),
        iv=record.hex("iv"),
        aad=record.hex("aad"),
        tag_bytes=record.number("taglen") // 8 if "taglen" in record else len(tag),
        forged="fail" in record,
    )
    # These files name no direction, but give the answer last.
    decrypt = sealed.forged or [*record.fields][-1] == "pt"
    return _aead(record, sealed, lambda: record.hex("pt"), decrypt=decrypt)


def _ccm(record: Record) -> Case:
    decrypt = "result" in record
    sealed = KeyedRequest(
        record.hex("ct"),
        key=record.hex("key"),
        iv=record.hex("nonce"),
        aad=record.sized("adata", record.number("alen")),
        tag_bytes=record.number("tlen"),
        forged=decrypt and record.text("result").lower().startswith("f"),
    )
    size = record.number("plen")
    return _aead(record, sealed, lambda: record.sized("payload", size), decrypt=decrypt)


# For each mode, the fields that mark a record as its own, and its reader.
_READERS: dict[str, tuple[tuple[str, ...], Callable[[Record], Case]]] = {
    **dict.fromkeys(("ecb", "cbc", "ctr"), (("plaintext", "ciphertext"), _block_mode)),
    "xts": (("dataunitlen",), _xts),
    "cmac": (("message", "mlen"), _cmac),
    "gcm": (("aad", "aadlen"), _gcm),
    "ccm": (("adata",), _ccm),
}
