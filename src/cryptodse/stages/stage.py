"""A stage: a function of frozen values whose result is cached on what really affects it."""

import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from cryptodse.errors import StageError
from cryptodse.toolchain.process import LOG_NAME
from cryptodse.toolchain.tools import Toolchain

Facts = dict[str, Any]
RECORD_NAME = "record.json"
UNKEYED = {"keyed": False}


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
    """A step of the work. Its result is cached on its fields, its code, the tools and its inputs.

    A field with the metadata `UNKEYED` opts out, so that stages which differ only there share a
    result. Whatever `run` takes from such a field must come through `needs` or `derived`.
    """

    kind: ClassVar[str]
    outputs: ClassVar[tuple[str, ...]] = ()  # the files worth keeping, as glob patterns
    typical_seconds: ClassVar[float] = 1  # orders the work and scales the ETA; never reported
    # Keys it on the modules that it imports, not on the whole package, so that it outlives most
    # changes to cryptodse. It must then name in `derived` any shipped file that it reads.
    runs_only_its_imports: ClassVar[bool] = False
    # Only a tool knows which of the user's files it reads. So such a stage runs in every command,
    # on the machine that has the files, and what follows is keyed on the contents of its result.
    reads_user_files: ClassVar[bool] = False

    @property
    def is_local(self) -> bool:
        """Whether it must run on the user's own machine, and not on a cluster's worker."""
        return self.reads_user_files

    @property
    def expected_seconds(self) -> float:
        return self.typical_seconds

    @property
    def shares_a_process(self) -> bool:
        """Whether `run_together` may take it with others of its class that have the same inputs."""
        return False

    def needs(self) -> Sequence["Stage"]:
        return ()

    def is_lasting(self, facts: Facts) -> bool:
        """Whether later commands may reuse a result with these facts."""
        return not self.reads_user_files

    def derived(self) -> object:
        """What can change the result besides the keyed fields and the inputs."""
        return None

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


def write_files(folder: Path, files: Mapping[str, str]) -> None:
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
