"""The pyuvm benches on each core and coupling, and on cores that they must fail."""

import pytest

from cryptodse.verify.checks import checks_of
from tb import faulty
from tb.designs import ALL_AES, ALL_SHA2, STREAMING, subject
from tb.runs import full


@pytest.fixture
def findings(cache, tmp_path):
    def findings(chosen, only=None):
        first = checks_of(chosen, only)[0]
        return {finding.check: finding for finding in first.run(cache, tmp_path)}

    return findings


LONGER = [
    "sha3-256 core core.algorithms=sha3-256,shake128",
    f"sha-256 core {ALL_SHA2}",
    "sha-256 core core.rounds_per_cycle=4",
    "hmac-sha-384 core core.rounds_per_cycle=2 core.input_buffer=true",
    f"aes-128-ecb core {ALL_AES}",
    "aes-256-xts core core.datapath_bits=32 core.sbox=composite",
    "aes-192-cbc core core.encrypt_only=true",
    "aes-128-gcm core core.ghash_digit_bits=2",
    "aes-128-gcm core core.ghash_digit_bits=32",
    *(f"aes-128-{mode} core" for mode in ("ecb", "ctr", "ccm", "cmac")),
    *(f"{algorithm} {c}" for algorithm in ("hmac-sha-256", "aes-128-gcm") for c in STREAMING),
    "sha3-512 core core.algorithms=sha3-512,shake128 system.bus_bits=128 core.input_buffer=true",
    "sha3-256 core core.input_buffer=true",
    "sha3-256 core core.input_buffer=true core.rounds_per_cycle=4 system.bus_bits=64",
    "sha3-256 core system.bus_bits=64",
    *(f"shake128 core core.algorithms=shake128,keccak-f1600 core.fold={n}" for n in (25, 50)),
    "aes-128-gcm core system.bus_bits=128",
    "mix dma system.bus_bits=64",
    "mix rocc system.bus_bits=128",
    "sha-256 mailbox",
    "aes-128-gcm mailbox system.bus_bits=128",
]


def unit(*arguments, marks=()):
    return pytest.param(subject(*arguments), id=" ".join(arguments)[:70], marks=marks)


@pytest.mark.parametrize(
    "chosen",
    [
        unit("sha3-256", "core", "core.offload=permutation", marks=pytest.mark.full),
        unit("sha3-256", "tight"),
        unit("sha-256", "tight", ALL_SHA2),
        unit("aes-128-ecb", "tight", ALL_AES),
        *(unit("mix", coupling) for coupling in STREAMING),
        unit("mix", "rocc", marks=pytest.mark.full),
        *(unit(*design.split(), marks=pytest.mark.full) for design in LONGER),
        *(unit("sha3-256", coupling, marks=pytest.mark.full) for coupling in STREAMING),
        *(
            unit("sha3-256", "core", f"core.rounds_per_cycle={n}", marks=pytest.mark.full)
            for n in (1, 2, 3, 4, 6)
        ),
    ],
)
def test_every_bench_passes_and_reaches_every_bin(findings, chosen):
    found = findings(chosen)
    assert {name: finding.problems for name, finding in found.items() if finding.problems} == {}
    assert {"directed", "back-to-back", "long", "reset", "hypothesis"} < set(found)
    assert min(found["coverage"].bins.values()) > 0
    print(found["coverage"].summary)


@pytest.mark.parametrize(
    ("primitive", "message"),
    [
        (faulty.LongInputProbe(), "differs from the reference"),
        (faulty.ShyProbe(), "o: stream.independent"),
        (faulty.HastyProbe(), "but the core declares a latency of 5"),
        (faulty.MuteProbe(), "hung"),
    ],
    ids=lambda value: "" if isinstance(value, str) else type(value).__name__,
)
def test_a_faulty_core_fails(findings, primitive, message):
    (problem,) = findings(subject("mix", "core", primitive=primitive), "directed")[
        "directed"
    ].problems
    assert message in problem


def test_a_fault_that_only_a_late_reset_shows_is_found(findings):
    chosen = subject("mix", "core", primitive=faulty.LateResetProbe())
    assert findings(chosen, "back-to-back")["back-to-back"].problems == []
    (problem,) = findings(chosen, "reset")["reset"].problems
    assert "differs from the reference" in problem


def test_a_fault_in_the_upper_bits_of_a_length_is_found(findings):
    chosen = subject("mix", "core", primitive=faulty.MiscountingProbe())
    (problem,) = findings(chosen, "long")["long"].problems
    assert "beats.words went from" in problem


def test_a_failure_shrinks_to_a_minimal_job(findings):
    chosen = subject("mix", "core", primitive=faulty.LongInputProbe())
    (problem,) = findings(chosen, "hypothesis")["hypothesis"].problems
    assert "in the job: mix: 21 bytes in" in problem
    assert ", 1 out [smooth]" in problem
    assert "among:" not in problem


@pytest.mark.parametrize("coupling", ["core", full("dma")])
def test_a_leaky_core_is_told_from_a_constant_time_one(findings, coupling):
    assert findings(subject("mix", coupling), "constant-time")["constant-time"].problems == []
    leaky = subject("mix", coupling, primitive=faulty.LeakyProbe())
    problems = findings(leaky, "constant-time")["constant-time"].problems
    assert problems
    assert all("cycles depend on the data" in problem for problem in problems)


@pytest.mark.parametrize("firmware", ["portable", "tuned"])
def test_keccak_in_software_is_constant_time(findings, firmware):
    chosen = subject("sha3-256", "software", f"firmware={firmware}")
    assert findings(chosen, "constant-time")["constant-time"].problems == []
