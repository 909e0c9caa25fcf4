"""Compile a user's C where it lies: a program, or the driver of their core."""

import json
import os
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cryptodse.cpus.choice import host_of
from cryptodse.errors import StageError
from cryptodse.firmware.clang import DEBUG_FLAGS, alignment_flags, driver_flags, target_flags
from cryptodse.firmware.library import HEADER_FOLDERS
from cryptodse.firmware.sources import api_sources, isa_of
from cryptodse.interfaces.c_source import c_name
from cryptodse.interfaces.design import Design, Engine
from cryptodse.resources import PACKAGE
from cryptodse.stages.stage import Artifact, Facts, Stage, write_files
from cryptodse.toolchain.process import run_tool
from cryptodse.toolchain.tools import Toolchain
from cryptodse.user.driven import Driven
from cryptodse.user.glue import Glue
from cryptodse.user.program import Program
from cryptodse.user.source_tree import LINKED_SUFFIXES, SourceTree

_OURS = "cryptodse"  # the folder of our headers, in a stage's folder and in messages


@dataclass(frozen=True)
class CompileUserC(Stage):
    """Writes an object for each source, and copies each object or archive.

    Its facts give the user's name for each of those files, in the order for linking. `headers` are
    ours, and `searched` names their folders to search. `glue` takes the place of the user's files
    of the same names, but `stand_ins` serve only where the user has none.
    """

    kind = "objects"
    outputs = ("*.o", "*.a")
    reads_user_files = True

    tree: SourceTree
    flags: tuple[str, ...]
    headers: tuple[tuple[str, str], ...]
    searched: tuple[str, ...] = ("",)
    glue: tuple[Glue, ...] = ()
    stand_ins: tuple[Glue, ...] = ()

    @property
    def expected_seconds(self) -> float:
        return 0.2 * len(self.tree.sources)

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        command = self._command(tools, folder)
        glue_sources = (path for each in self.glue for path in each.files if path.suffix == ".c")
        names: dict[str, str] = {}
        for index, source in enumerate([*self.tree.sources, *glue_sources]):
            if source.suffix in LINKED_SUFFIXES:
                made = shutil.copyfile(source, folder / f"{index}{source.suffix}")
            else:
                made = folder / f"{index}.o"
                self._clang([*command, "-c", self._as_given(source), "-o", made], folder)
            names[made.name] = self.tree.name_of(source)
        return {"names": [*names.items()]}

    def files_read(self, tools: Toolchain, folder: Path) -> list[Path]:
        """The user's files that the compiler opens, the sources first."""
        command, found = self._command(tools, folder), [*self.tree.sources]
        listing = folder / "included.txt"
        options = ["-E", "-o", os.devnull, "-Xclang", "-header-include-file", "-Xclang", listing]
        for source in self.tree.sources:
            if source.suffix not in LINKED_SUFFIXES:
                self._clang([*command, *options, self._as_given(source)], folder)
        if listing.exists():
            names = re.sub(rb"\\(.)", rb"\1", listing.read_bytes()).splitlines()
            found += (self.tree.home / os.fsdecode(name) for name in names)
        return [*dict.fromkeys(path for path in found if not path.is_relative_to(folder))]

    def _command(self, tools: Toolchain, folder: Path) -> list[str | Path]:
        ours = folder / _OURS
        write_files(ours, dict(self.headers))
        glued = [each.folder for each in (*self.glue, *self.stand_ins)]
        command: list[str | Path] = [tools.clang.path, *DEBUG_FLAGS, *self.flags]
        command += [f"-I{self._as_given(path)}" for path in self.tree.folders]
        command += [f"-I{path}" for path in (*(ours / name for name in self.searched), *glued)]
        command += [f"-isystem{path}" for path in HEADER_FOLDERS]
        # An object must not depend on where anything lies, nor on when it was made.
        moving = (folder, *HEADER_FOLDERS, *glued)
        command += [f"-ffile-prefix-map={path}={_OURS}" for path in moving]
        if replaced := self._replaced_headers():
            overlay = {"version": 0, "roots": replaced}
            (folder / "overlay.json").write_text(json.dumps(overlay, ensure_ascii=False))
            command += ["-ivfsoverlay", folder / "overlay.json"]
        return [
            *command,
            "-Werror=implicit-function-declaration",
            "-Wno-pragma-once-outside-header",
        ]

    def _replaced_headers(self) -> list[dict[str, str]]:
        """A quoted include looks beside its file first, so no order of folders could do this."""
        places = dict.fromkeys([*self.tree.folders, *(path.parent for path in self.tree.sources)])
        return [
            {"type": "file", "name": os.path.normpath(theirs), "external-contents": str(ours)}
            for glue in self.glue
            for ours in glue.files
            for place in places
            if ours.suffix == ".h" and (theirs := place / ours.name).exists()
        ]

    def _as_given(self, path: Path) -> str:
        """From the config's folder, and never like an option."""
        home = self.tree.home
        return f"./{path.relative_to(home)}" if path.is_relative_to(home) else str(path)

    def _clang(self, command: list[str | Path], folder: Path) -> None:
        try:
            env = {**os.environ, "SOURCE_DATE_EPOCH": "0"}
            run_tool("clang", command, folder, cwd=self.tree.home, env=env)
        except StageError as error:
            message = re.sub(r"(?<=: )(\./)+", lambda _: self.tree.prefix, str(error), count=1)
            raise type(error)(message.replace(f"{folder}/", ""), error.log) from None

    def __str__(self) -> str:
        first, *others = map(self.tree.name_of, self.tree.sources)
        return f"compile {first} and {len(others)} more" if others else f"compile {first}"


def compile_program(program: Program, design: Design, optimisation: str) -> CompileUserC:
    """For the plain CPU, whatever its engines add, so that designs share the objects."""
    defines = [(f"CDSE_USES_{c_name(name).upper()}", "1") for name in program.uses]
    defines += [each for glue in program.glue for each in glue.defines]
    defines += [(macro, "") for glue in program.glue for macro in glue.hooks_for(program.uses)]
    cpu = host_of(design)
    flags = [
        *target_flags(cpu),
        f"-{optimisation}",
        *alignment_flags(cpu),
        f"-march={cpu.isa}_zicsr",
    ]
    flags += [f"-D{name}={value}" for name, value in (*defines, *program.defines)]
    # Every family's header is there, so that the linker can name an algorithm that is missing.
    headers = {path.name: path.read_text() for path in PACKAGE.glob("primitives/*/c/cdse_*.h")}
    headers |= {
        name: text
        for name, text in api_sources(design).items()
        if name.startswith(("cdse_", "cryptodse.h"))
    }
    return CompileUserC(
        program.tree,
        tuple(flags),
        tuple(sorted(headers.items())),
        glue=program.glue,
        stand_ins=program.stand_ins,
    )


def compile_driver(engine: Engine, design: Design) -> CompileUserC | None:
    """`None` unless the engine has a user's driver."""
    if not isinstance(engine.primitive, Driven):
        return None
    tree = engine.primitive.c_sources
    headers = tuple(item for item in api_sources(design).items() if item[0].endswith(".h"))
    cpu = host_of(design)
    flags = (*target_flags(cpu), *driver_flags(cpu), f"-march={isa_of(design)}")
    return CompileUserC(tree, flags, headers, searched=(engine.primitive.name, ""))
