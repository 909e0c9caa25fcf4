"""A user's C or Verilog, with every file that it includes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cryptodse.errors import UsageError
from cryptodse.interfaces.params import UserFile
from cryptodse.interfaces.text_file import printable


@dataclass(frozen=True)
class Language:
    """`suffixes` are those of the files that a folder in a list of sources stands for."""

    suffixes: tuple[str, ...]
    include: re.Pattern[str]


C = Language(
    (".c", ".S", ".s"),
    re.compile(r"""^[ \t]*#[ \t]*include[ \t]*(["<]([^">\n]+)[">])""", re.MULTILINE),
)
VERILOG = Language(
    (".v", ".sv"), re.compile(r"""(?:`include|\$readmem[bh]\s*\()\s*("([^"\n]+)")""")
)
LINKED_SUFFIXES = (".o", ".a")


@dataclass(frozen=True)
class SourceTree:
    """Each file under a plain name of ours, with its includes renamed to match.

    So no name of the user's reaches a tool, and a tool finds no file that the cache's key lacks.
    """

    home: Path  # the config's folder; this and the next two are absolute
    sources: tuple[Path, ...]
    folders: tuple[Path, ...]  # to search for included files
    stored: tuple[tuple[str, UserFile], ...]  # the sources, then what they include
    not_found: frozenset[str]  # included names that are none of the user's files
    source_count: int
    texts: tuple[str, ...] = field(repr=False)

    @staticmethod
    def read(
        home: Path, sources: Sequence[Path], folders: Sequence[Path], include: re.Pattern[str]
    ) -> "SourceTree":
        paths, places = [*sources], {path.resolve(): n for n, path in enumerate(sources)}
        files, texts, not_found = [], [], set[str]()

        def renamed(match: re.Match[str], beside: Path) -> str:
            candidates = (folder / match[2] for folder in (beside, *folders))
            if (found := next(filter(Path.is_file, candidates), None)) is None:
                not_found.add(match[2])
                return match[0]  # one of ours, or else the tool will name the line
            if (index := places.setdefault(found.resolve(), len(paths))) == len(paths):
                paths.append(found)
            return match[0].replace(
                match[1], f'"{_stored_name(index, found, index >= len(sources))}"'
            )

        for index, path in enumerate(paths):  # which grows meanwhile
            try:
                files.append(
                    (_stored_name(index, path, index >= len(sources)), file := UserFile.at(path))
                )
            except OSError as error:
                raise UsageError(f"cannot read {path}: {error.strerror}") from None
            wide = file.contents[:2] in (b"\xff\xfe", b"\xfe\xff")
            text = file.contents.decode("utf-16" if wide else "utf-8-sig", "replace")
            texts.append(include.sub(lambda match, at=path.parent: renamed(match, at), text))
        return SourceTree(
            home.absolute(),
            tuple(path.absolute() for path in sources),
            tuple(path.absolute() for path in folders),
            tuple(files),
            frozenset(not_found),
            len(sources),
            tuple(texts),
        )

    @property
    def files(self) -> list[UserFile]:
        return [file for _, file in self.stored]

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

    @property
    def stored_sources(self) -> list[str]:
        return [name for name, _ in self.stored[: self.source_count]]

    @property
    def contents(self) -> dict[str, str]:
        return {name: text for (name, _), text in zip(self.stored, self.texts, strict=True)}

    def as_the_user_knows(self, message: str) -> str:
        known = dict(self.stored)
        return re.sub(r"(?:[\w.]+/)*(own\d+_[\w.]*\w)", lambda m: known.get(m[1], m[0]), message)


def _stored_name(index: int, path: Path, included: bool) -> str:
    """What is only included must not look like something to compile."""
    return f"own{index}_" + re.sub(r"[^A-Za-z0-9.]", "_", path.name) + ".inc" * included
