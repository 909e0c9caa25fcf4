"""A user's C or Verilog: where it lies, and the files that name a point."""

import codecs
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cryptodse.errors import UsageError
from cryptodse.files import UserFile, printable


@dataclass(frozen=True)
class Language:
    """How the sources of one language are found.

    `suffixes` are those of the files that a folder in a list of sources stands for.
    """

    suffixes: tuple[str, ...]
    include: re.Pattern[str]


C = Language(
    (".c", ".S", ".s"),
    re.compile(r"""^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)[">]""", re.MULTILINE),
)
VERILOG = Language((".v", ".sv"), re.compile(r"""(?:`include|\$readmem[bh]\s*\()\s*"([^"\n]+)\""""))
LINKED_SUFFIXES = (".o", ".a")


@dataclass(frozen=True)
class SourceTree:
    """Tools read the `sources` in place, and search the `folders` for what those include.

    A point's id is needed before any tool runs, so it is made of `files`: the sources, then what
    they include by name. No cached result rests on that list.
    """

    home: Path  # the config's folder; this and the next two are absolute
    sources: tuple[Path, ...]
    folders: tuple[Path, ...]
    files: tuple[UserFile, ...]
    not_found: frozenset[str]  # included names that are none of the user's files

    @staticmethod
    def read(
        home: Path, sources: Sequence[Path], folders: Sequence[Path], include: re.Pattern[str]
    ) -> "SourceTree":
        paths, seen = [*sources], {path.resolve() for path in sources}
        files, not_found = list[UserFile](), set[str]()
        for path in paths:  # which grows meanwhile
            files.append(_read(path))
            if path.suffix in LINKED_SUFFIXES:
                continue
            for name in include.findall(files[-1].contents.decode("utf-8-sig", "replace")):
                candidates = (folder / name for folder in (path.parent, *folders))
                if (found := next(filter(os.path.isfile, candidates), None)) is None:
                    not_found.add(name)  # one of ours, or else the tool will name the line
                elif found.resolve() not in seen:
                    seen.add(found.resolve())
                    paths.append(found)
        return SourceTree(
            home.absolute(),
            tuple(path.absolute() for path in sources),
            tuple(path.absolute() for path in folders),
            tuple(files),
            frozenset(not_found),
        )

    def name_of(self, path: Path) -> str:
        """From the config's folder, if it lies there."""
        return printable(
            str(path.relative_to(self.home) if path.is_relative_to(self.home) else path)
        )

    @property
    def prefix(self) -> str:
        """What leads from the user's working folder to the config's."""
        here = Path.cwd()
        way = self.home.relative_to(here) if self.home.is_relative_to(here) else self.home
        return "" if way == Path() else printable(f"{way}/")


def _read(path: Path) -> UserFile:
    try:
        file = UserFile.at(path)
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    if file.contents.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise UsageError(f"{path} is UTF-16, which no compiler reads; save it as UTF-8")
    return file
