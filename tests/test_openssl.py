"""Real programs on a simulated chip, through the provider. Stock OpenSSL is the reference."""

import os
import random
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from cryptodse.resources import CONFIGS
from tests import tls_peers
from tests.processes import tools_in, wait_until
from tests.tls_peers import OURS, SECONDS, account_in, session

ON_DMA = ["--coupling=dma"]
EVP_CLIENT = [sys.executable, str(Path(__file__).with_name("evp_client.py"))]
KEY, IV = "00112233445566778899aabbccddeeff" * 2, "ffeeddccbbaa99887766554433221100"


@pytest.fixture(scope="module")
def certificates(tmp_path_factory):
    folder = tmp_path_factory.mktemp("certificates")
    return {kind: tls_peers.certificate(folder, kind) for kind in tls_peers.KEYS}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch, cache):
    monkeypatch.chdir(tmp_path)
    Path("message").write_bytes(random.Random(0).randbytes(9001))


def run(*command, **options):
    return subprocess.run([*map(str, command)], capture_output=True, timeout=SECONDS, **options)


def through(ours, *command, **options):
    finished = run(*OURS, *ours, "--", *command, **options)
    return finished, account_in(finished.stderr.decode())


def is_on_chip(account, name):
    calls, _, cycles = account[name]
    return cycles > calls > 0


@pytest.mark.parametrize(
    ("suite", "side", "key", "group", "used"),
    [
        ("AES_128_GCM_SHA256", "client", "p256", "X25519", "aes-128-gcm sha-256 ecdsa-p256 x25519"),
        (
            "AES_256_GCM_SHA384",
            "server",
            "rsa",
            "P-256",
            "aes-256-gcm sha-384 rsa-2048-pss ecdh-p256",
        ),
        ("CHACHA20_POLY1305_SHA256", "server", "p256", "X25519", "chacha20-poly1305 ecdsa-p256"),
        ("AES_128_CCM_SHA256", "client", "rsa", "X25519", "aes-128-ccm rsa-2048-pss"),
        ("AES_128_CCM_8_SHA256", "server", "p256", "X25519", "aes-128-ccm"),
    ],
)
def test_tls_13(certificates, suite, side, key, group, used):
    options = [
        "-tls1_3",
        "-ciphersuites",
        f"TLS_{suite}",
        "-groups",
        group,
        "-cipher",
        "ALL:@SECLEVEL=0",
    ]
    done = session(certificates[key], options, ours=ON_DMA, side=side)
    assert (done.echoed, done.status) == (True, 0), done.said
    assert [name for name in used.split() if not is_on_chip(done.account, name)] == []
    assert done.account[used.split()[0]][1] > 2 * sum(map(len, tls_peers.LINES))


@pytest.mark.parametrize(("side", "on_host"), [("client", "encryption"), ("server", "decryption")])
def test_musas_suite(certificates, side, on_host):
    done = session(
        certificates["rsa"], ["-tls1_2", "-cipher", "AES256-SHA256"], ours=ON_DMA, side=side
    )
    assert (done.echoed, done.status) == (True, 0), done.said
    assert is_on_chip(done.account, "aes-256-cbc")
    assert done.account["sha-256"][1] > 2 * sum(map(len, tls_peers.LINES))  # each record's HMAC
    assert done.account[f"RSA {on_host}"][0] == 1


@pytest.mark.parametrize("side", ["client", "server"])
@pytest.mark.parametrize(
    ("cipher", "key", "used"),
    [
        ("ECDHE-RSA-AES128-GCM-SHA256", "rsa", "aes-128-gcm"),
        ("ECDHE-ECDSA-CHACHA20-POLY1305", "p384", "chacha20-poly1305"),
        ("ECDHE-ECDSA-AES256-CCM8", "ed25519", "aes-256-ccm"),
        ("AES256-SHA256 -no_etm", "rsa", "aes-256-cbc"),
    ],
)
def test_the_records_of_tls_12(certificates, cipher, key, used, side):
    """Their framing is the same with no chip."""
    name, *more = cipher.split()
    options = ["-tls1_2", "-cipher", f"{name}:@SECLEVEL=0", *more]
    done = session(certificates[key], options, ours=["--record=trace"], side=side)
    assert (done.echoed, done.status) == (True, 0), done.said
    assert done.account[used][1] > 2 * sum(map(len, tls_peers.LINES))
    assert any(name.startswith("ED25519") for name in done.account) == (key == "ed25519")


def test_files_are_hashed_and_encrypted_as_stock_openssl_does():
    hashes = ("sha224", "sha512-256", "sha3-384", "shake256 -xoflen 300", "md5")
    script = "; ".join(f"openssl dgst -{name} message" for name in hashes)
    for name in ("aes-256-cbc", "aes-256-ctr", "aes-256-ecb", "chacha20"):
        cipher = f"openssl enc -{name} -K {KEY} -iv {IV}"
        script += f"; {cipher} -in message -out sealed; cat sealed; {cipher} -d -in sealed"
    finished, account = through(ON_DMA, "sh", "-ec", script)
    assert (finished.returncode, finished.stdout) == (0, run("sh", "-ec", script).stdout)
    assert [account[name][1] for name in ("sha-512-256", "shake256", "MD5")] == [9001] * 3
    assert account["aes-256-cbc"][1] == 2 * 9008
    assert len(account["MD5"]) == 2  # it has no cycles


