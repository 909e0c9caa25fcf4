"""How much work this machine, or the container on it, can take at once."""

import math
import os
import re
from pathlib import Path

_JOB_BYTES = 3 << 29  # what the largest ordinary build or synthesis needs
_CGROUP = Path("/sys/fs/cgroup")


def default_jobs() -> int:
    limits = [len(os.sched_getaffinity(0))]
    if quota := _find(_CGROUP / "cpu.max", r"(\d+) (\d+)"):
        limits.append(math.ceil(quota[0] / quota[1]))
    if allowed := _find(_CGROUP / "memory.max", r"(\d+)"):
        limits.append(allowed[0] // _JOB_BYTES)
    if free := _find(Path("/proc/meminfo"), r"MemAvailable:\s+(\d+) kB"):
        limits.append(free[0] * 1024 // _JOB_BYTES)
    return max(1, min(limits))


def _find(path: Path, pattern: str) -> list[int] | None:
    try:
        match = re.search(f"^{pattern}$", path.read_text(), re.MULTILINE)
    except OSError:
        return None
    return match and [int(number) for number in match.groups()]
