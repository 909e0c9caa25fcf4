"""The TRNG: its core, its health tests, its calls, and the DRBG that it seeds."""

import itertools
import math
import random
import re
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from Crypto.Protocol import DH

import cryptodse
from cryptodse.gateware.gearbox import latency_of
from cryptodse.interfaces.calls import Buffer, Call, CallSequence, Exercise, Status
from cryptodse.kinds.random import noise
from cryptodse.kinds.random.conditioners import Conditioned, next_state
from cryptodse.kinds.random.health import (
    PROPORTION_CUTOFF,
    REPETITION_CUTOFF,
    WINDOW,
    Alarm,
    alarms_in,
)
from cryptodse.kinds.random.openssl import OpenSslDrbg
from cryptodse.sim.memory_timing import MemoryTiming
from cryptodse.verify.checks import checks_of
from cryptodse.verify.exercising import CALM
from cryptodse.verify.unit_plan import UnitPlan, run_unit
from tb.designs import ALL_AES, AUTOMATON, QUICK_TRNG, point, subject
from tb.runs import ROUGH, errors, full, workload_of

FAULTS = ("stuck", "biased", "periodic")
DRBG = "ctr-drbg-aes-256"


def test_the_cutoffs_are_those_of_sp_800_90b():
    """4.4.1 and 4.4.2, for half a bit a sample and false alarms at 2^-20."""
    assert 1 + math.ceil(20 / 0.5) == REPETITION_CUTOFF
    p = 2**-0.5
    chances = (math.comb(WINDOW, n) * p**n * (1 - p) ** (WINDOW - n) for n in range(WINDOW + 1))
    at_most = enumerate(itertools.accumulate(chances))
    assert 1 + next(n for n, total in at_most if total >= 1 - 2**-20) == PROPORTION_CUTOFF


def test_each_fault_has_a_test_that_sees_it():
    def alarms(fault):
        return alarms_in(bytes(itertools.islice(noise.samples(fault), 64 * WINDOW)))

    assert alarms("ideal") == Alarm(0)
    assert Alarm.REPETITION in alarms("stuck")
    assert Alarm.PROPORTION in alarms("biased")
    assert alarms("periodic") == Alarm.PERIOD  # the standard's two tests pass it


def test_the_automaton_passes_through_every_state_but_zero():
    def after(steps):
        """Each cell's image under so many steps, by squaring."""

        def apply(images, cells):
            total = 0
            for cell, image in enumerate(images):
                total ^= image if cells >> cell & 1 else 0
            return total

        power, cells = [next_state(1 << cell, 0) for cell in range(32)], 1
        for bit in range(32):
            cells = apply(power, cells) if steps >> bit & 1 else cells
            power = [apply(power, each) for each in power]
        return cells

    period = 2**32 - 1
    assert after(period) == 1
    assert all(after(period // prime) != 1 for prime in (3, 5, 17, 257, 65537))


def test_every_operation_at_each_tests_cutoff(cache, tmp_path):
    chosen = subject("trng", "core", QUICK_TRNG, AUTOMATON)
    plan = UnitPlan(chosen.engine, True, latency_of(chosen.engine), tests=("directed",))
    (directed,) = run_unit(cache.get(chosen.unit()), plan, tmp_path)
    assert directed.problem is None
    assert min(directed.bins.values()) > 0


@pytest.mark.full
@pytest.mark.parametrize(
    "design",
    [
        "core",
        f"core {QUICK_TRNG} {AUTOMATON} system.bus_bits=64",
        f"mmio {QUICK_TRNG} {AUTOMATON}",
    ],
)
def test_the_kit(cache, tmp_path, design):
    checks = checks_of(subject("trng", *design.split()))
    wanted = [each for each in checks if each.name in ("unit", "constant-time")]
    findings = [finding for each in wanted for finding in each.run(cache, tmp_path)]
    assert {"coverage", "reset", "constant-time"} <= {each.check for each in findings}
    assert [problem for each in findings for problem in each.problems] == []


DESIGNS = [
    "mmio",
    full(f"dma {QUICK_TRNG} {AUTOMATON}"),
    full("coprocessor core.sample_cycles=64"),
    full(f"rocc {AUTOMATON}"),
    full("mailbox"),
    full("dma system.cpu=cva6 system.bus_bits=64 system.bus=axi"),
]


@pytest.mark.parametrize("design", DESIGNS)
def test_the_api_under_stalls_and_interrupts(run, design):
    chosen = point("trng", *design.split())
    exercises = chosen.algorithm.exercises(random.Random(0), chosen.params)
    assert errors(run(chosen, exercises, replace(ROUGH, call_cycles=200_000))) == []


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_source_gives_an_error_and_no_bytes_but_its_raw_samples(run, design, fault):
    chosen = point("trng", *design.split())
    read, stretched, raw = (Buffer("output", 40) for _ in range(3))
    calls = (
        Call("cdse_trng_raw", (raw, raw.size)),
        Call("cdse_trng_read", (read, read.size), Status.ERROR_ENTROPY),
        Call("cdse_random_bytes", (stretched, stretched.size), Status.ERROR_ENTROPY),
    )
    expected = Conditioned(chosen.algorithm.conditioner, noise.samples(fault)).raw(40) + bytes(80)
    exercise = Exercise(fault, CallSequence(calls, (raw, read, stretched)), expected)
    assert errors(run(chosen, [exercise], replace(CALM, entropy=fault))) == []


@pytest.mark.parametrize("design", ["mmio", full("mailbox")])
def test_a_run_that_warms_the_caches_first_gives_the_same_bytes(run, design):
    chosen = point("trng", design)
    warm = replace(CALM, memory=MemoryTiming(warm=True))
    assert errors(run(chosen, [workload_of(chosen)], warm)) == []


def test_run_gives_bytes_or_exits_1(cli):
    finished = cli("run", "trng", "--coupling=mmio", "--output-bytes=40")
    expected = Conditioned("sha-256", noise.samples()).read(40).hex()
    assert (finished.status, finished.out) == (0, f"output: {expected}\ncycles: 25097\n")
    assert "shows no entropy" in finished.err

    finished = cli("run", "trng", "--coupling=mmio", "--set=system.entropy=periodic")
    assert (finished.status, finished.out) == (1, "")
    assert "failed a health test" in finished.err


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ("trng --coupling=software", "trng cannot be attached as software"),
        ("trng --coupling=mmio --output-bytes=0", "'0' is out of range"),
        ("trng --coupling=mmio --output-bytes=2M", "gives at most 1,048,576 bytes"),
        ("trng --coupling=mmio --input=seed", "--input: trng takes none"),
        (f"{DRBG} --coupling=dma", "--input is missing"),
        (f"{DRBG} --coupling=dma --input=seed", "takes a seed of 48 to 65,536 bytes, not 47"),
        ("sha-256 --coupling=dma --input=seed --set=system.entropy=stuck", "design with a trng"),
    ],
)
def test_what_run_refuses(cli, options, reason):
    Path("seed").write_bytes(bytes(47))
    finished = cli("run", *options.split())
    assert (finished.status, reason in finished.err) == (2, True), finished.err


