"""What the kernel's Crypto API calls our algorithms."""

import re
from typing import Literal, NamedTuple

from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.kinds.hashing.algorithm import Hash
from cryptodse.kinds.keyed.algorithm import Keyed

MODULE = "cryptodse"
_NAMES = {
    r"sha-(224|256|384|512)": r"sha\1",
    r"(sha3-\d+)": r"\1",
    r"hmac-sha-(224|256|384|512)": r"hmac(sha\1)",
    r"aes-\d+-(\w+)": r"\1(aes)",
    r"chacha20": "chacha20",
    r"chacha20-poly1305": "rfc7539(chacha20,poly1305)",
}


class KernelName(NamedTuple):
    """As a socket is bound to it."""

    type: Literal["hash", "skcipher", "aead"]
    name: str


def software_name(algorithm: Algorithm) -> KernelName | None:
    """`None` if the kernel has no software for it."""
    for ours, theirs in _NAMES.items():
        if match := re.fullmatch(ours, algorithm.name):
            kind = algorithm.rules.kind if isinstance(algorithm, Keyed) else "mac"
            if kind == "mac":
                return KernelName("hash", match.expand(theirs))
            return KernelName("aead" if kind == "aead" else "skcipher", match.expand(theirs))
    return None


def registered_name(algorithm: Algorithm) -> KernelName | None:
    """`None` if the driver offers it only through the ioctl.

    So it is with a MAC, which the Crypto API would hand over in parts.
    """
    name = software_name(algorithm)
    return name if name and (name.type != "hash" or isinstance(algorithm, Hash)) else None


def drivers_name(algorithm: Algorithm) -> KernelName | None:
    """The name that only our driver answers to."""
    name = registered_name(algorithm)
    return name and name._replace(name=f"{name.name}-{MODULE}")
