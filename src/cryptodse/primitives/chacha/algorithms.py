"""ChaCha20, Poly1305 and their AEAD, as workloads."""

import random
import struct
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from cryptodse.interfaces.calls import Buffer, Call, Slice
from cryptodse.interfaces.params import Params
from cryptodse.kinds.keyed.algorithm import Keyed
from cryptodse.kinds.keyed.request import KeyedRequest
from cryptodse.kinds.keyed.rules import Rules
from cryptodse.primitives.chacha import operations as ops
from cryptodse.primitives.chacha import reference, vectors
from cryptodse.primitives.chacha.operations import KEY_BYTES, STREAM_BLOCK, TAG_BYTES
from cryptodse.vectors.cases import Case
from cryptodse.vectors.rsp import Record


def _counter(block: int) -> bytes:
    return block.to_bytes(4, "little")


@dataclass(frozen=True)
class _OnKeyStream(Keyed):
    @property
    def boundary_lengths(self) -> list[int]:
        return [0, 1, 3, 4, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129, 192]

    @property
    def period_bytes(self) -> int:
        return STREAM_BLOCK


@dataclass(frozen=True)
class ChaCha20(_OnKeyStream):
    """The stream cipher. Its IV is the first block's number, little-endian, and then the nonce."""

    def transform(self, request: KeyedRequest) -> bytes:
        return reference.chacha20(request.key or b"", request.iv or b"", request.data)

    def message(self, workload: Params, key: bytes, rng: random.Random) -> KeyedRequest:
        """The counter is far enough from its end for any message."""
        request = super().message(workload, key, rng)
        iv = _counter(rng.getrandbits(31)) + rng.randbytes(ops.NONCE_BYTES)
        return replace(request, iv=iv)

    @property
    def can_be_cut(self) -> bool:
        return True

    def in_pieces(self, call: Call, size: int) -> list[Call]:
        if call.function not in ("cdse_encrypt", "cdse_decrypt"):
            return [call]
        key, iv, source, _, target = call.arguments
        assert isinstance(iv, Buffer) and isinstance(source, Buffer) and isinstance(target, Buffer)
        size = max(size - size % STREAM_BLOCK, STREAM_BLOCK)  # a call begins at a block's start

        def piece(start: int) -> Call:
            count = min(size, source.size - start)
            block = int.from_bytes(iv.data[:4], "little") + start // STREAM_BLOCK
            moved_on = Buffer.holding("iv", _counter(block) + iv.data[4:])
            text = Slice(source, start, count), count, Slice(target, start, count, output=True)
            return Call(call.function, (key, moved_on, *text))

        return [piece(start) for start in range(0, source.size, size)] or [call]

    def special_requests(self, rng: random.Random) -> dict[str, KeyedRequest]:
        key, data = rng.randbytes(KEY_BYTES), rng.randbytes(3 * STREAM_BLOCK)
        firsts = {f"the counter passes 2^{bits}": (1 << bits) - 1 for bits in (8, 16, 31)}
        firsts["the last block before 2^32"] = (1 << 32) - 3
        return {
            name: KeyedRequest(data, key=key, iv=_counter(first) + rng.randbytes(ops.NONCE_BYTES))
            for name, first in firsts.items()
        }

    def cases(self, records: Sequence[Record]) -> Iterable[Case]:
        return map(vectors.cipher_case, records)


@dataclass(frozen=True)
class Poly1305(Keyed):
    """The one-time authenticator. Its key is r, then s."""

    def transform(self, request: KeyedRequest) -> bytes:
        return reference.poly1305(request.key or b"", request.data)

    @property
    def period_bytes(self) -> int:
        return STREAM_BLOCK

    def special_requests(self, rng: random.Random) -> dict[str, KeyedRequest]:
        ones = b"\xff" * 16
        requests = {"every bit set": KeyedRequest(ones * 5, key=ones * 2)}
        for name, total in reference.AWKWARD_SUMS.items():
            for r in (rng.randbytes(16), (2).to_bytes(16, "little")):
                data = reference.blocks_reaching(total, reference.r_of(r), rng)
                label = f"a sum of {name}, with r = {r.hex()}"
                requests[label] = KeyedRequest(data, key=r + ones)
        return requests

    def cases(self, records: Sequence[Record]) -> Iterable[Case]:
        return map(vectors.mac_case, records)


@dataclass(frozen=True)
class ChaCha20Poly1305(_OnKeyStream):
    """The AEAD."""

    def transform(self, request: KeyedRequest) -> bytes | None:
        return reference.aead(request)

    def special_requests(self, rng: random.Random) -> dict[str, KeyedRequest]:
        """Associated data that steers Poly1305's sum."""
        key, nonce = rng.randbytes(KEY_BYTES), rng.randbytes(ops.NONCE_BYTES)
        r = reference.r_of(reference.chacha20(key, _counter(0) + nonce, bytes(16)))
        lengths = struct.pack("<2Q", reference.STEERING_BYTES, 0)
        return {
            f"{name} as the sum": KeyedRequest(
                b"",
                key=key,
                iv=nonce,
                aad=reference.blocks_reaching(total, r, rng, after=lengths),
                tag_bytes=TAG_BYTES,
            )
            for name, total in reference.AWKWARD_SUMS.items()
        }

    def cases(self, records: Sequence[Record]) -> Iterable[Case]:
        return (case for record in records for case in vectors.aead_cases(record))


def _only(size: int) -> range:
    return range(size, size + 1)


ALGORITHMS = (
    ChaCha20Poly1305(
        ops.AEAD,
        Rules(
            kind="aead",
            key_bytes=KEY_BYTES,
            iv_sizes=_only(ops.NONCE_BYTES),
            tag_sizes=(TAG_BYTES,),
        ),
    ),
    ChaCha20(
        ops.CHACHA20,
        Rules(kind="cipher", key_bytes=KEY_BYTES, iv_sizes=_only(ops.IV_BYTES), short_counter=True),
    ),
    Poly1305(ops.POLY1305, Rules(kind="mac", key_bytes=KEY_BYTES, mac_bytes=TAG_BYTES)),
)
