"""AES's algorithms: a key size and a mode."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from cryptodse.interfaces.algorithm import InputError
from cryptodse.interfaces.calls import Buffer, Call, Slice
from cryptodse.interfaces.core import MAX_COMMAND_BYTES
from cryptodse.interfaces.params import Parameter, Params
from cryptodse.interfaces.workload import DIRECTION
from cryptodse.kinds.keyed.algorithm import Keyed
from cryptodse.kinds.keyed.request import KeyedRequest
from cryptodse.kinds.keyed.rules import Rules
from cryptodse.primitives.aes import reference
from cryptodse.primitives.aes.acvp import aes_acvp_cases
from cryptodse.primitives.aes.any_cipher import AnyCipher
from cryptodse.primitives.aes.operations import AEAD_MODES, BLOCK, INVERSE_MODES
from cryptodse.primitives.aes.vectors import aes_cases
from cryptodse.vectors.acvp_test import AcvpTest
from cryptodse.vectors.cases import Case
from cryptodse.vectors.rsp import Record

ENCRYPT_ONLY = Parameter(
    key="core.encrypt_only",
    help="leave out the inverse cipher, which only ECB, CBC and XTS decrypt with",
    choices=(False, True),
    default=False,
)


@dataclass(frozen=True)
class Aes(Keyed):
    """A key size and a mode, on AES or on a user's block cipher."""

    mode: str
    own: AnyCipher | None = None  # a cipher in the place of AES

    def transform(self, request: KeyedRequest) -> bytes | None:
        if self.mode in AEAD_MODES:
            return reference.aead(self.mode, request, self.own)
        key, iv = request.key or b"", request.iv or b""
        return reference.cipher(
            self.mode, key, iv, request.data, decrypt=request.decrypt, own=self.own
        )

    def can_decrypt(self, params: Params) -> bool:
        lacks_inverse = self.mode in INVERSE_MODES and params[ENCRYPT_ONLY]
        return super().can_decrypt(params) and not lacks_inverse

    def check(self, params: Params) -> None:
        super().check(params)
        if params[DIRECTION] == "decrypt" and not self.can_decrypt(params):
            raise InputError(ENCRYPT_ONLY, f"{self.name} needs the inverse cipher to decrypt")

    @property
    def period_bytes(self) -> int:
        return 2 * BLOCK  # bitsliced software works on two blocks at once

    @property
    def can_be_cut(self) -> bool:
        return self.mode in ("ecb", "cbc", "ctr")

    def in_pieces(self, call: Call, size: int) -> list[Call]:
        if not self.can_be_cut or call.function not in ("cdse_encrypt", "cdse_decrypt"):
            return [call]
        key, iv, source, _, target = call.arguments
        assert isinstance(iv, Buffer) and isinstance(source, Buffer) and isinstance(target, Buffer)
        ciphertext = target if call.function == "cdse_encrypt" else source

        def piece(start: int) -> Call:
            count, chain = min(size, source.size - start), iv
            if start and self.mode == "cbc":
                chain = Slice(ciphertext, start - BLOCK, BLOCK)
            elif start and self.mode == "ctr":
                counter = (int.from_bytes(iv.data) + start // BLOCK) % (1 << 128)
                chain = Buffer.holding("counter", counter.to_bytes(BLOCK))
            text = Slice(source, start, count), count, Slice(target, start, count, output=True)
            return Call(call.function, (key, chain, *text))

        return [piece(start) for start in range(0, source.size, size)] or [call]

    def special_requests(self, rng: random.Random) -> dict[str, KeyedRequest]:
        key, data = rng.randbytes(self.rules.key_bytes or 0), rng.randbytes(5 * BLOCK + 3)
        counters = {
            f"the counter passes 2^{8 * n}": rng.randbytes(BLOCK - n) + b"\xff" * (n - 1) + b"\xfd"
            for n in (4, 8, 12, 16)
        }
        if self.mode == "ctr":
            return {
                name: KeyedRequest(data, key=key, iv=counter) for name, counter in counters.items()
            }
        if self.mode == "gcm":
            ivs = {
                name: reference.iv_for_counter(key, block, self.own)
                for name, block in counters.items()
            }
            ivs |= {f"a {size}-byte IV": rng.randbytes(size) for size in (1, 11, 13, 16, 60)}
            return {
                n: KeyedRequest(data, key=key, iv=iv, aad=b"", tag_bytes=16)
                for n, iv in ivs.items()
            }
        if self.mode == "ccm":  # from here on, the AAD's length takes six bytes
            aad, nonce = rng.randbytes(0xFF00), rng.randbytes(7)
            long = KeyedRequest(data, key=key, iv=nonce, aad=aad, tag_bytes=8)
            return {"a long AAD": long}
        return {}

    def cases(self, records: Sequence[Record]) -> Iterable[Case]:
        return aes_cases(records, self.mode)

    @property
    def acvp_name(self) -> str | None:
        if self.own:
            return None
        return "CMAC-AES" if self.mode == "cmac" else f"ACVP-AES-{self.mode.upper()}"

    def acvp_cases(self, test: AcvpTest) -> Iterable[Case]:
        return aes_acvp_cases(test, self.mode)


def _rules(mode: str, key_bytes: int) -> Rules:
    block_iv = range(BLOCK, BLOCK + 1)
    gcm = {"iv_sizes": range(1, MAX_COMMAND_BYTES + 1), "tag_sizes": (4, 8, 12, 13, 14, 15, 16)}
    ccm = {"iv_sizes": range(7, 14), "tag_sizes": (*range(4, 17, 2),), "iv_limits_length": True}
    xts = {"min_bytes": BLOCK, "max_bytes": BLOCK << 20}  # SP 800-38E's limit on a data unit
    settings: dict[str, Any] = {
        "ecb": {"multiple_bytes": BLOCK},
        "cbc": {"multiple_bytes": BLOCK, "iv_sizes": block_iv},
        "ctr": {"iv_sizes": block_iv},
        "gcm": {"kind": "aead", **gcm},
        "ccm": {"kind": "aead", **ccm},
        "xts": {"key_bytes": 2 * key_bytes, "iv_sizes": block_iv, **xts},
        "cmac": {"kind": "mac", "mac_bytes": BLOCK},
    }
    return Rules(**{"kind": "cipher", "key_bytes": key_bytes} | settings[mode])


def modes_of(cipher: str, key_bits: Sequence[int], own: AnyCipher | None = None) -> tuple[Aes, ...]:
    return tuple(
        Aes(f"{cipher}-{bits}-{mode}", _rules(mode, bits // 8), mode, own)
        for mode in ("ecb", "cbc", "ctr", "gcm", "ccm", "xts", "cmac")
        for bits in key_bits
        if (mode, bits) != ("xts", 192)  # IEEE 1619 defines none
    )


ALGORITHMS = modes_of("aes", (128, 192, 256))
