"""ChaCha20, Poly1305 and their AEAD: the core, the firmware in every coupling, and the targets."""

import random
from dataclasses import replace

import pytest

from cryptodse.gateware.gearbox import latency_of
from cryptodse.interfaces.params import Params
from cryptodse.verify.checks import checks_of
from cryptodse.verify.direct import FixedSequence, run_on_core
from cryptodse.verify.exercising import CALM
from cryptodse.verify.unit_plan import UnitPlan, run_unit
from tb.designs import ALL_CHACHA, everything_for, point, subject
from tb.runs import ROUGH, errors, full, workload_of

AEAD = "chacha20-poly1305"
ALGORITHMS = (AEAD, "chacha20", "poly1305")
SMALLEST = "core.quarter_rounds_per_cycle=1 core.multiplier_bits=8"
MIDDLE = "core.quarter_rounds_per_cycle=2 core.multiplier_bits=16"


def short(value):
    return value.replace(ALL_CHACHA, "all") if isinstance(value, str) else None


def test_every_operation_length_and_stall_pattern(cache, tmp_path):
    chosen = subject(AEAD, "core", ALL_CHACHA)
    plan = UnitPlan(chosen.engine, True, latency_of(chosen.engine), tests=("directed", "reset"))
    directed, reset = run_unit(cache.get(chosen.unit()), plan, tmp_path)
    assert (directed.problem, reset.problem) == (None, None)
    assert min(directed.bins.values()) > 0


@pytest.mark.parametrize(
    "design",
    [
        f"{AEAD} tight",
        full(f"{AEAD} tight system.cpu=cva6"),
        full(f"{AEAD} core {ALL_CHACHA}"),
        full(f"{AEAD} core {SMALLEST}"),
        full(f"{AEAD} core {MIDDLE} system.bus_bits=128"),
        full("chacha20 core"),
        full("poly1305 core"),
        *(full(f"{AEAD} {coupling} {ALL_CHACHA}") for coupling in ("mmio", "coprocessor", "dma")),
    ],
    ids=short,
)
def test_the_kits_benches(cache, tmp_path, design):
    (check,) = [each for each in checks_of(subject(*design.split())) if each.name == "unit"]
    findings = check.run(cache, tmp_path)
    assert "coverage" in [each.check for each in findings]
    assert [problem for each in findings for problem in each.problems] == []


@pytest.mark.parametrize(
    "design",
    [
        "dma",
        "software",
        *(full(coupling) for coupling in ("mmio", "coprocessor", "rocc", "mailbox", "tight")),
        full("dma system.bus_bits=128 system.bus=axi dma.completion=interrupt"),
        full("dma system.cpu=vexriscv"),
        full("software firmware=portable"),
        full("software system.isa=rv32imc_zbb"),
        full("tight firmware=portable"),
        full("tight system.cpu=vexriscv"),
        full("software system.cpu=cva6"),
        full("tight system.cpu=cva6"),
    ],
)
def test_the_api(run, design):
    coupling, *settings = design.split()
    points = [point(n, coupling, *settings, *everything_for(n, coupling)) for n in ALGORITHMS]
    exercises = [e for p in points for e in p.algorithm.exercises(random.Random(0), p.params)]
    conditions = replace(CALM, stall_seed=1) if coupling in ("software", "tight") else ROUGH
    assert errors(run(points[0], exercises, conditions)) == []


@pytest.mark.full
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_the_api_on_a_core_with_one_algorithm(run, algorithm):
    chosen = point(algorithm, "mmio")
    assert errors(run(chosen, chosen.algorithm.exercises(random.Random(1), chosen.params))) == []


@pytest.mark.parametrize(
    "design",
    [
        f"{AEAD} core {ALL_CHACHA}",
        f"{AEAD} software",
        full(f"{AEAD} dma {ALL_CHACHA}"),
        full(f"{AEAD} software system.cpu=vexriscv"),
        full("poly1305 software system.cpu=cva6"),
    ],
    ids=short,
)
def test_constant_time(cache, tmp_path, design):
    (check,) = checks_of(subject(*design.split()), "constant-time")
    assert [finding.problems for finding in check.run(cache, tmp_path)] == [[]]


@pytest.mark.parametrize(
    ("design", "cycles"),
    [
        (f"{AEAD} {ALL_CHACHA}", 28),
        (f"chacha20 {ALL_CHACHA}", 22),
        (f"poly1305 {ALL_CHACHA}", 28),
        full(f"{AEAD} {MIDDLE}", 44),
        full(f"{AEAD} {SMALLEST}", 82),
    ],
    ids=short,
)
def test_a_cores_cycles_for_64_bytes(cache, tmp_path, design, cycles):
    algorithm, *settings = design.split()
    chosen = subject(algorithm, "core", *settings)
    model = chosen.engine.primitive.model(chosen.engine.params)
    workloads = [Params({**chosen.workload, "workload.bytes": 64 * n}) for n in (8, 8, 16)]
    requests = [chosen.algorithm.request(each, random.Random(0)) for each in workloads]
    sequences = [FixedSequence(model.commands(chosen.algorithm, each)) for each in requests]
    unit, latency = cache.get(chosen.unit()), latency_of(chosen.engine)
    _, fewer, more = run_on_core(unit, sequences, tmp_path, latency)
    assert more.output == chosen.algorithm.reference(requests[2])
    assert more.cycles - fewer.cycles == 8 * cycles


@pytest.mark.parametrize(
    ("coupling", "cycles", "target"), [("software", 161_377, 44), ("dma", 2346, 0.65)]
)
def test_the_cycles_of_4_kib(run, coupling, cycles, target):
    chosen = point(AEAD, coupling, "workload.bytes=4k", *everything_for(AEAD, coupling))
    (outcome,) = run(chosen, [workload_of(chosen)])
    assert errors([outcome]) == []
    assert outcome.cycles == cycles <= 4096 * target


def test_a_message_past_the_counters_end_is_refused(cli, tmp_path):
    (tmp_path / "text").write_bytes(bytes(65))
    options = "--key", "00" * 32, "--iv", "ff" * 16, "--input", "text"
    finished = cli("run", "chacha20", "--coupling", "software", *options)
    assert finished.status == 2
    assert "counter lasts for 64 bytes, not 65" in finished.err
