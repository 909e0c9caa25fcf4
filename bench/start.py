"""How soon a command answers when it has nothing to measure."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from pathlib import Path

from bench.release import RELEASE, environment_of_release

_TURNS = 7
_REFUSED = "workload: {algorithm: sha3-384, bytes: 200}\ndesigns: [{coupling: dmx}]\n"


def measure(folder: Path) -> Iterator[str]:
    # As when it is installed, both keep their compiled modules.
    compiled = {"PYTHONPYCACHEPREFIX": str(folder / "compiled"), "PYTHONDONTWRITEBYTECODE": ""}
    today, release = os.environ | compiled, environment_of_release(folder) | compiled
    (config := folder / "refused.yaml").write_text(_REFUSED)
    cases = {"--help": (["--help"], 0), "a refused config": (["sweep", str(config)], 2)}
    for name, (arguments, status) in cases.items():
        turns = [
            (_seconds(arguments, status, today), _seconds(arguments, status, release))
            for _ in range(1 + _TURNS)
        ][1:]  # the first compiles them
        ratio = statistics.median(ours / theirs for ours, theirs in turns)
        seconds = statistics.median(ours for ours, _ in turns)
        yield f"{name}: {seconds:.2f} s, {ratio:.2f} of {RELEASE}'s time (target 0.5)"


def _seconds(arguments: list[str], status: int, env: Mapping[str, str]) -> float:
    start = time.perf_counter()
    command = [sys.executable, "-m", "cryptodse", *arguments]
    finished = subprocess.run(command, env=env, capture_output=True, text=True)
    if finished.returncode != status:
        raise RuntimeError(finished.stderr)
    return time.perf_counter() - start
