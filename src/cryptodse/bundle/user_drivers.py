"""A user's own drivers, copied into a bundle byte for byte and in their own layout."""

import os
import tempfile
from dataclasses import dataclass
from pathlib import Path

from cryptodse.errors import StageError, UsageError
from cryptodse.firmware.user_c import CompileUserC, compile_driver
from cryptodse.interfaces.design import Design
from cryptodse.toolchain.tools import Toolchain


@dataclass(frozen=True)
class UserDriver:
    """A user's driver within a bundle.

    By their paths in the bundle: all its files, those to build, and the folders to search.
    """

    files: dict[str, bytes]
    sources: list[str]
    folders: list[str]


def user_drivers(design: Design, tools: Toolchain) -> list[UserDriver]:
    stages = {each.primitive.name: compile_driver(each, design) for each in design.engines}
    return [_copied(stage, f"sw/{family}", tools) for family, stage in stages.items() if stage]


def _copied(stage: CompileUserC, home: str, tools: Toolchain) -> UserDriver:
    with tempfile.TemporaryDirectory() as scratch:
        try:
            read = stage.files_read(tools, Path(scratch))
        except StageError as error:
            raise UsageError(str(error)) from None
    tree = stage.tree
    folders = [os.path.normpath(each) for each in (*tree.folders, *(p.parent for p in read))]
    root = os.path.commonpath(folders)

    def in_bundle(path: Path) -> str:
        return os.path.normpath(f"{home}/user/{os.path.relpath(path, root)}")

    return UserDriver(
        {in_bundle(path): path.read_bytes() for path in read},
        [*map(in_bundle, tree.sources)],
        [*map(in_bundle, tree.folders), home],
    )
