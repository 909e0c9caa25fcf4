"""The pipelined AES core: CTR and GCM at a block a cycle."""

import random

import pytest

import cryptodse
from cryptodse.errors import UsageError
from cryptodse.gateware.gearbox import latency_of
from cryptodse.interfaces.params import Params
from cryptodse.report.labels import design_labels
from cryptodse.verify.checks import checks_of
from cryptodse.verify.direct import FixedSequence, run_on_core
from cryptodse.verify.known_answers import vector_check
from cryptodse.verify.unit_plan import UnitPlan, run_unit
from tb.designs import PIPELINED, point, subject
from tb.nist import NIST
from tb.runs import ROUGH, errors

NAMES = [f"aes-{bits}-{mode}" for bits in (128, 192, 256) for mode in ("ctr", "gcm")]
EVERYTHING = f"core.algorithms={','.join(NAMES)}"


def short(value):
    return value.replace(EVERYTHING, "all") if isinstance(value, str) else None


def test_every_operation_length_and_stall_pattern(cache, tmp_path):
    chosen = subject("aes-128-gcm", "core", *PIPELINED)
    plan = UnitPlan(chosen.engine, True, latency_of(chosen.engine), tests=("directed",))
    (directed,) = run_unit(cache.get(chosen.unit()), plan, tmp_path)
    assert directed.problem is None
    assert min(directed.bins.values()) > 0


def test_a_block_takes_a_cycle(cache, tmp_path):
    chosen = subject("aes-128-gcm", "core", *PIPELINED)
    model = chosen.engine.primitive.model(chosen.engine.params)
    workloads = [Params({**chosen.workload, "workload.bytes": 16 * n}) for n in (8, 8, 40)]
    requests = [chosen.algorithm.request(each, random.Random(0)) for each in workloads]
    sequences = [FixedSequence(model.commands(chosen.algorithm, each)) for each in requests]
    unit, latency = cache.get(chosen.unit()), latency_of(chosen.engine)
    _, fewer, more = run_on_core(unit, sequences, tmp_path, latency)
    assert more.output == chosen.algorithm.reference(requests[2])
    assert more.cycles - fewer.cycles == 32


@pytest.mark.full
@pytest.mark.parametrize(
    "design",
    [f"aes-128-gcm core {EVERYTHING}", "aes-256-ctr core", f"aes-128-gcm dma {EVERYTHING}"],
    ids=short,
)
def test_the_kit(cache, tmp_path, design):
    checks = checks_of(subject(*design.split(), *PIPELINED))
    wanted = [each for each in checks if each.name in ("unit", "constant-time")]
    findings = [finding for each in wanted for finding in each.run(cache, tmp_path)]
    assert {"coverage", "reset", "constant-time"} <= {each.check for each in findings}
    assert [problem for each in findings for problem in each.problems] == []


@pytest.mark.full
def test_the_api(run):
    points = [point(name, "dma", EVERYTHING, *PIPELINED) for name in NAMES[1:4]]
    exercises = [e for p in points for e in p.algorithm.exercises(random.Random(0), p.params)]
    assert errors(run(points[0], exercises, ROUGH)) == []


@pytest.mark.full
@pytest.mark.parametrize(
    ("algorithm", "name"),
    [
        ("aes-128-gcm", "GCM/gcmDecrypt128.rsp"),
        ("aes-256-gcm", "GCM/gcmEncryptExtIV256.rsp"),
        ("aes-192-ctr", "CTR/aes-192-ctr.txt"),
    ],
)
def test_nists_vectors(cache, tmp_path, algorithm, name):
    chosen = subject(algorithm, "core", EVERYTHING, *PIPELINED)
    (finding,) = vector_check(chosen, NIST / "ciphers/AES" / name, 600).run(cache, tmp_path)
    assert finding.problems == []
    assert int(finding.summary.split()[0]) >= 3


@pytest.mark.full
def test_64_messages_of_8_kib(cli):
    workload = "algorithm=aes-128-gcm", "bytes=8k", "messages=64", "aad_bytes=13"
    keys = (*(f"workload.{each}" for each in workload), "coupling=dma", *PIPELINED)
    options = (f"--set={each}" for each in (*keys, "limits.extrapolate_above=500000"))
    assert cli("sweep", *options, "--out=out").status == 0
    _, engine = cryptodse.load_results("out").points
    assert engine.extrapolation is None
    assert engine.metrics.cycles == 76_712 <= 0.17 * 64 * 8192
    assert engine.metrics.luts == 15_688 <= 20_000


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        (["core.pipelined=true"], "needs system.bus_bits: 128"),
        ([*PIPELINED, "core.algorithms=aes-128-gcm,aes-128-ccm"], "has only CTR and GCM"),
    ],
)
def test_what_it_cannot_be_is_refused(settings, reason):
    with pytest.raises(UsageError, match=reason):
        point("aes-128-gcm", "dma", *settings)


def test_its_label_says_that_it_is_pipelined():
    points = point("aes-128-gcm", "dma"), point("aes-128-gcm", "dma", *PIPELINED)
    labels = design_labels(each.params for each in points)
    assert labels == ["dma bus_bits=32", "dma pipelined bus_bits=128"]
