"""NIST's vectors: a sample of each file, and in `nox -s full` all of them."""

import re

import pytest

from cryptodse.synth.technology import Technology
from cryptodse.verify.known_answers import vector_check
from tb.designs import STREAMING, everything_for, point, subject
from tb.nist import FILES, NIST
from tb.runs import errors, workload_of

KNOWN_ANSWERS = [(name, path) for name, path in FILES if "Monte" not in path.name]
# Each algorithm's last file, and each kind of file once.
SAMPLED = sorted(
    {
        *{name: (name, path) for name, path in FILES}.values(),
        *{re.sub(r"\d{3}", "", str(path)): (name, path) for name, path in FILES}.values(),
    }
)
# XTS's files have such cases, and RFC 4231 has keys that a driver must hash first.
FAIR_REASONS = ("not whole bytes", "not in the sample", "this core needs firmware")


def file_names(value):
    return getattr(value, "stem", None)


@pytest.fixture
def check(cache, tmp_path):
    def check(algorithm, coupling, path, sample=None, **options):
        chosen = subject(algorithm, coupling, *everything_for(algorithm, coupling), **options)
        (finding,) = vector_check(chosen, path, sample).run(cache, tmp_path)
        print(f"{path.name} on {chosen.name}: {finding.summary}")
        assert finding.problems == []
        assert int(finding.summary.partition(" passed, 0 failed")[0]) > 0
        reasons = re.findall(r"\d+: ([^;)]*)", finding.summary)
        assert all(reason.startswith(FAIR_REASONS) for reason in reasons)

    return check


@pytest.mark.parametrize(("algorithm", "path"), SAMPLED, ids=file_names)
def test_a_sample_on_the_core(check, algorithm, path):
    check(algorithm, "core", path, sample=2 if "Monte" in path.name else 12)


@pytest.mark.parametrize(
    ("algorithm", "coupling", "name"),
    [
        *(("shake256", c, "hashes/SHAKE/SHAKE256VariableOut.rsp") for c in (*STREAMING, "tight")),
        ("hmac-sha-512", "dma", "HMAC/rfc-4231-sha512.txt"),
        ("aes-256-gcm", "dma", "ciphers/AES/GCM/gcmDecrypt256.rsp"),
        ("aes-192-ccm", "software", "ciphers/AES/CCM/DVPT192.rsp"),
    ],
)
def test_a_sample_on_the_system(check, algorithm, coupling, name):
    check(algorithm, coupling, NIST / name, sample=12)


@pytest.mark.full
@pytest.mark.parametrize(("algorithm", "path"), FILES, ids=file_names)
def test_every_case_on_the_core(check, algorithm, path):
    check(algorithm, "core", path)


@pytest.mark.full
@pytest.mark.parametrize("coupling", [*STREAMING, "tight", "software"])
@pytest.mark.parametrize(("algorithm", "path"), KNOWN_ANSWERS, ids=file_names)
def test_every_case_on_the_system(check, algorithm, path, coupling):
    # On the CPU, each of these files takes some hundred million cycles.
    slow = coupling not in STREAMING and ("Long" in path.name or "gcm" in path.name)
    check(algorithm, coupling, path, sample=(4 if "Long" in path.name else 200) if slow else None)


@pytest.mark.full
@pytest.mark.parametrize(
    ("algorithm", "name"),
    [
        ("sha3-256", "hashes/SHA3/SHA3_256ShortMsg.rsp"),
        ("sha-256", "hashes/SHA2/SHA256ShortMsg.rsp"),
        ("aes-128-gcm", "ciphers/AES/GCM/gcmDecrypt128.rsp"),
    ],
)
def test_the_netlist_whose_luts_are_counted(cache, tmp_path, algorithm, name):
    chosen = subject(algorithm, "dma", netlist=Technology("xcup"))
    (finding,) = vector_check(chosen, NIST / name, sample=200).run(cache, tmp_path)
    assert finding.problems == []
    assert int(finding.summary.split()[0]) > 60


@pytest.mark.full
@pytest.mark.parametrize(
    ("algorithm", "sizes"),
    [
        ("shake128", {"bytes": (16 << 20) - 1, "output_bytes": (16 << 20) - 1}),
        ("aes-128-gcm", {"bytes": (8 << 20) - 1, "aad_bytes": (8 << 20) - 1}),
    ],
    ids=["shake128", "aes-128-gcm"],
)
def test_the_largest_payloads(run, algorithm, sizes):
    """Only these take the length counters through their upper bits."""
    chosen = point(algorithm, "dma", *(f"workload.{key}={size}" for key, size in sizes.items()))
    assert errors(run(chosen, [workload_of(chosen)])) == []
