"""`verify`: the verification kit, on a core or on whole designs."""

import shlex
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from cryptodse.bundle.wrapper import GenerateTop
from cryptodse.cli import options
from cryptodse.cli.output import say
from cryptodse.cli.progress import show_progress
from cryptodse.config.document import from_option
from cryptodse.config.load import load_points
from cryptodse.cpus.choice import DEFAULT_CPU
from cryptodse.errors import UsageError, suggest
from cryptodse.files import printable
from cryptodse.interfaces.system import ENTROPY, NO_ENTROPY
from cryptodse.measure.preflight import check_own_rtl
from cryptodse.measure.technology import technology_of
from cryptodse.points.point import Point
from cryptodse.report.verification import check_findings_folder, write_findings
from cryptodse.sim.memory_timing import MemoryTiming
from cryptodse.soc.verilog import Generate
from cryptodse.stages.cache import Cache
from cryptodse.stages.scheduler import Runner, Scheduler, in_parallel
from cryptodse.toolchain.folders import make_writable
from cryptodse.toolchain.machine import default_jobs
from cryptodse.toolchain.tools import ensure_toolchain
from cryptodse.verify import self_tests
from cryptodse.verify.checks import NAMES, Check, checks_of
from cryptodse.verify.formal.check import CHECK as FORMAL
from cryptodse.verify.formal.check import FormalCheck, formal_checks
from cryptodse.verify.formal.plan import without_bridges
from cryptodse.verify.formal.prove import PROOF_SECONDS
from cryptodse.verify.known_answers import vector_check
from cryptodse.verify.randomness.check import check_samples
from cryptodse.verify.randomness.raw_file import read_samples
from cryptodse.verify.randomness.statistics import check_installed
from cryptodse.verify.subject import Finding, Subject

_PROBLEMS_SHOWN = 10
_UNDECIDED_STATUS = 3
_CHOICES = (*NAMES, FORMAL)  # proofs run only if asked for
_ANY_CARRIER = "dma"  # a core alone is named as if it had this coupling, which takes every width


def verify(
    algorithm: options.Algorithm = None,
    coupling: Annotated[
        str | None,
        typer.Option(metavar="C", help="One or more, or `all`. Default: the core alone."),
    ] = None,
    assignments: options.Assignments = None,
    results: options.FromResults = None,
    point_id: options.PointId = None,
    config: options.ConfigFile = None,
    vectors: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Run this CAVP, ACVP or Keccak KAT file, and nothing else."
        ),
    ] = None,
    expected: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The expected results of an ACVP prompt.")
    ] = None,
    sample: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Only N cases, spread over the file.")
    ] = None,
    raw: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="For trng: test these samples, and simulate nothing."),
    ] = None,
    netlist: Annotated[
        bool, typer.Option("--netlist", help="Simulate the synthesised netlist, not the RTL.")
    ] = False,
    only: Annotated[
        str | None, typer.Option(metavar="CHECK", help=f"One of {', '.join(_CHOICES)}.")
    ] = None,
    proof_seconds: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            max=1_000_000,
            help=f"With --only formal: the time for each part's rules. Default: {PROOF_SECONDS}.",
        ),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Another seed, other stimulus.")] = 1,
    waves: options.Waves = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Default: reports/verify-<algorithm>.")
    ] = None,
    jobs: options.Jobs = None,
) -> None:
    everything = (coupling or "").lower() == "all"
    named = None if everything else coupling
    selection = options.select(algorithm, named, assignments, results, point_id, config)
    if raw:
        others = (coupling, assignments, results, vectors, expected, sample, netlist, only, waves)
        if any(others) or not selection.core.has_noise_source:
            raise UsageError("--raw goes with `verify trng`, and with no option but --out")
        return _verify_samples(raw, out)
    subjects = [
        replace(subject, seed=seed, waves=waves)
        for subject in _subjects(selection, netlist=netlist, everything=everything)
    ]
    if proof_seconds and only != FORMAL:
        raise UsageError("--proof-seconds needs --only formal")
    checks = _checks(subjects, vectors, expected, sample, only, proof_seconds or PROOF_SECONDS)
    if waves:
        if len(checks) > 1:
            raise UsageError("--waves records one check: name it with --only, on one coupling")
        if only == self_tests.CHECK:
            raise UsageError("--waves: the kernel's self-tests take too many cycles to record")
        options.check_waves(waves, vectors)
    name = subjects[0].algorithm.name
    folder = make_writable(out or Path("reports") / f"verify-{name}", "--out")
    logs = folder / "logs"
    traces = [path for c in checks if isinstance(c, FormalCheck) for path in c.traces_in(logs)]
    check_findings_folder(folder, (check.log_in(logs) for check in checks), traces)

    repeated = [f"--set={assignment}" for assignment in assignments or []]
    for option, value in {
        "config": config,
        "from": results,
        "point": point_id,
        "vectors": vectors,
        "expected": expected,
        "sample": sample,
        "proof-seconds": proof_seconds,
    }.items():
        if value is not None:
            repeated.append(f"--{option}={value}")
    if netlist:
        repeated.append("--netlist")
    command = ["cryptodse", "verify", name, *repeated, f"--seed={seed}"]
    tools = ensure_toolchain()
    cache = Cache(tools)
    check_own_rtl((subject.design for subject in subjects), cache)
    findings = _run(checks, cache, folder, jobs or default_jobs(), command)
    # A replay names its own coupling and check, so only the page's command gets these two.
    scope = {"coupling": coupling, "only": only}
    as_run = [*command, *(f"--{option}={value}" for option, value in scope.items() if value)]
    title = f"Verification of {name}"
    page = write_findings(folder, title, shlex.join(as_run), findings, tools.versions())
    if subjects[0].design.has_noise_source:
        print(NO_ENTROPY)
    return _conclude(findings, page)


