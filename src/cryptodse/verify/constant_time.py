"""Show that cycles do not depend on keys or data. This covers timing only, and by sampling."""

import random
from collections.abc import Mapping
from pathlib import Path

from cryptodse.errors import StageError
from cryptodse.gateware.gearbox import latency_of
from cryptodse.interfaces.calls import Exercise
from cryptodse.interfaces.params import Params
from cryptodse.stages.cache import Cache
from cryptodse.verify.direct import FixedSequence, run_on_core
from cryptodse.verify.exercising import run_exercises
from cryptodse.verify.left_out import LeftOut
from cryptodse.verify.subject import Finding, Subject
from cryptodse.verify.workloads import possible_workloads

CHECK = "constant-time"


class _Filled(random.Random):
    """Gives keys and data that are all one byte."""

    def __init__(self, byte: int) -> None:
        super().__init__(0)
        self._byte = byte

    def randbytes(self, n: int) -> bytes:
        return bytes([self._byte]) * n


def _contents(rng: random.Random) -> dict[str, random.Random]:
    return {"zeros": _Filled(0), "ones": _Filled(0xFF), **{f"random {n}": rng for n in range(1, 5)}}


def check_constant_time(cache: Cache, subject: Subject, folder: Path) -> list[Finding]:
    if not subject.algorithm.has_secrets:
        return [Finding(subject.name, CHECK, "not checked, as every input is declared public")]
    left_out = LeftOut()
    if subject.bare:
        cycles = _core_cycles(cache, subject, folder)
    else:
        cycles = _system_cycles(cache, subject, folder, left_out)
    problems = [
        f"{case}: cycles depend on the data: {', '.join(f'{n:,} for {k}' for k, n in seen.items())}"
        for case, seen in cycles.items()
        if len(set(seen.values())) > 1
    ]
    contents = len(next(iter(cycles.values())))
    summary = f"{len(cycles)} cases, each with {contents} contents{left_out.note}"
    return [Finding(subject.name, CHECK, summary, problems)]


def _core_cycles(cache: Cache, subject: Subject, folder: Path) -> Mapping[str, dict[str, int]]:
    """One job of every shape, with each content in place of its secrets."""
    rng, engine = subject.rng(CHECK), subject.engine
    model = engine.primitive.model(engine.params)
    sequences = {
        (", ".join(shape), label): FixedSequence(model.with_secrets(job, content))
        for shape in model.shapes
        for job in [model.job(shape, rng)]
        for label, content in _contents(rng).items()
    }
    unit = cache.get(subject.unit())
    state = subject.power_up(CHECK)
    answers = run_on_core(
        unit, [*sequences.values()], folder, latency_of(engine), subject.waves, state
    )
    cycles: dict[str, dict[str, int]] = {}
    for (case, label), answer in zip(sequences, answers, strict=True):
        if answer.stuck:
            raise StageError(f"{case}: the core is stuck")
        cycles.setdefault(case, {})[label] = answer.cycles
    return cycles


def _system_cycles(
    cache: Cache, subject: Subject, folder: Path, left_out: LeftOut
) -> Mapping[str, dict[str, int]]:
    algorithm = subject.algorithm
    exercises: dict[tuple[str, str], Exercise] = {}
    for case, workload in _workloads(subject).items():
        for label, content in _contents(subject.rng(CHECK)).items():
            request = algorithm.request_with_secrets(workload, subject.rng(case), content)
            exercises[case, label] = algorithm.exercise(f"{case}, {label}", request)
    outcomes = run_exercises(
        cache,
        subject.system(),
        [*exercises.values()],
        folder,
        conditions=subject.conditions(CHECK),
        waves=subject.waves,
    )
    cycles: dict[str, dict[str, int]] = {}
    for (case, label), outcome in zip(exercises, outcomes, strict=True):
        if left_out.covers(outcome):
            continue
        if isinstance(outcome, StageError):
            raise outcome
        cycles.setdefault(case, {})[label] = outcome.cycles
    return cycles


def _workloads(subject: Subject) -> dict[str, Params]:
    algorithm = subject.algorithm
    return possible_workloads(subject.engine, algorithm, subject.workload, algorithm.sample_sizes)
