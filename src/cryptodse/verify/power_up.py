"""Show that a user's core does not depend on the state in which it powers up.

A flip-flop or memory with no initial value starts with any value on silicon. Every check starts
from one random state, which gives a bit that lacks its reset an even chance. So this one runs a
short job from several, among them all zeros and all ones.
"""

from dataclasses import replace
from pathlib import Path

from cryptodse.errors import StageError
from cryptodse.interfaces.workload import BYTES
from cryptodse.sim.cocotb_run import ALL_ONES, ALL_ZEROS
from cryptodse.stages.cache import Cache
from cryptodse.verify.exercising import run_exercises
from cryptodse.verify.subject import Finding, Subject
from cryptodse.verify.unit_plan import run_unit

CHECK = "power-up"
_RANDOM_STATES = 4


def check_power_up(cache: Cache, subject: Subject, folder: Path) -> list[Finding]:
    states = {"all zeros": ALL_ZEROS, "all ones": ALL_ONES}
    for number in range(1, 1 + _RANDOM_STATES):
        states[f"random state {number}"] = subject.power_up(f"{CHECK} {number}")
    run = _on_core if subject.bare else _on_system
    problems, passed = [], []
    for name, state in states.items():
        if problem := run(cache, subject, folder, state):
            problems.append(f"from {name}: {problem}")
            if subject.waves:  # the next run would replace them
                break
        else:
            passed.append(name)
    if problems and passed:
        problems.insert(0, f"a register or memory needs a reset: it works from {passed[0]}, but")
    summary = f"right from {len(passed)} of {len(states)} states at power-up"
    return [Finding(subject.name, CHECK, summary, problems)]


def _on_core(cache: Cache, subject: Subject, folder: Path, state: int) -> str | None:
    plan = replace(subject.plan((CHECK,)), power_up=state)
    (report,) = run_unit(cache.get(subject.unit()), plan, folder, subject.waves)
    return report.problem


def _on_system(cache: Cache, subject: Subject, folder: Path, state: int) -> str | None:
    algorithm, size = subject.algorithm, subject.algorithm.sample_sizes[-1]
    workload = subject.workload.updated({BYTES: size})
    request = algorithm.request(workload, subject.rng(CHECK))
    exercise = algorithm.exercise(f"{size} bytes", request)
    (outcome,) = run_exercises(
        cache,
        subject.system(),
        [exercise],
        folder,
        conditions=replace(subject.conditions(CHECK), power_up=state),
        waves=subject.waves,
    )
    return str(outcome) if isinstance(outcome, StageError) else None
