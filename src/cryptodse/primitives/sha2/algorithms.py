"""SHA-2's algorithms, with PyCryptodome as their reference."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from Crypto.Hash import HMAC, SHA224, SHA256, SHA384, SHA512

from cryptodse.kinds.hashing.algorithm import Hash
from cryptodse.kinds.hashing.request import HashRequest
from cryptodse.kinds.keyed.acvp import mac_case
from cryptodse.kinds.keyed.algorithm import Keyed
from cryptodse.kinds.keyed.request import KeyedRequest
from cryptodse.kinds.keyed.rules import Rules
from cryptodse.primitives.sha2.constants import VARIANTS, Variant
from cryptodse.vectors.acvp_test import AcvpTest
from cryptodse.vectors.cases import Case, Skipped, Vector
from cryptodse.vectors.rsp import Record

_REFERENCES: dict[str, Any] = {
    "sha-224": SHA224,
    "sha-256": SHA256,
    "sha-384": SHA384,
    "sha-512": SHA512,
    "sha-512-256": SHA512.new(truncate="256"),
}


@dataclass(frozen=True)
class Sha2Hash(Hash):
    """A SHA-2 hash, with PyCryptodome as its reference."""

    chain_window = 3

    @property
    def acvp_name(self) -> str:
        return self.name.replace("sha-", "SHA2-").replace("512-256", "512/256")

    @property
    def granule(self) -> int:
        return self.block_bytes

    @property
    def _spills(self) -> int:
        """The shortest message whose padding needs a second block: 56 or 112 bytes."""
        return self.block_bytes * 7 // 8

    @property
    def boundary_lengths(self) -> list[int]:
        return sorted({*super().boundary_lengths, 55, 56, 63, 64, 111, 112, 127, 128})

    @property
    def length_classes(self) -> dict[str, range]:
        classes = super().length_classes | {
            "under a block": range(4, self._spills - 1),
            "padding just fits": range(self._spills - 1, self._spills),
            "padding spills": range(self._spills, self.block_bytes - 1),
        }
        return dict(sorted(classes.items(), key=lambda item: item[1].start))

    def reference(self, request: HashRequest) -> bytes:
        return _REFERENCES[self.name].new(request.data).digest()


@dataclass(frozen=True)
class Hmac(Keyed):
    """HMAC on a SHA-2 hash, with PyCryptodome as its reference."""

    hash: Sha2Hash

    @property
    def boundary_lengths(self) -> list[int]:
        return self.hash.boundary_lengths

    @property
    def period_bytes(self) -> int:
        return self.hash.block_bytes

    def transform(self, request: KeyedRequest) -> bytes:
        return HMAC.new(request.key or b"", request.data, _REFERENCES[self.hash.name]).digest()

    def cases(self, records: Sequence[Record]) -> Iterator[Case]:
        """NIST's files give a truncated `Mac`, and RFC 4231's a whole `MD`."""
        full = self.rules.mac_bytes
        for record in records:
            answer = "mac" if "mac" in record else "md"
            if "key" not in record or "msg" not in record:
                yield Skipped(record, "not a case for this algorithm")
            elif (record.number("l") if "l" in record else len(record.hex(answer))) != full:
                yield Skipped(record, "for another digest length")
            else:
                data = record.hex("msg")
                data = record.sized("msg", record.number("len") // 8) if "len" in record else data
                kept = record.number("tlen") if "tlen" in record else None
                request = KeyedRequest(data, key=record.hex("key"))
                yield Vector(record, request, record.hex(answer), compared_bytes=kept)

    @property
    def acvp_name(self) -> str:
        return f"HMAC-{self.hash.acvp_name}"

    def acvp_cases(self, test: AcvpTest) -> Iterator[Case]:
        yield mac_case(test, "msg", self.rules.mac_bytes)


HASHES = {v: Sha2Hash(v.name, v.family.block_bytes, v.digest_bytes) for v in VARIANTS}
HMACS: dict[Variant, Hmac] = {
    variant: Hmac(
        f"hmac-{variant.name}",
        Rules(kind="mac", key_bytes=None, mac_bytes=variant.digest_bytes),
        HASHES[variant],
    )
    for variant in VARIANTS[1:4]
}
ALGORITHMS = (*HASHES.values(), *HMACS.values())
