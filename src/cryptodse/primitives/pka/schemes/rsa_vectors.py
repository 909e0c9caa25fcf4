"""The cases in CAVP's files for RSA's signatures."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from Crypto.PublicKey import RSA

from cryptodse.errors import UsageError
from cryptodse.interfaces.calls import Status
from cryptodse.kinds.public_key.request import PublicKeyRequest
from cryptodse.primitives.pka.schemes import rsa_keys
from cryptodse.primitives.pka.schemes.scheme import big
from cryptodse.vectors.cases import OUT_OF_RANGE, Case, Skipped, Vector
from cryptodse.vectors.rsp import Record

_KEY_FIELDS = ("n", "e", "d")


def cases(records: Sequence[Record], bits: int, *, is_salted: bool) -> Iterator[Case]:
    """SigGen and SigVer. A key stands once, before all the cases that use it.

    A signature is made if the file has d, any salt and no verdict. Otherwise it is verified.
    """
    key_fields: dict[str, tuple[str, int]] = {}
    for record in records:
        if "n" in record.fields:
            key_fields = {}
        key_fields |= {name: record.fields[name] for name in _KEY_FIELDS if name in record.fields}
        if "msg" in record:
            yield _case(replace(record, fields={**key_fields, **record.fields}), bits, is_salted)


def _case(record: Record, bits: int, is_salted: bool) -> Case:
    n, e, s = map(record.hex_number, ("n", "e", "s"))
    if n.bit_length() != bits or record.text("shaalg").upper().replace("-", "") != "SHA256":
        return Skipped(record, "another key size or hash")
    signs = "d" in record and "result" not in record and ("saltval" in record or not is_salted)
    try:
        key = _key_of(n, e, record.hex_number("d")) if signs else _key_of(n, e)
    except ValueError as error:
        raise UsageError(f"{record}: n, e and d are no RSA key ({error})") from None
    if s >> bits:
        return Skipped(record, OUT_OF_RANGE)
    if fault := rsa_keys.beyond_limits(key):
        return Skipped(record, fault)
    message, signature = record.hex("msg"), big(bits // 8, s)
    if signs:
        salt = record.hex("saltval") if is_salted else b""
        request = PublicKeyRequest(message, "sign", rsa_keys.private_bytes(key), salt=salt)
        return Vector(record, replace(request, claimed=Status.OK), signature)
    passes = "result" not in record or record.passes()
    claimed = Status.OK if passes else Status.ERROR_SIGNATURE
    public_key = rsa_keys.public_bytes(key)
    return Vector(
        record,
        PublicKeyRequest(message, "verify", b"", public_key, signature, claimed=claimed),
        b"",
    )


@lru_cache
def _key_of(*numbers: int) -> RSA.RsaKey:
    return RSA.construct(numbers, consistency_check=len(numbers) > 2)
