"""Record an application, and replay it over a design space."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest

from cryptodse import load_results
from cryptodse.config.load import load_config
from cryptodse.errors import UsageError
from cryptodse.registry import built_in
from cryptodse.report.notes import verification
from cryptodse.resources import CONFIGS
from tests import tls_peers
from tests.test_openssl import EVP_CLIENT, IV, KEY
from tests.tls_peers import OURS, account_in

HEAD = "cryptodse trace 1\n"
SMALL = HEAD + "hash sha-256 bytes=100 output_bytes=32\nbegin sha-256 context=1\n"
SMALL += "update sha-256 context=1 bytes=70\nend sha-256 context=1 output_bytes=32\n"
CONFIG = "workload: {trace: t.trace}\ndesigns: [{coupling: dma}]\nsynthesis: {target: none}\n"


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(trace, config=CONFIG):
        Path("t.trace").write_bytes(trace if isinstance(trace, bytes) else trace.encode())
        Path("c.yaml").write_text(config)
        return load_config(Path("c.yaml"), built_in())

    return load


def test_a_replay_takes_the_cycles_of_the_live_run_and_holds_no_secret(cli, cache):
    Path("message").write_bytes(b"attack at dawn" * 100)
    script = f"openssl dgst -sha256 -hmac {KEY} message; "
    script += f"openssl enc -aes-256-cbc -K {KEY} -iv {IV} -in message"
    design = ["--set=coupling=dma", "--set=core.algorithms=sha-256,aes-256-cbc"]
    live = subprocess.run(
        [*OURS, *design, "--record=live", "--", "sh", "-c", script], capture_output=True
    )
    subprocess.run(
        [*OURS, "--record=quick", "--", "sh", "-c", script], capture_output=True, check=True
    )
    trace = Path("live").read_text()
    assert trace == Path("quick").read_text()
    assert re.search(r"^encrypt aes-256-cbc key=\d+ bytes=1392$", trace, re.MULTILINE)
    assert all(len(word.partition("=")[2]) < 5 for word in trace.split())

    assert (
        cli(
            "sweep", *design, "--set=workload.trace=live", "--set=synthesis.target=none", "--out=r"
        ).status
        == 0
    )
    software, on_dma = load_results("r").points
    account = account_in(live.stderr.decode())
    assert {
        name: [each.calls, each.cycles] for name, each in on_dma.profile.primitives.items()
    } == {name: account[name][::2] for name in ("sha-256", "aes-256-cbc")}
    assert on_dma.metrics.speedup == software.metrics.cycles / account["total"][2] > 10
    assert verification(on_dma) == "Passed: the output equals the reference's."

    assert cli(*shlex.split(on_dma.command)[1:], "--out=again").status == 0
    assert load_results("again").points[-1].metrics == on_dma.metrics
    again = subprocess.run(
        [*OURS, "--from=r", f"--point={on_dma.id}", "--", "sh", "-c", script], capture_output=True
    )
    assert (again.stdout, account_in(again.stderr.decode())) == (live.stdout, account)


@pytest.mark.full
@pytest.mark.parametrize(
    "design",
    [
        "engines.sha2.coupling=mailbox engines.aes.coupling=mmio",
        "engines.aes.coupling=mailbox system.cpu=vexriscv workload.seeds=2",
    ],
)
def test_more_contexts_and_keys_than_a_mailbox_keeps(cli, design):
    subprocess.run([*OURS, "--record=t", "--", *EVP_CLIENT], capture_output=True, check=True)
    settings = (
        f"--set={each}" for each in (*design.split(), "workload.trace=t", "synthesis.target=none")
    )
    finished = cli("sweep", *settings)
    assert finished.status == 0, finished.out


@pytest.mark.full
def test_the_example_under_linux(cli):
    settings = ["coupling=mmio", "system.cpu=cva6", "system.os.kernel=linux", "system.caches=cold"]
    settings += [
        f"workload.trace={CONFIGS / 'examples/https-client/curl.trace'}",
        "synthesis.target=none",
    ]
    finished = cli("sweep", *(f"--set={each}" for each in settings), "--out=r")
    assert finished.status == 0, finished.out
    metrics = load_results("r").points[-1].metrics
    assert metrics.speedup > 1 and metrics.system_call_cycles > 0


def test_the_example_is_what_a_tls_client_records(load):
    """Its hashing is the handshake's, whatever the client."""
    pem = tls_peers.certificate(Path.cwd(), "p256")
    options = ["-groups", "X25519", "-ciphersuites", "TLS_AES_128_GCM_SHA256"]
    assert tls_peers.session(pem, options, ours=["--record=recorded"], side="client").echoed
    (recorded,) = load(Path("recorded").read_text()).listed
    example = load_config(CONFIGS / "examples/https-client.yaml", built_in()).listed[0]
    assert recorded.program.uses == example.program.uses


@pytest.mark.parametrize(
    "saved",
    [
        SMALL.replace("\n", "\r\n").encode("utf-8-sig"),
        SMALL.encode("utf-16"),
        ("# mine\n\n" + SMALL.upper().replace(" ", "\t ").replace("\n", "  # note\n")).encode(),
        SMALL.rstrip().encode(),
    ],
)
def test_a_trace_as_people_save_it_is_the_same_point(load, saved):
    assert (
        load(saved).listed[0].id
        == load(SMALL).listed[0].id
        != load(SMALL.replace("70", "71")).listed[0].id
    )


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("", "t.trace has no operation"),
        ("hsah sha-256", "t.trace:2: 'hsah' is no operation. Did you mean 'hash'"),
        ("hash", "t.trace:2: hash does not take ''"),
        ("seal sha-256", "t.trace:2: seal does not take 'sha-256'"),
        ("hash sha-256 bytes=-1", "t.trace:2: hash takes each of bytes=NUMBER, output_bytes"),
        ("hash sha-256 bytes=5", "t.trace:2: sha-256 has output_bytes=32"),
        ("update sha-256 context=1 bytes=5", "t.trace:2: context=1 names nothing of sha-256"),
        ("begin sha-256 context=1\nbegin sha-256 context=1", "t.trace:3: .* not in use"),
        ("load aes-128-gcm key=1", "t.trace:2: aes-128-gcm takes no tag of 0 bytes"),
        (
            "load aes-128-cbc key=1\nencrypt aes-128-cbc key=1 bytes=5",
            "t.trace:3: .* multiple of 16",
        ),
        ("keygen rsa-2048-pss key=1", "t.trace:2: no design makes keys"),
        ("hash sha-256 bytes=99999999999 output_bytes=32", "too long to replay: .* 16 MiB"),
    ],
)
def test_a_bad_trace_is_refused_with_its_line(load, lines, message):
    with pytest.raises(UsageError, match=message):
        load(f"{HEAD}{lines}\n")


@pytest.mark.parametrize(
    ("trace", "config", "message"),
    [
        ("name: keccak\n", CONFIG, "t.trace is no trace"),
        ("cryptodse trace 2\n", CONFIG, "t.trace:1: this cryptodse reads only"),
        (SMALL, CONFIG.replace("t.trace", "none"), "c.yaml:1: workload.trace: cannot read none"),
        (SMALL, CONFIG.replace("t.trace", "[t.trace, t.trace]"), "takes one file"),
        (SMALL, CONFIG.replace("t.trace", "t.trace, bytes: 5"), "does not go with workload.trace"),
    ],
)
def test_a_bad_config_is_refused(load, trace, config, message):
    with pytest.raises(UsageError, match=message):
        load(trace, config)
