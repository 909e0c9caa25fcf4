"""ECDH and ECDSA on NIST's curves."""

import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from Crypto.Hash import SHA256, SHA384
from Crypto.PublicKey import ECC
from Crypto.Signature import DSS
from Crypto.Util.asn1 import DerSequence

from cryptodse.errors import CryptodseError
from cryptodse.files import UserFile
from cryptodse.interfaces.c_source import c_array
from cryptodse.interfaces.calls import Status
from cryptodse.interfaces.core import Command, Operation
from cryptodse.kinds.public_key.request import Action, PublicKeyRequest
from cryptodse.kinds.public_key.sizes import Sizes
from cryptodse.primitives.pka.curves import Curve
from cryptodse.primitives.pka.operations import DERIVE, KEYGEN, SIGN, VERIFY
from cryptodse.primitives.pka.schemes import elliptic_vectors, points
from cryptodse.primitives.pka.schemes.key_files import read_key_file, wrong_key
from cryptodse.primitives.pka.schemes.scheme import (
    Scheme,
    big,
    from_big,
    from_little,
    hashed,
    little,
)
from cryptodse.vectors.cases import Case
from cryptodse.vectors.rsp import Record

_UNCOMPRESSED = b"\x04"


@dataclass(frozen=True)
class _OnCurve(Scheme):
    curve: Curve

    @property
    def call_cycles(self) -> int:
        return self.curve.bits**3 // 2

    def draw_private_key(self, secret: random.Random) -> bytes:
        drawn = int.from_bytes(secret.randbytes(self.curve.bytes))
        return big(self.curve.bytes, 1 + drawn % (self.curve.n - 1))

    def illegal_private_keys(self, rng: random.Random) -> list[bytes]:
        return [big(self.curve.bytes, value) for value in (0, self.curve.n)]

    def encoded(self, x: int, y: int) -> bytes:
        return _UNCOMPRESSED + big(self.curve.bytes, x, y)

    def _point_of(self, public_key: bytes) -> points.EccPoint | None:
        if not public_key.startswith(_UNCOMPRESSED):
            return None
        return points.point_at(self.curve, *from_big(self.curve.bytes, public_key[1:]))

    def _key_of(self, private_key: bytes) -> ECC.EccKey:
        return ECC.construct(curve=self.curve.name, d=int.from_bytes(private_key))

    def public_key_of(self, private_key: bytes) -> bytes:
        return self.encoded(*points.coordinates(self._key_of(private_key).pointQ))

    def read_key(self, file: UserFile) -> tuple[bytes | None, bytes]:
        key, wanted = read_key_file(file), f"NIST P-{self.curve.bits}"
        if not (isinstance(key, ECC.EccKey) and key.curve == wanted):
            raise wrong_key(file, key, self.name, wanted)
        private_key = big(self.curve.bytes, int(key.d)) if key.has_private() else None
        return private_key, self.encoded(*points.coordinates(key.pointQ))

    # On the core.

    @property
    def c_type(self) -> str:
        return "curve_scheme"

    @property
    def c_constants(self) -> Mapping[str, str]:
        words = from_little(4, little(self.curve.bytes, self.curve.n))
        return {"order": f"(const number[]){c_array(words)}"}

    def _command(self, operations: Mapping[int, Operation], *parts: bytes) -> Command:
        size = self.curve.bytes
        numbers = from_big(size, b"".join(parts))
        return Command(operations[self.curve.bits], little(size, *numbers), 2 * size)

    def command(self, request: PublicKeyRequest) -> Command | None:
        if request.action == "keygen":
            return self._command(KEYGEN, request.private_key)
        if request.action == "derive" and request.data.startswith(_UNCOMPRESSED):
            return self._command(DERIVE, request.private_key, request.data[1:])
        if request.action == "verify" and request.public_key.startswith(_UNCOMPRESSED):
            digest = self.digest_of(request.data)
            return self._command(VERIFY, request.signature, digest, request.public_key[1:])
        return None

    def answer(self, request: PublicKeyRequest, output: bytes) -> tuple[Status, bytes]:
        first, second = from_little(self.curve.bytes, output)
        if request.action == "keygen":
            return Status.OK, self.encoded(first, second)
        if request.action == "derive":
            return Status.OK if second == 1 else Status.ERROR_VALUE, big(self.curve.bytes, first)
        if first != 1:
            return Status.ERROR_VALUE, b""
        return Status.OK if second == 1 else Status.ERROR_SIGNATURE, b""


