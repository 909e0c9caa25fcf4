"""Firmware on the real CPU, with each coupling."""

import random
from dataclasses import replace

import pytest

from cryptodse.errors import StageError
from cryptodse.firmware.compile import Compile
from cryptodse.interfaces.calls import Buffer, Call, CallSequence, Exercise, Status
from cryptodse.interfaces.params import Params
from cryptodse.kinds.hashing.exercises import Script, interleaved
from cryptodse.kinds.hashing.request import HashRequest
from cryptodse.primitives.keccak.algorithms import ALGORITHMS
from cryptodse.sim.memory_timing import MemoryTiming
from cryptodse.verify.exercising import CALM
from cryptodse.verify.probe import Probe
from tb.designs import point
from tb.faulty import MuteProbe
from tb.runs import ROUGH, errors, full

HASHES = ALGORITHMS[:-1]
SHA3_384, SHA3_512, SHAKE128, PERMUTATION = (ALGORITHMS[n] for n in (2, 3, 4, 6))
ZBB = "system.isa=rv32imc_zbb"


class HundredNops(Probe):
    def driver(self, params):
        return {"nops.S": ".globl cdse_nops\n.balign 4\ncdse_nops:\n" + "nop\n" * 100 + "ret\n"}


def timed(algorithm, size):
    request = HashRequest(random.Random(size).randbytes(size))
    return Exercise(f"{size} bytes", algorithm.call_sequence(request), algorithm.reference(request))


@pytest.mark.parametrize(
    "design",
    [
        "mmio",
        "coprocessor",
        "dma",
        "dma dma.completion=interrupt",
        "dma core.offload=permutation",
    ],
)
def test_every_algorithm_under_stalls_and_interrupts(run, design):
    rng = random.Random(design)
    exercises = [
        exercise for algorithm in ALGORITHMS for exercise in algorithm.exercises(rng, Params())
    ]
    exercises += [interleaved(HASHES, rng, steps=60) for _ in range(4)]
    outcomes = run(point("sha3-256", *design.split()), exercises, ROUGH)
    assert errors(outcomes) == []
    assert sum(outcome.stray_interrupts for outcome in outcomes) > 500


@pytest.mark.parametrize("coupling", ["software", "tight"])
def test_software_sponge_under_stalls(run, coupling):
    rng = random.Random(coupling)
    algorithms = [SHAKE128 if coupling == "software" else SHA3_512, PERMUTATION]
    exercises = [
        exercise for algorithm in algorithms for exercise in algorithm.exercises(rng, Params())
    ]
    exercises.append(interleaved(HASHES, rng))
    conditions = ROUGH if coupling == "tight" else replace(CALM, stall_seed=1)
    assert errors(run(point("sha3-256", coupling), exercises, conditions)) == []


@pytest.mark.parametrize("firmware", ["portable", "tuned"])
@pytest.mark.parametrize("coupling", ["software", full("tight")])
def test_every_permutation_is_right_and_gains_from_zbb(run, coupling, firmware):
    script = Script(random.Random(0))
    for algorithm in HASHES:
        script.hash(algorithm, script.message(11))
    exercises = [script.exercise("the family"), timed(PERMUTATION, 200)]
    plain = run(point("sha3-256", coupling, f"firmware={firmware}"), exercises)
    with_zbb = run(point("sha3-256", coupling, f"firmware={firmware}", ZBB), exercises)
    assert errors(plain + with_zbb) == []
    assert with_zbb[0].cycles < plain[0].cycles


@pytest.mark.parametrize("coupling", ["dma", full("mmio"), full("coprocessor")])
def test_a_core_that_interleaves_input_and_output(run, coupling):
    chosen = point("mix", coupling)
    exercises = chosen.algorithm.exercises(random.Random(0), Params())
    for conditions in (CALM, ROUGH, replace(CALM, memory=MemoryTiming(3))):
        assert errors(run(chosen, exercises, conditions)) == []


def test_cycles_count_the_time_that_the_cpu_sleeps(run):
    words, delay = 50, 20
    cycles = {}
    for slowness in (0, delay):
        chosen = point("mix", "dma", "dma.completion=interrupt", f"core.delay={slowness}")
        (outcome,) = run(chosen, [timed(chosen.algorithm, 4 * words)])
        cycles[slowness] = outcome.cycles
    assert cycles[delay] > words * delay > 2 * cycles[0]


