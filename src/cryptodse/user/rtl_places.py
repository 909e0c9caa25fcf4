"""Say where something is in a user's RTL, with the file's name as the user knows it."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cryptodse.files import printable
from cryptodse.user.python_code import PythonCode
from cryptodse.user.source_tree import SourceTree

# One of the `FILE:LINE.COLUMN-LINE.COLUMN` that Yosys joins with bars in a `src` attribute.
_RANGE = re.compile(r"(.+?):(\d+)(?:\.\d+(?:-\d+\.\d+)?)?(?:\||$)", re.DOTALL)


@dataclass(frozen=True, order=True)
class Line:
    """A line of a user's source."""

    file: Path
    number: int

    def __str__(self) -> str:
        file = self.file
        if file.is_relative_to(Path.cwd()):
            file = file.relative_to(Path.cwd())
        return f"{printable(str(file))}:{self.number}"


class Places:
    """Turns the places in a tool's messages into the user's files and lines.

    `folder` is where the tools ran.
    """

    def __init__(self, source: SourceTree | PythonCode, folder: Path) -> None:
        self._source, self._folder = source, folder.resolve()

    def line(self, file: str, number: int) -> Line | None:
        """`None` if the file is one of ours or of Yosys's."""
        if isinstance(self._source, PythonCode):
            return Line(Path(file), number) if file in self._source.files else None
        real = (self._folder / file).resolve()
        if real.is_relative_to(self._folder) or real.match("share/yosys/*"):
            return None
        # The tools see through links, but the user knows the path that the config gives.
        for given in (*self._source.sources, self._source.home, *self._source.folders):
            if real.is_relative_to(given.resolve()):
                return Line(
                    Path(os.path.normpath(given / real.relative_to(given.resolve()))), number
                )
        return Line(real, number)

    def of(self, item: Mapping[str, Any]) -> Line | None:
        """Of a module, a cell or a net in Yosys's JSON."""
        ranges = _RANGE.findall(item.get("attributes", {}).get("src", ""))
        return next(filter(None, (self.line(file, int(number)) for file, number in ranges)), None)

    def declaration(self, name: str, net: Mapping[str, Any], *near: Line | None) -> Line | None:
        """slang gives a net no place. So this finds its first mention in a module `near` it."""
        if known := self.of(net):
            return known
        if isinstance(self._source, PythonCode):
            return None
        word = re.sub(r"\[.*?\]", "", name).rpartition(".")[2]
        return next(filter(None, (_first_mention(word, line) for line in near if line)), None)


def _first_mention(word: str, near: Line) -> Line | None:
    if not near.file.is_file():  # a `line directive can name anything
        return None
    text = near.file.read_text(encoding="utf-8", errors="replace")
    code = re.sub(r"//.*|/\*[\s\S]*?\*/", lambda comment: "\n" * comment[0].count("\n"), text)
    lines = [re.findall(r"\w+", line) for line in code.split("\n")]
    starts = (n for n, words in enumerate(lines[: near.number], 1) if "module" in words)
    first = max(starts, default=1)
    for number, words in enumerate(lines[first - 1 :], first):
        if word in words:
            return Line(near.file, number)
        if "endmodule" in words and number >= near.number:
            break
    return None
