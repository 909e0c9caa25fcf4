"""Time a user's whole program."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from cryptodse.couplings.software import Software
from cryptodse.cpus.choice import host_of
from cryptodse.errors import StageError
from cryptodse.firmware.compile import RUN_PROGRAM, Compile
from cryptodse.firmware.image import describe_address
from cryptodse.interfaces.c_source import c_name
from cryptodse.interfaces.calls import Call, CallSequence, Symbol
from cryptodse.interfaces.design import FIRMWARE, XLEN, Design, Engine
from cryptodse.interfaces.params import Params
from cryptodse.interfaces.system import ENTROPY, OPTIMISATION
from cryptodse.interfaces.workload import SEEDS
from cryptodse.measure.backend import as_facts
from cryptodse.measure.cycle_metrics import (
    CODE_BYTES,
    COMPUTING_CYCLES,
    CONTEXT_SWITCHES,
    CYCLES,
    FREE_CYCLES,
    MAX_CYCLES,
    MIN_CYCLES,
    PRIMITIVE_CYCLES,
    RAM_BYTES,
)
from cryptodse.measure.limits import Limits
from cryptodse.measure.operating_system import OperatingSystem
from cryptodse.measure.program_output import abandoned_context, against_expected, against_other_run
from cryptodse.measure.program_run import CONTEXT_CALLS, ProgramRun
from cryptodse.measure.runs import MEDIAN_SEED, kernel_of, linux_parts_of, parts_of
from cryptodse.points.point import Point
from cryptodse.sim.events import read_events
from cryptodse.sim.memory_timing import MemoryTiming
from cryptodse.sim.system import Completed, Job, run_jobs
from cryptodse.stages.stage import UNKEYED, Artifact, Facts, Stage
from cryptodse.toolchain.process import LOG_NAME
from cryptodse.toolchain.tools import Toolchain
from cryptodse.user.program import Program

_USUAL_CYCLE_LIMIT = 50_000_000
_MOST_PRINTED = 1 << 20
_OUTPUT = "{}.output"  # for each seed


@dataclass(frozen=True)
class MeasureProgram(Stage):
    """Runs a user's program once for each seed.

    Its output must equal that of `software`, which is `None` for that stage itself.
    """

    kind = "simulation"
    outputs = (_OUTPUT.format("*"),)

    design: Design
    program: Program
    seeds: int
    optimisation: str
    limits: Limits
    memory: MemoryTiming = MemoryTiming()
    entropy: str = "ideal"
    os: OperatingSystem = field(default_factory=OperatingSystem)
    software: "MeasureProgram | None" = field(default=None, metadata=UNKEYED)

    @property
    def expected_seconds(self) -> float:
        return 10 * self.seeds

    def needs(self) -> Sequence[Stage]:
        symbols = frozenset({RUN_PROGRAM, self.program.entry})
        firmware = Compile(self.design, symbols, self.program, self.optimisation)
        return *self.os.chip(firmware), *filter(None, [self.software])

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        model, firmware, *software = inputs
        self._check_guesses(firmware.facts)
        jobs = [*map(self._job, range(self.seeds))]
        outcomes = run_jobs(model, firmware, jobs, folder, seconds=self.limits.seconds)
        runs = [ProgramRun([*read_events(folder, seed)]) for seed in range(self.seeds)]
        printed = "".join(f"seed {n}:\n{run.printed}" for n, run in enumerate(runs) if run.printed)
        with (folder / LOG_NAME).open("a", encoding="utf-8") as log:
            log.write(printed)
        for seed, (outcome, run) in enumerate(zip(outcomes, runs, strict=True)):
            if isinstance(outcome, StageError):
                problem = self._why_it_stopped(outcome, run, firmware.facts)
            else:
                problem = self._wrong_output(seed, run, software)
            if problem:
                problem += abandoned_context(run, firmware.facts)
                kind = type(outcome) if isinstance(outcome, StageError) else StageError
                raise kind(f"with seed {seed}, {problem}" if self.seeds > 1 else problem)
            (folder / _OUTPUT.format(seed)).write_bytes(run.output)
        completed = [each for each in outcomes if isinstance(each, Completed)]
        facts = {"printed": printed[:_MOST_PRINTED], "checked_against": self._checked_against()}
        return self._figures(completed, runs, firmware.facts) | facts | kernel_of(firmware.facts)

    def share_to_repeat(self, facts: Facts) -> float:
        return 1

    def repeat(self, facts: Facts, inputs: Sequence[Artifact], folder: Path) -> None:
        """On another model, the run that gave these facts."""
        model, firmware = inputs
        (outcome,) = run_jobs(model, firmware, [self._job(facts[MEDIAN_SEED])], folder)
        if isinstance(outcome, StageError):
            raise outcome

    def _check_guesses(self, firmware: Facts) -> None:
        """An algorithm that only dead code names would make the engine larger than it need be."""
        engines = (each for each in self.design.engines if each.coupling.has_hardware)
        built = {algorithm.name for each in engines for algorithm in each.primitive.algorithms}
        linked = [
            name for name in self.program.uses if f"cdse_{c_name(name)}" in firmware["symbols"]
        ]
        for name in self.program.guessed:
            if name in built and name not in linked:
                raise StageError(
                    f"the sources mention {name} but never call it, so the engine would be too "
                    f"large: set workload.program.algorithms to [{', '.join(linked)}]"
                )

    def _job(self, seed: int) -> Job:
        return Job(
            CallSequence((Call(RUN_PROGRAM, (Symbol(self.program.entry), seed)),)),
            self.memory,
            cycle_budget=self.limits.cycles or round(_USUAL_CYCLE_LIMIT * self.memory.slowdown),
            stack_bytes=self.program.stack_bytes,
            is_program=True,
            entropy=self.entropy,
            traced=(*CONTEXT_CALLS,) if self.design.has_core else (),
        )

    def _why_it_stopped(self, error: StageError, run: ProgramRun, firmware: Facts) -> str:
        message = str(error).replace(RUN_PROGRAM, self.program.entry)
        if run.aborted_before:
            message = f"the program aborted at {describe_address(firmware, run.aborted_before - 2)}"
        return message + run.last_words

    def _wrong_output(self, seed: int, run: ProgramRun, software: Sequence[Artifact]) -> str | None:
        expected = self.program.expected[seed : seed + 1]
        if not run.output:
            return "the program gives nothing to check: call cdse_output or printf"
        if self.design.has_hardware and not (expected or software):
            return "there is no software to check against, so give `expected`"
        if software:  # first, since its bytes show where they differ, which a hash cannot
            whose = "the own build's" if self.program.own_build else "the software point's"
            theirs = (software[0].folder / _OUTPUT.format(seed)).read_bytes()
            if problem := against_other_run(run, theirs, whose):
                return problem
        return against_expected(run, expected[0]) if expected else None

    def _checked_against(self) -> dict[str, int]:
        """For how many of the seeds."""
        seeds = {"expected": len(self.program.expected[: self.seeds])}
        if self.software:
            seeds["own build" if self.program.own_build else "software"] = self.seeds
        return {name: count for name, count in seeds.items() if count}

    def _figures(
        self, completed: Sequence[Completed], runs: Sequence[ProgramRun], firmware: Facts
    ) -> Facts:
        """Those of the median run, apart from the ranges and the peak of stack and heap."""
        cycles = [sum(parts_of(each).values()) for each in completed]
        middle = cycles.index(statistics.median_low(cycles))
        names = {slot + 1: engine.primitive.name for slot, engine in enumerate(self.design.engines)}
        calls = [{names.get(slot, "other"): n for slot, n in run.api_calls.items()} for run in runs]
        used = (
            done.stack_bytes + run.heap_bytes for done, run in zip(completed, runs, strict=True)
        )
        figures = parts_of(completed[middle]) | {
            CYCLES: cycles[middle],
            MIN_CYCLES: min(cycles),
            MAX_CYCLES: max(cycles),
            PRIMITIVE_CYCLES: sum(map(sum, calls[middle].values())),
            CONTEXT_SWITCHES: runs[middle].switches,
            COMPUTING_CYCLES: completed[middle].computing_cycles,
            FREE_CYCLES: completed[middle].free_cycles,
            CODE_BYTES: firmware["code_bytes"],
            RAM_BYTES: firmware["static_bytes"] + max(used),
            **linux_parts_of(completed[middle], firmware),
        }
        profile = {
            "regions": spread_of([run.regions for run in runs]),
            "primitives": spread_of(calls),
        }
        return as_facts(figures) | {"profile": profile, MEDIAN_SEED: middle}

    def __str__(self) -> str:
        return f"run {self.program.name} on {self.design}"


def spread_of(by_seed: Sequence[dict[str, list[int]]]) -> dict[str, dict[str, int]]:
    spread = {}
    for name in dict.fromkeys(name for each in by_seed for name in each):
        totals = [sum(each.get(name, ())) for each in by_seed]
        spread[name] = {
            "calls": statistics.median_low(len(each.get(name, ())) for each in by_seed),
            "cycles": statistics.median_low(totals),
            "min_cycles": min(totals),
            "max_cycles": max(totals),
        }
    return spread


def measure_program(point: Point, limits: Limits) -> MeasureProgram:
    """It is checked against the user's own build if there is one, or else our tuned software."""
    assert point.program
    params, plain = point.params, point.program.own_build or point.program
    settings = Params({FIRMWARE.key: "tuned"})
    if (xlen := host_of(point.design).xlen) != XLEN.default:
        settings = settings.updated({XLEN: xlen})
    tuned = (Engine(family, Software(), settings) for family in plain.families)
    software = MeasureProgram(
        replace(point.design, engines=tuple(tuned)),
        plain,
        params[SEEDS],
        params[OPTIMISATION],
        limits,
    )
    own = replace(software, design=point.design, program=point.program)
    if own != software and all(family.coupled(Software()) for family in plain.families):
        own = replace(own, software=software)
    return replace(
        own, memory=MemoryTiming.of(params), entropy=params[ENTROPY], os=OperatingSystem.of(params)
    )
