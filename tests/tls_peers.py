"""`openssl s_client` and `s_server` on loopback, either of them under `cryptodse openssl`."""

import re
import subprocess
import sys
from dataclasses import dataclass

OURS = [sys.executable, "-m", "cryptodse", "openssl"]
KEYS = {
    "p256": ["ec", "-pkeyopt", "ec_paramgen_curve:P-256"],
    "p384": ["ec", "-pkeyopt", "ec_paramgen_curve:P-384"],
    "rsa": ["rsa:2048"],
    "ed25519": ["ed25519"],
}
LINES = [f"{n} {'and so on ' * 90}" for n in range(3)]
SECONDS = 600


def certificate(folder, kind):
    """Self-signed, with its key in the same file."""
    path = folder / f"{kind}.pem"
    request = [
        "openssl",
        "req",
        "-x509",
        "-nodes",
        "-subj",
        "/CN=localhost",
        "-newkey",
        *KEYS[kind],
    ]
    subprocess.run([*request, "-keyout", path, "-out", path], check=True, capture_output=True)
    return path


def account_in(text):
    """Each row of the two tables, by its name."""
    rows = re.findall(r"^(\S.*?)  +([\d, ]+)$", text, re.MULTILINE)
    return {name: [int(n.replace(",", "")) for n in numbers.split()] for name, numbers in rows}


@dataclass
class Session:
    echoed: bool
    status: int  # of our side
    said: str

    @property
    def account(self):
        return account_in(self.said)


def session(pem, options, *, ours, side, variables=None):
    """The server sends each line back reversed."""
    prefixes = {"client": [], "server": [], side: [*OURS, *ours, "--"]}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "env": variables}
    listen = [
        "openssl",
        "s_server",
        "-accept",
        "127.0.0.1:0",
        "-naccept",
        "1",
        "-rev",
        "-cert",
        pem,
    ]
    with subprocess.Popen([*prefixes["server"], *listen, *options], **pipes) as server:
        try:
            accepting = next((line for line in server.stdout if line.startswith("ACCEPT")), None)
            assert accepting, server.stderr.read()
            connect = ["openssl", "s_client", "-connect", accepting.split()[1], "-quiet"]
            connect += ["-CAfile", pem, "-verify_return_error", *options]
            sent = "".join(f"{line}\n" for line in (*LINES, "CLOSE"))
            client = subprocess.run(
                [*prefixes["client"], *connect], input=sent, timeout=SECONDS, **pipes
            )
            if side == "server":
                said, status = server.communicate(timeout=SECONDS)[1], server.returncode
            else:
                said, status = client.stderr, client.returncode
        finally:
            server.terminate()
    return Session(client.stdout.splitlines() == [line[::-1] for line in LINES], status, said)