@pytest.mark.parametrize(
    "design",
    [
        "software",
        f"dma {ALL_AES}",
        full("tight"),
        full("mailbox"),
        full("software system.cpu=cva6"),
    ],
    ids=lambda design: design.replace(ALL_AES, ""),
)
def test_the_drbg_against_openssls(run, design):
    chosen = point(DRBG, *design.split())
    exercises = chosen.algorithm.exercises(random.Random(0), chosen.params)
    assert errors(run(chosen, exercises, replace(ROUGH, call_cycles=500_000))) == []


KEYS = r"""
#include "cdse_pka.h"
#include "cdse_program.h"

int main(void)
{
    static cdse_private_key key;
    uint8_t bytes[32];
    if (cdse_generate_key(&key, &cdse_x25519, bytes))
        return 1;
    cdse_output(bytes, 32);
    for (int request = 0; request < 256; request++) {
        if (cdse_random_bytes(bytes, 32))
            return 2;
    }
    cdse_output(bytes, 32);
    return 0;
}
"""


@pytest.mark.full
def test_a_program_makes_a_key_and_the_drbg_is_reseeded(cli):
    source = Conditioned("sha-256", noise.samples())
    drbg = OpenSslDrbg(source.read(48))
    public_key = DH.import_x25519_private_key(drbg.generate(32)).public_key()
    for _ in range(255):
        drbg.generate(32)
    drbg.reseed(source.read(48))
    expected = public_key.export_key(format="raw") + drbg.generate(32)
    Path("main.c").write_text(KEYS)
    Path("c.yaml").write_text(
        f"workload: {{program: {{sources: [main.c], expected: {expected.hex()}}}}}\n"
        "designs: [{engines: {trng: {coupling: mmio}, aes: {coupling: [software, tight]}}}]\n"
        "synthesis: {target: none}\n"
    )
    finished = cli("sweep", "c.yaml", "--out=out")
    assert (finished.status, "shows no entropy" in finished.out) == (0, True)


@pytest.mark.full
def test_the_figures(cli):
    keys = "workload.algorithm=trng", "workload.bytes=1k", "coupling=mmio"
    options = (f"--set={each}" for each in (*keys, "core.conditioner=sha-256,automaton"))
    assert cli("sweep", *options, "--out=out").status == 0
    points = cryptodse.load_results("out").points
    assert [(each.metrics.cycles, each.metrics.luts) for each in points] == [
        (275_875, 1776),
        (11_204, 344),
    ]


def test_a_bundle_has_oscillators_that_survive_synthesis(cli, cache):
    options = "--coupling=mmio", f"--set={AUTOMATON}", "--name=acme", "--out=ip"
    assert cli("generate", "trng", *options).status == 0
    sources = " ".join(map(str, Path("ip/rtl").iterdir()))
    assert not any("noise_model" in each.read_text() for each in Path("ip/rtl").iterdir())
    script = f"read_verilog {sources}; synth -flatten -top acme_ip; select -count t:acme_ring_gate"
    log = subprocess.run(
        [cache.tools.yosys.path, "-p", script], capture_output=True, text=True, check=True
    ).stdout
    assert re.findall(r"(\d+) objects", log) == ["80"]

    simulated = [each for each in sources.split() if "noise" not in each]
    lint = [cache.tools.verilator.path, "--lint-only", "--top-module", "acme_ip"]
    subprocess.run([*lint, *simulated, "ip/sim/acme_noise_source.v"], check=True)
