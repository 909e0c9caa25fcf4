import hashlib
import shlex
from pathlib import Path
from xml.etree import ElementTree

import pytest

from cryptodse import registry
from tb.faulty import LongInputProbe
from tb.nist import NIST
from tb.runs import full


def case(message, digest=None):
    digest = digest or hashlib.sha3_256(message).hexdigest()
    return f"Len = {8 * len(message)}\nMsg = {message.hex() or '00'}\nMD = {digest}\n\n"


VECTORS = "# three cases\n[L = 256]\n\n" + case(b"") + case(b"abc") + case(b"\xfe" * 140)


def junit(folder):
    cases = ElementTree.parse(Path(folder, "junit.xml")).iter("testcase")
    return {(c.get("classname"), c.get("name")): c.find("failure") is None for c in cases}


def test_verify_checks_the_core_and_reports(cli):
    finished = cli("verify", "sha3-256")
    assert finished.status == 0, finished.out
    assert "295 of 295 functional bins" in finished.out
    checks = [
        "directed",
        "back-to-back",
        "long",
        "reset",
        "hypothesis",
        "coverage",
        "constant-time",
    ]
    assert junit("reports/verify-sha3-256") == {("core", name): True for name in checks}
    page = Path("reports/verify-sha3-256/index.html").read_text()
    assert all(
        word in page for word in ("<h2>Passed</h2>", "start-shake128", "Toggle: 9", "Line: ")
    )


@pytest.mark.parametrize("coupling", ["dma", full("coprocessor"), full("mmio"), full("tight")])
def test_verify_checks_a_design_on_the_cpu(cli, coupling):
    # The unit benches have their own tests, in tb/.
    for check in ("protocols", "constant-time"):
        finished = cli(
            "verify", "sha3-256", "--coupling", coupling, "--only", check, "--out", check
        )
        assert finished.status == 0, finished.out
        assert junit(check) == {(coupling, check): True}
    if coupling in ("coprocessor", "tight"):
        log = Path(f"protocols/logs/{coupling}-protocols.log").read_text()
        assert int(log.partition("instructions killed: ")[2].split()[0]) > 0


def test_the_page_gives_the_command_that_made_it(cli):
    options = "--seed=2", "--coupling=tight", "--only=back-to-back"
    assert cli("verify", "sha-256", *options).status == 0
    page = Path("reports/verify-sha-256/index.html").read_text()
    assert f"<code>cryptodse verify sha-256 {' '.join(options)}</code>" in page


def test_a_failure_prints_a_command_that_replays_it_with_waves(cli, monkeypatch):
    monkeypatch.setattr(registry, "built_in", lambda: registry.Registry([LongInputProbe()]))
    finished = cli("verify", "mix", "--seed", "7")
    assert finished.status == 1
    assert junit("reports/verify-mix")["core", "reset"] is False
    assert "<h2>Failed</h2>" in Path("reports/verify-mix/index.html").read_text()
    report = finished.out.partition("reset ")[2]
    problem = report.splitlines()[1].partition(": ")[2]
    replay = report.partition("replay: ")[2].splitlines()[0]

    again = cli(*shlex.split(replay)[1:])
    assert again.status == 1
    assert "differs from the reference" in problem
    assert problem in again.out
    assert "o__payload" in Path("replay.vcd").read_text()


@pytest.mark.parametrize("where", [[], ["--coupling", "dma"]], ids=["core", "system"])
def test_a_wrong_expected_value_is_named(cli, where):
    bits = "Len = 5\nMsg = 48\nMD = " + "00" * 32
    Path("v.rsp").write_text(VECTORS + case(b"wrong", "ab" * 32) + bits)
    finished = cli("verify", "sha3-256", "--vectors", "v.rsp", *where)
    assert finished.status == 1
    assert "3 passed, 1 failed, 1 skipped (1: not whole bytes)" in finished.out
    assert "v.rsp:16 (len = 40): the output differs from the reference" in finished.out


@pytest.mark.parametrize(
    "typed",
    [
        VECTORS.replace("\n", "\r\n").encode("utf-8-sig"),
        VECTORS.encode("utf-16"),
        VECTORS.upper().replace(" = ", "=").encode(),
        VECTORS.replace("\n\n", "\n").replace("616263", "0x61 62:63").encode(),
    ],
    ids=["crlf", "utf-16", "upper case", "no blank lines"],
)
def test_vectors_as_people_save_them(cli, typed):
    Path("v.rsp").write_bytes(typed)
    assert "3 passed, 0 failed, 0 skipped" in cli("verify", "sha3-256", "--vectors", "v.rsp").out


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "v.rsp has no usable case for sha3-256"),
        (VECTORS.replace("256", "512", 1), "no usable case for sha3-256: 3: for another digest"),
        ("COUNT = 0\nKEY = 00\n", "1: not a case for this algorithm"),
        (VECTORS.replace("616263", "61626"), "v.rsp:9: msg: 5 hex digits"),
        (VECTORS.replace("616263", "6162xy"), "v.rsp:9: msg: 'x' is not a hex digit"),
        (VECTORS.replace("616263", "6162"), "v.rsp:9: msg has 2 bytes, but should have 3"),
        (VECTORS.replace("24", "many", 1), "len: 'many' is not a whole number"),
        (VECTORS + "Len = 8\nMsg = 00", "v.rsp:16: this case has no md"),
        (VECTORS + "{json}", "v.rsp:16: expected `Name = value`"),
    ],
    ids=lambda value: "" if "\n" in value else value,
)
def test_a_bad_vector_file_is_refused(cli, text, message):
    Path("v.rsp").write_text(text)
    finished = cli("verify", "sha3-256", "--vectors", "v.rsp")
    assert finished.status == 2
    assert message in finished.err


AES_CASE = f"[ENCRYPT]\nKEY = {'00' * 16}\nPLAINTEXT = {'00' * 16}\nCIPHERTEXT = {'00' * 16}\n"


@pytest.mark.parametrize(
    ("algorithm", "text", "message"),
    [
        ("aes-256-ecb", AES_CASE, "1: aes-256-ecb takes a key of 32 bytes"),
        ("aes-128-cbc", AES_CASE, "1: aes-128-cbc takes an IV of 16 bytes"),
        ("aes-128-gcm", AES_CASE, "1: not a case for this algorithm"),
        ("aes-128-ecb", "# AESVS MCT test data for OFB\n" + AES_CASE, "test of another mode"),
    ],
    ids=["key size", "no iv", "mode", "monte carlo"],
)
def test_a_file_for_something_else_is_refused(cli, algorithm, text, message):
    Path("v.rsp").write_text(text)
    finished = cli("verify", algorithm, "--vectors", "v.rsp")
    assert finished.status == 2
    assert message in finished.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--only rest", "Did you mean 'reset'?"),
        ("--only system", "does not apply to core"),
        ("--waves w.vcd", "name it with --only"),
        ("--netlist", "needs a --coupling"),
        ("--sample 3", "needs --vectors"),
        (f"--coupling dma --vectors {NIST}/hashes/SHA3/SHA3_256Monte.rsp", "on the core alone"),
    ],
    ids=lambda value: value[:16],
)
def test_bad_usage_is_refused(cli, arguments, message):
    finished = cli("verify", "sha3-256", *arguments.split(maxsplit=3))
    assert finished.status == 2
    assert message in finished.err
