"""Run the benches on a subject's mutants, and sort these into caught, equivalent and missed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cryptodse.errors import StageError
from cryptodse.sim.unit import BuildUnit
from cryptodse.stages.cache import Cache
from cryptodse.stages.stage import Artifact, Facts, Stage
from cryptodse.synth.mutate import PlantFaults
from cryptodse.toolchain.tools import Toolchain
from cryptodse.verify.mutation.equivalence import ProveEquivalent
from cryptodse.verify.mutation.observed import ObserveMutants
from cryptodse.verify.subject import Subject
from cryptodse.verify.unit_plan import UnitPlan, run_unit

# Tests, then the frames and rounds of a proof for the mutants that pass them. Most faults show at
# once, and most proofs are easy. Hypothesis would only repeat these tests' jobs.
_STEPS = ((("back-to-back", "faults", "reset"), 4, 2), (("long", "directed"), 100, 8))
_DEEPEST_PROOF = 50_000  # of a core's latency. Beyond it, more frames reach no more of a job.


@dataclass(frozen=True)
class Survivor:
    """A mutant that passed every test, and that is not proved equivalent."""

    number: int
    site: str
    change: str


@dataclass(frozen=True)
class MutationScore:
    """What became of a subject's mutants.

    `equivalent` mutants provably behave as the original does, so they are not faults.
    """

    caught: int
    equivalent: int
    survivors: list[Survivor]

    @property
    def faults(self) -> int:
        return self.caught + len(self.survivors)


@dataclass(frozen=True)
class RunMutants(Stage):
    """Runs the plan's tests on each of its mutants, up to that one's first failure.

    Its fact `passed` lists the mutants that had none.
    """

    kind = "mutant-runs"
    typical_seconds = 30

    model: BuildUnit
    plan: UnitPlan

    def needs(self) -> Sequence[Stage]:
        return (self.model,)

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        # The original runs last: a bench left broken by one mutant would "catch" all the rest.
        plan = replace(self.plan, mutants=(*self.plan.mutants, 0))
        *reports, original = run_unit(inputs[0], plan, folder)
        if original.problem:
            raise StageError(f"the design fails with no fault planted: {original.problem}")
        return {"passed": [int(report.name) for report in reports if not report.problem]}

    def __str__(self) -> str:
        return f"run {len(self.plan.mutants)} mutants: {self.model.source}"


def score_mutants(cache: Cache, subject: Subject, count: int) -> MutationScore:
    planting = PlantFaults(subject.unit().source, count, subject.seed)
    model = replace(subject.unit(), source=planting)
    sizes = subject.plan(()).model().input_sizes()
    observed = ObserveMutants(planting, tuple((op.code, each) for op, each in sizes.items()))

    def passing(numbers: Sequence[int], tests: tuple[str, ...]) -> list[int]:
        if not numbers:
            return []
        plan = replace(subject.plan(tests), mutants=tuple(numbers))
        return cache.get(RunMutants(model, plan)).facts["passed"]

    def unproved(numbers: Sequence[int], frames: int, rounds: int) -> list[int]:
        proofs = {n: cache.get(ProveEquivalent(observed, n, frames, rounds)) for n in numbers}
        return [number for number, proof in proofs.items() if not proof.facts["proved"]]

    left, caught = [*range(1, count + 1)], 0
    for tests, frames, rounds in _STEPS:
        if subject.plan(()).latency > _DEEPEST_PROOF:
            _, frames, rounds = _STEPS[0]
        passed = passing(left, tests)
        caught += len(left) - len(passed)
        left = unproved(passed, frames, rounds)
    faults = cache.get(planting).facts["faults"]
    survivors = [Survivor(number, **faults[number - 1]) for number in left]
    return MutationScore(caught, count - caught - len(survivors), survivors)
