"""The public-key API on the whole chip."""

import random
from dataclasses import replace

import pytest

import cryptodse
from cryptodse.verify.constant_time import check_constant_time
from cryptodse.verify.exercising import CALM
from tb.pka import pka_point, pka_subject
from tb.runs import ROUGH, errors, full, workload_of


def patient(chosen, conditions=CALM):
    return replace(conditions, call_cycles=chosen.algorithm.call_cycles)


@pytest.mark.parametrize(
    ("algorithm", "design"),
    [
        *((name, "dma") for name in ("x25519", "rsa-1024-pss")),
        full("ecdh-p256", "dma"),
        *(
            full(name, "dma")
            for name in ("ecdsa-p256", "rsa-2048-pkcs1", "ecdh-p384", "ecdsa-p384")
        ),
        *(full(name, "dma") for name in ("rsa-1024-pkcs1", "rsa-2048-pss")),
        *(full(name, "mailbox") for name in ("x25519", "ecdsa-p256", "rsa-1024-pss")),
        *(full("rsa-1024-pss", coupling) for coupling in ("mmio", "coprocessor", "rocc")),
        full("rsa-1024-pss", "dma system.bus_bits=128 system.bus=axi dma.completion=interrupt"),
        full("rsa-1024-pss", "dma engines.sha2.coupling=mailbox"),
        full("rsa-1024-pss", "mailbox system.cpu=vexriscv engines.sha2.coupling=tight"),
        full("x25519", "tight"),
        full("x25519", "software"),
    ],
)
def test_the_api_under_stalls_and_interrupts(run, algorithm, design):
    chosen = pka_point(algorithm, design)
    exercises = chosen.algorithm.exercises(random.Random(1), chosen.params)
    assert errors(run(chosen, exercises, patient(chosen, ROUGH))) == []


TARGETS = [
    ("x25519", "derive", "dma", 101_004, 114_000),
    ("ecdsa-p256", "sign", "dma", 231_658, 300_000),
    ("ecdsa-p256", "verify", "dma", 322_842, 380_000),
    ("rsa-2048-pkcs1", "verify", "dma", 55_106, 80_000),
    ("rsa-2048-pkcs1", "sign", "dma", 1_339_686, 2_000_000),
    ("x25519", "derive", "software", 2_550_016, 3_300_000),
    full("ecdsa-p256", "sign", "software", 2_999_244, 4_000_000),
    full("ecdsa-p256", "verify", "software", 6_277_723, 8_500_000),
    ("rsa-2048-pkcs1", "verify", "software", 2_078_855, 2_100_000),
    full("rsa-2048-pkcs1", "sign", "software", 63_012_796, 70_000_000),
]


@pytest.mark.parametrize(("algorithm", "operation", "design", "cycles", "target"), TARGETS)
def test_the_cycles_of_a_whole_call(run, algorithm, operation, design, cycles, target):
    chosen = pka_point(algorithm, f"{design} workload.operation={operation}")
    (outcome,) = run(chosen, [workload_of(chosen)], patient(chosen))
    assert errors([outcome]) == []
    assert outcome.cycles == cycles <= target


@pytest.mark.full
@pytest.mark.parametrize(("design", "cycles"), [("dma", 91_252), ("software", 2_114_938)])
def test_the_cycles_of_verifying_with_pss(run, design, cycles):
    chosen = pka_point("rsa-2048-pss", f"{design} workload.operation=verify")
    (outcome,) = run(chosen, [workload_of(chosen)], patient(chosen))
    assert errors([outcome]) == []
    assert outcome.cycles == cycles


@pytest.mark.parametrize(
    ("algorithm", "operation", "design"),
    [
        ("ecdsa-p256", "sign", "tight"),
        *(
            full(algorithm, operation, design)
            for algorithm, operation in [("x25519", "keygen"), ("rsa-1024-pss", "verify")]
            for design in ("software firmware=portable", "tight firmware=portable")
        ),
        *(
            full(algorithm, operation, f"{coupling} system.cpu={cpu}")
            for algorithm, operation in [
                ("x25519", "derive"),
                ("ecdsa-p256", "sign"),
                ("rsa-1024-pss", "verify"),
            ]
            for cpu, coupling in [("cva6", "software"), ("cva6", "tight"), ("vexriscv", "tight")]
        ),
        full("ecdh-p256", "derive", "software"),
        full("ecdsa-p384", "sign", "software"),
        full("ecdsa-p384", "sign", "mailbox"),
        full("ecdsa-p384", "keygen", "software system.cpu=cva6"),
        full("rsa-1024-pkcs1", "sign", "tight"),
        full("rsa-3072-pss", "verify", "software"),
        full("rsa-3072-pss", "sign", "dma"),
        full("rsa-4096-pkcs1", "sign", "mailbox"),
    ],
)
def test_one_operation(run, algorithm, operation, design):
    chosen = pka_point(algorithm, f"{design} workload.operation={operation}")
    assert errors(run(chosen, [workload_of(chosen)], patient(chosen))) == []


@pytest.mark.parametrize(
    ("algorithm", "design"),
    [
        ("rsa-1024-pss", "dma"),
        full("ecdsa-p256", "dma"),
        full("x25519", "software"),
        full("x25519", "tight system.cpu=vexriscv"),
        full("ecdsa-p256", "software system.cpu=vexriscv"),
        full("rsa-1024-pkcs1", "tight system.cpu=vexriscv"),
    ],
)
def test_no_secret_shows_in_the_time(cache, tmp_path, algorithm, design):
    (finding,) = check_constant_time(cache, pka_subject(algorithm, design), tmp_path)
    assert finding.problems == []
    assert "6 contents" in finding.summary


@pytest.mark.full
@pytest.mark.parametrize(
    ("settings", "area"),
    [
        ("core.multiplier_bits=16", (1187, 1, 2)),
        ("core.algorithms=x25519,ecdsa-p256,rsa-2048-pkcs1", (3838, 12, 4)),
    ],
)
def test_the_area_and_that_the_cpu_limits_the_clock(cli, settings, area):
    keys = ("workload.algorithm=x25519", "coupling=dma", settings)
    assert cli("sweep", *(f"--set={each}" for each in keys), "--out=out").status == 0
    software, engine = (each.metrics for each in cryptodse.load_results("out").points)
    assert (engine.luts, engine.dsps, engine.brams) == area
    assert engine.estimated_added_fmax_mhz > software.estimated_fmax_mhz
