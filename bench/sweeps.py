"""Whole sweeps: cold against a plain script, repeated, extended, and large."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from cryptodse.resources import CONFIGS
from cryptodse.toolchain.tools import ensure_toolchain

_KECCAK = CONFIGS / "keccak.yaml"
_LARGE = f"""\
workload: {{algorithm: sha3-384, bytes: {[*range(1, 251)]}}}
designs: [{{coupling: [coprocessor, mmio, dma], dma: {{completion: [poll, interrupt]}}}}]
baseline: {{coupling: mmio}}
"""


@dataclass(frozen=True)
class _Run:
    seconds: float
    megabytes: float
    said: str

    @property
    def stages(self) -> int:
        (count,) = re.findall(r"(\d+) stages ran", self.said)
        return int(count)


def measure(folder: Path) -> Iterator[str]:
    ensure_toolchain()
    env = {**os.environ, "CRYPTODSE_CACHE": str(folder / "cache"), "TMPDIR": str(folder)}

    def sweep(config: Path, *settings: str) -> _Run:
        command = [sys.executable, "-m", "cryptodse", "sweep", config, "--out", folder / "out"]
        start = time.perf_counter()
        with subprocess.Popen(
            [*command, *(f"--set={each}" for each in settings)],
            env=env,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        ) as process:
            said = process.stderr.read()
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise RuntimeError(said)
        return _Run(time.perf_counter() - start, usage.ru_maxrss / 1024, said)

    cold, again = sweep(_KECCAK), sweep(_KECCAK)
    yield f"cold sweep: {cold.seconds:.0f} s, spent on {_profile(cold)}"
    spent = _seconds_by_verb(cold)
    yield f"static timing: {spent['time'] / spent['synthesise']:.0%} of synthesis (target 20%)"
    share = again.seconds / cold.seconds
    yield f"repeated sweep: {share:.1%} of cold (target 2%), running {again.stages} stages"
    for setting in ("workload.bytes=300", "system.wait_states=1", "dma.completion=interrupt"):
        costly = re.findall(r"\] (?:build|synthesise)", sweep(_KECCAK, setting).said)
        yield f"with {setting}: {len(costly)} builds and syntheses (target 0)"

    (config := folder / "large.yaml").write_text(_LARGE)
    all_waits = "system.wait_states=" + ",".join(map(str, range(10)))
    yield f"10,000 points on built models: {sweep(config, all_waits).seconds:.0f} s"
    small, large = sweep(config), sweep(config, all_waits)
    yield (
        f"10,000 cached points against 1,000: {large.seconds / small.seconds:.1f}x the time "
        f"({large.seconds:.1f} s), {large.megabytes / small.megabytes:.1f}x the memory "
        f"({large.megabytes:.0f} MiB), running {small.stages + large.stages} stages "
        "(target 12x, 1 GiB)"
    )
    yield f"cold sweep against a plain script: {_plain_seconds(env) / cold.seconds:.1f}x"


def _seconds_by_verb(run: _Run) -> dict[str, float]:
    seconds: dict[str, float] = {}
    for verb, taken in re.findall(r"\] (\w+).*: ([\d.]+) s$", run.said, re.MULTILINE):
        seconds[verb] = seconds.get(verb, 0) + float(taken)
    return seconds


def _profile(run: _Run) -> str:
    seconds = _seconds_by_verb(run)
    return ", ".join(f"{verb} {s / sum(seconds.values()):.0%}" for verb, s in seconds.items())


def _plain_seconds(env: dict[str, str]) -> float:
    start = time.perf_counter()
    command = [sys.executable, "-m", "bench.plain", _KECCAK]
    subprocess.run(command, env=env, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start
