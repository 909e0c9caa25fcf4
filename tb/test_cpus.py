"""Each CPU besides the default: the API over every coupling, its caches, and its offload port."""

import hashlib
import random
from dataclasses import dataclass, replace
from types import SimpleNamespace

import pytest

from cryptodse.couplings.coprocessor import Coprocessor
from cryptodse.cpus.cva6.adapter import Cva6Adapter
from cryptodse.cpus.cva6.cpu import Cva6
from cryptodse.cpus.vexriscv.cpu import VexRiscv
from cryptodse.firmware.activity import Activity
from cryptodse.interfaces.calls import Buffer, Call, CallSequence, Exercise, Symbol
from cryptodse.registry import built_in
from cryptodse.sim.memory_timing import MemoryTiming
from cryptodse.verify.checks import checks_of
from cryptodse.verify.exercising import CALM
from cryptodse.verify.subject import Subject
from tb.designs import ALL_AES, ALL_SHA2, point, subject
from tb.runs import ROUGH, errors, full

IBEX = "system.cpu=ibex system.fetch_wait_states=2 system.icache_bytes=256"
VEXRISCV = "system.cpu=vexriscv"
CVA6 = "system.cpu=cva6"
WRITE_BACK = f"{CVA6} system.data_cache=write-back"
FEW = ("sha3-256", "sha-256", "hmac-sha-256", "aes-128-gcm")
MANY = (
    *("sha3-256", "shake128", "keccak-f1600", "sha-224", "sha-512", "hmac-sha-256", "hmac-sha-384"),
    *("aes-128-ecb", "aes-192-cbc", "aes-256-ctr", "aes-128-gcm", "aes-192-ccm", "aes-256-xts"),
    "aes-128-cmac",
)
# The couplings of Keccak, SHA-2 and AES. One model then tries three at once.
IN_CI = {
    IBEX: "mmio dma software",
    VEXRISCV: "coprocessor dma tight",
    CVA6: "coprocessor dma tight",
}


def chip(system, couplings, algorithms=FEW):
    engines = dict(zip(("keccak", "sha2", "aes"), couplings.split(), strict=True))
    settings = [f"engines.{family}.coupling={name}" for family, name in engines.items()]
    for family in ("sha2", "aes"):
        if engines[family] != "software":
            held = ",".join(each for each in algorithms if family_of(each) == family)
            settings.append(f"engines.{family}.core.algorithms={held}")
    if engines["sha2"] == "dma":
        settings.append("engines.sha2.dma.completion=interrupt")
    lead = next(name for name in algorithms if engines[family_of(name)] != "software")
    chosen = point(lead, None, *system.split(), *settings)
    engines = [*chosen.design.engines]
    for name in algorithms:
        if family_of(name) not in [each.primitive.name for each in engines]:
            engines += point(name, "software", *system.split()).design.engines
    return SimpleNamespace(
        design=replace(chosen.design, engines=tuple(engines)), params=chosen.params
    )


def family_of(algorithm):
    return built_in().algorithms[algorithm][0].name


def exercises_of(chosen, name, every=1):
    (engine,) = (each for each in chosen.design.engines if each.primitive.name == family_of(name))
    return built_in().algorithms[name][1].exercises(random.Random(0), engine.params)[::every]


def with_cpu(chosen, cpu):
    host = replace(chosen.design.host, cpu=cpu)
    return SimpleNamespace(design=replace(chosen.design, host=host), params=chosen.params)


def memory_of(chosen):
    return replace(MemoryTiming.of(chosen.params), warm=False)


@pytest.mark.parametrize("system", IN_CI)
def test_three_engines_under_stalls_and_interrupts(run, system):
    chosen = chip(system, IN_CI[system])
    exercises = [each for name in FEW for each in exercises_of(chosen, name, every=4)]
    assert errors(run(chosen, exercises, replace(ROUGH, memory=memory_of(chosen)))) == []


@pytest.mark.full
@pytest.mark.parametrize(
    ("system", "couplings"),
    [
        (f"{IBEX} system.isa=rv32imc_zbb", "software software dma"),
        (f"{IBEX} system.bus_bits=128 system.bus=axi", "dma mmio mailbox"),
        (f"{VEXRISCV} system.memory_latency=5", "software software rocc"),
        (VEXRISCV, "tight tight mmio"),
        (f"{VEXRISCV} system.bus_bits=64", "mailbox dma coprocessor"),
        (CVA6, "tight tight tight"),
        (f"{CVA6} system.memory_latency=5", "rocc mailbox dma"),
        (f"{CVA6} system.isa=rv64imac_zbb", "software mmio software"),
        (f"{WRITE_BACK} system.bus_bits=128 system.bus=axi", "mmio dma mailbox"),
        (WRITE_BACK, "coprocessor software rocc"),
    ],
)
def test_every_kind_of_algorithm_over_every_coupling(run, system, couplings):
    chosen = chip(system, couplings, MANY)
    exercises = []
    for name in MANY:
        (engine,) = (e for e in chosen.design.engines if e.primitive.name == family_of(name))
        exercises += exercises_of(chosen, name, every=1 if engine.coupling.has_core else 3)
    assert errors(run(chosen, exercises, replace(ROUGH, memory=memory_of(chosen)))) == []


