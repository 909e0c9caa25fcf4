"""The algorithms of the public-key core."""

from collections.abc import Iterable

from cryptodse.interfaces.core import Operation
from cryptodse.primitives.pka.curves import CURVES
from cryptodse.primitives.pka.operations import RSA_BITS
from cryptodse.primitives.pka.schemes.elliptic import Ecdh, Ecdsa
from cryptodse.primitives.pka.schemes.rsa import Rsa
from cryptodse.primitives.pka.schemes.scheme import Scheme
from cryptodse.primitives.pka.schemes.x25519 import X25519

ALGORITHMS: tuple[Scheme, ...] = (
    X25519("x25519"),
    *(Ecdh(f"ecdh-{curve.name}", curve) for curve in CURVES),
    *(Ecdsa(f"ecdsa-{curve.name}", curve) for curve in CURVES),
    *(Rsa(f"rsa-{bits}-pkcs1", bits, "pkcs1") for bits in RSA_BITS),
    *(Rsa(f"rsa-{bits}-pss", bits, "pss") for bits in RSA_BITS),
)


def operations_of(algorithms: Iterable[Scheme]) -> tuple[Operation, ...]:
    needed = {operation for each in algorithms for operation in each.operations.values()}
    return tuple(sorted(needed, key=lambda operation: operation.code))
