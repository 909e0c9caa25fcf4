"""Read the keys of one definition, such as a core's. None of them is an axis."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from cryptodse.config.document import ConfigEntry, Section
from cryptodse.config.paths import find_files, find_folders, path_of
from cryptodse.config.values import single
from cryptodse.errors import CryptodseError, UsageError, suggest
from cryptodse.files import UserFile
from cryptodse.interfaces.params import Parameter
from cryptodse.stages.stage import digest
from cryptodse.user.python_code import PythonCode
from cryptodse.user.source_tree import LINKED_SUFFIXES, C, Language, SourceTree

IDENTIFIER = r"[A-Za-z_]\w*"


class Fields:
    """The keys under `prefix`. `finish` refuses any that nobody asked for."""

    def __init__(self, section: Section, prefix: str) -> None:
        self._prefix = prefix
        self._given = {
            k.removeprefix(prefix): v for k, v in section.items() if k.startswith(prefix)
        }
        self._asked: list[str] = []
        self._contents: dict[str, list[str]] = {"includes": []}
        self.place = next((given.place for given in self._given.values()), "")

    def get(self, name: str) -> ConfigEntry | None:
        self._asked.append(name)
        return self._given.get(name)

    def need(self, name: str, what: str) -> ConfigEntry:
        if given := self.get(name):
            return given
        raise UsageError(f"{self.place}: {self._prefix}{name} is missing ({what})")

    def under(self, group: str) -> dict[str, ConfigEntry]:
        """By the rest of their names."""
        self._asked.append(f"{group}.")
        members = (name for name in self._given if name.startswith(f"{group}."))
        return {name.removeprefix(f"{group}."): self._given[name] for name in members}

    def choice(self, name: str, *choices: Any, required: str | None = None) -> Any:
        """The first is the default."""
        given = self.need(name, required) if required else self.get(name)
        return single(Parameter(key=name, help="", choices=choices), given) if given else choices[0]

    def integer(
        self, name: str, allowed: range, *, default: int | None = None, what: str = ""
    ) -> int:
        given = self.need(name, what) if default is None else self.get(name)
        return integer(given, allowed) if given else default or 0

    def tree(
        self, name: str, language: Language, what: str, replaced: Collection[str] = ()
    ) -> SourceTree:
        """Sources with a `replaced` name are left out."""
        listed, includes, excluded = (
            self.need(name, what),
            self.get("includes"),
            self.get("exclude"),
        )
        folders = find_folders(includes) if includes else []
        sources = [p for p in find_files(listed, language.suffixes) if p.name not in replaced]
        if excluded:
            unwanted = {path.resolve() for path in find_files(excluded, language.suffixes)}
            sources = [path for path in sources if path.resolve() not in unwanted]
        if language is C:
            sources = _for_clang(listed, sources)
        if not sources:
            raise (excluded or listed).error("leaves no source")
        with errors_placed_at(listed):
            tree = SourceTree.read(listed.folder, sources, folders, language.include)
        self._contents[name] = [file.digest for file in tree.files]
        return tree

    def file(self, name: str) -> UserFile | None:
        if not (given := self.get(name)):
            return None
        path, *others = find_files(given, ())
        if others:
            raise given.error("takes one file")
        try:
            file = UserFile.at(path)
        except OSError as error:
            raise given.error(f"cannot read {path}: {error.strerror}") from None
        self._contents[name] = [file.digest]
        return file

    def code(self, given: ConfigEntry, *, may_be_plug_in: bool = False) -> PythonCode:
        code = _python_code(given, may_be_plug_in=may_be_plug_in)
        self._contents[given.key.removeprefix(self._prefix)] = [
            code.name,
            *(f.digest for f in code.files),
        ]
        return code

    def fingerprint(self, *ignored: str) -> str:
        """Of what was typed, with the contents of files in the place of their paths."""
        typed = {key: [value.text for value in given.values] for key, given in self._given.items()}
        return digest(
            {k: v for k, v in (typed | self._contents).items() if not k.startswith(ignored)}
        )

    def defines(self) -> tuple[tuple[str, str], ...]:
        defined = self.under("defines")
        for name, given in defined.items():
            if not re.fullmatch(IDENTIFIER, name, re.ASCII):
                raise given.error("is not a macro's name")
        return tuple(
            (name, word(given, r"[^\n\\]+", "on one line")) for name, given in defined.items()
        )

    def finish(self) -> None:
        groups = tuple(name for name in self._asked if name.endswith("."))
        for name, given in self._given.items():
            if f"{name}." in groups:
                raise given.error("must be `name: value` lines")
            if name not in self._asked and not name.startswith(groups):
                known = dict.fromkeys(each.rstrip(".") for each in self._asked)
                raise given.error(f"unknown key. {suggest(name, known)}")


def _for_clang(given: ConfigEntry, paths: list[Path]) -> list[Path]:
    """People list their headers too, as CMake lets them."""
    sources = [path for path in paths if path.suffix not in (".h", ".inc")]
    for path in sources:
        if path.suffix not in (*C.suffixes, ".i", *LINKED_SUFFIXES):
            raise given.error(
                f"{path} is not C, assembly, an object or an archive. "
                "Compile any other language for the CPU's ISA yourself, and list the object."
            )
    return sources


def word(given: ConfigEntry, pattern: str = IDENTIFIER, what: str = "a plain name") -> str:
    """Only what matches may reach a tool's script."""
    text, *others = (value.text for value in given.values)
    if others:
        raise given.error("takes one value, not a list")
    if not re.fullmatch(pattern, text, re.ASCII):
        raise given.error(f"'{text}' is not {what}")
    return text


def integer(given: ConfigEntry, allowed: range) -> int:
    low, high = allowed.start, allowed.stop - 1
    value = single(Parameter(key="", help="", kind="size", minimum=low, maximum=high), given)
    assert isinstance(value, int)
    return value


def _python_code(given: ConfigEntry, *, may_be_plug_in: bool) -> PythonCode:
    path, colon, name = given.values[0].text.rpartition(":")
    if not colon and not may_be_plug_in:
        raise given.error("write FILE.py:NAME")
    with errors_placed_at(given):
        try:
            code = (
                PythonCode.in_file(path_of(given, path), name)
                if colon
                else PythonCode.in_plug_in(name)
            )
        except OSError as error:
            raise UsageError(f"cannot read {error.filename}: {error.strerror}") from None
        code.load()
    return code


@contextmanager
def errors_placed_at(given: ConfigEntry) -> Iterator[None]:
    try:
        yield
    except CryptodseError as error:
        if str(error).startswith(tuple(value.place for value in given.values)):
            raise
        raise given.error(str(error)) from None