@pytest.mark.full
@pytest.mark.parametrize(
    "design",
    [
        f"sha3-256 dma {IBEX}",
        f"sha3-256 rocc {VEXRISCV}",
        f"sha3-256 tight {VEXRISCV}",
        f"sha3-256 coprocessor {CVA6}",
        f"sha-256 tight {CVA6}",
    ],
)
def test_the_kit_finds_no_breach_of_a_protocol(cache, tmp_path, design):
    (check,) = checks_of(subject(*design.split()), "protocols")
    assert [each.problems for each in check.run(cache, tmp_path)] == [[]]


@pytest.mark.parametrize(
    "design", ["sha3-256", full(f"sha-256 {ALL_SHA2}"), full(f"aes-128-ecb {ALL_AES}")]
)
def test_the_rv64_instructions_equal_their_models(cache, tmp_path, design):
    algorithm, *settings = design.split()
    (check,) = checks_of(subject(algorithm, "tight", CVA6, *settings), "directed")
    assert [each.problems for each in check.run(cache, tmp_path)] == [[]]


# Caches


def read_before_and_after(size):
    """The CPU has the digest's lines in its cache while the engine writes them."""
    message, digest, seen = bytes(range(size)), Buffer("digest", 32), Buffer("seen", 32)
    look = Call("memcpy", (seen, digest, 32), returns=None)
    hashing = Call(
        "cdse_hash", (Symbol("cdse_sha_256"), Buffer.holding("in", message), size, digest, 32)
    )
    sequence = CallSequence((look, hashing, look), outputs=(seen,))
    return Exercise("a digest", sequence, hashlib.sha256(message).digest())


NO_UPKEEP = "".join(f"#undef CDSE_CACHE_{hook}\n" for hook in ("LINE_BYTES", "CLEAN", "INVALIDATE"))


@dataclass(frozen=True)
class _CarelessVexRiscv(VexRiscv):
    def hooks(self):
        return super().hooks() + NO_UPKEEP


@dataclass(frozen=True)
class _CarelessCva6(Cva6):
    def hooks(self):
        return super().hooks() + NO_UPKEEP


@pytest.mark.parametrize(
    ("system", "careless"),
    [
        (VEXRISCV, _CarelessVexRiscv()),
        (CVA6, _CarelessCva6()),
        full(WRITE_BACK, _CarelessCva6(writes_back=True)),
    ],
)
def test_without_upkeep_the_cpu_reads_stale_data(run, system, careless):
    chosen = chip(system, "coprocessor dma tight")
    (right,) = run(chosen, [read_before_and_after(40)])
    assert errors([right]) == []
    assert sum(n for what, n in right.spent.items() if what.activity == Activity.UPKEEP) > 40
    (problem,) = errors(run(with_cpu(chosen, careless), [read_before_and_after(40)]))
    assert "a5a5a5a5" in problem.replace(" ", "")  # what the buffer held before


@pytest.mark.full
def test_cva6_drops_its_whole_cache_for_a_long_output(run):
    chosen = chip(f"{CVA6} system.memory_latency=5", "rocc mailbox dma", MANY)
    output, seen = Buffer("output", 600), Buffer("seen", 600)
    look = Call("memcpy", (seen, output, 600), returns=None)
    hashing = Call("cdse_hash", (Symbol("cdse_shake128"), output, 0, output, 600))
    sequence = CallSequence((look, hashing, look), outputs=(seen,))
    assert errors(run(chosen, [Exercise("", sequence, hashlib.shake_128().digest(600))])) == []


@pytest.mark.parametrize("system", [VEXRISCV, full(CVA6)])
@pytest.mark.parametrize(
    ("algorithm", "firmware", "leaks"),
    [
        ("aes-128-ecb", "tuned", True),
        ("aes-128-gcm", "constant-time", False),
        ("sha-256", "", False),
    ],
)
def test_with_caches_only_table_based_aes_leaks(
    cache, tmp_path, system, algorithm, firmware, leaks
):
    chosen = chip(system, "coprocessor dma tight")
    workload = point(algorithm, "software", system, f"firmware={firmware or 'tuned'}")
    slot = [each.primitive.name for each in chosen.design.engines].index(family_of(algorithm))
    design, slot = (workload.design, 0) if firmware else (chosen.design, slot)
    checked = Subject(design, workload.algorithm, workload.workload, slot=slot)
    (check,) = checks_of(checked, "constant-time")
    (finding,) = check.run(cache, tmp_path)
    assert bool(finding.problems) == leaks
    assert all("cycles depend on the data" in each for each in finding.problems)


