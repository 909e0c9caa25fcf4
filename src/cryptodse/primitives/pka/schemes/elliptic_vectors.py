"""The cases in CAVP's files for ECDSA and for ECDH."""

import re
from collections.abc import Iterator

from cryptodse.interfaces.calls import Status
from cryptodse.kinds.public_key.request import PublicKeyRequest
from cryptodse.primitives.pka.curves import Curve
from cryptodse.primitives.pka.schemes.scheme import big
from cryptodse.vectors.cases import OUT_OF_RANGE, Case, Skipped, Vector
from cryptodse.vectors.rsp import Record

_OTHER_CURVE = "another curve or hash"


def _has_the_size_of(curve: Curve, record: Record, name: str) -> bool:
    """Where a later header hides the curve's, this tells it: no other of NIST's has that size."""
    return len(record.text(name)) == 2 * curve.bytes


def _fitting(curve: Curve, record: Record, *names: str) -> bytes | None:
    numbers = [*map(record.hex_number, names)]
    return None if max(numbers) >> curve.bits else big(curve.bytes, *numbers)


def signature_cases(curve: Curve, record: Record) -> Iterator[Case]:
    """SigVer, SigGen, KeyPair and PKV. SigGen's random signatures can only be verified."""
    if "qx" not in record:  # a count of what follows
        return
    curves = [name for name in record.headers if re.fullmatch(r"[pkb]-\d+", name)]
    is_ours = curves == [f"p-{curve.bits}"] if curves else _has_the_size_of(curve, record, "qx")
    if not is_ours or ("msg" in record and f"sha-{curve.bits}" not in record):
        yield Skipped(record, _OTHER_CURVE)
        return
    point = _fitting(curve, record, "qx", "qy")
    signature = _fitting(curve, record, "r", "s") if "r" in record else bytes(2 * curve.bytes)
    private_key = _fitting(curve, record, "d") if "d" in record else b""
    if point is None or signature is None or private_key is None:
        yield Skipped(record, OUT_OF_RANGE)
        return
    public_key = b"\x04" + point
    if private_key:
        yield Vector(record, PublicKeyRequest(b"", "keygen", private_key), public_key)
    passes = "result" not in record or record.passes()
    if "msg" in record:
        message, claimed = record.hex("msg"), Status.OK if passes else Status.ERROR_SIGNATURE
    elif "result" in record:  # only a valid key gets as far as the signature, which is zeros
        message, claimed = b"", Status.ERROR_SIGNATURE if passes else Status.ERROR_VALUE
    else:
        return
    request = PublicKeyRequest(message, "verify", b"", public_key, signature, claimed=claimed)
    yield Vector(record, request, b"")


def agreement_case(curve: Curve, record: Record) -> Case:
    """KAS's validity tests, of which the shared secret Z is the part that is ours."""
    if not _has_the_size_of(curve, record, "qscavsx"):
        return Skipped(record, _OTHER_CURVE)
    point, private_key = (
        _fitting(curve, record, "qscavsx", "qscavsy"),
        _fitting(curve, record, "dsiut"),
    )
    if point is None or private_key is None:
        return Skipped(record, OUT_OF_RANGE)
    if record.passes():
        claimed, shared = Status.OK, record.sized("z", curve.bytes)
    elif "CAVS's Static public key" in record.text("result"):
        claimed, shared = Status.ERROR_VALUE, bytes(curve.bytes)
    else:
        return Skipped(record, "the fault is not in the peer's key")
    request = PublicKeyRequest(b"\x04" + point, "derive", private_key, claimed=claimed)
    return Vector(record, request, shared)
