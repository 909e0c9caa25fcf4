"""Parameters: how they are declared, and a set of their values."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

Setting = str | int | float | bool | tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Parameter:
    """A config key. A `set` is a list by nature, so it is never an axis.

    With `applies`, the key is left out of points for whose other settings that is false.
    """

    key: str
    help: str
    kind: Literal["choice", "integer", "size", "number", "set"] = "choice"
    default: Setting | None = None
    choices: tuple[Setting, ...] = ()
    minimum: float = 0
    maximum: float = 0
    applies: Callable[[Mapping[str, Any]], bool] | None = None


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
