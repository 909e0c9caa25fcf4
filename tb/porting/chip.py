"""The simulated chip with `ported_cpu.sv` in the place of each CPU."""

import re
from dataclasses import dataclass
from pathlib import Path

from cryptodse.errors import StageError
from cryptodse.resources import read_files
from cryptodse.sim.system import BuildSystem, Job, run_jobs
from cryptodse.verify.mismatch import mismatch

HERE = Path(__file__).parent


@dataclass(frozen=True)
class BuildPortedChip(BuildSystem):
    def testbench(self):
        files = read_files(HERE, "ported_cpu.sv") | super().testbench()
        files["cdse_chip.sv"] = files["cdse_chip.sv"].replace("cdse_cpu #", "ported_cpu #")
        for signal in ("retire_", "asleep"):
            files["cdse_system.sv"] = re.sub(
                rf"(chip\.\w+)\.{signal}", rf"\1.cpu.{signal}", files["cdse_system.sv"]
            )
        return files


def failures(model, firmware, exercises, folder, *, posts=False, holds=False, line_bytes=0):
    """What went wrong in each exercise that failed. `ported_cpu.sv` describes the settings."""
    assert exercises
    (folder / "memory_system.hex").write_text(f"{posts:x} {holds:x} {line_bytes:x}\n")
    jobs = [
        Job(each.sequence, interrupt_seed=n, call_cycles=3_000_000)
        for n, each in enumerate(exercises, 1)
    ]
    outcomes, found = run_jobs(model, firmware, jobs, folder), []
    for index, (exercise, outcome) in enumerate(zip(exercises, outcomes, strict=True)):
        faults = folder / f"job{index}/faults.txt"
        if faults.exists():
            problem = faults.read_text().splitlines()[0]
        elif isinstance(outcome, StageError):
            problem = str(outcome)
        else:
            problem = mismatch(outcome.output[: exercise.compared_bytes], exercise.expected)
        if problem:
            found.append(f"{exercise.name}: {problem}")
    return found
