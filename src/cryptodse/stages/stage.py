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

from cryptodse.errors import StageError
from cryptodse.interfaces.design import Design
from cryptodse.resources import source_digest
from cryptodse.toolchain.process import LOG_NAME
from cryptodse.toolchain.tools import Toolchain, library_versions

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

    @property
    def expected_seconds(self) -> float:
        return self.typical_seconds

    @property
    def shares_a_process(self) -> bool:
        """Whether `run_together` may take it with others of its class that have the same inputs."""
        return False

    def needs(self) -> Sequence["Stage"]:
        return ()

    @abstractmethod
    def key(self, tools: Toolchain) -> object:
        """Everything besides the needed artifacts that can change the result, as JSON."""

    @abstractmethod
    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        """Work in the empty `folder`, and raise `StageError` on failure."""

    @classmethod
    def run_together(
        cls, stages: Sequence[Any], tools: Toolchain, inputs: Sequence[Artifact], folder: Path
    ) -> list[Facts | None]:
        """A faster way to the facts of many stages. Those left `None` are then run one by one."""
        return [None] * len(stages)


Outcome = Artifact | StageError


@dataclass(frozen=True)
class Work:
    """One stage or several that share a process, each with its entry in the cache."""

    stages: Sequence[Stage]
    entries: Sequence[Path]
    inputs: Sequence[Artifact]


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def package_key() -> object:
    """Identifies this package and the libraries that shape what it generates."""
    return [source_digest(), library_versions()]


def design_key(design: Design) -> object:
    """Identifies a design together with the Python that generates it."""
    parts = [part for engine in design.engines for part in (engine.primitive, engine.coupling)]
    return [repr(design), package_key(), [class_digest(type(part)) for part in parts]]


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
