"""A user's Python function or class: in a file, or in an installed plug-in."""

import ast
import importlib.util
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, fields
from functools import cached_property
from importlib import metadata
from pathlib import Path
from types import ModuleType
from typing import Any

from cryptodse.errors import CryptodseError, StageError, UsageError, suggest
from cryptodse.files import UserFile

PLUG_IN_GROUP = "cryptodse.cores"
_importing = threading.RLock()


@dataclass(frozen=True)
class PythonCode:
    """A function or class in a user's Python.

    It is loaded afresh for each config that is read, and may read whatever it likes.

    `files` name the point, and travel to workers: each comes after those beside it that it imports
    outright. No cached result rests on that list, since whatever uses the code runs it again.
    """

    files: tuple[UserFile, ...]
    name: str
    module: str | None = None  # of a plug-in
    folder: Path | None = None  # of a file, where its other imports are looked for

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
        return PythonCode(
            tuple(file for file in files.values() if file), name, folder=path.parent.absolute()
        )

    @staticmethod
    def in_plug_in(name: str) -> "PythonCode":
        known = {entry.name: entry for entry in metadata.entry_points(group=PLUG_IN_GROUP)}
        entry = known.get(name)
        spec = entry and importlib.util.find_spec(entry.module.partition(".")[0])
        if not (entry and spec):
            hint = suggest(name, known) if known else ""
            raise UsageError(f"no installed plug-in has '{name}'. {hint}")
        folders = map(Path, spec.submodule_search_locations or ())
        paths = sorted(path for each in folders for path in each.rglob("*.py"))
        files = map(UserFile.at, paths or [Path(str(spec.origin))])
        return PythonCode(tuple(files), entry.attr, entry.module)

    def load(self) -> Any:
        return self._function

    @cached_property
    def _function(self) -> Any:
        with self.explained():
            module = importlib.import_module(self.module) if self.module else _execute(self)
        if not callable(found := getattr(module, self.name, None)):
            names = [name for name, value in vars(module).items() if callable(value)]
            raise StageError(
                f"{self}: there is no such function or class. {suggest(self.name, names)}"
            )
        return found

    @cached_property
    def _modules(self) -> dict[str, ModuleType]:
        return {}

    def __getstate__(self) -> dict[str, Any]:
        """Another process loads it for itself."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def __call__(self, *arguments: Any) -> Any:
        function = self.load()
        with self.explained():
            return function(*arguments)

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Run the user's code, and turn what it raises into a message with its file and line."""
        try:
            with _importing_from(self.folder, self._modules):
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
        return self.checked(self.code(*arguments))

    def checked(self, answer: object) -> bytes:
        if not isinstance(answer, bytes | bytearray) or self.size not in (None, len(answer)):
            wanted = "bytes" if self.size is None else f"{self.size} bytes"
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


@contextmanager
def _importing_from(folder: Path | None, modules: dict[str, ModuleType]) -> Iterator[None]:
    """Let code import from its folder. What it imports there stays its own, in `modules`.

    So two cores may each have a `helper.py`, and a notebook sees an edit at its next sweep.
    """
    if folder is None:
        yield
        return
    with _importing:
        shared = set(sys.modules)
        sys.path.append(str(folder))
        sys.modules.update(modules)
        # Bytecode is trusted by its source's size and second, which a quick edit can keep.
        wrote_bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True
        try:
            yield
        finally:
            sys.dont_write_bytecode = wrote_bytecode
            with suppress(ValueError):
                sys.path.remove(str(folder))
            for name in [name for name in set(sys.modules) - shared if _came_from(folder, name)]:
                modules[name] = sys.modules.pop(name)


def _came_from(folder: Path, name: str) -> bool:
    """A virtual environment within the folder does not count."""
    top = sys.modules.get(name.partition(".")[0])
    places = [*getattr(top, "__path__", ()), getattr(top, "__file__", None) or ""]
    return any(Path(place).parent == folder for place in places)


def _execute(code: PythonCode) -> ModuleType:
    """From the contents that were read, since a worker has no others."""
    files, modules = code.files, [ModuleType(Path(file).stem) for file in code.files]
    before = {module.__name__: sys.modules.get(module.__name__) for module in modules}
    try:
        for module, file in zip(modules, files, strict=True):
            module.__file__ = str((code.folder or Path()) / Path(file).name)
            sys.modules[module.__name__] = module
            exec(compile(file.contents, str(file), "exec", dont_inherit=True), vars(module))
    finally:
        for name, earlier in before.items():
            sys.modules.pop(name, None)
            sys.modules.update({name: earlier} if earlier else {})
    return modules[-1]
