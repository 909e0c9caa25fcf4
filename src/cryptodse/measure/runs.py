"""Time requests on the whole chip, and hold their outputs against the reference."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cryptodse.errors import StageError
from cryptodse.firmware.activity import Activity, InKernel
from cryptodse.firmware.type_sizes import size_of
from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.interfaces.calls import CallSequence
from cryptodse.interfaces.metrics import Metric
from cryptodse.interfaces.params import Params
from cryptodse.interfaces.queue import has_queue
from cryptodse.interfaces.request import Request
from cryptodse.interfaces.system import ENTROPY, LINUX
from cryptodse.measure.backend import Figures
from cryptodse.measure.cycle_metrics import (
    ASSUMED_CYCLES,
    CODE_BYTES,
    COMPUTING_CYCLES,
    COPY_CYCLES,
    CYCLES,
    DRIVER_CYCLES,
    ENGINE_CYCLES,
    FREE_CYCLES,
    KERNEL_DRIVER_CYCLES,
    LINUX_ONLY,
    MOVEMENT_CYCLES,
    OS_CYCLES,
    OVERHEAD_CYCLES,
    PARTS,
    RAM_BYTES,
    SYSTEM_CALL_CYCLES,
    UPKEEP_CYCLES,
    USER_CYCLES,
    WAITING_CYCLES,
)
from cryptodse.measure.operating_system import COPY, OperatingSystem
from cryptodse.points.point import Point
from cryptodse.sim.memory_timing import MemoryTiming
from cryptodse.sim.system import Completed, Job, run_jobs
from cryptodse.stages.stage import Artifact, Facts
from cryptodse.verify.mismatch import wrong_output

MEDIAN_SEED = "median_seed"  # the fact that says whose figures a stage gives
# A program's own code counts with the driver and the software.
_PART_OF = {
    Activity.DRIVER: DRIVER_CYCLES,
    Activity.PROGRAM: DRIVER_CYCLES,
    Activity.MOVING: MOVEMENT_CYCLES,
    Activity.AWAITING: WAITING_CYCLES,
    Activity.OVERHEAD: OVERHEAD_CYCLES,
    Activity.UPKEEP: UPKEEP_CYCLES,
}
_OWNED_IN_KERNEL: dict[int, Metric] = {
    InKernel.SYSTEM_CALL: SYSTEM_CALL_CYCLES,
    InKernel.COPIES: COPY_CYCLES,
    InKernel.DRIVER: KERNEL_DRIVER_CYCLES,
    InKernel.ENGINE: ENGINE_CYCLES,
}


@dataclass(frozen=True)
class RunConditions:
    """What a simulation takes at run time, besides the firmware and the request."""

    memory: MemoryTiming
    os: OperatingSystem
    cycle_budget: int | None
    in_batches: bool = False
    entropy: str = "ideal"

    @staticmethod
    def of(point: Point, cycle_budget: int | None) -> "RunConditions":
        params, (engine,) = point.params, point.busy_engines
        memory, os = MemoryTiming.of(params), OperatingSystem.of(params)
        return RunConditions(memory, os, cycle_budget, has_queue(engine.params), params[ENTROPY])

    def calls(self, algorithm: Algorithm, request: Request) -> CallSequence:
        """Those that the user makes."""
        if self.in_batches:
            return algorithm.batch_sequence(request)
        return algorithm.call_sequence(request)

    def symbols(self, algorithm: Algorithm, workload: Params) -> frozenset[str]:
        sample = self.calls(algorithm, algorithm.sample_request(workload))
        return self.os.symbols(algorithm, sample)


@dataclass(frozen=True)
class Run:
    """One request to be timed."""

    algorithm: Algorithm
    request: Request
    conditions: RunConditions


@dataclass(frozen=True)
class TimedRun:
    """A run whose output was right."""

    output: bytes
    figures: Figures


def time_runs(
    inputs: Sequence[Artifact],
    runs: Sequence[Run],
    folder: Path,
    *,
    seconds: float | None,
    waves: Path | None = None,
) -> list[TimedRun | StageError]:
    """`inputs` are the model and the firmware."""
    model, firmware = inputs
    jobs, assumed = [], []
    for run in runs:
        conditions = run.conditions
        asked = conditions.calls(run.algorithm, run.request)
        sequence = conditions.os.as_run(run.algorithm, asked)
        jobs.append(
            Job(
                sequence,
                conditions.memory,
                cycle_budget=conditions.cycle_budget,
                call_cycles=run.algorithm.call_cycles,
                entropy=conditions.entropy,
            )
        )
        assumed.append(conditions.os.assumed_cycles(run.request, asked))
    outcomes = run_jobs(model, firmware, jobs, folder, seconds=seconds, waves=waves)
    found: list[TimedRun | StageError] = []
    for run, job, fixed, done in zip(runs, jobs, assumed, outcomes, strict=True):
        if isinstance(done, StageError):
            found.append(done)
        elif problem := wrong_output(run.algorithm, run.request, done.output):
            found.append(StageError(problem))
        else:
            found.append(TimedRun(done.output, figures_of_job(job, done, fixed, firmware.facts)))
    return found


def all_timed(found: Sequence[TimedRun | StageError]) -> list[TimedRun]:
    for each in found:
        if isinstance(each, StageError):
            raise each
    return [each for each in found if isinstance(each, TimedRun)]


def parts_of(done: Completed) -> Figures:
    parts: Figures = dict.fromkeys(PARTS, 0)
    for origin, cycles in done.spent.items():
        if origin.activity != Activity.UNTIMED:
            parts[_PART_OF[origin.activity]] += cycles
    return parts


def kernel_of(firmware: Facts) -> Facts:
    """Linux's version, for the results to record."""
    return {LINUX: firmware[LINUX]} if LINUX in firmware else {}


def linux_parts_of(done: Completed, firmware: Facts) -> Figures:
    """Nothing on bare metal. The upkeep is as in `parts_of`."""
    if LINUX not in firmware:
        return {}
    parts: Figures = dict.fromkeys(LINUX_ONLY, 0)
    for origin, cycles in done.spent.items():
        if origin.activity in (Activity.UNTIMED, Activity.UPKEEP):
            continue
        if origin.owner not in _OWNED_IN_KERNEL:
            parts[USER_CYCLES] += cycles
        elif origin.activity == Activity.AWAITING:
            parts[ENGINE_CYCLES] += cycles
        else:
            parts[_OWNED_IN_KERNEL[origin.owner]] += cycles
    return parts | {OS_CYCLES: parts[SYSTEM_CALL_CYCLES] + parts[COPY_CYCLES]}


def figures_of_job(job: Job, done: Completed, assumed: int, firmware: Facts) -> Figures:
    parts = parts_of(done)
    parts[OVERHEAD_CYCLES] += assumed
    timed_calls = zip(job.sequence.calls, done.call_cycles, strict=True)
    copying = sum(cycles for call, cycles in timed_calls if call.function == COPY)
    working = sum(
        size_of(each, firmware["symbols"]) for each in job.sequence.buffers if each.working
    )
    return parts | {
        CYCLES: done.cycles + assumed,
        OS_CYCLES: copying + assumed,
        ASSUMED_CYCLES: assumed,
        COMPUTING_CYCLES: done.computing_cycles,
        FREE_CYCLES: done.free_cycles,
        CODE_BYTES: firmware["code_bytes"],
        RAM_BYTES: firmware["static_bytes"] + working + done.stack_bytes,
        **linux_parts_of(done, firmware),
    }
