"""The commands, with the real tools."""

import hashlib
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from cryptodse import registry
from cryptodse.resources import CONFIGS
from tb.faulty import WrongBitKeccak

REFERENCE = Path(__file__).parent.parent / "reports" / "reference" / "sha2.json"
CONFIG = """\
workload: {algorithm: sha3-256, bytes: 40}
designs:
  - coupling: dma
synthesis: {target: none}
"""


@pytest.fixture
def sweep(cli, cache):
    def sweep(text, *options):
        Path("c.yaml").write_text(text)
        finished = cli("sweep", "c.yaml", *options)
        return finished, json.loads(Path("reports/c/results.json").read_text())["points"]

    return sweep


def test_a_sweep_without_synthesis_and_its_repeat(sweep, monkeypatch):
    finished, (software, dma) = first = sweep(CONFIG)
    assert finished.status == 0
    assert (software["listed"], dma["listed"]) == (False, True)
    assert dma["baseline_id"] == software["id"]
    assert dma["metrics"]["speedup"] == software["metrics"]["cycles"] / dma["metrics"]["cycles"]
    assert dma["metrics"]["throughput_mbps"] == 40 * 8 * 50 / dma["metrics"]["cycles"]
    assert dma["metrics"]["luts"] is dma["metrics"]["kbps_per_lut"] is None

    started, popen = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda c, **k: started.extend(c) or popen(c, **k))
    again, points = sweep(CONFIG)
    assert not [tool for tool in started if isinstance(tool, Path)]
    assert (again.status, again.out, points) == (0, finished.out, first[1])


def test_run_time_axes_build_no_model(sweep):
    sweep(CONFIG)
    axes = ["system.wait_states=0,2", "dma.completion=poll,interrupt", "workload.bytes=41"]
    finished, points = sweep(CONFIG, *(f"--set={axis}" for axis in axes))
    assert "] build" not in finished.err
    assert len({point["metrics"]["cycles"] for point in points}) == 6


def test_an_xof_counts_its_output(sweep):
    _, (_, dma) = sweep(CONFIG.replace("sha3-256", "shake128, output_bytes: 500"))
    assert dma["metrics"]["throughput_mbps"] == 540 * 8 * 50 / dma["metrics"]["cycles"]


def test_a_broken_core_fails_its_point_alone(sweep, monkeypatch):
    monkeypatch.setattr(registry, "built_in", lambda: registry.Registry([WrongBitKeccak()]))
    finished, (software, good, bad) = sweep(CONFIG, "--set", "core.rounds_per_cycle=1,2")
    assert finished.status == 1
    assert [point["status"] for point in (software, good, bad)] == ["ok", "ok", "failed"]
    assert "differs from the reference from byte 13" in bad["error"]
    assert set(bad["metrics"].values()) == {None}
    assert bad["error"] in Path("reports/c", bad["log"]).read_text()
    assert bad["error"] in finished.err
    assert bad["error"] in Path("reports/c/index.html").read_text()


def test_a_point_over_its_cycle_budget_fails_and_gives_no_baseline(sweep):
    finished, (software, dma) = sweep(CONFIG + "limits: {cycles: 5000}")
    assert finished.status == 1
    assert "no end within the budget of 5,000 cycles" in software["error"]
    assert "keccak_rounds+" in software["error"]
    assert dma["status"] == "ok"
    assert dma["metrics"]["speedup"] is dma["baseline_id"] is None


def test_a_point_over_its_time_limit_fails(sweep):
    finished, points = sweep(CONFIG.replace("40", "16 MiB") + "limits: {seconds: 0.2}")
    assert finished.status == 1
    assert all("exceeded its time limit of 0.2 s" in point["error"] for point in points)