def _verify_samples(path: Path, out: Path | None) -> None:
    check_installed()
    data, form = read_samples(path)
    folder = make_writable(out or Path("reports") / "verify-trng", "--out")
    check_findings_folder(folder, ())
    name = printable(str(path))
    with tempfile.TemporaryDirectory(prefix="cryptodse-verify-") as scratch:
        finding = check_samples(data, f"The samples in {name}, read as {form}.", Path(scratch))
    finding.replay = shlex.join(["cryptodse", "verify", "trng", f"--raw={name}"])
    _print(finding)
    page = write_findings(folder, f"Verification of {name}", finding.replay, [finding], {})
    _conclude([finding], page)


def _conclude(findings: Sequence[Finding], page: Path) -> None:
    failed = sum(bool(finding.problems) for finding in findings)
    undecided = sum(bool(finding.undecided) for finding in findings)
    if failed:
        print(f"{failed} of {len(findings)} checks FAILED. Report: {page}")
        raise typer.Exit(1)
    if undecided:
        print(f"{undecided} of {len(findings)} checks UNDECIDED, and so not proved. Report: {page}")
        raise typer.Exit(_UNDECIDED_STATUS)
    print(f"All checks passed. Report: {page}")


def _subjects(selection: options.Selection, *, netlist: bool, everything: bool) -> list[Subject]:
    settings, known = selection.with_any_size(), selection.known
    possible = [c for c in known.couplings.values() if selection.core.coupled(c)]
    has_streams = any(each.name == _ANY_CARRIER for each in possible)
    is_placed = any(key.endswith("coupling") for key in settings)
    bare = has_streams and not (is_placed or everything)
    if everything or not is_placed:
        names = _ANY_CARRIER if bare else ",".join(each.name for each in possible)
        settings["coupling"] = from_option("coupling", names, "--coupling")
    points, _ = load_points(settings, known, axes=("coupling",))

    def subject(point: Point, bare: bool) -> Subject:
        if netlist and (bare or not point.design.has_hardware or not point.target):
            raise UsageError("--netlist needs a --coupling with hardware, and a synthesis target")
        target = technology_of(point.params) if netlist else None
        # Cold caches hide no miss that depends on a secret. The checks bring their own stalls.
        memory = replace(MemoryTiming.of(point.params), bus_load=0, warm=False)
        busy = point.design.engines.index(point.busy_engines[0])
        chosen = Subject(point.design, point.algorithm, point.workload, bare, memory, target)
        runs_linux = point.layout.runs_linux
        return replace(chosen, slot=busy, entropy=point.params[ENTROPY], runs_linux=runs_linux)

    carriers = [point for point in points if point.params.get("coupling") == _ANY_CARRIER]
    cores = [subject(point, True) for point in carriers if everything]
    return cores + [subject(point, bare) for point in points]


