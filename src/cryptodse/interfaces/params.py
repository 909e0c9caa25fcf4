"""Parameters: how they are declared, and a set of their values."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar, overload

Setting = str | int | float | bool | tuple[str, ...]
T = TypeVar("T", bound=Setting, covariant=True)
Fallback = TypeVar("Fallback")


@dataclass(frozen=True, kw_only=True)
class Parameter(Generic[T]):
    """A config key, whose values are of type `T`.

    A `set` of choices and `patterns` are lists by nature, never an axis. A `number` may have words
    as further `choices`.

    With `applies`, the key is left out of points for whose other settings that is false, and
    `use` says in words where it belongs. A `file` and `patterns` are optional, and `fault` says
    what is wrong with a file, if anything. A default that the user chose is not `settled`, so ids
    name the key.
    """

    key: str
    help: str
    kind: Literal["choice", "integer", "size", "number", "set", "file", "patterns"] = "choice"
    default: T | None = None
    choices: tuple[Setting, ...] = ()
    minimum: float = 0
    maximum: float = 0
    applies: Callable[["Params"], bool] | None = None
    use: str = ""
    settled: bool = True
    fault: Callable[[Path], str | None] | None = None


class Params(Mapping[str, Any]):
    """Settings by dotted key; frozen, so that equal ones merge and can key a cache.

    `params[FOLD]` is the value of that parameter, with its type. It is the parameter's default if
    the key does not apply, so ask `FOLD in params` where that makes a difference.
    """

    def __init__(self, settings: Mapping[str, Setting] | None = None) -> None:
        self._settings = dict(settings or {})
        self._hash: int | None = None

    def __reduce__(self) -> tuple[type["Params"], tuple[dict[str, Setting]]]:
        return Params, (self._settings,)  # another process hashes strings differently

    @overload
    def __getitem__(self, key: Parameter[T]) -> T: ...
    @overload
    def __getitem__(self, key: str) -> Any: ...
    def __getitem__(self, key: Parameter[Any] | str) -> Any:
        if isinstance(key, str):
            return self._settings[key]
        if key.default is None:
            return self._settings[key.key]
        return self._settings.get(key.key, key.default)

    @overload
    def get(self, key: Parameter[T], default: Fallback = None, /) -> T | Fallback: ...
    @overload
    def get(self, key: str, default: Any = None, /) -> Any: ...
    def get(self, key: Parameter[Any] | str, default: Any = None, /) -> Any:  # pyright: ignore[reportIncompatibleMethodOverride]
        """Its value where it applies. Elsewhere `default`, and not the parameter's own."""
        return self._settings.get(key if isinstance(key, str) else key.key, default)

    def updated(self, values: Mapping[Parameter[Any], Setting]) -> "Params":
        return Params(self._settings | {each.key: value for each, value in values.items()})

    def __iter__(self) -> Iterator[str]:
        return iter(self._settings)

    def __len__(self) -> int:
        return len(self._settings)

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash(frozenset(self._settings.items()))
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self._settings == (other._settings if isinstance(other, Params) else other)

    def __contains__(self, key: object) -> bool:
        return (key.key if isinstance(key, Parameter) else key) in self._settings

    def __repr__(self) -> str:
        return f"Params({dict(sorted(self._settings.items()))})"
