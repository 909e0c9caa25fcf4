"""AES and SHA-2: their cores, their firmware in every coupling, and their targets."""

import random
from dataclasses import replace

import pytest

from cryptodse.gateware.gearbox import latency_of
from cryptodse.interfaces.params import Params
from cryptodse.kinds.hashing.exercises import interleaved
from cryptodse.primitives.sha2.algorithms import HASHES
from cryptodse.synth.technology import Technology
from cryptodse.synth.yosys import SynthesiseCore
from cryptodse.verify.checks import checks_of
from cryptodse.verify.direct import FixedSequence, run_on_core
from cryptodse.verify.exercising import CALM
from cryptodse.verify.unit_plan import UnitPlan, run_unit
from tb.designs import ALL_AES, ALL_SHA2, everything_for, point, subject
from tb.runs import ROUGH, errors, full, workload_of

MODES = ["128-ecb", "192-cbc", "256-ctr", "128-gcm", "192-ccm", "256-xts", "128-cmac"]
AES = [f"aes-{mode}" for mode in MODES]
SHA2 = ["sha-224", "sha-512-256", "hmac-sha-256", "hmac-sha-384"]
ECB_AND_CBC = "core.algorithms=" + ",".join(
    f"aes-{bits}-{mode}" for bits in (128, 192, 256) for mode in ("ecb", "cbc")
)
SMALL_AES = "core.datapath_bits=32 core.sbox=composite core.ghash_digit_bits=4"


def short(value):
    return value[:60] if isinstance(value, str) else None


def exercises_of(chosen):
    return chosen.algorithm.exercises(random.Random(0), chosen.params)


@pytest.mark.parametrize(
    "design", [f"aes-128-ecb core {ALL_AES}", f"sha-256 core {ALL_SHA2}"], ids=short
)
def test_every_operation_length_and_stall_pattern(cache, tmp_path, design):
    """`nox -s full` runs the other benches, and more shapes of these cores."""
    chosen = subject(*design.split())
    plan = UnitPlan(chosen.engine, True, latency_of(chosen.engine), tests=("directed", "reset"))
    directed, reset = run_unit(cache.get(chosen.unit()), plan, tmp_path)
    assert (directed.problem, reset.problem) == (None, None)
    assert min(directed.bins.values()) > 0


@pytest.mark.parametrize(
    ("family", "coupling"),
    [
        (AES, "dma"),
        (SHA2, "dma"),
        full(SHA2, "mmio"),
        full(AES, "mmio"),
        full(AES, "coprocessor"),
        full(SHA2, "coprocessor"),
    ],
    ids=lambda value: value if isinstance(value, str) else value[0][:3],
)
def test_every_mode_on_an_engine(run, family, coupling):
    points = [point(name, coupling, *everything_for(name, coupling)) for name in family]
    exercises = [exercise for chosen in points for exercise in exercises_of(chosen)]
    if family is SHA2:
        exercises.append(interleaved([*HASHES.values()], random.Random(0), steps=60))
    assert errors(run(points[0], exercises, ROUGH)) == []


