"""A stage's key: everything but its inputs that can change its result.

That is its fields, the code that it runs and the tools. A value that cannot be described is an
error, so that nothing drops out of a key unnoticed.
"""

import ast
import dataclasses
import hashlib
import inspect
from collections.abc import Iterator, Mapping
from enum import Enum
from functools import cache
from pathlib import Path
from types import FunctionType

from cryptodse.files import UserFile
from cryptodse.resources import PACKAGE, source_digest
from cryptodse.stages.stage import UNKEYED, Stage, digest
from cryptodse.toolchain.tools import Toolchain, library_versions


def key_of(stage: Stage, tools: Toolchain) -> str:
    code = _imported_code(type(stage)) if stage.runs_only_its_imports else source_digest()
    return digest([describe([stage, stage.derived()]), code, tools.banners(), library_versions()])


def describe(value: object) -> object:
    """The value as JSON. A user's file stands for its contents, not its name."""
    if isinstance(value, UserFile):
        return value.digest
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, bytes):
        return hashlib.sha256(value).hexdigest()
    if isinstance(value, Path | range | Enum):
        return repr(value)
    if isinstance(value, tuple | list):
        return [describe(each) for each in value]
    if isinstance(value, frozenset):
        return sorted(digest(describe(each)) for each in value)
    if isinstance(value, Mapping):
        return {str(key): describe(each) for key, each in value.items()}
    if isinstance(value, type):
        return _definition(value)
    if isinstance(value, FunctionType):
        captured = [cell.cell_contents for cell in value.__closure__ or ()]
        return [_definition(value), describe(captured)]
    if dataclasses.is_dataclass(value):
        keyed = (each.name for each in dataclasses.fields(value) if each.metadata != UNKEYED)
        return [_definition(type(value)), {name: describe(getattr(value, name)) for name in keyed}]
    raise TypeError(f"a stage cannot be keyed on a {type(value).__name__}")


@cache
def _definition(code: type | FunctionType) -> list[str]:
    """Its name and, where it or a base class lies outside this package, that source."""
    foreign = (path for path in _source_files(code) if not path.is_relative_to(PACKAGE))
    return [code.__module__, code.__qualname__, _digest_of(sorted(foreign))]


@cache
def _imported_code(stage: type) -> str:
    """A hash of the class's modules, and of all in this package that they import in turn."""
    found: set[Path] = set()
    waiting = [*_source_files(stage)]
    while waiting:
        if (path := waiting.pop()) not in found:
            found.add(path)
            waiting += _imports_of(path)
    return _digest_of(sorted(found))


def _source_files(code: type | FunctionType) -> set[Path]:
    definitions = code.__mro__ if isinstance(code, type) else (code,)
    written = (each for each in definitions if each.__module__ not in ("builtins", "abc"))
    return {Path(inspect.getfile(each)).resolve() for each in written}


@cache
def _imports_of(path: Path) -> list[Path]:
    modules = (name.split(".") for name in _imported_names(ast.parse(path.read_bytes())))
    stems = [PACKAGE.joinpath(*inner) for top, *inner in modules if top == PACKAGE.name]
    files = (file for stem in stems for file in (stem.with_suffix(".py"), stem / "__init__.py"))
    return [file for file in files if file.is_file()]


def _imported_names(module: ast.Module) -> Iterator[str]:
    for node in ast.walk(module):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def _digest_of(paths: list[Path]) -> str:
    return digest(sorted(hashlib.sha256(path.read_bytes()).hexdigest() for path in paths))
