"""Files that ship with the package, in a wheel or in a checkout."""

import hashlib
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
_DATA = PACKAGE / "_data" if (PACKAGE / "_data").is_dir() else PACKAGE.parent.parent

RTL = _DATA / "rtl"
CONFIGS = _DATA / "configs"
_NO_STAGES = ("cli", "report", "results", "_data")


def read_files(folder: Path, *names: str) -> dict[str, str]:
    return {name: (folder / name).read_text(encoding="utf-8") for name in names}


@cache
def source_digest() -> str:
    """A hash of the package's own source, for caching what that source generates."""
    digest = hashlib.sha256()
    for path in sorted(PACKAGE.rglob("*")):
        name = path.relative_to(PACKAGE)
        if path.is_file() and "__pycache__" not in name.parts and name.parts[0] not in _NO_STAGES:
            digest.update(name.as_posix().encode() + b"\0")
            digest.update(path.read_bytes())
    return digest.hexdigest()
