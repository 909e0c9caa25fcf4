"""ACVP files, made with hashlib and PyCryptodome and from NIST's CAVP files."""

import hashlib
import hmac
import json
import random
import re
import shlex
from pathlib import Path

import pytest
from Crypto.Cipher import AES
from Crypto.Hash import CMAC

from cryptodse.errors import UsageError
from tb.nist import NIST
from tb.runs import full
from tests.on_reference import aes_checkpoint, on_reference

KEY, IV, TEXT = bytes(range(16)), bytes(range(16, 32)), bytes(range(32, 80))
HASHES = [
    *((f"sha-{n}", f"SHA2-{n}", f"sha{n}") for n in (224, 256, 384, 512)),
    ("sha-512-256", "SHA2-512/256", "sha512_256"),
    *((f"sha3-{n}", f"SHA3-{n}", f"sha3_{n}") for n in (224, 256, 384, 512)),
]


def group(*tests, **fields):
    return {"testType": "AFT", **fields, "tests": list(tests)}


def vector_set(algorithm, *groups, **fields):
    """Numbers the groups from 1, and the tests from 1 through the whole set."""
    tests = [test for each in groups for test in each["tests"]]
    for name, members in (("tgId", groups), ("tcId", tests)):
        for number, member in enumerate(members, 1):
            member[name] = number
    return {"vsId": 7, "algorithm": algorithm, "revision": "1.0", **fields, "testGroups": groups}


def save(document, name="v.json"):
    Path(name).write_text(json.dumps(document, default=lambda data: data.hex().upper()))
    return Path(name)


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def check(algorithm, document, *, passed, failed, skipped=None):
    """`failed` has the end of each failure's place."""
    tally = on_reference(algorithm, save(document))
    assert [place.partition(", tcId ")[2] for place in tally.failed] == failed
    assert (tally.passed, tally.skipped) == (passed, skipped or {})


def spoiled(data):
    return data[:-1] + bytes([data[-1] ^ 1])


def with_a_wrong_one(outputs):
    return [{"md": each} for each in (*outputs[:-1], spoiled(outputs[-1]))]


@pytest.mark.parametrize(("algorithm", "acvp_name", "name"), HASHES)
def test_a_hash(algorithm, acvp_name, name):
    empty, digest = hashlib.new(name).digest(), hashlib.new(name, TEXT).digest()
    functional = group(
        {"len": 0, "msg": "00", "md": empty},
        {"len": 0, "msg": "", "md": empty},
        {"len": 384, "msg": TEXT, "md": digest},
        {"len": 384, "msg": TEXT, "md": spoiled(digest)},
        {"len": 383, "msg": TEXT, "md": digest},
    )
    large = group({"largeMsg": {"content": "AB"}, "md": digest}, testType="LDT")
    skipped = {"not whole bytes": 1, "a large data test (LDT), past the limit of 16 MiB": 1}
    document = vector_set(acvp_name, functional, large)
    check(algorithm, document, passed=3, failed=["4"], skipped=skipped)


@pytest.mark.parametrize(
    ("version", "size"), [("standard", 32), ("alternate", 20), ("alternate", 130)]
)
@pytest.mark.parametrize(("algorithm", "acvp_name", "name"), [HASHES[1], HASHES[6]])
def test_a_hashs_monte_carlo_test(algorithm, acvp_name, name, version, size):
    seed = c = random.Random(size).randbytes(size)
    digests = []
    for _ in range(3):
        a = b = c
        for _ in range(1000):
            message = c if name.startswith("sha3") else a + b + c
            if version == "alternate":
                message = (message + bytes(size))[:size]
            a, b, c = b, c, hashlib.new(name, message).digest()
        digests.append(c)
    test = {"msg": seed, "len": 8 * size, "resultsArray": with_a_wrong_one(digests)}
    document = vector_set(acvp_name, group(test, testType="MCT", mctVersion=version))
    check(algorithm, document, passed=2, failed=["1, resultsArray[2]"])


def test_an_alternate_test_of_sha3_that_does_not_pad():
    digest, digests = TEXT, []
    for _ in range(3):
        for _ in range(1000):
            digest = hashlib.sha3_256(digest).digest()
        digests.append(digest)
    test = {"msg": TEXT, "resultsArray": with_a_wrong_one(digests)}
    document = vector_set("SHA3-256", group(test, testType="MCT", mctVersion="alternate"))
    check("sha3-256", document, passed=2, failed=["1, resultsArray[2]"])


