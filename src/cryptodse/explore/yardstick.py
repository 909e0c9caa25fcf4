"""OpenSSL on this machine's own CPU, as something familiar to hold a throughput against."""

import platform
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from cryptodse.errors import StageError, UsageError
from cryptodse.interfaces.workload import AAD_BYTES, BYTES
from cryptodse.points.point import Point
from cryptodse.results.model import Yardstick
from cryptodse.toolchain import fetch
from cryptodse.toolchain.process import LOG_NAME, run_tool


def find_openssl() -> str:
    found = shutil.which("openssl", path=fetch.prefix() / "bin") or shutil.which("openssl")
    if not found:
        raise UsageError("yardstick: there is no openssl on the PATH")
    return found


def yardsticks(points: Iterable[Point]) -> Iterator[Yardstick]:
    """One for each algorithm and size. They are wall-clock figures, so they are never cached."""
    cases = {(p.algorithm.name, p.params[BYTES]): p for p in points}
    named = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    host = named[1] if named else platform.machine()
    for (algorithm, size), point in cases.items():
        command = ["speed", "-mr", "-seconds", "1", "-bytes", str(size)]
        if AAD_BYTES in point.params:
            command.append("-aead")  # with an IV and a tag for each message, as in TLS
        command += ["-evp", algorithm]
        with tempfile.TemporaryDirectory() as name:
            try:
                for arguments in (["version"], command):
                    run_tool("OpenSSL", [find_openssl(), *arguments], Path(name), seconds=60)
            except StageError:  # it lacks the algorithm, or refuses the size
                pass
            said = Path(name, LOG_NAME).read_text(errors="replace")
        version, rate = (
            re.search(r"^OpenSSL \S+", said, re.M),
            re.search(r"^\+F:.*:([\d.]+)$", said, re.M),
        )
        yield Yardstick(
            program=version[0] if version else "OpenSSL",
            host=host,
            algorithm=algorithm,
            bytes=size,
            throughput_mbps=float(rate[1]) * 8e-6 if rate else None,
        )
