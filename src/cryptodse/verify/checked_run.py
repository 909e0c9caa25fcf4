"""Run a request on the whole chip, and hold its output against the reference."""

from pathlib import Path

from cryptodse.errors import StageError
from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.interfaces.request import Request
from cryptodse.sim.system import Completed, Job, run_jobs
from cryptodse.stages.stage import Artifact


def run_checked(
    model: Artifact,
    firmware: Artifact,
    algorithm: Algorithm,
    request: Request,
    folder: Path,
    *,
    wait_states: int,
    cycle_budget: int | None,
    seconds: float | None,
    waves: Path | None = None,
) -> Completed:
    job = Job(algorithm.program(request), wait_states=wait_states, cycle_budget=cycle_budget)
    (outcome,) = run_jobs(model, firmware, [job], folder, seconds=seconds, waves=waves)
    if isinstance(outcome, StageError):
        raise outcome
    if problem := mismatch(outcome.output, algorithm.reference(request)):
        raise StageError(problem)
    return outcome


def mismatch(actual: bytes, expected: bytes) -> str | None:
    if actual == expected:
        return None
    if len(actual) != len(expected):
        return f"the output has {len(actual)} bytes, and the reference {len(expected)}"
    first = next(n for n, byte in enumerate(actual) if byte != expected[n])
    return (
        f"the output differs from the reference from byte {first}: "
        f"got {actual[first:][:16].hex()}, expected {expected[first:][:16].hex()}"
    )