def test_a_bad_config_starts_no_tool(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("CRYPTODSE_TOOLS", str(tmp_path / "tools"))
    Path("c.yaml").write_text(CONFIG.replace("dma", "dam"))
    finished = cli("sweep", "c.yaml")
    assert finished.status == 2
    assert finished.err.startswith("error: c.yaml:3: coupling: 'dam' is not valid. Did you mean")
    assert [path.name for path in tmp_path.iterdir()] == ["c.yaml"]


def test_run_gives_the_digest_and_the_cycles_of_the_sweep(cli, sweep):
    _, (_, dma) = sweep(CONFIG)
    Path("in").write_bytes(bytes(range(40)))
    for design in (
        ["sha3-256", "--coupling", "dma"],
        ["--from", "reports/c", "--point", dma["id"]],
    ):
        answer = json.loads(cli("run", *design, "--input", "in", "--json").out)
        assert answer["output"] == hashlib.sha3_256(bytes(range(40))).hexdigest()
        assert answer["cycles"] == dma["metrics"]["cycles"]


def test_run_writes_waves(cli):
    Path("in").write_bytes(b"")
    options = ["--input", "in", "--output-bytes", "5", "--waves", "a b/w.vcd"]
    finished = cli("run", "shake256", "--coupling", "mmio", *options)
    assert f"output: {hashlib.shake_256().hexdigest(5)}\n" in finished.out
    waves = Path("a b/w.vcd").read_text()
    assert "cmd__valid" in waves
    assert waves.count("\n#") > 400


# Test case 4 of the GCM specification.
GCM = ["--key", "feffe9928665731c6d6a8f9467308308", "--iv", "cafebabefacedbaddecaf888"]
GCM += ["--aad", "0xFEEDFACE DEADBEEF feedfacedeadbeef abaddad2"]
PLAINTEXT = bytes.fromhex(
    "d9313225f88406e5a55909c5aff5269a86a7a9531534f7da2e4c303d8a318a72"
    "1c3c0c95956809532fcf0e2449a6b525b16aedf5aa0de657ba637b39"
)


def test_run_seals_opens_and_rejects(cli):
    def run(data, *options):
        Path("in").write_bytes(data)
        design = ["aes-128-gcm", "--coupling", "dma", "--input", "in", "--json"]
        finished = cli("run", *design, *GCM, *options)
        return finished, bytes.fromhex(json.loads(finished.out)["output"])

    _, sealed = run(PLAINTEXT)
    assert sealed[60:].hex() == "5bc94fbc3221a5db94fae95ae7121a47"
    finished, opened = run(sealed[:-4], "--decrypt", "--set", "workload.tag_bytes=12")
    assert (finished.status, opened) == (0, PLAINTEXT)
    finished, opened = run(sealed[:-1] + b"\0", "--decrypt")
    assert (finished.status, opened) == (1, bytes(60))
    assert "the tag is wrong" in finished.err


def test_run_makes_an_hmac(cli):
    """RFC 4231, case 2."""
    Path("in").write_bytes(b"what do ya want for nothing?")
    finished = cli(
        "run", "HMAC-SHA256", "--coupling", "software", "--input", "in", "--key", "4a656665"
    )
    assert (
        "output: 5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843" in finished.out
    )


def test_messages_share_one_key_load_and_tables_are_flagged(sweep):
    finished, points = sweep(CONFIG.replace("sha3-256", "aes-128-gcm, messages: [1, 2, 10]"))
    one, two, ten = (point["metrics"] for point in points if point["params"]["coupling"] == "dma")
    each = two["cycles"] - one["cycles"]
    assert each < one["cycles"] - 44  # the key's expansion
    assert ten["cycles"] == one["cycles"] + 9 * each
    assert ten["messages_per_second"] == 10 * 50e6 / ten["cycles"]
    assert ten["throughput_mbps"] == 10 * 40 * 8 * 50 / ten["cycles"]
    assert [point["secret_indexed_tables"] for point in points] == [True] * 3 + [False] * 3
    assert "software tuned !" in finished.out
    assert "Indexes tables by secret data" in Path("reports/c/index.html").read_text()


KEY, IV = f"--key {'00' * 16}", f"--iv {'00' * 16}"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (f"aes-256-ctr {KEY} {IV}", "--key: aes-256-ctr takes a key of 32 bytes, not 16"),
        (f"aes-128-ctr {IV}", "takes a key of 16 bytes; none was given"),
        (f"aes-128-ctr {KEY} --iv 00", "--iv: aes-128-ctr takes an IV of 16 bytes, not 1"),
        (f"aes-128-ctr {KEY} {IV} --aad 00", "takes no associated data"),
        (f"aes-128-ecb {KEY} {IV}", "aes-128-ecb takes no IV"),
        (f"aes-128-cbc {KEY} {IV}", "takes a multiple of 16 bytes, not 3"),
        (f"aes-128-xts {KEY}{'11' * 16} {IV}", "takes at least 16 bytes, not 3"),
        (f"aes-128-ccm {KEY} {IV}", "takes an IV of 7 to 13 bytes, not 16"),
        (f"aes-128-gcm {KEY}", "takes an IV of at least 1 byte"),
        (f"aes-128-gcm {KEY} {IV} --decrypt", "shorter than the 16-byte tag"),
        (f"aes-128-gcm {KEY} {IV} --set workload.tag_bytes=5", "takes a tag of 4, 8, 12"),
        (f"aes-128-gcm {KEY} {IV} --set workload.aad_bytes=5", "the inputs decide this"),
        (f"aes-128-cmac {KEY} --decrypt", "cannot decrypt"),
        ("aes-128-cmac --key 0g", "--key: 'g' is not a hex digit"),
        (f"sha-256 {KEY}", "--key: sha-256 takes no key"),
    ],
    ids=lambda value: value[:24],
)
def test_run_states_the_rule_that_an_input_breaks(cli, arguments, message):
    Path("in").write_bytes(b"abc")
    finished = cli("run", *arguments.split(), "--coupling", "dma", "--input", "in")
    assert finished.status == 2
    assert message in finished.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("sha3-256 --coupling dma --input nowhere", "cannot read nowhere"),
        ("sha3-256 --input in", "--coupling is missing"),
        ("sha3-265 --coupling dma --input in", "Did you mean 'sha3-256'?"),
        ("sha3-256 --coupling dma --input in --output-bytes 5", "It is for shake128, shake256"),
        ("keccak-f1600 --coupling dma --input in", "takes exactly 200 bytes, not 3"),
        ("sha3-256 --coupling dma --input in --set system.wait_states=1,2", "takes one value"),
        ("sha3-256 --coupling dma --input in --waves in", "would be overwritten"),
    ],
)
def test_run_refuses_bad_input(cli, arguments, message):
    Path("in").write_bytes(b"abc")
    finished = cli("run", *arguments.split())
    assert finished.status == 2
    assert message in finished.err