@pytest.mark.parametrize(
    ("design", "algorithms"),
    [
        ("software firmware=tuned", AES),
        ("software firmware=portable", AES[:2]),
        ("software firmware=constant-time", [AES[1], AES[3], AES[5]]),
        ("tight firmware=tuned", [AES[1], AES[3]]),
        ("tight firmware=portable", AES[:1]),
        ("software firmware=tuned", SHA2[:3]),
        ("software firmware=portable", SHA2[1:2]),
        ("tight firmware=tuned", SHA2[::3]),
        ("tight firmware=portable", SHA2[:2]),
        full("tight system.isa=rv32imc_zbb", ["aes-128-gcm"]),  # the CPU must offer `clmul`
        *(
            full(f"{coupling} firmware={firmware} system.isa={isa}", family)
            for coupling in ("software", "tight")
            for isa in ("rv32imc", "rv32imc_zbb")
            for family, more in ((AES, ["constant-time"]), (SHA2, []))
            for firmware in ("portable", "tuned", *more)
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else f"{value[0]}+{len(value) - 1}",
)
def test_every_mode_on_the_cpu(run, request, design, algorithms):
    coupling, *settings = design.split()
    points = [
        point(name, coupling, *settings, *everything_for(name, coupling)) for name in algorithms
    ]
    exercises = [exercise for chosen in points for exercise in exercises_of(chosen)]
    if not request.node.get_closest_marker("full"):
        exercises = [each for each in exercises if each.name != "a long AAD"]
    conditions = replace(CALM, stall_seed=1) if coupling == "tight" else CALM
    assert errors(run(points[0], exercises, conditions)) == []


@pytest.mark.parametrize(
    "design",
    [
        f"aes-128-ecb core {ALL_AES}",
        f"sha-256 core {ALL_SHA2}",
        f"aes-128-gcm dma {ALL_AES}",
        f"aes-128-ctr tight {ALL_AES}",
        "aes-128-gcm software firmware=constant-time",
        full("aes-128-xts software firmware=constant-time"),
        full(f"hmac-sha-256 mmio {ALL_SHA2}"),
    ],
    ids=lambda design: " ".join(design.split()[:2]),
)
def test_constant_time(cache, tmp_path, design):
    (check,) = checks_of(subject(*design.split()), "constant-time")
    assert [finding.problems for finding in check.run(cache, tmp_path)] == [[]]


@pytest.mark.parametrize(
    ("design", "block", "cycles"),
    [
        (f"aes-128-ecb {ALL_AES}", 16, 11),
        (f"aes-128-ecb {ALL_AES} workload.direction=decrypt", 16, 11),
        (f"aes-128-cbc {ALL_AES}", 16, 11),
        (f"aes-128-cbc {ALL_AES} workload.direction=decrypt", 16, 11),
        (f"aes-256-xts {ALL_AES}", 16, 15),
        (f"aes-128-gcm {ALL_AES}", 16, 11),
        (f"aes-128-ccm {ALL_AES}", 16, 23),
        (f"aes-128-gcm {SMALL_AES}", 16, 41),
        ("sha-256", 64, 65),
        ("sha-256 core.rounds_per_cycle=2 core.input_buffer=true", 64, 33),
        full("sha-256 core.rounds_per_cycle=4", 64, 26),
        (f"sha-512 {ALL_SHA2}", 128, 96),
        full("sha-512 core.input_buffer=true", 128, 81),
    ],
    ids=lambda value: (
        value.replace(ALL_AES, "").replace(ALL_SHA2, "") if isinstance(value, str) else ""
    ),
)
def test_a_cores_cycles_per_block(cache, tmp_path, design, block, cycles):
    algorithm, *settings = design.split()
    chosen = subject(algorithm, "core", *settings)
    model = chosen.engine.primitive.model(chosen.engine.params)
    workloads = [Params({**chosen.workload, "workload.bytes": n * block}) for n in (8, 8, 16)]
    requests = [chosen.algorithm.request(each, random.Random(0)) for each in workloads]
    sequences = [FixedSequence(model.commands(chosen.algorithm, each)) for each in requests]
    _, fewer, more = run_on_core(
        cache.get(chosen.unit()), sequences, tmp_path, latency_of(chosen.engine)
    )
    assert more.output == chosen.algorithm.reference(requests[2])
    assert more.cycles - fewer.cycles == 8 * cycles


@pytest.mark.parametrize(
    ("design", "luts"),
    [
        full(f"aes-128-ecb {ECB_AND_CBC}", 2369),
        ("sha-256", 1482),
        full("sha-512 core.input_buffer=true", 2933),
    ],
    ids=short,
)
def test_a_cores_area(cache, design, luts):
    algorithm, *settings = design.split()
    core = SynthesiseCore(Technology("xcup"), point(algorithm, "dma", *settings).design)
    area = cache.get(core).facts
    assert luts == area["luts"]
    assert not {"brams", "dsps"} & set(area)


@pytest.mark.parametrize(
    ("algorithm", "cycles"),
    [
        ("sha-256", 16_773),
        full("aes-256-cbc", 15_596),
        ("aes-128-gcm", 11_535),
    ],
)
def test_dma_at_16_kib(run, algorithm, cycles):
    chosen = point(algorithm, "dma", "workload.bytes=16k")
    (outcome,) = run(chosen, [workload_of(chosen)])
    assert cycles == outcome.cycles


@pytest.mark.parametrize(
    ("coupling", "firmware", "cycles"),
    [("tight", "tuned", 235), ("software", "tuned", 920), ("software", "constant-time", 1497.5)],
)
def test_aes_128_ecb_on_the_cpu(run, coupling, firmware, cycles):
    settings = *everything_for("aes", coupling), f"firmware={firmware}"
    points = [point("aes-128-ecb", coupling, *settings, f"workload.bytes={n}") for n in (160, 320)]
    fewer, more = run(points[0], [workload_of(chosen) for chosen in points])
    assert cycles == (more.cycles - fewer.cycles) / 10
