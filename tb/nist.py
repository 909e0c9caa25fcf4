"""NIST's CAVP files and the RFCs' vectors, from `cryptography-vectors`, by algorithm."""

from pathlib import Path

import cryptography_vectors

NIST = Path(cryptography_vectors.__file__).parent

_PATTERNS = {
    **{f"sha3-{bits}": f"hashes/SHA3/SHA3_{bits}*.rsp" for bits in (224, 256, 384, 512)},
    **{f"shake{bits}": f"hashes/SHAKE/SHAKE{bits}*.rsp" for bits in (128, 256)},
    **{f"sha-{bits}": f"hashes/SHA2/SHA{bits}[LMS]*.rsp" for bits in (224, 256, 384, 512)},
    "sha-512-256": "hashes/SHA2/SHA512_256*.rsp",
    **{f"hmac-sha-{bits}": f"HMAC/rfc-4231-sha{bits}.txt" for bits in (256, 384, 512)},
    **{
        f"aes-{bits}-{mode}": f"ciphers/AES/{mode.upper()}/*{bits}.rsp"
        for mode in ("ecb", "cbc", "gcm", "ccm")
        for bits in (128, 192, 256)
    },
    **{f"aes-{bits}-xts": f"ciphers/AES/XTS/*/*{bits}.rsp" for bits in (128, 256)},
    **{f"aes-{bits}-ctr": f"ciphers/AES/CTR/aes-{bits}-ctr.txt" for bits in (128, 192, 256)},
    "chacha20": "ciphers/ChaCha20/rfc7539.txt",
    "poly1305": "poly1305/rfc7539.txt",
    "chacha20-poly1305": "ciphers/ChaCha20Poly1305/*.txt",
    **{f"aes-{bits}-cmac": f"CMAC/nist-800-38b-aes{bits}.txt" for bits in (128, 192, 256)},
}
FILES = [(name, path) for name, pattern in _PATTERNS.items() for path in sorted(NIST.glob(pattern))]
assert {name for name, _ in FILES} == set(_PATTERNS)
