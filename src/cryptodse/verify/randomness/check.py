"""The check `statistics`, of a simulated TRNG or of a file of samples."""

import itertools
from dataclasses import replace
from pathlib import Path

from cryptodse.errors import StageError
from cryptodse.firmware.compile import Compile
from cryptodse.interfaces.calls import Status
from cryptodse.interfaces.system import ENTROPY, NO_ENTROPY
from cryptodse.kinds.random import noise
from cryptodse.kinds.random.conditioners import Conditioned, unpacked
from cryptodse.kinds.random.health import Alarm, alarms_in
from cryptodse.kinds.random.request import RandomRequest
from cryptodse.kinds.random.source import SAMPLE_CYCLES, Source
from cryptodse.sim.system import BuildSystem, Job, run_jobs
from cryptodse.stages.cache import Cache
from cryptodse.stages.scheduler import obtain
from cryptodse.verify.randomness import sp800_22
from cryptodse.verify.randomness.statistics import Statistics, statistics_of
from cryptodse.verify.subject import Finding, Subject

CHECK = "statistics"
_BYTES = sp800_22.MOST_BITS // 8
_JUDGED_SAMPLES = 4096  # of a faulty model, to name the tests that it fails


def quick_system(subject: Subject) -> BuildSystem:
    """The model's samples do not depend on the time between them, so none is spent there."""
    quick = replace(subject.engine, params=subject.engine.params.updated({SAMPLE_CYCLES: 1}))
    return BuildSystem(replace(subject.design, engines=(quick,)))


def check_statistics(cache: Cache, subject: Subject, folder: Path) -> list[Finding]:
    source, system = subject.algorithm, quick_system(subject)
    assert isinstance(source, Source)
    sequence = source.call_sequence(RandomRequest(b"", _BYTES))
    model, firmware = obtain(cache, [system, Compile(system.design, sequence.symbols)])
    (outcome,) = run_jobs(model, firmware, [Job(sequence, entropy=subject.entropy)], folder)
    if not isinstance(outcome, StageError):
        origin = f"The simulated chip's output. {NO_ENTROPY}"
        return [_finding(subject.name, statistics_of(outcome.output, origin, folder), [])]
    if Status.ERROR_ENTROPY.name not in str(outcome):
        raise outcome

    samples = bytes(itertools.islice(noise.samples(subject.entropy), _JUDGED_SAMPLES))
    problem = f"the chip gives no bytes from this source: {_failed_tests(alarms_in(samples))}"
    unguarded = Conditioned(source.conditioner, noise.samples(subject.entropy)).read(_BYTES)
    origin = (
        f"What the reference model of the conditioner, {source.conditioner}, would give with "
        f"{ENTROPY.key}: {subject.entropy} and no health test. {NO_ENTROPY}"
    )
    return [_finding(subject.name, statistics_of(unguarded, origin, folder), [problem])]


def check_samples(data: bytes, origin: str, folder: Path) -> Finding:
    """`data` is packed."""
    alarms = alarms_in(unpacked(data))
    problems = [f"the chip would give no bytes: {_failed_tests(alarms)}"] if alarms else []
    return _finding("file", statistics_of(data, origin, folder), problems)


def _failed_tests(alarms: Alarm) -> str:
    return f"it fails the health tests of {', '.join(str(each.name).lower() for each in alarms)}"


def _finding(subject: str, statistics: Statistics, problems: list[str]) -> Finding:
    run = [each for each in statistics.results if each.p is not None]
    failed = [f"{each.title}: p = {each.p:.3g}" for each in run if each.fails]
    chi_square, kolmogorov_smirnov, *_ = statistics.results
    summary = (
        f"{len(run) - len(failed)} of {len(run)} tests pass on {statistics.bits:,} bits; "
        f"chi-square p = {chi_square.p:.2g}, Kolmogorov-Smirnov p = {kolmogorov_smirnov.p:.2g}"
    )
    return Finding(subject, CHECK, summary, problems + failed, statistics=statistics)
