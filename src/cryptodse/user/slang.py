"""Run slang, Yosys's SystemVerilog front end, on a user's files where they lie.

A path can hold anything, and slang and Yosys both give meaning to many characters. So the tools
get symbolic links with plain names. slang follows them, and finds includes and memory files beside
the real sources. Its options go in a command file, so that Yosys's script has none of the user's
text.
"""

import json
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cryptodse.errors import KilledError, StageError, TimeLimitError
from cryptodse.toolchain.process import LOG_NAME, run_tool
from cryptodse.toolchain.tools import Toolchain
from cryptodse.user.rtl import Rtl
from cryptodse.user.source_tree import SourceTree

DEFINES = "cdse_defines.sv"
_OPTIONS = (
    *("--single-unit", "--allow-use-before-declare", "--ignore-assertions", "--ignore-timing"),
    *("--timescale=1ns/1ns", "-DSYNTHESIS", "-Wconstant-conversion", "--error-limit=0"),
    "--unroll-limit=300000",  # a loop may fill a memory
    "--diag-json=diagnostics.json",
)


@dataclass(frozen=True)
class Diagnostic:
    """One of slang's messages.

    `option` is the name of a warning. `file` is empty if it has no place.
    """

    severity: str
    message: str
    option: str = ""
    file: str = ""
    line: int = 0
    column: int = 0

    @staticmethod
    def parse(entry: dict[str, Any]) -> "Diagnostic":
        file, line, column = (entry.get("location") or ":0:0").rsplit(":", 2)
        option = entry.get("optionName", "")
        return Diagnostic(entry["severity"], entry["message"], option, file, int(line), int(column))

    @property
    def is_error(self) -> bool:
        return "error" in self.severity or "fatal" in self.severity


class Slang:
    """The SystemVerilog front end, set up for one core's sources.

    `options` go to every later run. `sources` and `folders` are the links' names.
    """

    def __init__(self, rtl: Rtl, tree: SourceTree, tools: Toolchain, folder: Path) -> None:
        self._rtl, self._tools, self._folder = rtl, tools, folder
        self.options: list[str] = []
        (folder / "links").mkdir()
        self.sources = [self._link("source", n, path) for n, path in enumerate(tree.sources)]
        self.besides = [self._link("beside", n, path.parent) for n, path in enumerate(tree.sources)]
        self.folders = [self._link("folder", n, path) for n, path in enumerate(tree.folders)]
        # Where a source is itself a link, slang looks only beside its target.
        for path, beside in zip(tree.sources, self.besides, strict=True):
            if path.is_symlink():
                self.folders.append(beside)
        defines = "".join(f"`define {name} {value}\n" for name, value in rtl.defines)
        (folder / DEFINES).write_text(defines, encoding="utf-8")

    def _link(self, kind: str, number: int, target: Path) -> str:
        suffix = target.suffix if target.suffix in (".v", ".sv") else ""
        name = f"links/{kind}{number}{suffix}"
        (self._folder / name).symlink_to(target)
        return name

    def run(self, *arguments: str, then: str = "") -> list[Diagnostic]:
        """What slang had to say. The Yosys commands in `then` ran unless that has an error."""
        folder, report = self._folder, self._folder / "diagnostics.json"
        includes = (f"-I{each}" for each in self.folders)
        words = [*_OPTIONS, *self.options, *includes, DEFINES, *self.sources, *arguments]
        (folder / "slang.f").write_text("".join(f"{_escaped(word)}\n" for word in words))
        report.unlink(missing_ok=True)
        try:
            self.yosys(f"read_slang -f slang.f; {then}")
        except (TimeLimitError, KilledError):
            raise
        except StageError:
            if not any(each.is_error for each in _diagnostics(report)):
                raise
        return _diagnostics(report)

    def syntax_tree(self, *arguments: str) -> dict[str, Any]:
        """The elaborated design. slang can only print it, so it is taken out of the log again."""
        log = self._folder / LOG_NAME
        start = log.stat().st_size
        self.run(*arguments, "--ast-compilation-only", "--dump-ast")
        printed = os.fsdecode(log.read_bytes()[start:])
        os.truncate(log, start)
        return json.JSONDecoder(strict=False).raw_decode(printed, printed.index("{\n"))[0]

    def yosys(self, script: str) -> None:
        run_yosys_on(self._rtl, self._tools, self._folder, script)


def run_yosys_on(rtl: Rtl, tools: Toolchain, folder: Path, script: str) -> None:
    """Not quietly, so that the log has all that slang said. Earlier runs share that log."""
    command = [tools.yosys.path, "-Q", "-T", "-p", script]
    log = folder / LOG_NAME
    start = log.stat().st_size if log.exists() else 0
    try:
        run_tool("Yosys", command, folder, seconds=rtl.read_seconds)
    except (TimeLimitError, KilledError):
        raise
    except StageError as error:
        cause = re.search(r"ERROR: (.*)", log.read_bytes()[start:].decode(errors="replace"))
        raise StageError(f"{rtl.place}: {cause[1] if cause else error}") from None


def errors_in(diagnostics: Sequence[Diagnostic]) -> list[Diagnostic]:
    return [each for each in diagnostics if each.is_error]


def _diagnostics(report: Path) -> list[Diagnostic]:
    """Yosys may have ended before slang wrote any."""
    text = os.fsdecode(report.read_bytes()) if report.exists() else ""
    return [Diagnostic.parse(entry) for entry in json.loads(text or "[]", strict=False)]


def _escaped(word: str) -> str:
    return re.sub(r"[^\w=./-]", r"\\\g<0>", word)
