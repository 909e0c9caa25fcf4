"""Time requests on the whole chip, and hold their outputs against the reference."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cryptodse.errors import StageError
from cryptodse.explore.operating_system import COPY, OperatingSystem
from cryptodse.firmware.activity import Activity
from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.interfaces.params import Params
from cryptodse.interfaces.request import Request
from cryptodse.sim.system import Completed, Job, run_jobs
from cryptodse.stages.stage import Artifact, Facts
from cryptodse.verify.mismatch import mismatch

PARTS = {
    "driver_cycles": Activity.DRIVER,
    "movement_cycles": Activity.MOVING,
    "waiting_cycles": Activity.AWAITING,
    "overhead_cycles": Activity.OVERHEAD,
}


@dataclass(frozen=True)
class Surroundings:
    """What a simulation takes at run time, besides the firmware and the request."""

    wait_states: int
    bus_load: float
    os: OperatingSystem
    cycle_budget: int | None

    @staticmethod
    def of(params: Params, cycle_budget: int | None) -> "Surroundings":
        memory = params["system.wait_states"], params["system.bus_load"]
        return Surroundings(*memory, OperatingSystem.of(params), cycle_budget)


@dataclass(frozen=True)
class Trial:
    algorithm: Algorithm
    request: Request
    surroundings: Surroundings


@dataclass(frozen=True)
class Timed:
    output: bytes
    figures: Facts


def run_trials(
    inputs: Sequence[Artifact],
    trials: Sequence[Trial],
    folder: Path,
    *,
    seconds: float | None,
    waves: Path | None = None,
) -> list[Timed | StageError]:
    """`inputs` are the model and the firmware."""
    model, firmware = inputs
    jobs, assumed = [], []
    for trial in trials:
        around, asked = trial.surroundings, trial.algorithm.program(trial.request)
        program = around.os.as_run(trial.algorithm, asked)
        jobs.append(
            Job(
                program,
                around.wait_states,
                cycle_budget=around.cycle_budget,
                bus_load=around.bus_load,
            )
        )
        assumed.append(around.os.assumed_cycles(trial.request, asked))
    outcomes = run_jobs(model, firmware, jobs, folder, seconds=seconds, waves=waves)
    found: list[Timed | StageError] = []
    for trial, job, fixed, done in zip(trials, jobs, assumed, outcomes, strict=True):
        if isinstance(done, StageError):
            found.append(done)
        elif problem := mismatch(
            done.output, trial.algorithm.reference(trial.request), trial.request.data
        ):
            found.append(StageError(problem))
        else:
            found.append(Timed(done.output, _figures(job, done, fixed, firmware.facts)))
    return found


def all_timed(found: Sequence[Timed | StageError]) -> list[Timed]:
    for each in found:
        if isinstance(each, StageError):
            raise each
    return [each for each in found if isinstance(each, Timed)]


def parts_of(done: Completed) -> dict[str, int]:
    """A program's own code counts with the driver and the software."""
    named = {activity: name for name, activity in PARTS.items()} | {
        Activity.PROGRAM: "driver_cycles"
    }
    parts = dict.fromkeys(PARTS, 0)
    for (_, activity), cycles in done.spent.items():
        if activity != Activity.UNTIMED:
            parts[named[activity]] += cycles
    return parts


def _figures(job: Job, done: Completed, assumed: int, firmware: Facts) -> Facts:
    parts = parts_of(done)
    parts["overhead_cycles"] += assumed
    timed_calls = zip(job.program.calls, done.call_cycles, strict=True)
    working = sum(each.size for each in job.program.buffers if each.working)
    return parts | {
        "cycles": done.cycles + assumed,
        "os_cycles": assumed + sum(cycles for call, cycles in timed_calls if call.function == COPY),
        "assumed_cycles": assumed,
        "computing_cycles": done.computing_cycles,
        "code_bytes": firmware["code_bytes"],
        "ram_bytes": firmware["static_bytes"] + working + done.stack_bytes,
    }
