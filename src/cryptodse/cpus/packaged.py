"""Gather a CPU's RTL, from its package, into one file."""

import re
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from cryptodse.errors import StageError
from cryptodse.stages.stage import Artifact, Facts, Stage
from cryptodse.toolchain.tools import Toolchain

CPU_FILE = "cpu.sv"
SHARED_RTL = Path(__file__).parent / "rtl"
_INCLUDE = re.compile(r'^[ \t]*`include "([^"]+)"', re.MULTILINE)


@dataclass(frozen=True)
class PrepareCpu(Stage):
    """Writes `cpu.sv`: a copy of the CPU with our changes, and then our own files."""

    kind = "cpu"
    outputs = (CPU_FILE,)
    typical_seconds = 0.1
    runs_only_its_imports = True

    @abstractmethod
    def theirs(self) -> Iterator[str]:
        """The text of each of the package's files, in order."""

    @abstractmethod
    def ours(self) -> Sequence[Path]:
        """The wrapper, and what it needs."""

    def derived(self) -> object:
        return [path.read_bytes() for path in self.ours()]

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        texts = [*self.theirs(), *(path.read_text(encoding="utf-8") for path in self.ours())]
        (folder / CPU_FILE).write_text("\n".join(texts), encoding="utf-8")
        return {}

    def __str__(self) -> str:
        return "prepare the CPU"


def with_includes(path: Path, folders: Sequence[Path]) -> str:
    """A file that none of the `folders` has is named only where a macro turns it off."""

    def contents(line: re.Match[str]) -> str:
        found = [each / line[1] for each in folders if (each / line[1]).is_file()]
        return with_includes(found[0], folders) if found else line[0]

    return _INCLUDE.sub(contents, path.read_text(encoding="utf-8"))


def changed(text: str, old: str, new: str) -> str:
    if text.count(old) != 1:
        raise StageError(f"the CPU's package is not the pinned one: it must have `{old}` once")
    return text.replace(old, new)
