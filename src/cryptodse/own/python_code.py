"""A user's Python function or class: in a file, or in an installed plug-in."""

import ast
import importlib.util
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from pathlib import Path
from types import ModuleType
from typing import Any

from cryptodse.errors import CryptodseError, StageError, UsageError, suggest
from cryptodse.interfaces.params import UserFile

PLUG_IN_GROUP = "cryptodse.cores"
_importing = threading.Lock()


@dataclass(frozen=True)
class PythonCode:
    """A file comes after those beside it that it imports. A plug-in's files only key the cache."""

    files: tuple[UserFile, ...]
    name: str
    module: str | None = None  # of a plug-in

    @staticmethod
    def in_file(path: Path, name: str) -> "PythonCode":
        files: dict[Path, UserFile | None] = {}

        def visit(each: Path) -> None:
            files[each], file = None, UserFile.at(each)
            for imported in _imports(file):
                if (beside := each.with_name(f"{imported}.py")) not in files and beside.is_file():
                    visit(beside)
            del files[each]  # so that it comes last
            files[each] = file

        visit(path)
        return PythonCode(tuple(file for file in files.values() if file), name)

    @staticmethod
    def in_plug_in(name: str) -> "PythonCode":
        known = {entry.name: entry for entry in metadata.entry_points(group=PLUG_IN_GROUP)}
        entry = known.get(name)
        spec = entry and importlib.util.find_spec(entry.module.partition(".")[0])
        if not (entry and spec):
            raise UsageError(
                f"no installed plug-in has '{name}'. {suggest(name, known) * bool(known)}"
            )
        folders = map(Path, spec.submodule_search_locations or ())
        paths = sorted(path for each in folders for path in each.rglob("*.py"))
        files = map(UserFile.at, paths or [Path(str(spec.origin))])
        return PythonCode(tuple(files), entry.attr, entry.module)

    def load(self) -> Any:
        with self.explained():
            return _load(self)

    def __call__(self, *arguments: Any) -> Any:
        function = self.load()
        with self.explained():
            return function(*arguments)

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turn whatever the user's code raises into a message with its file and line."""
        try:
            yield
        except CryptodseError:
            raise
        except (Exception, SystemExit) as error:
            frames = traceback.extract_tb(error.__traceback__)
            theirs = [
                f"{each.filename}:{each.lineno}" for each in frames if each.filename in self.files
            ]
            place = theirs[-1] if theirs else str(self)
            raise StageError(f"{place}: {type(error).__name__}: {error}") from None

    def __str__(self) -> str:
        return f"{self.module or self.files[-1]}:{self.name}"


@dataclass(frozen=True)
class BytesFunction:
    """A reference, which must return bytes: `size` of them, if that is known."""

    code: PythonCode
    size: int | None = None

    def __call__(self, *arguments: Any) -> bytes:
        answer = self.code(*arguments)
        if not isinstance(answer, bytes | bytearray) or len(answer) != (self.size or len(answer)):
            wanted = f"{self.size} bytes" if self.size else "bytes"
            raise StageError(f"{self.code} must return {wanted}, not {repr(answer)[:60]}")
        return bytes(answer)


def _imports(file: UserFile) -> Iterator[str]:
    try:
        tree = ast.parse(file.contents, file)
    except (SyntaxError, ValueError) as error:
        line, reason = getattr(error, "lineno", None) or 1, getattr(error, "msg", error)
        raise UsageError(f"{file}:{line}: {reason}") from None
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module


@cache
def _load(code: PythonCode) -> Any:
    module = importlib.import_module(code.module) if code.module else _execute(code.files)
    if not callable(found := getattr(module, code.name, None)):
        names = [name for name, value in vars(module).items() if callable(value)]
        raise StageError(f"{code}: there is no such function or class. {suggest(code.name, names)}")
    return found


def _execute(files: tuple[UserFile, ...]) -> ModuleType:
    """From the contents that were read, which are what results are cached under."""
    modules = [ModuleType(Path(file).stem) for file in files]
    with _importing:
        before = {module.__name__: sys.modules.get(module.__name__) for module in modules}
        try:
            for module, file in zip(modules, files, strict=True):
                module.__file__, sys.modules[module.__name__] = str(file), module
                exec(compile(file.contents, str(file), "exec", dont_inherit=True), vars(module))
        finally:
            for name, earlier in before.items():
                sys.modules.pop(name, None)
                sys.modules.update({name: earlier} if earlier else {})
    return modules[-1]