def test_cycles_of_a_call_are_those_of_the_pipeline(run):
    """From the CPU's manual: a jump takes two cycles, and so does the return."""
    chosen = point("mix", "mmio", primitive=HundredNops())
    sequence = CallSequence((Call("cdse_nops", (0,)),))
    for wait_states in (0, 5):
        (outcome,) = run(
            chosen, [Exercise("", sequence, b"")], replace(CALM, memory=MemoryTiming(wait_states))
        )
        assert outcome.cycles == 2 + 100 + 2


def test_each_wait_state_delays_each_transfer(run):
    exercise = timed(SHA3_384, 1040)
    chosen = point("sha3-384", "dma")
    cycles = [
        run(chosen, [exercise], replace(CALM, memory=MemoryTiming(n)))[0].cycles for n in (10, 11)
    ]
    words = (1040 + 48) // 4
    assert words - 60 < cycles[1] - cycles[0] < words + 30  # reads run ahead during permutations


def test_a_context_is_saved_only_on_a_real_switch(run):
    script = Script(random.Random(0))
    first, second = script.init(SHA3_384), script.init(SHA3_384)
    for context in (first, first, first, second, first):
        script.update(context, 8)
    (outcome,) = run(point("sha3-384", "dma"), [script.exercise("")])
    *_, staying, _, switching = outcome.call_cycles
    assert switching > staying + 2 * 51


def test_the_cpu_loses_write_backs_without_the_fix(run):
    chosen, exercises = point("sha3-384", "tight"), [timed(SHA3_384, 10)]
    stalls = replace(CALM, stall_seed=1)
    assert errors(run(chosen, exercises, stalls)) == []
    assert errors(run(chosen, exercises, CALM, cpu_fixed=False)) == []
    (problem,) = errors(run(chosen, exercises, stalls, cpu_fixed=False))
    assert "differs from the reference" in problem


def test_a_stuck_core_gives_an_error_and_no_hang(run):
    chosen = point("mix", "dma", primitive=MuteProbe())
    (problem,) = errors(run(chosen, [timed(chosen.algorithm, 16)]))
    assert "cdse_probe returned CDSE_ERROR_ENGINE" in problem


@pytest.mark.parametrize("completion", ["poll", "interrupt"])
def test_dma_to_an_unmapped_address_fails_that_context_alone(run, completion):
    script = Script(random.Random(0))
    bystander, victim = script.init(SHA3_384), script.init(SHA3_384)
    script.update(bystander, 21)
    script.call("hash_update", victim.memory, 0x2000_0000, 64, returns=Status.ERROR_ENGINE)
    script.call("hash_update", victim.memory, script.message(4), 4, returns=Status.ERROR_STATE)
    arguments = (SHA3_384.symbol, script.message(9), 9, 0, 48)
    script.call("hash", *arguments, returns=Status.ERROR_ENGINE)
    script.final(bystander)
    chosen = point("sha3-384", "dma", f"dma.completion={completion}")
    assert errors(run(chosen, [script.exercise("")], ROUGH)) == []


def test_faults_of_the_firmware_are_named(run):
    short = Buffer("short", 44)
    overrun = Call("cdse_hash", (SHA3_384.symbol, short, 0, short, 48))
    null_read = Call("cdse_hash", (SHA3_384.symbol, 0, 64, Buffer("out", 48), 48))
    exercises = [Exercise("", CallSequence((call,)), b"") for call in (overrun, null_read)]
    overwritten, trapped = errors(run(point("sha3-384", "mmio"), exercises))
    assert "overwritten at byte 44 of 'short'" in overwritten
    assert "trapped: bus error on a load" in trapped


def test_an_algorithm_that_is_not_built_in_does_not_link(cache):
    design = point("sha3-256", "dma", "core.algorithms=sha3-256").design
    with pytest.raises(StageError, match="does not define cdse_shake128"):
        cache.get(Compile(design, frozenset({"cdse_hash", "cdse_shake128"})))
