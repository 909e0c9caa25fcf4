"""Run exercises on the whole chip."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from cryptodse.errors import StageError
from cryptodse.firmware.compile import Compile
from cryptodse.firmware.refusals import SECOND_MESSAGE, RefusalError, refusal
from cryptodse.interfaces.calls import CallSequence, Exercise
from cryptodse.sim.cocotb_run import SYSTEM_BENCH
from cryptodse.sim.system import BuildSystem, Completed, Job, run_jobs
from cryptodse.stages.cache import Cache
from cryptodse.stages.scheduler import obtain
from cryptodse.verify.mismatch import wrong_result

# The settings of a job, for `run_exercises` to fill with each sequence.
CALM = Job(CallSequence(()))


def run_exercises(
    cache: Cache,
    system: BuildSystem,
    exercises: Sequence[Exercise],
    folder: Path,
    *,
    conditions: Job = CALM,
    waves: Path | None = None,
) -> list[Completed | StageError]:
    """A wrong output is an error like any other. Each job gets its own seeds."""
    symbols = frozenset().union(*(exercise.sequence.symbols for exercise in exercises))
    model, firmware = obtain(cache, [system, Compile(system.design, symbols)])
    jobs = [
        replace(
            conditions,
            sequence=exercise.sequence,
            stall_seed=_varied(conditions.stall_seed, index),
            interrupt_seed=_varied(conditions.interrupt_seed, index),
        )
        for index, exercise in enumerate(exercises)
    ]
    bench = "cryptodse.verify.benches.watched_system" if system.watched else SYSTEM_BENCH
    outcomes = run_jobs(model, firmware, jobs, folder, waves=waves, bench=bench)
    for index, (exercise, outcome) in enumerate(zip(exercises, outcomes, strict=True)):
        if isinstance(outcome, RefusalError) and _may_refuse(exercise, outcome):
            outcomes[index] = refusal(outcome.cause, f"{exercise.name}: {outcome}")
        elif isinstance(outcome, StageError):
            outcomes[index] = StageError(f"{exercise.name}: {outcome}")
        elif problem := wrong_result(exercise, outcome.output):
            outcomes[index] = StageError(f"{exercise.name}: {problem}")
    return outcomes


def _may_refuse(exercise: Exercise, error: RefusalError) -> bool:
    """A driver that sees a second message where there is only one is at fault."""
    return exercise.interleaves or error.cause != SECOND_MESSAGE


def _varied(seed: int, index: int) -> int:
    return ((seed + index) * 0x9E37_79B1 & 0xFFFF_FFFF or 1) if seed else 0
