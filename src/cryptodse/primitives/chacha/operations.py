"""The commands of the ChaCha20-Poly1305 core, and what a set of algorithms needs of it."""

from collections.abc import Collection
from dataclasses import dataclass

from cryptodse.interfaces.core import Operation

CHACHA20, POLY1305, AEAD = "chacha20", "poly1305", "chacha20-poly1305"
KEY_BYTES, NONCE_BYTES, TAG_BYTES = 32, 12, 16
IV_BYTES = 4 + NONCE_BYTES  # the block counter comes first
STREAM_BLOCK, MAC_BLOCK = 64, 16
SUM_BYTES = 20  # Poly1305's accumulator has 130 bits
QUEUE_BYTES = 32  # of output that the core can hold


def _text(name: str, code: int) -> Operation:
    return Operation(name=name, code=code, window=QUEUE_BYTES, step=QUEUE_BYTES)


WIPE = Operation(name="wipe", code=0)
KEY = Operation(name="key", code=1)
MAC_KEY = Operation(name="mac-key", code=2)
IV = Operation(name="iv", code=3)
NONCE = Operation(name="nonce", code=4)
AAD = Operation(name="aad", code=5)
SAVE = Operation(name="save", code=6)
RESTORE = Operation(name="restore", code=7)
CRYPT = _text("crypt", 8)
ENCRYPT = _text("encrypt", 9)
DECRYPT = _text("decrypt", 10)
TAG = Operation(name="tag", code=12)
MAC = Operation(name="mac", code=13)

_NEEDED = {
    CHACHA20: (KEY, IV, CRYPT),
    POLY1305: (MAC_KEY, MAC),
    AEAD: (KEY, NONCE, AAD, ENCRYPT, DECRYPT, TAG, IV, CRYPT, SAVE, RESTORE),
}
INPUT_BYTES = {
    WIPE: 0,
    KEY: KEY_BYTES,
    MAC_KEY: KEY_BYTES,
    IV: IV_BYTES,
    NONCE: NONCE_BYTES,
    SAVE: 0,
    RESTORE: SUM_BYTES,
    TAG: MAC_BLOCK,
}


@dataclass(frozen=True)
class Contents:
    """The operations of a core, from which follow the halves that it has."""

    operations: tuple[Operation, ...]

    @staticmethod
    def of(algorithms: Collection[str]) -> "Contents":
        needed = (each for name in _NEEDED if name in algorithms for each in _NEEDED[name])
        return Contents(tuple(dict.fromkeys([WIPE, *needed])))

    @property
    def has_cipher(self) -> bool:
        return KEY in self.operations

    @property
    def has_authenticator(self) -> bool:
        return MAC in self.operations or TAG in self.operations