@dataclass(frozen=True)
class Ecdh(_OnCurve):
    """Key agreement (SP 800-56A), whose secret is the product's x."""

    @property
    def sizes(self) -> Sizes:
        size = self.curve.bytes
        return Sizes(private=size, public=1 + 2 * size, shared=size)

    @property
    def actions(self) -> tuple[Action, ...]:
        return "derive", "keygen"

    def outcome(self, request: PublicKeyRequest) -> tuple[Status, bytes]:
        if (peer := self._point_of(request.data)) is None:
            return Status.ERROR_VALUE, bytes(self.curve.bytes)
        return Status.OK, big(self.curve.bytes, int((peer * int.from_bytes(request.private_key)).x))

    def special_requests(self, rng: random.Random) -> dict[str, PublicKeyRequest]:
        curve, (x, y) = self.curve, points.coordinates(points.first_point_from(self.curve, 0))
        peers = {
            "the point with the least x, times n - 1": self.encoded(x, y),
            "a point off the curve": self.encoded(x, y ^ 1),
            "an x above p": self.encoded(x + curve.p, y),
            "a compressed point": b"\x02" + self.encoded(x, y)[1:],
        }
        private_key = big(curve.bytes, curve.n - 1)
        return {name: PublicKeyRequest(peer, "derive", private_key) for name, peer in peers.items()}

    def cases(self, records: Sequence[Record]) -> Iterable[Case]:
        return (elliptic_vectors.agreement_case(self.curve, record) for record in records)

    @property
    def operations(self) -> Mapping[str, Operation]:
        return {"keygen": KEYGEN[self.curve.bits], "derive": DERIVE[self.curve.bits]}

    @property
    def c_methods(self) -> Mapping[str, str]:
        return {"load": "curve_load", "public_key": "curve_public_key", "derive": "ecdh_derive"}


@dataclass(frozen=True)
class Ecdsa(_OnCurve):
    """Signatures (FIPS 186-5) with RFC 6979's nonces, on the SHA-2 of the curve's size."""

    @property
    def sizes(self) -> Sizes:
        size = self.curve.bytes
        return Sizes(private=size, public=1 + 2 * size, signature=2 * size, digest=size)

    @property
    def actions(self) -> tuple[Action, ...]:
        return "sign", "verify", "keygen"

    @property
    def helpers(self) -> tuple[str, ...]:
        return (f"sha-{self.curve.bits}",)

    def outcome(self, request: PublicKeyRequest) -> tuple[Status, bytes]:
        digest = hashed(request, {256: SHA256, 384: SHA384}[self.curve.bits])
        if request.action == "sign":
            signer = DSS.new(self._key_of(request.private_key), "deterministic-rfc6979")
            return Status.OK, signer.sign(digest)
        if (point := self._point_of(request.public_key)) is None:
            return Status.ERROR_VALUE, b""
        key = ECC.EccKey(curve=self.curve.name, point=point)
        try:
            DSS.new(key, "fips-186-3").verify(digest, request.signature)
        except ValueError:
            return Status.ERROR_SIGNATURE, b""
        return Status.OK, b""

    def read_signature(self, file: UserFile) -> bytes:
        try:
            r, s = DerSequence().decode(
                file.contents, strict=True, nr_elements=2, only_ints_expected=True
            )
            return big(self.curve.bytes, r, s)
        except (ValueError, OverflowError):
            raise CryptodseError(
                f"{file}: the signature is wrong: {self.name}'s is the DER of two numbers of at "
                f"most {self.curve.bits} bits, as `openssl dgst -sign` writes it"
            ) from None

    def as_users_store_it(self, request: PublicKeyRequest, output: bytes) -> bytes:
        if request.action != "sign":
            return output
        return DerSequence(from_big(self.curve.bytes, output)).encode()

    def special_requests(self, rng: random.Random) -> dict[str, PublicKeyRequest]:
        message = rng.randbytes(5)
        cases = points.awkward_signatures(self.curve, int.from_bytes(self.digest_of(message)), rng)
        return {
            name: PublicKeyRequest(
                message,
                "verify",
                public_key=self.encoded(x, y),
                signature=big(self.curve.bytes, r, s),
            )
            for name, (r, s, x, y) in cases.items()
        }

    def cases(self, records: Sequence[Record]) -> Iterable[Case]:
        return (
            case for each in records for case in elliptic_vectors.signature_cases(self.curve, each)
        )

    @property
    def operations(self) -> Mapping[str, Operation]:
        bits = self.curve.bits
        return {"keygen": KEYGEN[bits], "sign": SIGN[bits], "verify": VERIFY[bits]}

    @property
    def c_methods(self) -> Mapping[str, str]:
        methods = {"load": "curve_load", "public_key": "curve_public_key"}
        return methods | {"sign": "ecdsa_sign", "verify": "ecdsa_verify"}
