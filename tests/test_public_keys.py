"""`run` with keys and signatures that go to and from OpenSSL."""

import json
import subprocess
from pathlib import Path

import pytest

from cryptodse.files import UserFile
from cryptodse.registry import built_in
from tb.pka import holding
from tb.runs import full

KINDS = {
    "x25519": "X25519",
    **{
        f"{use}-p{n}": f"EC -pkeyopt ec_paramgen_curve:P-{n}"
        for use in ("ecdh", "ecdsa")
        for n in (256, 384)
    },
    **{
        f"rsa-{n}-{pad}": f"RSA -pkeyopt rsa_keygen_bits:{n}"
        for n in (1024, 2048)
        for pad in ("pkcs1", "pss")
    },
}


def openssl(arguments):
    return subprocess.run(["openssl", *arguments.split()], check=True, capture_output=True).stdout


def make_key(name, kind):
    openssl(f"genpkey -out {name}.pem -algorithm {kind}")
    openssl(f"pkey -in {name}.pem -pubout -out {name}.pub")


@pytest.fixture
def run(cli):
    Path("message").write_text("Attach it with DMA.\n")

    def run(algorithm, arguments):
        design = [
            algorithm,
            "--coupling=dma",
            *(f"--set={each}" for each in holding(algorithm, "dma")),
        ]
        return cli("run", *design, "--json", *arguments.split())

    return run


def output_of(finished):
    assert finished.status == 0, finished.err
    return bytes.fromhex(json.loads(finished.out)["output"])


@pytest.mark.parametrize(
    "algorithm", ["ecdsa-p256", "rsa-1024-pss", full("ecdsa-p384"), full("rsa-2048-pkcs1")]
)
def test_signatures_pass_both_ways(run, algorithm):
    make_key("key", KINDS[algorithm])
    digest = "dgst -sha384" if "384" in algorithm else "dgst -sha256"
    if "pss" in algorithm:
        digest += " -sigopt rsa_padding_mode:pss"
    Path("ours").write_bytes(output_of(run(algorithm, "--key-file key.pem --input message")))
    assert openssl(f"{digest} -verify key.pub -signature ours message") == b"Verified OK\n"

    openssl(f"{digest} -sign key.pem -out theirs message")
    verifying = "--key-file key.pub --input message --signature theirs"
    assert output_of(run(algorithm, verifying)) == b""
    Path("message").write_text("Attach it with MMIO.\n")
    finished = run(algorithm, verifying)
    assert (finished.status, "the signature is wrong" in finished.err) == (1, True)


@pytest.mark.parametrize("algorithm", ["x25519", "ecdh-p256", full("ecdh-p384")])
def test_both_ends_derive_the_same_secret(run, algorithm):
    make_key("ours", KINDS[algorithm])
    make_key("theirs", KINDS[algorithm])
    shared = output_of(run(algorithm, "--key-file ours.pem --input theirs.pub"))
    assert shared == openssl("pkeyutl -derive -inkey theirs.pem -peerkey ours.pub")


@pytest.mark.parametrize("algorithm", ["x25519", "ecdsa-p256", "rsa-1024-pss"])
def test_a_key_is_the_same_however_it_was_saved(cli, algorithm):
    scheme = built_in().algorithms[algorithm][1]
    make_key("key", KINDS[algorithm])
    text = Path("key.pem").read_text()
    private = [
        openssl("pkey -in key.pem -outform DER"),
        openssl("pkey -in key.pem -text"),
        text.replace("\n", "\r\n").encode("utf-8-sig"),
        text.encode("utf-16"),
        text.replace("\n", " ").encode(),
        Path("key.pub").read_bytes() + text.encode(),
    ]
    public = [Path("key.pub").read_bytes(), openssl("pkey -in key.pem -pubout -outform DER")]
    if algorithm != "x25519":
        private.append(openssl("pkey -in key.pem -traditional"))
        public.append(openssl("req -new -x509 -key key.pem -subj /CN=chip"))
    if algorithm == "ecdsa-p256":
        private.append(openssl("ecparam -name prime256v1") + private[-1])
        public.append(openssl("ec -in key.pem -pubout -conv_form compressed"))
    clean = scheme.read_key(UserFile.holding("key", text.encode()))
    assert clean[0]
    assert {scheme.read_key(UserFile.holding("key", each)) for each in private} == {clean}
    assert {scheme.read_key(UserFile.holding("key", each)) for each in public} == {(None, clean[1])}


@pytest.mark.parametrize(
    ("algorithm", "arguments", "status", "said"),
    [
        ("ecdsa-p256", "", 2, "--key-file: ecdsa-p256 takes a key; none was given"),
        ("ecdsa-p256", "--key-file absent", 2, "cannot read absent"),
        ("ecdsa-p256", "--key-file message", 2, "message: no key in PEM or DER"),
        ("ecdsa-p256", "--key-file cut", 2, "cut: not a valid RSA or elliptic-curve key"),
        ("ecdsa-p256", "--key-file locked", 2, "locked: the key has a password"),
        ("ecdsa-p256", "--key-file ec.pub", 2, "ec.pub has only a public key; to verify"),
        ("ecdsa-p256", "--key-file rsa.pem", 2, "NIST P-256, but this is for RSA with 1024 bits"),
        ("ecdsa-p256", "--key-file ec.pem --key 00", 2, "--key: ecdsa-p256 takes no key"),
        (
            "ecdsa-p256",
            "--key-file ec.pub --signature message",
            1,
            "message: the signature is wrong",
        ),
        ("rsa-1024-pss", "--key-file rsa.pub --signature message", 1, "has 128 bytes"),
        (
            "rsa-2048-pkcs1",
            "--key-file rsa.pem",
            2,
            "RSA with 2048 bits, but this is for RSA with 1024",
        ),
        ("x25519", "--key-file ec.pem", 2, "Curve25519, but this is for NIST P-256"),
        ("ecdh-p256", "--key-file ec.pem", 2, "--input: no key in PEM or DER"),
        ("ecdh-p256", "--key-file ec.pem --signature message", 2, "verifies no signature"),
    ],
)
def test_a_wrong_input_is_named(run, algorithm, arguments, status, said):
    make_key("ec", KINDS["ecdsa-p256"])
    make_key("rsa", KINDS["rsa-1024-pss"])
    openssl("pkey -in ec.pem -aes128 -passout pass:word -out locked")
    Path("cut").write_bytes(openssl("pkey -in ec.pem -outform DER")[:-9])
    finished = run(algorithm, f"--input message {arguments}")
    assert (finished.status, said in " ".join(finished.err.split())) == (status, True), finished.err
