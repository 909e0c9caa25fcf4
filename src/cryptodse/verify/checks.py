"""The checks that `cryptodse verify` makes of a subject."""

import shutil
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from cryptodse.errors import StageError
from cryptodse.interfaces.calls import Exercise
from cryptodse.linux.source import check_kernel_can_be_built
from cryptodse.sim.system import Completed
from cryptodse.stages.cache import Cache
from cryptodse.stages.stage import Stage
from cryptodse.toolchain.process import LOG_NAME
from cryptodse.verify import code_coverage, constant_time, power_up, self_tests
from cryptodse.verify.exercising import run_exercises
from cryptodse.verify.left_out import LeftOut
from cryptodse.verify.mismatch import with_advice
from cryptodse.verify.randomness import check as randomness
from cryptodse.verify.randomness.statistics import check_installed
from cryptodse.verify.subject import Finding, Subject
from cryptodse.verify.unit_plan import UNIT_TESTS, run_unit

NAMES = (
    *(*UNIT_TESTS, "system", "protocols", constant_time.CHECK, power_up.CHECK),
    *(randomness.CHECK, self_tests.CHECK),
)


@dataclass(frozen=True)
class Check:
    """One simulator process, which may give several findings."""

    subject: Subject
    name: str
    model: Stage
    body: Callable[[Cache, Subject, Path], list[Finding]]

    def log_in(self, logs: Path) -> Path:
        return logs / f"{self.subject.name}-{self.name}.log"

    def run(self, cache: Cache, logs: Path) -> list[Finding]:
        """Leaves only a log behind, in `logs`."""
        log = self.log_in(logs)
        began = time.monotonic()
        with tempfile.TemporaryDirectory(prefix="cryptodse-verify-") as scratch:
            source = Path(scratch) / LOG_NAME
            try:
                findings = self.body(cache, self.subject, Path(scratch))
            except StageError as error:
                findings = [Finding(self.subject.name, self.name, problems=[str(error)])]
                source = error.log or source
            source.touch()
            logs.mkdir(exist_ok=True)
            shutil.copyfile(source, log)
        if len(findings) == 1:
            findings[0].seconds = time.monotonic() - began
        for finding in findings:
            finding.problems = [with_advice(each, self.subject.design) for each in finding.problems]
        return [replace(finding, log=log) for finding in findings]


def checks_of(subject: Subject, only: str | None = None) -> list[Check]:
    wanted = {only} if only else set(NAMES)
    if subject.bare or not subject.engine.coupling.has_core:
        wanted.discard("faults")  # only a coupling can report a misuse
    checks = []
    has_ports = subject.design.has_hardware and not subject.netlist
    tests = tuple(name for name in UNIT_TESTS if name in wanted)
    engine = subject.engine
    if (
        has_ports
        and tests
        and (engine.coupling.has_core or engine.coupling.instructions(engine, 0))
    ):
        model = subject.unit(coverage=len(tests) > 1)
        checks.append(Check(subject, "unit", model, partial(_unit, tests)))
    if not subject.bare and "system" in wanted:
        checks.append(Check(subject, "system", subject.system(), _system))
    if has_ports and not subject.bare and "protocols" in wanted:
        checks.append(Check(subject, "protocols", subject.system(watched=True), _protocols))
    if constant_time.CHECK in wanted:
        model = subject.unit() if subject.bare else subject.system()
        checks.append(Check(subject, constant_time.CHECK, model, constant_time.check_constant_time))
    if power_up.CHECK in wanted and subject.has_own_core:
        model = subject.unit() if subject.bare else subject.system()
        checks.append(Check(subject, power_up.CHECK, model, power_up.check_power_up))
    if randomness.CHECK in wanted and engine.primitive.has_noise_source and (subject.bare or only):
        check_installed()
        model = randomness.quick_system(subject)
        checks.append(Check(subject, randomness.CHECK, model, randomness.check_statistics))
    if self_tests.CHECK in wanted and not subject.bare and self_tests.tested_names(subject):
        check_kernel_can_be_built()
        model = self_tests.model_of(subject)
        checks.append(Check(subject, self_tests.CHECK, model, self_tests.check_driver))
    return checks


def _unit(tests: tuple[str, ...], cache: Cache, subject: Subject, folder: Path) -> list[Finding]:
    measures_coverage = len(tests) > 1
    plan = replace(subject.plan(tests), power_up=subject.power_up("unit"))
    model = cache.get(subject.unit(coverage=measures_coverage))
    reports = run_unit(model, plan, folder, subject.waves)
    scope = "" if subject.bare or subject.design.bus == "obi" else ", without the bus's bridges"
    findings = [
        Finding(
            subject.name,
            report.name,
            f"{report.comparisons:,} outputs compared in {report.cycles:,} cycles{scope}",
            [report.problem] if report.problem else [],
            report.seconds,
        )
        for report in reports
    ]
    if measures_coverage:
        bins = {name: sum(report.bins[name] for report in reports) for name in reports[0].bins}
        missed = [" / ".join(name) for name, hits in bins.items() if not hits]
        code = code_coverage.read_coverage(folder / code_coverage.FILE_NAME)
        shares = ", ".join(f"{kind} {code.text(kind)}" for kind in code_coverage.KINDS)
        summary = f"{len(bins) - len(missed)} of {len(bins)} functional bins; {shares}"
        problems = [f"{len(missed)} bins were not reached, such as {name}" for name in missed[:1]]
        findings.append(Finding(subject.name, "coverage", summary, problems, bins=bins, code=code))
    return findings


def _system(cache: Cache, subject: Subject, folder: Path, watched: bool = False) -> list[Finding]:
    """The C API on the real CPU, under random bus stalls and stray interrupts."""
    name = "protocols" if watched else "system"
    rng = subject.rng(name)
    params = subject.engine.params
    exercises = subject.algorithm.exercises(rng, params)
    conditions = replace(
        subject.conditions(name),
        stall_seed=1 + rng.getrandbits(31),
        interrupt_seed=1 + rng.getrandbits(31),
    )
    system = subject.system(watched=watched)

    def run(exercises: list[Exercise]) -> list[Completed | StageError]:
        if watched:  # Python wakes every cycle, and software takes thousands for each exercise
            exercises = exercises[:: 4 if subject.engine.coupling.has_core else len(exercises)]
        return run_exercises(
            cache, system, exercises, folder, conditions=conditions, waves=subject.waves
        )

    left_out = LeftOut()
    outcomes = left_out.sift(run(exercises))
    if left_out.decryption:  # most exercises go both ways, so their encryption is still unchecked
        outcomes = left_out.sift(run(subject.algorithm.exercises_without_decryption(rng, params)))
    interrupts = sum(each.stray_interrupts for each in outcomes if isinstance(each, Completed))
    problems = [str(each) for each in outcomes if isinstance(each, StageError)]
    summary = f"{len(outcomes)} call sequences, under bus stalls and {interrupts:,} interrupts"
    return [Finding(subject.name, name, summary + left_out.note, problems)]


_protocols = partial(_system, watched=True)
