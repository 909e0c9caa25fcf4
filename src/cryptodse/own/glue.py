"""Glue that puts a well-known library's hashing and ciphers on our API."""

import re
from dataclasses import dataclass
from pathlib import Path

from cryptodse.resources import PACKAGE

FIPS_202 = ("sha3-256", "sha3-384", "sha3-512", "shake128", "shake256")


@dataclass(frozen=True)
class Glue:
    """A folder under `firmware/glue`. Each file takes the place of the user's of the same name.

    A header also stands for the user's `.c` file of its name. `signs` pairs a pattern with the
    algorithm that a program is taken to use if its text matches. The compiler is told the outcome,
    as `CDSE_USES_SHA_256` and so on. The glue always brings the algorithms in `brings`.
    """

    name: str
    defines: tuple[tuple[str, str], ...] = ()
    signs: tuple[tuple[str, str], ...] = ()
    brings: tuple[str, ...] = ()

    @property
    def folder(self) -> Path:
        return PACKAGE / "firmware" / "glue" / self.name

    @property
    def files(self) -> list[Path]:
        return sorted(self.folder.iterdir())

    @property
    def replaced(self) -> set[str]:
        return {name for path in self.files for name in (path.name, f"{path.stem}.c")}

    def suggested_by(self, text: str) -> list[str]:
        return [algorithm for pattern, algorithm in self.signs if re.search(pattern, text)]


_PQCLEAN = Glue("pqclean")
GLUE = {each.name: each for each in (_PQCLEAN,)}
# PQClean's headers serve any program that includes one and has none of its own.
STAND_INS = _PQCLEAN
