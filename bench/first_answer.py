"""How long a newcomer waits: a cold sweep against the first release's, and its first page."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from pathlib import Path

from bench.release import RELEASE, environment_of_release
from cryptodse.resources import CONFIGS
from cryptodse.toolchain.tools import ensure_toolchain


def measure(folder: Path) -> Iterator[str]:
    ensure_toolchain()
    whole, first_page = _cold_sweep(folder / "today", os.environ)
    yield f"cycles and a first page: after {first_page / whole:.0%} of {whole:.0f} s (target 40%)"
    released, _ = _cold_sweep(folder / "released", environment_of_release(folder))
    yield f"cold sweep: {whole / released:.2f} of {RELEASE}'s {released:.0f} s (target 0.75)"


def _cold_sweep(folder: Path, env: Mapping[str, str]) -> tuple[float, float]:
    """The seconds until its end, and until there was a page."""
    folder.mkdir()
    command = [sys.executable, "-m", "cryptodse", "sweep", CONFIGS / "keccak.yaml", "--out", folder]
    env = {**env, "CRYPTODSE_CACHE": str(folder / "cache")}
    start = time.perf_counter()
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(command, env=env, stdout=log, stderr=log) as sweep,
    ):
        while sweep.poll() is None and not (folder / "index.html").exists():
            time.sleep(0.1)
        first_page = time.perf_counter() - start
    if sweep.returncode:
        raise RuntimeError((folder / "log").read_text())
    return time.perf_counter() - start, first_page
