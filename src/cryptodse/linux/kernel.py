"""Build the kernel, and keep the little of its tree that a module needs."""

import os
import re
import shlex
import shutil
import tarfile
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from cryptodse.errors import StageError
from cryptodse.linux.source import SERIES, VARIABLE, KernelSource
from cryptodse.stages.stage import Artifact, Facts, Stage, write_files
from cryptodse.toolchain.process import run_tool
from cryptodse.toolchain.tools import Toolchain

IMAGE, LINK_MAP, DTC, MODULE_KIT = "Image", "vmlinux.map", "dtc", "module-kit.tar.gz"
_CONFIG = Path(__file__).with_name("kernel.config")
_KIT = (
    *(
        f"{tree}/{folder}"
        for tree in ("source", "build")
        for folder in ("include", "arch/riscv/include")
    ),
    *("build/scripts/module.lds", "module/cryptodse.mod.o"),
)
# Built only to learn how this kernel wants a module compiled, and for the record that names one.
_EMPTY_MODULE = {
    "Kbuild": "obj-m := cryptodse.o\n",
    "cryptodse.c": "#include <linux/module.h>\n"
    "static int start(void) { return 0; }\n"
    'module_init(start);\nMODULE_LICENSE("GPL");\n',
}
# So that one source gives one image, and so the same cycles, on every machine.
_FIXED = {
    "KBUILD_BUILD_TIMESTAMP": "@0",
    "KBUILD_BUILD_USER": "cryptodse",
    "KBUILD_BUILD_HOST": "cryptodse",
    "KBUILD_BUILD_VERSION": "1",
}


@dataclass(frozen=True)
class BuildKernel(Stage):
    """Its fact `module_flags` compiles a module from the folder `build` of the unpacked kit."""

    kind = "kernel"
    outputs = (IMAGE, LINK_MAP, DTC, MODULE_KIT)
    typical_seconds = 400
    runs_only_its_imports = True

    source: KernelSource

    @property
    def is_local(self) -> bool:
        return True

    def derived(self) -> object:
        return _CONFIG.read_bytes()

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        # Not in the cache, whose path may have a space, which the kernel's makefiles refuse.
        with tempfile.TemporaryDirectory(prefix="cryptodse-linux-") as name:
            work = Path(name).resolve()
            version = self._unpack(work / "source", folder)
            _build(tools, work, folder)
            for made in (f"arch/riscv/boot/{IMAGE}", LINK_MAP, f"scripts/dtc/{DTC}"):
                shutil.copy(work / "build" / made, folder)
            with tarfile.open(
                folder / MODULE_KIT, "w:gz", compresslevel=1, dereference=True
            ) as kit:
                for part in _KIT:
                    kit.add(work / part, part)
            return {"version": version, "module_flags": _module_flags(work)}

    def _unpack(self, source: Path, folder: Path) -> str:
        """A user's tree is copied, since a build would find fault with one that is not clean."""
        if self.source.path.is_dir():
            shutil.copytree(
                self.source.path, source, symlinks=True, ignore=shutil.ignore_patterns(".git")
            )
        else:
            source.mkdir()
            run_tool(
                "tar", ["tar", "xf", self.source.path, "-C", source, "--strip-components=1"], folder
            )
        makefile = source / "Makefile"
        text = makefile.read_text(errors="replace") if makefile.is_file() else ""
        version = ".".join(
            re.findall(r"^(?:VERSION|PATCHLEVEL|SUBLEVEL) = (\d+)", text, re.MULTILINE)
        )
        if not version.startswith(f"{SERIES}."):
            found = f"Linux {version}" if version else "not Linux's source"
            raise StageError(
                f"{self.source.path} is {found}; name one of Linux {SERIES} in {VARIABLE}"
            )
        return version

    def __str__(self) -> str:
        return "build Linux (first use only)"


def _build(tools: Toolchain, work: Path, folder: Path) -> None:
    (work / "bin").mkdir()
    (work / "bin/clang").symlink_to(tools.clang.path)
    (work / "bin/ld.lld").symlink_to(tools.lld.path)
    shutil.copyfile(_CONFIG, work / "wanted.config")
    write_files(work / "module", _EMPTY_MODULE)
    env = {"PATH": f"{work / 'bin'}{os.pathsep}{os.environ.get('PATH', '')}", **_FIXED}
    make = ["make", "-s", f"-j{len(os.sched_getaffinity(0))}", "-C", work / "source", "ARCH=riscv"]
    make += ["LLVM=1", "HOSTCC=gcc", "HOSTCXX=g++", "KCFLAGS=-w"]
    run = partial(run_tool, "the kernel's build", folder=folder, env=env)
    run([*make, "mrproper"])
    make.append(f"O={work / 'build'}")
    run([*make, f"KCONFIG_ALLCONFIG={work / 'wanted.config'}", "allnoconfig"])
    run([*make, IMAGE, "modules"])
    run([*make, f"M={work / 'module'}", "modules"])


def _module_flags(work: Path) -> list[str]:
    line = (work / "module/.cryptodse.o.cmd").read_text().partition("\n")[0]
    words = shlex.split(line.partition(":=")[2].replace(str(work), ".."))
    return [word for word in words[1 : words.index("-c")] if not word.startswith("-Wp,-MMD")]