@pytest.mark.parametrize("bits", [128, 256])
def test_shake(bits):
    shake = getattr(hashlib, f"shake_{bits}")
    output, size, outputs = KEY, 40, []
    for _ in range(3):
        for _ in range(1000):
            output = shake((output + bytes(16))[:16]).digest(size)
            size = 3 + (256 * output[-2] + output[-1]) % 38
        outputs.append(output)
    chain = {"msg": KEY, "len": 128, "resultsArray": with_a_wrong_one(outputs)}
    document = vector_set(
        f"SHAKE-{bits}",
        group({"msg": TEXT, "len": 384, "outLen": bits, "md": shake(TEXT).digest(bits // 8)}),
        group(
            {"msg": KEY, "outLen": 1600, "md": shake(KEY).digest(200)},
            {"msg": KEY, "outLen": 1600, "md": spoiled(shake(KEY).digest(200))},
            {"msg": KEY, "outLen": 17, "md": shake(KEY).digest(3)},
            testType="VOT",
        ),
        group(chain, testType="MCT", minOutLen=17, maxOutLen=327),
    )
    failed = ["3", "5, resultsArray[2]"]
    check(f"shake{bits}", document, passed=4, failed=failed, skipped={"not whole bytes": 1})


@pytest.mark.parametrize("bits", [256, 384, 512])
def test_hmac(bits):
    mac = hmac.digest(KEY, TEXT, f"sha{bits}")
    inputs = {"key": KEY, "msg": TEXT}
    document = vector_set(
        f"HMAC-SHA2-{bits}",
        group(inputs | {"mac": mac[:10]}, inputs | {"mac": spoiled(mac[:10])}, macLen=80),
        group(inputs | {"mac": mac, "macLen": bits}, inputs | {"mac": "", "macLen": 0}),
    )
    skipped = {"length out of range": 1}
    check(f"hmac-sha-{bits}", document, passed=2, failed=["2"], skipped=skipped)


def test_cmac():
    right = {"key": KEY, "message": TEXT, "mac": CMAC.new(KEY, TEXT, AES).digest()[:8]}
    wrong = right | {"mac": spoiled(right["mac"])}
    verdicts = [each | {"testPassed": v} for each in (right, wrong) for v in (True, False)]
    document = vector_set(
        "CMAC-AES",
        group(right, wrong, direction="gen", macLen=64),
        group(*verdicts, direction="ver", macLen=64),
    )
    check("aes-128-cmac", document, passed=3, failed=["2", "4", "5"])


def both_directions(test, **fields):
    """In each direction, the test and then a copy with a wrong answer."""
    return (
        group(dict(test), test | {"ct": spoiled(test["ct"])}, direction="encrypt", **fields),
        group(dict(test), test | {"pt": spoiled(test["pt"])}, direction="decrypt", **fields),
    )


@pytest.mark.parametrize(
    ("mode", "options"),
    [("ECB", {}), ("CBC", {"iv": IV}), ("CTR", {"nonce": b"", "initial_value": IV})],
)
def test_a_cipher(mode, options):
    secret = AES.new(KEY, getattr(AES, f"MODE_{mode}"), **options).encrypt(TEXT)
    groups = both_directions({"key": KEY, "iv": IV, "pt": TEXT, "ct": secret})
    document = vector_set(f"ACVP-AES-{mode}", *groups)
    check(f"aes-128-{mode.lower()}", document, passed=2, failed=["2", "4"])


def test_counter_tests():
    inputs = {"key": KEY, "iv": b"\xff" * 16, "pt": bytes(32)}
    stream = AES.new(KEY, AES.MODE_ECB).encrypt(b"\xff" * 16 + bytes(16))
    fields = {"testType": "CTR", "direction": "encrypt"}
    document = vector_set(
        "ACVP-AES-CTR",
        group(inputs | {"ct": stream, "deferred": True}, incremental=True, **fields),
        group(inputs | {"deferred": True}, incremental=True, **fields),
        group(inputs | {"ct": stream}, incremental=False, **fields),
    )
    skipped = {"the answer is deferred to NIST's server": 1, "the counter counts down": 1}
    check("aes-128-ctr", document, passed=1, failed=[], skipped=skipped)


@pytest.mark.parametrize("direction", ["encrypt", "decrypt"])
@pytest.mark.parametrize(("mode", "iv"), [("ecb", {}), ("cbc", {"iv": IV})])
def test_a_ciphers_monte_carlo_test(mode, iv, direction):
    given, answer = ("pt", "ct") if direction == "encrypt" else ("ct", "pt")
    start = {"key": KEY, given: TEXT[:16], **iv}
    last = aes_checkpoint(KEY, TEXT[:16], decrypt=direction == "decrypt", **iv)
    test = start | {"resultsArray": [start | {answer: last}, start | {answer: spoiled(last)}]}
    chain = group(test, testType="MCT", direction=direction)
    document = vector_set(f"ACVP-AES-{mode.upper()}", chain)
    check(f"aes-128-{mode}", document, passed=1, failed=["1, resultsArray[1]"])
    test["key"] = IV
    with pytest.raises(UsageError, match="the inputs are not the test's"):
        on_reference(f"aes-128-{mode}", save(document))


@pytest.mark.parametrize(
    ("folder", "tweak_mode"), [("128hexstr", "hex"), ("dataunitseqno", "number")]
)
def test_xts(folder, tweak_mode):
    """PyCryptodome has no XTS, so this takes the first case of a CAVP file."""
    text = (NIST / f"ciphers/AES/XTS/tweak-{folder}/XTSGenAES128.rsp").read_text()
    first = dict(reversed(re.findall(r"^(\w+) = (\w+)", text, re.MULTILINE)))
    test = {name.lower(): bytes.fromhex(first[name]) for name in ("Key", "PT", "CT")}
    if tweak_mode == "hex":
        test |= {"tweakValue": first["i"], "dataUnitLen": 128}
    else:
        test["sequenceNumber"] = int(first["DataUnitSeqNumber"])
    several = test | {"pt": TEXT, "ct": TEXT, "dataUnitLen": 128}
    document = vector_set(
        "ACVP-AES-XTS",
        *both_directions(test, tweakMode=tweak_mode),
        group(several, direction="encrypt", tweakMode=tweak_mode),
    )
    skipped = {"a payload of several data units": 1}
    check("aes-128-xts", document, passed=2, failed=["2", "4"], skipped=skipped)


@pytest.mark.parametrize("mode", ["GCM", "CCM"])
def test_an_aead(mode):
    cipher = AES.new(KEY, getattr(AES, f"MODE_{mode}"), nonce=IV[:11], mac_len=12)
    secret, tag = cipher.update(b"aad").encrypt_and_digest(TEXT)
    right = {"key": KEY, "iv": IV[:11], "aad": b"aad"}
    right |= {"ct": secret, "tag": tag} if mode == "GCM" else {"ct": secret + tag}
    forged = right | {"aad": b"bad"}
    lengths = {"ivLen": 88, "aadLen": 24, "payloadLen": 384, "tagLen": 96}
    verdicts = group(
        forged | {"testPassed": False},
        right | {"testPassed": False},
        forged | {"testPassed": True, "pt": TEXT},
        direction="decrypt",
        **lengths,
    )
    groups = both_directions(right | {"pt": TEXT}, **lengths)
    document = vector_set(f"ACVP-AES-{mode}", *groups, verdicts)
    check(f"aes-128-{mode.lower()}", document, passed=3, failed=["2", "4", "6", "7"])


DIGEST = hashlib.sha3_256(b"abc").digest()


def prompt(algorithm="SHA3-256", **fields):
    tests = ({"len": 24, "msg": message, **fields} for message in (b"abc", b"abd"))
    return vector_set(algorithm, group(*tests))


def answers(count=2, **fields):
    """The second is wrong."""
    tests = [{"md": DIGEST} for _ in range(count)]
    return vector_set("SHA3-256", {"tests": tests}) | fields


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("both.json", None),
        ("pair", None),
        ("pair/prompt.json", None),
        ("projection", None),
        ("request", Path("response")),
    ],
)
def test_each_way_to_give_inputs_and_answers(path, expected):
    Path("pair").mkdir()
    Path("projection").mkdir()
    save([{"acvVersion": "1.0"}, prompt(md=DIGEST)], "both.json")
    save(prompt(), "pair/prompt.json")
    save(answers(), "pair/expectedResults.json")
    save(prompt(md=DIGEST), "projection/internalProjection.json")
    save([{"acvVersion": "1.0"}, prompt("SHA2-256") | {"vsId": 6}, prompt()], "request")
    save([answers(0, vsId=6, algorithm="SHA2-256"), answers()], "response")
    tally = on_reference("sha3-256", Path(path), expected)
    assert tally.passed == 1
    assert [place.endswith("tgId 1, tcId 2") for place in tally.failed] == [True]


@pytest.mark.parametrize("where", [[], full(["--coupling=dma"])], ids=["core", "dma"])
def test_a_failure_names_the_file_and_the_test_and_replays(cli, where):
    files = "--vectors", save(prompt()), "--expected", save(answers(), "a.json")
    finished = cli("verify", "sha3-256", *files, *where)
    assert finished.status == 1
    assert "1 passed, 1 failed, 0 skipped" in finished.out
    assert "v.json: tgId 1, tcId 2: the output differs" in finished.out
    replay = shlex.split(finished.out.partition("replay: ")[2].splitlines()[0])
    assert {"--vectors=v.json", "--expected=a.json"} <= set(replay)


@pytest.mark.parametrize(
    ("document", "expected", "message"),
    [
        (
            prompt("SHA2-256", md=DIGEST),
            None,
            "is for SHA2-256, but sha3-256 needs vectors for SHA3",
        ),
        (prompt("SHA2-512/256", md=DIGEST), None, "v.json is for SHA2-512/256, but"),
        (prompt(), None, "tcId 1: this case has no md. A prompt has no answers"),
        (answers(), None, "seems to hold answers alone"),
        (prompt(), answers(vsId=8), "a.json does not answer v.json: its vsId is 8, not 7"),
        (prompt(), answers(revision="2.0"), "its revision is 2.0, not 1.0"),
        (prompt(), answers(algorithm="SHA2-256"), "its algorithm is SHA2-256, not SHA3-256"),
        (prompt(), answers(1), "it has no tgId 1, tcId 2"),
        (prompt(), prompt(msg=b"xyz", md=DIGEST), "differ in the msg of tgId 1, tcId 1"),
        (prompt(md="xy"), None, "v.json: tgId 1, tcId 1: md: 'x' is not a hex digit"),
        (prompt(md=5), None, "md must be a string of hex digits"),
        (prompt(md=DIGEST, len=16), None, "msg has 24 bits, but len is 16"),
        (prompt(md=DIGEST, len=True), None, "len must be a whole number"),
        (prompt(md=DIGEST, len=-8), None, "len is out of range"),
        (prompt(md=DIGEST, testType="XYZ"), None, "testType must be AFT or MCT, not 'XYZ'"),
        (prompt(testType="MCT", resultsArray=[]), None, "resultsArray must be a list of objects"),
        (prompt(md=DIGEST, len=23), None, "no usable case for sha3-256: 2: not whole bytes"),
        (prompt() | {"testGroups": [{}]}, None, "testGroups[0] has no number as its tgId"),
        (prompt() | {"testGroups": [{"tgId": 3}]}, None, "tgId 3: tests must be a list"),
        (prompt() | {"testGroups": prompt()["testGroups"] * 2}, None, "tcId 1 comes twice"),
        ({"algorithm": "SHA3-256"}, None, "not an ACVP vector set: it has no testGroups"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_vector_set_is_refused(cli, document, expected, message):
    more = ["--expected", save(expected, "a.json")] if expected else []
    finished = cli("verify", "sha3-256", "--vectors", save(document), *more)
    assert finished.status == 2
    assert message in finished.err


@pytest.mark.parametrize(
    ("text", "arguments", "message"),
    [
        ('{\n"vsId": 1 2}', "--vectors v", "v:2:11: not JSON"),
        ('{"a":' * 100_000, "--vectors v", "nested too deeply"),
        ("Len = 0", "--vectors v --expected v", "v is not an ACVP prompt"),
        ("{}", "--vectors .", "a folder with no internalProjection.json or prompt.json"),
        ("{}", "--expected v", "--expected needs --vectors"),
    ],
    ids=["syntax", "depth", "no prompt", "folder", "no vectors"],
)
def test_what_is_no_vector_set_is_refused(cli, text, arguments, message):
    Path("v").write_text(text)
    finished = cli("verify", "sha3-256", *arguments.split())
    assert finished.status == 2
    assert message in finished.err