def copying(size):
    data, copy = Buffer.holding("in", bytes(size)), Buffer("copy", size)
    return Exercise(
        "", CallSequence((Call("memcpy", (copy, data, size), None),), (copy,)), bytes(size)
    )


@pytest.mark.parametrize(("system", "line_bytes"), [(VEXRISCV, 32), (CVA6, 16)])
def test_each_line_that_is_missed_costs_the_latency_and_a_warm_one_nothing(run, system, line_bytes):
    chosen = chip(system, "coprocessor dma tight")

    def for_another_kibibyte(latency, warm):
        conditions = replace(CALM, memory=MemoryTiming(latency=latency, warm=warm))
        short, long = run(chosen, [copying(512), copying(1536)], conditions)
        return long.cycles - short.cycles

    lines = 1024 // line_bytes
    assert for_another_kibibyte(50, False) - for_another_kibibyte(40, False) == 10 * lines
    assert for_another_kibibyte(50, True) - for_another_kibibyte(40, True) < 10 * lines / 4


def test_a_bus_error_that_the_cpu_ignores_still_fails_the_run(run):
    chosen = chip(VEXRISCV, "coprocessor dma tight")
    from_null = CallSequence((Call("memcpy", (Buffer("copy", 4), 0, 4), None),))
    (problem,) = errors(run(chosen, [Exercise("null", from_null, b"")]))
    assert "the CPU got a bus error near" in problem


# CVA6's repeated instructions


class _FencedCoprocessor(Coprocessor):
    """A fence flushes the push that follows it, which CVA6 has already offered."""

    def transport(self, engine, slot):
        files = super().transport(engine, slot)
        fenced = files["coprocessor.h"].replace("(INSN_PUSH_PAIR", '("fence\\n" INSN_PUSH_PAIR')
        return files | {"coprocessor.h": fenced}


@dataclass(frozen=True)
class _UnguardedCva6(Cva6):
    def adapter(self, design):
        bits = design.operand_bits
        return Cva6Adapter(
            instructions=design.instructions, stateful=[], operand_bits=bits, may_wait=True
        )


@pytest.mark.parametrize("guarded", [True, full(False)])
def test_only_the_guard_keeps_cva6_from_pushing_twice(run, guarded):
    chosen = chip(CVA6, "coprocessor dma tight")
    keccak, *others = chosen.design.engines
    fenced = replace(keccak, coupling=_FencedCoprocessor())
    chosen.design = replace(chosen.design, engines=(fenced, *others))
    sha3 = built_in().algorithms["sha3-256"][1]
    hashing = sha3.exercise("", sha3.request(point("sha3-256", "mmio").workload, random.Random(0)))
    outcomes = run(chosen if guarded else with_cpu(chosen, _UnguardedCva6()), [hashing])
    assert bool(errors(outcomes)) != guarded


# Flash


def test_each_word_from_flash_costs_its_wait_states_until_it_is_cached(run):
    """memcpy's loop fits the cache, and reads no constant."""
    cached = chip(IBEX, IN_CI[IBEX])

    def for_another_kibibyte(chosen, waits):
        conditions = replace(CALM, memory=MemoryTiming(fetch_wait_states=waits))
        short, long = run(chosen, [copying(512), copying(1536)], conditions)
        return long.cycles - short.cycles

    assert for_another_kibibyte(cached, 20) == for_another_kibibyte(cached, 0)
    plain = point("sha-256", "software", "system.fetch_wait_states=1")
    per_wait_state = for_another_kibibyte(plain, 21) - for_another_kibibyte(plain, 20)
    # A pass moves 16 bytes with 8 accesses and 4 other instructions, of 2 or 4 bytes each.
    assert 6 * 64 <= per_wait_state <= 14 * 64
    assert per_wait_state % 64 == 0


def test_constants_are_in_flash_too_and_cannot_be_written(run):
    chosen = chip(IBEX, IN_CI[IBEX])
    constant, copy = Symbol("memcpy"), Buffer("copy", 64)

    def ran(to, source, size, waits):
        sequence = CallSequence((Call("memcpy", (to, source, size), None),))
        memory = MemoryTiming(fetch_wait_states=waits)
        return run(chosen, [Exercise("", sequence, b"")], replace(CALM, memory=memory))[0]

    def for_eight_more_words(waits):
        return ran(copy, constant, 64, waits).cycles - ran(copy, constant, 32, waits).cycles

    assert for_eight_more_words(30) - for_eight_more_words(20) == 8 * 10
    assert "bus error on a store" in str(ran(constant, copy, 4, 1))