def _checks(
    subjects: list[Subject],
    vectors: Path | None,
    expected: Path | None,
    sample: int | None,
    only: str | None,
    proof_seconds: int,
) -> Sequence[Check | FormalCheck]:
    if vectors and only:
        raise UsageError("--vectors runs nothing else, so it does not go with --only")
    if vectors:
        return [vector_check(subject, vectors, sample, expected) for subject in subjects]
    if expected:
        raise UsageError("--expected needs --vectors")
    if sample:
        raise UsageError("--sample needs --vectors")
    if only is not None and only not in _CHOICES:
        raise UsageError(f"--only: there is no check '{only}'. {suggest(only, _CHOICES)}")
    checks: list[Check | FormalCheck] = []
    for subject in subjects:
        if only == FORMAL:
            checks += _proofs(subject, proof_seconds)
        else:
            checks += checks_of(subject, only)
    if not checks:
        raise UsageError(f"--only: {only} does not apply to {subjects[0].name}")
    return checks


def _proofs(subject: Subject, seconds: int) -> list[FormalCheck]:
    if subject.netlist:
        raise UsageError("--only formal proves the generated Verilog, so it takes no --netlist")
    if subject.waves:
        raise UsageError("--only formal writes a trace for each failure, so it takes no --waves")
    design, bus = without_bridges(subject.design), subject.design.bus
    exported: list[Generate] = []
    if not (design.offloads_instructions and design.host.cpu):  # or it has only the other bundle
        exported.append(GenerateTop(design, bus, DEFAULT_CPU.name).inner)
    if design.offloads_instructions:
        exported.append(GenerateTop(design, bus, "1.0").inner)
    return formal_checks(subject, exported, seconds)


def _run(
    checks: Sequence[Check | FormalCheck], cache: Cache, folder: Path, jobs: int, command: list[str]
) -> list[Finding]:
    with show_progress(jobs) as observer:
        Scheduler(Runner(cache, jobs), [check.model for check in checks], observer).run()
    say(f"Running the checks of {', '.join(dict.fromkeys(c.subject.name for c in checks))}.")
    tasks = [partial(check.run, cache, folder / "logs") for check in checks]
    findings = []
    for found in in_parallel(tasks, jobs):
        for finding in found:
            finding.replay = _replay(command, finding)
            _print(finding)
        findings += found
    return findings


def _replay(command: list[str], finding: Finding) -> str:
    coupling = [] if finding.subject == "core" else [f"--coupling={finding.subject}"]
    if finding.check == FORMAL:
        return shlex.join([*command, *coupling, f"--only={FORMAL}"])
    alone = [f"--only={finding.check}"] if finding.check in NAMES else []
    has_waves = not finding.statistics and finding.check != self_tests.CHECK
    recordable = (alone and has_waves) or finding.check == "vectors"
    waves = ["--waves=replay.vcd", "--out=reports/replay"] if recordable else []
    return shlex.join([*command, *coupling, *alone, *waves])


def _print(finding: Finding) -> None:
    verdict = "proved" if finding.proofs else "ok"
    if finding.problems:
        verdict = "FAILED"
    elif finding.undecided:
        verdict = "UNDECIDED"
    lines = [f"{finding.subject:<13}{finding.check:<15}{verdict:<7} {finding.summary}"]
    lines += [f"  {each}" for each in finding.undecided]
    if problems := finding.problems:
        lines += [f"  {problem}" for problem in problems[:_PROBLEMS_SHOWN]]
        if len(problems) > _PROBLEMS_SHOWN:
            lines.append(f"  and {len(problems) - _PROBLEMS_SHOWN} more, in the report")
        if finding.log:
            lines += [f"  log: {finding.log}", f"  replay: {finding.replay}"]
    if finding.proofs and finding.proofs.left_out:
        lines.append(f"  {len(finding.proofs.left_out)} more are not attempted: see the report")
    print("\n".join(lines), flush=True)
