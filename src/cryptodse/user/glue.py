"""Glue that puts a well-known library's hashing and ciphers on our API."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cryptodse.resources import PACKAGE


@dataclass(frozen=True)
class Sign:
    """Evidence that a program uses an algorithm.

    It includes the `header`, and its text has the `pattern`.

    Either may be left out. A match of a pattern is only a guess, since dead code matches too.
    """

    algorithm: str
    header: str = ""
    pattern: str = ""


@dataclass(frozen=True)
class Glue:
    """A folder under `firmware/glue`, whose C files are compiled with the program's.

    Each header takes the place of the user's of its name, and of the `.c` file of that name. The
    compiler is told which algorithms the program uses, as `CDSE_USES_SHA_256` and so on. Each
    of the `hooks` is a macro, and a pattern of the algorithms whose use defines it.
    """

    name: str
    signs: tuple[Sign, ...]
    defines: tuple[tuple[str, str], ...] = ()
    hooks: tuple[tuple[str, str], ...] = ()

    def hooks_for(self, algorithms: Sequence[str]) -> list[str]:
        return [
            macro
            for macro, pattern in self.hooks
            if any(re.fullmatch(pattern, name) for name in algorithms)
        ]

    @property
    def folder(self) -> Path:
        return PACKAGE / "firmware" / "glue" / self.name

    @property
    def files(self) -> list[Path]:
        return sorted(self.folder.iterdir())

    @property
    def replaced(self) -> set[str]:
        headers = (path for path in self.files if path.suffix == ".h")
        return {name for path in headers for name in (path.name, f"{path.stem}.c")}


_FIPS_202 = ("sha3-256", "sha3-384", "sha3-512", "shake128", "shake256")
_PQCLEAN = Glue(
    "pqclean",
    (
        *(Sign(name, "fips202.h") for name in _FIPS_202),
        *(Sign(f"sha-{n}", "sha2.h", rf"\bsha{n}(_inc_init)?\b") for n in (224, 256, 384, 512)),
        *(
            Sign(f"aes-{bits}-{mode}", "aes.h", rf"\baes{bits}_{mode}(_keyexp)?\b")
            for bits in (128, 192, 256)
            for mode in ("ecb", "ctr")
        ),
    ),
)
_MLKEM_NATIVE = Glue(
    "mlkem-native",
    tuple(Sign(name) for name in ("sha3-256", "sha3-512", "shake128", "shake256")),
    tuple(
        (f"MLK_CONFIG_{calls}_CUSTOM_HEADER", '"cdse_mlkem_native.h"')
        for calls in ("FIPS202", "FIPS202X4")
    ),
)
# Its sources name every algorithm, so nothing can be guessed from them.
_MBEDTLS = Glue(
    "mbedtls",
    signs=(),
    hooks=(
        ("MBEDTLS_SHA256_ALT", "sha-(224|256)"),
        ("MBEDTLS_SHA512_ALT", "sha-(384|512)"),
        ("MBEDTLS_GCM_ALT", r"aes-\d+-gcm"),
        ("MBEDTLS_AES_ALT", r"aes-\d+-(ecb|cbc|ctr|xts)"),
    ),
)
GLUE = {each.name: each for each in (_PQCLEAN, _MLKEM_NATIVE, _MBEDTLS)}
# PQClean's headers also serve any program that includes one and has none of its own.
STAND_INS = _PQCLEAN
