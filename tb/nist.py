"""NIST's CAVP files, from the `cryptography-vectors` package, by algorithm."""

from pathlib import Path

import cryptography_vectors

NIST = Path(cryptography_vectors.__file__).parent

_PATTERNS = {
    **{f"sha3-{bits}": f"hashes/SHA3/SHA3_{bits}*.rsp" for bits in (224, 256, 384, 512)},
    **{f"shake{bits}": f"hashes/SHAKE/SHAKE{bits}*.rsp" for bits in (128, 256)},
}
FILES = [(name, path) for name, pattern in _PATTERNS.items() for path in sorted(NIST.glob(pattern))]
assert {name for name, _ in FILES} == set(_PATTERNS)