SWEEP = "sweep", "c.yaml", "--out=site"
VERIFY = "verify", "sha-256", "--coupling=software", "--only=constant-time", "--out=site"
RUN = "run", "sha-256", "--coupling=software", "--input=c.yaml", "--waves=site/notes.txt"


@pytest.mark.parametrize(
    ("command", "name"),
    [
        *((SWEEP, name) for name in ("results.json", "results.csv", "index.html")),
        (SWEEP, "stopped/index.html"),
        (SWEEP, "last-good/results.json"),
        *((VERIFY, name) for name in ("index.html", "junit.xml")),
        (VERIFY, "logs/software-constant-time.log"),
        (("compare", REFERENCE, REFERENCE, "--out=site/notes.txt"), "notes.txt"),
        (("report", "site/saved.json"), "index.html"),
        (RUN, "notes.txt"),
    ],
)
def test_no_command_replaces_a_file_of_the_users(cli, command, name):
    Path("c.yaml").write_text(CONFIG)
    (theirs := Path("site", name)).parent.mkdir(parents=True)
    theirs.write_text('{"mine": true}')
    shutil.copy(REFERENCE, "site/saved.json")
    refused = cli(*command)
    assert (refused.status, theirs.read_text()) == (2, '{"mine": true}')
    assert f"{theirs} was not written by cryptodse" in refused.err


@pytest.mark.parametrize(
    "command", [SWEEP, VERIFY, RUN, ("compare", REFERENCE, REFERENCE, "--out=page.html")]
)
def test_a_command_replaces_what_it_wrote(cli, cache, command):
    Path("c.yaml").write_text(CONFIG)
    assert [cli(*command).status for _ in range(2)] == [0, 0]


def test_init_never_overwrites(cli):
    assert cli("init", "keccak").status == 0
    assert Path("keccak.yaml").read_text() == (CONFIGS / "keccak.yaml").read_text()
    assert cli("sweep", "keccak.yaml", "--dry-run").out.count("sha3-384") == 20
    Path("keccak.yaml").write_text("mine")
    assert cli("init", "keccak").status == 2
    assert Path("keccak.yaml").read_text() == "mine"
    assert "Did you mean 'keccak'?" in cli("init", "kecak").err


def test_list_names_every_choice(cli):
    listing = cli("list").out
    known = registry.built_in()
    assert all(name in listing for name in (*known.algorithms, *known.couplings, "core.offload"))
    keys = {line.split()[0] for line in listing.splitlines() if line.startswith("  ")}
    assert {"workload.trace", "workload.program", "core.quarter_rounds_per_cycle"} <= keys


def test_a_config_is_checked_before_what_only_measuring_needs_is_imported(tmp_path):
    config = tmp_path / "bad.yaml"
    config.write_text("workload: {algorithm: sha3-385, bytes: 1}\ndesigns: [{coupling: dma}]")
    command = [sys.executable, "-X", "importtime", "-m", "cryptodse", "sweep", config]
    said = subprocess.run(command, capture_output=True, text=True, check=False).stderr
    assert "Did you mean 'sha3-384'" in said
    assert not [name for name in ("elffile", "numpy", "optuna", "jinja2") if name in said]


def test_help_lists_the_commands_without_importing_any():
    command = [sys.executable, "-X", "importtime", "-m", "cryptodse", "--help"]
    finished = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "Simulate and synthesise" in finished.stdout
    assert ("cryptodse.cli.main" in finished.stderr, "amaranth" in finished.stderr) == (True, False)
