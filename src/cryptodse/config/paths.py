"""Find the files and folders that a config names, outright or by a pattern."""

# `os.path` never raises on a name that is too long or holds a null, and `glob` takes absolute ones.
# ruff: noqa: PTH111, PTH112, PTH113, PTH110, PTH207

import glob
import itertools
import os
from collections.abc import Sequence
from pathlib import Path

from cryptodse.config.document import ConfigEntry, Text

MOST_MATCHES = 10_000


def path_of(given: ConfigEntry, text: str) -> Path:
    return given.folder / os.path.expanduser(text.replace("\0", ""))


def find_files(given: ConfigEntry, suffixes: Sequence[str]) -> list[Path]:
    """In the order given, each once. A folder stands for its own files with these suffixes."""
    files: dict[Path, Path] = {}
    for value in given.values:
        found = []
        for path in _matches(given, value):
            if os.path.isdir(path):
                found += sorted(each for each in path.glob("[!.]*") if each.suffix in suffixes)
            else:
                found.append(path)
        found = [path for path in found if os.path.isfile(path)]
        if not found:
            path = path_of(given, value.text)
            if os.path.isdir(path):
                raise given.error(f"{path} holds no {' or '.join(suffixes)} file", value)
            raise given.error(f"there is no file {path}", value)
        for path in found:
            files.setdefault(path.resolve(), path)
    return [*files.values()]


def find_folders(given: ConfigEntry) -> list[Path]:
    folders = []
    for value in given.values:
        found = [path for path in _matches(given, value) if os.path.isdir(path)]
        if not found:
            raise given.error(f"there is no folder {path_of(given, value.text)}", value)
        folders += found
    return [*dict.fromkeys(folders)]


def _matches(given: ConfigEntry, value: Text) -> list[Path]:
    """A name that exists stands for itself, whatever characters it has."""
    if os.path.exists(path := path_of(given, value.text)):
        return [path]
    pattern = os.path.expanduser(value.text.replace("\0", ""))
    matching = glob.iglob(pattern, root_dir=given.folder, recursive=True)
    names = sorted(itertools.islice(matching, MOST_MATCHES + 1))
    if len(names) > MOST_MATCHES:
        raise given.error(f"{value.text} matches more than {MOST_MATCHES:,} files", value)
    return [given.folder / name for name in names]
