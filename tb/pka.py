"""Designs with the public-key core, few enough that tests share their models."""

from tb.designs import point, subject

# The algorithms of the targets, and an RSA that is quick to sign with.
USUAL = ("x25519", "ecdh-p256", "ecdsa-p256", "rsa-1024-pss", "rsa-2048-pkcs1")
OTHERS = ("ecdh-p384", "ecdsa-p384", "rsa-1024-pkcs1", "rsa-2048-pss")
LONG_RSA = ("rsa-3072-pkcs1", "rsa-3072-pss", "rsa-4096-pkcs1", "rsa-4096-pss")


def holding(algorithm, coupling):
    """The setting for the core that has this algorithm."""
    if coupling in ("software", "tight"):
        return []
    (held,) = [each for each in (USUAL, OTHERS, LONG_RSA) if algorithm in each]
    return [f"engines.pka.core.algorithms={','.join(held)}"]


def pka_point(algorithm, design):
    """The design is a coupling, and then any settings."""
    coupling, *settings = design.split()
    return point(algorithm, coupling, *holding(algorithm, coupling), *settings)


def pka_subject(algorithm, design):
    coupling, *settings = design.split()
    return subject(algorithm, coupling, *holding(algorithm, coupling), *settings)
