"""CAVP's and the RFCs' vectors for the public-key algorithms."""

import re
from dataclasses import replace

import pytest

from cryptodse.files import UserFile
from cryptodse.interfaces.calls import Exercise, Status
from cryptodse.kinds.public_key.request import PublicKeyRequest
from cryptodse.vectors.cases import Vector
from cryptodse.vectors.files import read_cases
from cryptodse.verify.exercising import CALM
from cryptodse.verify.known_answers import vector_check
from tb.nist import NIST
from tb.pka import pka_point, pka_subject
from tb.runs import errors, full

FOLDER = NIST / "asymmetric"
KAS = "ECDH/KASValidityTest_ECCStaticUnified_NOKC_ZZOnly_{}.fax"
ECDSA = [
    f"ECDSA/FIPS_186-3/{name}" for name in ("SigVer.rsp", "SigGen.txt", "KeyPair.rsp", "PKV.rsp")
]
RSA = "RSA/FIPS_186-2/Sig{}"
FILES = [
    ("x25519", "X25519/rfc7748.txt"),
    *((f"ecdh-p{bits}", KAS.format(role)) for bits in (256, 384) for role in ("init", "resp")),
    *((f"ecdsa-p{bits}", name) for bits in (256, 384) for name in ECDSA),
    *(
        (f"rsa-{bits}-{padding}", RSA.format(name.format(tag)))
        for padding, tag in {"pkcs1": "15", "pss": "PSS"}.items()
        for name in ("Ver{}_186-3.rsp", "Gen{}_186-2.txt")
        for bits in (1024, 2048, 3072, 4096)
    ),
]
# The ones that CI runs a sample of.
SAMPLED = [FILES[0], FILES[1], FILES[5], ("rsa-1024-pss", RSA.format("GenPSS_186-2.txt"))]


def file_names(value):
    return value.rpartition("/")[2][-24:] if isinstance(value, str) else None


@pytest.mark.parametrize(
    ("algorithm", "name"),
    [each if each in SAMPLED else full(*each) for each in FILES],
    ids=file_names,
)
def test_a_files_cases_are_read_as_the_reference_judges_them(algorithm, name):
    scheme = pka_point(algorithm, "dma").algorithm
    vectors = [each for each in read_cases(scheme, FOLDER / name) if isinstance(each, Vector)]
    assert len(vectors) >= 3
    for vector in vectors:
        request = replace(vector.request, claimed=None)
        assert scheme.status_of(request) == scheme.status_of(vector.request), str(vector.record)
        assert scheme.reference(request) == vector.expected, str(vector.record)


def checked(cache, folder, algorithm, design, path, sample=None):
    (finding,) = vector_check(pka_subject(algorithm, design), path, sample).run(cache, folder)
    return finding


@pytest.mark.parametrize(
    ("algorithm", "name", "design"),
    [*((*each, "dma") for each in SAMPLED[2:]), *(full(*each, "core") for each in SAMPLED[:3])],
    ids=file_names,
)
def test_a_sample(cache, tmp_path, algorithm, name, design):
    finding = checked(cache, tmp_path, algorithm, design, FOLDER / name, sample=2)
    assert (finding.problems, finding.summary[:18]) == ([], "2 passed, 0 failed")


@pytest.mark.full
@pytest.mark.parametrize(("algorithm", "name"), FILES, ids=file_names)
def test_every_case(cache, tmp_path, algorithm, name):
    """A signature with a long key takes millions of cycles, so those files are sampled."""
    sample = 2 if "Gen" in name and algorithm.startswith(("rsa-3", "rsa-4")) else None
    finding = checked(cache, tmp_path, algorithm, "dma", FOLDER / name, sample)
    assert finding.problems == []
    assert int(finding.summary.split()[0]) >= 2


@pytest.mark.parametrize("design", [full("core"), "dma"])
def test_a_wrong_verdict_in_a_file_fails(cache, tmp_path, design):
    text = (FOLDER / ECDSA[0]).read_text().partition("[P-256,SHA-256]")[2]
    (tmp_path / "wrong.rsp").write_text(
        "[P-256,SHA-256]" + text.partition("Result = F")[0] + "Result = P"
    )
    (problem,) = checked(cache, tmp_path, "ecdsa-p256", design, tmp_path / "wrong.rsp").problems
    assert "wrong.rsp:3" in problem


@pytest.mark.parametrize("bits", [256, full(384)])
def test_rfc_6979s_signatures(run, bits):
    chosen = pka_point(f"ecdsa-p{bits}", "dma")
    scheme, text = (
        chosen.algorithm,
        (FOLDER / "ECDSA/RFC6979/evppkey_ecdsa_rfc6979.txt").read_text(),
    )
    pem = text.partition(f"PrivateKey=P-{bits}_PRIV")[2].partition("PublicKey=")[0]
    private_key, _ = scheme.read_key(UserFile.holding("key", pem.encode()))
    case = rf'DigestSign = SHA{bits}\nKey = P-{bits}_PRIV\n.*\nInput = "(\w+)"\nOutput = (\w+)'
    exercises = []
    for message, der in re.findall(case, text):
        request = PublicKeyRequest(message.encode(), "sign", private_key, claimed=Status.OK)
        signature = scheme.read_signature(UserFile.holding("signature", bytes.fromhex(der)))
        exercises.append(Exercise(message, scheme.call_sequence(request), signature))
    assert [each.name for each in exercises] == ["sample", "test"]
    assert errors(run(chosen, exercises, replace(CALM, call_cycles=scheme.call_cycles))) == []
