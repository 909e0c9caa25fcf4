"""Run a vector file's cases through a core, or through the whole chip."""

from collections import Counter
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from cryptodse.errors import StageError, UsageError
from cryptodse.gateware.gearbox import latency_of
from cryptodse.interfaces.algorithm import Algorithm, InputError
from cryptodse.interfaces.calls import Exercise
from cryptodse.interfaces.core import Command
from cryptodse.interfaces.design import Engine
from cryptodse.interfaces.params import Params
from cryptodse.interfaces.request import Request
from cryptodse.stages.cache import Cache
from cryptodse.vectors.cases import Case, MonteCarlo, Skipped, Vector
from cryptodse.vectors.files import read_cases
from cryptodse.verify.checks import Check
from cryptodse.verify.direct import CommandSequence, run_on_core
from cryptodse.verify.exercising import run_exercises
from cryptodse.verify.left_out import LeftOut
from cryptodse.verify.mismatch import mismatch
from cryptodse.verify.subject import Finding, Subject

CHECK = "vectors"
_JOBS_PER_PROCESS = 1000  # bounds the scratch files


@dataclass(frozen=True)
class _CaseSequence(CommandSequence):
    engine: Engine
    algorithm: Algorithm
    case: Vector | MonteCarlo

    def commands(self) -> Generator[Sequence[Command], bytes, bytes]:
        model = self.engine.primitive.model(self.engine.params)
        if isinstance(self.case, Vector):
            output = yield model.commands(self.algorithm, self.case.request) or ()
            return model.answer(self.algorithm, self.case.request, output)
        chain = self.case.chain()
        try:
            request = next(chain)
            while True:
                request = chain.send((yield model.commands(self.algorithm, request) or ()))
        except StopIteration as end:
            return end.value


def vector_check(
    subject: Subject, path: Path, sample: int | None = None, expected: Path | None = None
) -> Check:
    """Reads the file at once, so that a bad one is refused before any tool starts."""
    cases = [_usable(subject, case) for case in read_cases(subject.algorithm, path, expected)]
    usable = [case for case in cases if not isinstance(case, Skipped)]
    skipped = Counter(case.reason for case in cases if isinstance(case, Skipped))
    if not usable:
        why = _reasons(skipped) or "it has no `Name = value` records or ACVP tests"
        raise UsageError(f"{path} has no usable case for {subject.algorithm.name}: {why}")
    if sample and sample < len(usable):
        skipped["not in the sample"] = len(usable) - sample
        usable = [usable[n * (len(usable) - 1) // max(1, sample - 1)] for n in range(sample)]
    model = subject.unit() if subject.bare else subject.system()
    return Check(subject, CHECK, model, partial(_run, usable, skipped))


def _usable(subject: Subject, case: Case) -> Case:
    if isinstance(case, Skipped):
        return case
    request: Request = case.request if isinstance(case, Vector) else next(case.chain())
    try:
        workload = subject.algorithm.workload_of(request)
        subject.algorithm.check(Params({**subject.workload, **subject.engine.params, **workload}))
    except InputError as error:
        return Skipped(case.record, str(error).partition(", not ")[0])
    if not subject.bare:
        chained = isinstance(case, MonteCarlo)
        return Skipped(case.record, "Monte Carlo runs on the core alone") if chained else case
    model = subject.engine.primitive.model(subject.engine.params)
    if model.commands(subject.algorithm, request) is None:
        return Skipped(case.record, "this core needs firmware for it; add --coupling")
    return case


def _reasons(skipped: Counter[str]) -> str:
    return "; ".join(f"{count}: {reason}" for reason, count in skipped.items())


def _run(
    cases: list[Vector | MonteCarlo],
    skipped: Counter[str],
    cache: Cache,
    subject: Subject,
    folder: Path,
) -> list[Finding]:
    left_out = LeftOut()
    if subject.bare:
        problems = _on_core(cases, cache, subject, folder)
    else:
        vectors = [case for case in cases if isinstance(case, Vector)]
        problems = _on_system(vectors, cache, subject, folder, left_out)
    skipped = skipped + left_out.reasons
    tried = len(cases) - left_out.reasons.total()
    if not tried:
        raise StageError(f"no case could be run: {_reasons(skipped)}")
    summary = f"{tried - len(problems)} passed, {len(problems)} failed, "
    summary += f"{skipped.total()} skipped" + (f" ({_reasons(skipped)})" if skipped else "")
    return [Finding(subject.name, CHECK, summary, problems)]


def problem_with(case: Vector | MonteCarlo, output: bytes) -> str | None:
    """`None` if the case passes with this output."""
    if isinstance(case, MonteCarlo):
        return mismatch(output, case.expected)
    output = output[: case.compared_bytes]
    if not case.must_differ:
        return mismatch(output, case.expected)
    return "the file marks this MAC as wrong, but it is ours" if output == case.expected else None


def _on_core(
    cases: list[Vector | MonteCarlo], cache: Cache, subject: Subject, folder: Path
) -> list[str]:
    sequences = [_CaseSequence(subject.engine, subject.algorithm, case) for case in cases]
    model = cache.get(subject.unit())
    state = subject.power_up("vectors")
    answers = run_on_core(
        model, sequences, folder, latency_of(subject.engine), subject.waves, state, settles=False
    )
    problems = [
        "the core is stuck" if answer.stuck else problem_with(case, answer.output)
        for case, answer in zip(cases, answers, strict=True)
    ]
    return [f"{c.record}: {problem}" for c, problem in zip(cases, problems, strict=True) if problem]


def _on_system(
    vectors: list[Vector], cache: Cache, subject: Subject, folder: Path, left_out: LeftOut
) -> list[str]:
    conditions = subject.conditions(CHECK)
    problems = []
    for start in range(0, len(vectors), _JOBS_PER_PROCESS):
        batch = vectors[start : start + _JOBS_PER_PROCESS]
        # These compare nothing themselves, as an exercise cannot ask for a different output.
        exercises = [
            Exercise(
                str(v.record), subject.algorithm.call_sequence(v.request), b"", compared_bytes=0
            )
            for v in batch
        ]
        outcomes = run_exercises(
            cache, subject.system(), exercises, folder, conditions=conditions, waves=subject.waves
        )
        for vector, outcome in zip(batch, outcomes, strict=True):
            if left_out.covers(outcome):
                continue
            if isinstance(outcome, StageError):
                problems.append(str(outcome))
            elif problem := problem_with(vector, outcome.output):
                problems.append(f"{vector.record}: {problem}")
    return problems