@pytest.mark.parametrize("coupling", ["dma", pytest.param("mailbox", marks=pytest.mark.full)])
def test_messages_in_parts_many_contexts_and_a_fork(coupling):
    finished, account = through([f"--coupling={coupling}"], *EVP_CLIENT)
    assert (finished.returncode, finished.stdout) == (0, run(*EVP_CLIENT).stdout), finished.stderr
    assert is_on_chip(account, "aes-256-gcm")


@pytest.mark.full
@pytest.mark.parametrize(
    "design",
    [
        *(
            f"--coupling={each}"
            for each in ("software", "tight", "coprocessor", "mmio", "rocc", "mailbox")
        ),
        "--coupling=dma --set=system.cpu=vexriscv --set=system.memory_latency=9",
        "--coupling=dma --set=system.cpu=cva6 --set=system.data_cache=write-back",
    ],
)
def test_a_handshake_on_every_coupling_and_with_caches(certificates, design):
    ours = [*design.split(), "--set=core.algorithms=aes-256-gcm,sha-256,sha-384,x25519,ecdsa-p256"]
    done = session(certificates["p256"], ["-groups", "X25519"], ours=ours, side="client")
    assert (done.echoed, done.status) == (True, 0), done.said
    assert is_on_chip(done.account, "x25519")


def test_a_signature_from_the_chip_convinces_stock_openssl_and_a_wrong_one_is_refused(certificates):
    run("openssl", "pkey", "-in", certificates["p256"], "-pubout", "-out", "public")
    signing = [
        "openssl",
        "dgst",
        "-sha256",
        "-sign",
        certificates["p256"],
        "-out",
        "signature",
        "message",
    ]
    assert is_on_chip(through(ON_DMA, *signing)[1], "ecdsa-p256")
    checking = ["openssl", "dgst", "-sha256", "-verify", "public", "-signature", "signature"]
    assert run(*checking, "message").returncode == 0
    refused, account = through(ON_DMA, *checking, "public")
    assert (refused.returncode, refused.stdout) == (1, b"Verification failure\n")
    assert is_on_chip(account, "ecdsa-p256")


def test_a_broken_core_breaks_the_handshake(certificates):
    Path("own-block-cipher").mkdir()
    rtl = (CONFIGS / "examples/own-block-cipher/aes128.sv").read_text()
    Path("own-block-cipher/aes128.sv").write_text(rtl.replace("256'h637c777b", "256'h637c777a"))
    Path("c.yaml").write_text((CONFIGS / "examples/own-block-cipher.yaml").read_text())
    ours = ["--coupling=dma", "--config=c.yaml", "--set=core.algorithms=aes-128-gcm"]
    done = session(
        certificates["p256"], ["-ciphersuites", "TLS_AES_128_GCM_SHA256"], ours=ours, side="client"
    )
    assert (done.echoed, done.status) == (False, 1)
    assert "error: in `open aes-128-gcm" in done.said


def test_a_dead_simulator_fails_the_call(tmp_path):
    script = "echo ready; read _; openssl dgst -sha256 message; echo $?"
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command, variables = (
        [*OURS, *ON_DMA, "--", "sh", "-c", script],
        os.environ | {"TMPDIR": str(tmp_path)},
    )
    with subprocess.Popen(command, text=True, env=variables, **pipes) as process:
        assert process.stdout.readline() == "ready\n"
        for each in wait_until(lambda: tools_in(next(tmp_path.glob("cryptodse-openssl-*")))):
            os.kill(each, signal.SIGKILL)
        out, said = process.communicate("\n", timeout=60)
    assert (process.returncode, out) == (1, "1\n")
    assert "the simulator died" in said


def test_a_server_that_is_interrupted_still_gives_its_account(certificates):
    listen = [
        "openssl",
        "s_server",
        "-accept",
        "127.0.0.1:0",
        "-rev",
        "-cert",
        certificates["p256"],
    ]
    pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*OURS, "--record=trace", "--", *listen], text=True, **pipes) as process:
        assert any(line.startswith("ACCEPT") for line in process.stdout)
        process.terminate()
        assert "Wrote" in process.communicate(timeout=60)[1]
    assert process.returncode == 128 + signal.SIGTERM


def test_the_users_own_config_stays_in_force():
    Path("own $x.cnf").write_text(
        "[req]\nprompt = no\ndistinguished_name = me\n[me]\nCN = my own name\n"
    )
    request = "openssl req -new -nodes -keyout key -noout -subject -newkey"
    finished, account = through(
        ["--record=trace"],
        *request.split(),
        *tls_peers.KEYS["p256"],
        env=os.environ | {"OPENSSL_CONF": "own $x.cnf"},
    )
    assert b"my own name" in finished.stdout
    assert "ecdsa-p256" in account


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("-- openssl version", 2, "name a design with --coupling"),
        ("--coupling=dma -- no-such-program", 2, "no-such-program: no such program"),
        ("--record=message -- true", 2, "message was not written by cryptodse"),
        ("--record=. -- true", 2, "is a folder"),
        ("--record=trace --set=core.fold=5 -- true", 2, "need --coupling"),
        ("--coupling=dma --set=core.algorithms=trng -- true", 2, "nothing that OpenSSL could use"),
        ("--record=trace -- true", 1, "true never loaded the provider"),
    ],
)
def test_what_cannot_work_is_refused(cli, arguments, status, message):
    finished = cli("openssl", *arguments.split())
    assert (finished.status, message in finished.err) == (status, True), finished.err
    assert len(Path("message").read_bytes()) == 9001
