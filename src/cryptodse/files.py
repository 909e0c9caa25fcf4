"""Users' files: their text, however an editor saved it, and what they held when read."""

import codecs
import hashlib
import os
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from cryptodse.errors import UsageError


def read_bytes(path: Path, max_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            raw = file.read(max_bytes + 1)
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    if len(raw) > max_bytes:
        raise UsageError(f"{path} is larger than the limit of {max_bytes >> 10:,} KiB")
    return raw


def read_text(path: Path, max_bytes: int) -> str:
    return text_of(read_bytes(path, max_bytes), path)


def text_of(raw: bytes, path: Path | str) -> str:
    encoding = "utf-8-sig"
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif raw[:2].count(0) == 1:  # UTF-16 with no mark, starting with a plain letter
        encoding = "utf-16-le" if raw[0] else "utf-16-be"
    try:
        return raw.decode(encoding)
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise UsageError(f"{path}:{line}: not UTF-8 text; save the file as UTF-8") from None


def printable(text: str) -> str:
    """A file's name may hold bytes that are no text."""
    return text.encode(errors="replace").decode()


def files_named(path: Path) -> list[Path]:
    """The file itself, or those that its last part matches as a pattern, as `cells_*.lib` does."""
    if os.path.lexists(path) or not re.search(r"[*?\[]", path.name):
        return [path]
    return sorted(each for each in path.parent.iterdir() if fnmatchcase(each.name, path.name))


class UserFile(str):
    """A path as the user knows it, with what the file held when the config was read."""

    contents: bytes
    digest: str

    @classmethod
    def at(cls, path: Path) -> "UserFile":
        return cls.holding(os.path.normpath(path), path.read_bytes())

    @classmethod
    def holding(cls, name: str, contents: bytes) -> "UserFile":
        file = cls(printable(name))
        file.contents, file.digest = contents, hashlib.sha256(contents).hexdigest()
        return file

    @property
    def parts(self) -> Sequence["UserFile"]:
        return [self]

    def __eq__(self, other: object) -> bool:
        return str.__eq__(self, other) is True and self.digest == getattr(
            other, "digest", self.digest
        )

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__

    def __repr__(self) -> str:
        """Cache keys are made of this, so it follows the contents and not the name."""
        return f"UserFile({self.digest})"


class UserFiles(UserFile):
    """A pattern, and the files that it matched. With one match it has that file's digest."""

    _parts: list[UserFile]

    @classmethod
    def at(cls, path: Path) -> "UserFiles":
        files = cls(printable(os.path.normpath(path)))
        files._parts = [*map(UserFile.at, files_named(path))]
        files.contents = b"".join(each.contents for each in files._parts)
        files.digest = hashlib.sha256(files.contents).hexdigest()
        return files

    @property
    def parts(self) -> Sequence[UserFile]:
        return self._parts


def from_hex(text: str, place: str) -> bytes:
    """Hex as people paste it: in either case, with 0x, spaces, colons or underscores."""
    digits = re.sub(r"\b0[xX]|[\s:_]", "", text)
    if wrong := re.search(r"[^0-9a-fA-F]", digits):
        raise UsageError(f"{place}: {wrong[0]!r} is not a hex digit")
    if len(digits) % 2:
        raise UsageError(f"{place}: {len(digits)} hex digits are not a whole number of bytes")
    return bytes.fromhex(digits)
