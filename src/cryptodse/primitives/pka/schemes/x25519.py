"""X25519 (RFC 7748)."""

import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from Crypto.Protocol import DH
from Crypto.PublicKey import ECC

from cryptodse.files import UserFile
from cryptodse.interfaces.calls import Status
from cryptodse.interfaces.core import Command, Operation
from cryptodse.kinds.public_key.request import Action, PublicKeyRequest
from cryptodse.kinds.public_key.sizes import Sizes
from cryptodse.primitives.pka.microcode.x25519 import PRIME
from cryptodse.primitives.pka.operations import LADDER
from cryptodse.primitives.pka.schemes.key_files import read_key_file, wrong_key
from cryptodse.primitives.pka.schemes.scheme import Scheme, from_little, little
from cryptodse.vectors.cases import Case, Vector
from cryptodse.vectors.rsp import Record

_CURVE = "Curve25519"
_GENERATOR, _ZEROS = little(32, 9), bytes(32)


def clamped(scalar: int) -> int:
    return scalar & (1 << 254) - 8 | 1 << 254


def x25519(scalar: bytes, u: bytes) -> bytes:
    """Zeros for a point of small order."""
    try:
        peer = DH.import_x25519_public_key(u)
    except ValueError:
        return _ZEROS
    private = DH.import_x25519_private_key(scalar)
    return DH.key_agreement(static_priv=private, static_pub=peer, kdf=bytes)


@dataclass(frozen=True)
class X25519(Scheme):
    """Key agreement on Curve25519."""

    @property
    def sizes(self) -> Sizes:
        return Sizes(private=32, public=32, shared=32)

    @property
    def actions(self) -> tuple[Action, ...]:
        return "derive", "keygen"

    @property
    def call_cycles(self) -> int:
        return 4_000_000

    def draw_private_key(self, secret: random.Random) -> bytes:
        return secret.randbytes(32)

    def public_key_of(self, private_key: bytes) -> bytes:
        return x25519(private_key, _GENERATOR)

    def outcome(self, request: PublicKeyRequest) -> tuple[Status, bytes]:
        return self.answer(request, x25519(request.private_key, request.data))

    def read_key(self, file: UserFile) -> tuple[bytes | None, bytes]:
        key = read_key_file(file)
        if not (isinstance(key, ECC.EccKey) and key.curve == _CURVE):
            raise wrong_key(file, key, self.name, _CURVE)
        return key.seed if key.has_private() else None, little(32, int(key.pointQ.x))

    def special_requests(self, rng: random.Random) -> dict[str, PublicKeyRequest]:
        peers = {"a point of order 4": 1, "a u above the prime, with its top bit set": 2**256 - 1}
        return {
            name: PublicKeyRequest(little(32, u), "derive", rng.randbytes(32))
            for name, u in (peers | {"the prime, which is 0": PRIME}).items()
        }

    def cases(self, records: Sequence[Record]) -> Iterable[Case]:
        for record in records:
            scalar, u, shared = (
                record.sized(n, 32) for n in ("input_scalar", "input_u", "output_u")
            )
            yield Vector(record, PublicKeyRequest(u, "derive", scalar), shared)

    # On the core.

    @property
    def operations(self) -> Mapping[str, Operation]:
        return {"ladder": LADDER}

    @property
    def c_methods(self) -> Mapping[str, str]:
        return {role: f"x25519_{role}" for role in ("load", "public_key", "derive")}

    @property
    def c_type(self) -> str:
        return "x25519_scheme"

    def command(self, request: PublicKeyRequest) -> Command:
        peer = _GENERATOR if request.action == "keygen" else request.data
        scalar, u = from_little(32, request.private_key + peer)
        return Command(LADDER, little(32, clamped(scalar), u % (1 << 255)), 32)

    def answer(self, request: PublicKeyRequest, output: bytes) -> tuple[Status, bytes]:
        return Status.ERROR_VALUE if output == _ZEROS else Status.OK, output
