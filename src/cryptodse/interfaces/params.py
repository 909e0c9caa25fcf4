"""Parameters: how they are declared, and a set of their values."""

import hashlib
import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from cryptodse.errors import StageError
from cryptodse.interfaces.text_file import printable


class UserFile(str):
    """A path as the user knows it, and a hash of what the file held when the config was read."""

    path: Path
    digest: str

    @classmethod
    def at(cls, path: Path) -> "UserFile":
        file = cls(printable(os.path.normpath(path)))
        file.path, file.digest = path.resolve(), _file_digest(path)
        return file

    def unchanged_path(self) -> Path:
        """Results are cached under the hash, so they must not be made from other contents."""
        if _file_digest(self.path) != self.digest:
            raise StageError(f"{self} has changed since the config was read")
        return self.path


def _file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


Setting = str | int | float | bool | tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Parameter:
    """A config key. A `set` is a list by nature, so it is never an axis.

    With `applies`, the key is left out of points for whose other settings that is false, and
    `use` says in words where it belongs. A `file` is optional, and `fault` says what is wrong
    with one, if anything.
    """

    key: str
    help: str
    kind: Literal["choice", "integer", "size", "number", "set", "file"] = "choice"
    default: Setting | None = None
    choices: tuple[Setting, ...] = ()
    minimum: float = 0
    maximum: float = 0
    applies: Callable[[Mapping[str, Any]], bool] | None = None
    use: str = ""
    fault: Callable[[Path], str | None] | None = None


class Params(Mapping[str, Any]):
    """Settings by dotted key; frozen, so that equal ones merge and can key a cache."""

    def __init__(self, settings: Mapping[str, Setting] | None = None) -> None:
        self._settings = dict(settings or {})

    def __getitem__(self, key: str) -> Any:
        return self._settings[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._settings)

    def __len__(self) -> int:
        return len(self._settings)

    def __hash__(self) -> int:
        return hash(frozenset(self._settings.items()))

    def __repr__(self) -> str:
        return f"Params({dict(sorted(self._settings.items()))})"
