"""The simulated chip with `ported_cpu.sv` in the place of each CPU."""

from dataclasses import dataclass
from pathlib import Path

from cryptodse.errors import StageError
from cryptodse.resources import RTL, read_files
from cryptodse.sim.model import build_model
from cryptodse.sim.system import RTL_FILES, BuildSystem, Job, run_jobs
from cryptodse.stages.stage import write_files
from cryptodse.verify.mismatch import mismatch

HERE = Path(__file__).parent


@dataclass(frozen=True)
class BuildPortedChip(BuildSystem):
    def derived(self):
        return [super().derived(), read_files(HERE, "ported_cpu.sv")]

    def run(self, tools, inputs, folder):
        runtime, cpu, subsystem = inputs
        files = read_files(HERE, "ported_cpu.sv") | read_files(RTL, *RTL_FILES)
        files["cdse_chip.sv"] = files["cdse_chip.sv"].replace("cdse_cpu #", "ported_cpu #")
        files["cdse_system.sv"] = files["cdse_system.sv"].replace(".core.", ".cpu.core.")
        write_files(folder / "rtl", files)
        sources = [cpu.folder / "cpu.sv", subsystem.folder / "design.v"]
        sources += [folder / "rtl" / name for name in files]
        flags = ["-Wno-BLKANDNBLK"]
        flags += [f"-G{name}={value}" for name, value in self.parameters.items()]
        flags += [f"-D{name}={value}" for name, value in self.defines(subsystem).items()]
        top = "cdse_system"
        build_model(tools, folder, runtime, top=top, sources=sources, flags=flags, exposed={})
        return {"top": top}


def failures(model, firmware, exercises, folder, *, posts=False, holds=False, line_bytes=0):
    """What went wrong in each exercise that failed. `ported_cpu.sv` describes the settings."""
    assert exercises
    (folder / "memory_system.hex").write_text(f"{posts:x} {holds:x} {line_bytes:x}\n")
    jobs = [Job(each.program, interrupt_seed=n) for n, each in enumerate(exercises, 1)]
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
