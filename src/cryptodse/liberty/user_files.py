"""A user's library: one Liberty file or several, less the cells to avoid."""

import gzip
import io
import re
import zlib
from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from cryptodse.errors import StageError
from cryptodse.files import UserFile
from cryptodse.liberty.cells import Library
from cryptodse.liberty.reader import TEMPLATES, read_library, units_of
from cryptodse.liberty.syntax import Group, parse_libraries

_MOST_BYTES = 1 << 30  # of one file, unpacked
_FIRST_LOOK_BYTES = 1 << 20
# Yosys and ABC read the library several times, and these are most of a real one.
_NOT_FOR_MAPPING = re.compile(r"internal_power|leakage_power|receiver_|output_current|ccsn_|ocv_")


def liberty_fault(path: Path) -> str | None:
    """A first look, so that the wrong kind of file is refused before any tool starts."""
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            start = file.read(_FIRST_LOOK_BYTES)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        return f"cannot be unpacked: {error}"
    if not re.search(rb"\blibrary\s*\(", start):
        return "is not a Liberty file, as text or as .gz: it has no `library (...)` group"
    return None


def read_user_library(liberty: UserFile, avoided: Sequence[str]) -> tuple[Library, str]:
    """Its cells, and the text of one Liberty file that holds them all, for mapping."""
    parsed = [
        (str(file), group)
        for file in liberty.parts
        for group in parse_libraries(_text_of(file, file.contents), file)
    ]
    if not parsed:
        raise StageError(f"{liberty} has no `library (...)` group")
    names = [cell.name for _, group in parsed for cell in group.within("cell")]
    for pattern in avoided:
        if not any(fnmatchcase(name, pattern) for name in names):
            raise StageError(f"no cell of {liberty} matches '{pattern}', which is to be avoided")
    for _, group in parsed:
        group.groups = [each for each in group.groups if not _is_avoided(each, avoided)]
    libraries = [read_library(group, name) for name, group in parsed]
    _check_alike(parsed, libraries)
    cells = {name: cell for each in libraries for name, cell in each.cells.items()}
    return replace(libraries[0], cells=cells), _merged([group for _, group in parsed])


def _text_of(name: str, contents: bytes) -> str:
    if name.endswith(".gz"):
        try:
            contents = gzip.open(io.BytesIO(contents)).read(_MOST_BYTES + 1)  # noqa: SIM115
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise StageError(f"{name} cannot be unpacked: {error}") from None
    if len(contents) > _MOST_BYTES:
        raise StageError(f"{name} holds more than the limit of {_MOST_BYTES >> 30} GiB")
    return contents.decode("utf-8-sig", errors="replace")


def _is_avoided(group: Group, patterns: Sequence[str]) -> bool:
    if group.kind != "cell":
        return False
    return group.text("dont_use") == "true" or any(fnmatchcase(group.name, p) for p in patterns)


def _check_alike(parsed: Sequence[tuple[str, Group]], libraries: Sequence[Library]) -> None:
    """A pattern may well match two corners of one library, and then either would be a guess."""
    first_name, first = parsed[0]
    homes: dict[str, str] = {}
    for (name, group), library in zip(parsed, libraries, strict=True):
        if units_of(group) != units_of(first) or library.volts != libraries[0].volts:
            raise StageError(f"{first_name} and {name} differ in their units or their voltage")
        for cell in library.cells:
            if cell in homes:
                raise StageError(f"{homes[cell]} and {name} both have {cell}: name only one corner")
            homes[cell] = name


def _merged(libraries: Sequence[Group]) -> str:
    """The first one's header with the cells of all. Each keeps its templates, under new names."""
    header = [each for each in libraries[0].groups if each.kind not in ("cell", *TEMPLATES)]
    templates, cells = [], []
    for number, library in enumerate(libraries):
        own = library.within("lu_table_template")
        renamed = {each.name: f"template{number}_{place}" for place, each in enumerate(own)}
        templates += [replace(each, arguments=renamed[each.name]) for each in own]
        cells += [_for_mapping(cell, renamed) for cell in library.within("cell")]
    merged = replace(libraries[0], groups=[*header, *templates, *cells])
    return "".join(f"{line}\n" for line in merged.lines())


def _for_mapping(group: Group, templates: dict[str, str]) -> Group:
    kept = (each for each in group.groups if not _NOT_FOR_MAPPING.match(each.kind))
    inner = [_for_mapping(each, templates) for each in kept]
    is_table = bool(group.lists("values")) and group.name in templates
    arguments = templates[group.name] if is_table else group.arguments
    return replace(group, arguments=arguments, groups=inner)
