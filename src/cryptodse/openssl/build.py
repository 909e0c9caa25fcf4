"""Build the provider, and have a command's OpenSSL load it."""

import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cryptodse.sim.model import run_compiler
from cryptodse.stages.stage import Artifact, Facts, Stage, write_files
from cryptodse.toolchain.tools import Toolchain

PROVIDER = "cryptodse.so"
_SOURCES = Path(__file__).parent / "provider"
_LIBRARY = "libcrypto.so.3"
# With AES-NI, OpenSSL joins AES-CBC and HMAC into one cipher of its own, which TLS would prefer.
_WITHOUT_AES_NI = "~0x200000000000000"


@dataclass(frozen=True)
class BuildProvider(Stage):
    """It is linked against an empty library, and so takes whichever OpenSSL 3 the command has."""

    kind = "provider"
    outputs = (PROVIDER,)
    typical_seconds = 3
    runs_only_its_imports = True

    @property
    def is_local(self) -> bool:
        return True

    def derived(self) -> dict[str, str]:
        return {path.name: path.read_text(encoding="utf-8") for path in _SOURCES.iterdir()}

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        sources = self.derived()
        write_files(folder, sources)
        headers = tools.cxx.path.parent.parent / "include"
        shared = ["-shared", "-fPIC", "-nodefaultlibs"]
        run_compiler(
            tools, folder, [*shared, "-xc", os.devnull, f"-Wl,-soname,{_LIBRARY}", "-o", _LIBRARY]
        )
        flags = ["-std=gnu11", "-O1", "-Wall", "-fvisibility=hidden", f"-I{headers}"]
        # A C++ compiler's driver forgets the language after each file.
        compiled = [
            word for name in sorted(sources) if name.endswith(".c") for word in ("-xc", name)
        ]
        # Its handlers for fork must outlive OpenSSL's unloading of it.
        linked = ["-xnone", "-Wl,--no-as-needed,-z,nodelete", _LIBRARY, "-lc", "-lpthread"]
        run_compiler(tools, folder, [*shared, *flags, *compiled, *linked, "-o", PROVIDER])
        return {}

    def __str__(self) -> str:
        return "build the provider for OpenSSL"


def environment(provider: Path, socket: Path, config: Path) -> dict[str, str]:
    """Writes `config`, which adds the provider to the user's own or the system's."""
    base = _usual_config()
    text = _with_includes(base) if base else ""

    def section(key: str) -> str:
        """OpenSSL adds to a section that comes again."""
        named = re.search(rf"^\s*{key}\s*=\s*(\w+)", text, re.MULTILINE)
        return named[1] if named else f"cryptodse_{key}"

    start, providers, fetching, random = map(
        section, ("openssl_conf", "providers", "alg_section", "random")
    )
    lines = [
        *([".include $ENV::CRYPTODSE_USUAL_CONFIG"] if base else []),
        *("[default]", f"openssl_conf = {start}", "config_diagnostics = 1"),
        *(
            f"[{start}]",
            f"providers = {providers}",
            f"alg_section = {fetching}",
            f"random = {random}",
        ),
        *(f"[{providers}]", "default = cryptodse_default", "cryptodse = cryptodse_provider"),
        *("[cryptodse_default]", "activate = 1"),
        *("[cryptodse_provider]", "module = $ENV::CRYPTODSE_PROVIDER", "activate = 1"),
        *(f"[{fetching}]", "default_properties = ?provider=cryptodse"),
        *(f"[{random}]", "properties = provider=default"),
    ]
    config.write_text("".join(f"{line}\n" for line in lines))
    return os.environ | {
        "OPENSSL_CONF": str(config),
        "OPENSSL_ia32cap": _WITHOUT_AES_NI,
        "CRYPTODSE_USUAL_CONFIG": str(base),
        "CRYPTODSE_PROVIDER": str(provider),
        "CRYPTODSE_SOCKET": str(socket),
    }


def _usual_config() -> Path | None:
    name = os.environ.get("OPENSSL_CONF")
    if name is None and shutil.which("openssl"):
        answer = subprocess.run(
            ["openssl", "version", "-d"], capture_output=True, text=True, errors="replace"
        )
        folder = re.search(r'"(.*)"', answer.stdout)
        name = folder and f"{folder[1]}/openssl.cnf"
    return Path(name).absolute() if name and os.path.isfile(name) else None  # noqa: PTH113


def _with_includes(config: Path, depth: int = 4) -> str:
    text = config.read_text(errors="replace")
    for name in re.findall(r"^\s*\.include[\s=]+(\S+)", text, re.MULTILINE):
        for path in (Path(name), *Path(name).glob("*.c*nf")):
            if depth and path.is_file():
                text += _with_includes(path, depth - 1)
    return text
