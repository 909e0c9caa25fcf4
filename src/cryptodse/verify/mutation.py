"""Do the benches catch bugs? Plant faults in a subject, and count those that they miss."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from cryptodse.errors import StageError
from cryptodse.sim.unit import BuildUnit
from cryptodse.stages.cache import Cache
from cryptodse.stages.stage import Artifact
from cryptodse.synth.mutate import PlantFaults, is_equivalent
from cryptodse.verify.subject import Subject
from cryptodse.verify.unit_plan import UnitPlan, run_unit

# Short tests first, since most faults show at once. Hypothesis would only repeat their jobs.
_SHORT_TESTS = ("back-to-back", "reset", "faults", "directed")


@dataclass(frozen=True)
class MutationScore:
    """`equivalent` mutants provably behave as the original does, so they are not faults."""

    caught: int
    equivalent: int
    survivors: list[str]

    @property
    def faults(self) -> int:
        return self.caught + len(self.survivors)


def score_mutants(cache: Cache, subject: Subject, count: int, folder: Path) -> MutationScore:
    planting = PlantFaults(subject.unit().source, count, subject.seed)
    mutants, model = cache.get(planting), cache.get(BuildUnit(planting))

    def passing(numbers: Iterable[int], tests: tuple[str, ...]) -> list[int]:
        # The original runs last: a bench left broken by one mutant would "catch" all the rest.
        engine, order = subject.engine, (*numbers, 0)
        plan = UnitPlan(engine, subject.bare, engine.latency, subject.seed, tests, order)
        *reports, original = run_unit(model, plan, folder)
        if original.problem:
            raise StageError(f"the design fails with no fault planted: {original.problem}")
        return [int(report.name) for report in reports if not report.problem]

    passed = passing(range(1, count + 1), _SHORT_TESTS)
    suspects = [n for n in passed if not is_equivalent(cache.tools, mutants, n, folder)]
    survivors = passing(suspects, ("long",)) if suspects else []
    equivalent = len(passed) - len(suspects)
    return MutationScore(
        caught=count - equivalent - len(survivors),
        equivalent=equivalent,
        survivors=[_describe(mutants, number) for number in survivors],
    )


def _describe(mutants: Artifact, number: int) -> str:
    """Such as `const0 A[5] of writer.beats: _09_ = step ? _02_ : words`."""
    words = mutants.facts["faults"][number - 1].split()[1:]
    option = dict(zip(words[::2], words[1::2], strict=False))
    cell = option["-cell"].replace("\\", "").removeprefix("$flatten")
    where = cell.partition(".$")[0] if ".$" in cell else "top"
    if line := re.search(r"original\.v:(\d+)", cell):
        source = (mutants.folder / "original.v").read_text().splitlines()[int(line[1]) - 1]
        what = " ".join(source.replace("\\", "").split()).removeprefix("assign ").removesuffix(";")
    else:
        what = option.get("-wire", cell).rpartition(".")[2]
    control = f" by bit {option['-ctrlbit']}" if "-ctrlbit" in option else ""
    return f"{option['-mode']} {option['-port']}[{option['-portbit']}]{control} of {where}: {what}"
