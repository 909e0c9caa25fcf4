"""A stage: a function of frozen values whose result is cached on what really affects it."""

import hashlib
import inspect
import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

from cryptodse.interfaces.design import Design
from cryptodse.resources import source_digest
from cryptodse.toolchain.process import LOG_NAME
from cryptodse.toolchain.tools import Toolchain

Facts = dict[str, Any]
RECORD_NAME = "record.json"


@dataclass(frozen=True)
class Artifact:
    """A finished stage: its files, the facts it returned, and a hash of both."""

    folder: Path
    facts: Facts
    digest: str

    @property
    def files(self) -> list[Path]:
        """What the stage made."""
        return sorted(p for p in self.folder.iterdir() if p.name not in (RECORD_NAME, LOG_NAME))


@dataclass(frozen=True)
class Stage(ABC):
    """Equal stages run once. So do stages whose `key`s are equal."""

    kind: ClassVar[str]
    outputs: ClassVar[tuple[str, ...]] = ()  # the files worth keeping, as glob patterns
    typical_seconds: ClassVar[float] = 1  # orders the work and scales the ETA; never reported

    def needs(self) -> Sequence["Stage"]:
        return ()

    @abstractmethod
    def key(self, tools: Toolchain) -> object:
        """Everything besides the needed artifacts that can change the result, as JSON."""

    @abstractmethod
    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        """Work in the empty `folder`, and raise `StageError` on failure."""


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def design_key(design: Design) -> object:
    """Identifies a design together with the Python that generates it."""
    parts = [part for engine in design.engines for part in (engine.primitive, engine.coupling)]
    return [repr(design), source_digest(), [class_digest(type(part)) for part in parts]]


@cache
def class_digest(cls: type) -> str:
    """A hash of the files that define `cls`, which may lie outside this package."""
    return code_digest(*(base for base in cls.__mro__ if base not in (object, ABC, Stage)))


@cache
def code_digest(*definitions: Callable[..., Any]) -> str:
    """A hash of the files that hold these classes and functions."""
    files = set(map(inspect.getsourcefile, definitions))
    return digest(sorted(Path(file).read_text(encoding="utf-8") for file in files if file))


def write_files(folder: Path, files: Mapping[str, str]) -> None:
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
