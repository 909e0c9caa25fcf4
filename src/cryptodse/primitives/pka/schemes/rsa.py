"""RSA's signatures (RFC 8017) on SHA-256, with PKCS #1 v1.5's padding or PSS."""

import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from Crypto.Hash import SHA256
from Crypto.PublicKey import RSA
from Crypto.Signature import pkcs1_15, pss

from cryptodse.errors import CryptodseError, UsageError
from cryptodse.files import UserFile
from cryptodse.interfaces.calls import Status
from cryptodse.interfaces.core import Operation
from cryptodse.interfaces.params import Params
from cryptodse.interfaces.workload import OPERATION
from cryptodse.kinds.public_key.request import Action, PublicKeyRequest
from cryptodse.kinds.public_key.sizes import Sizes
from cryptodse.primitives.pka.microcode.rsa import EXPONENT_BITS, USUAL_EXPONENT
from cryptodse.primitives.pka.operations import RSA_GENERAL, RSA_PRIVATE, RSA_USUAL
from cryptodse.primitives.pka.schemes import rsa_keys, rsa_vectors
from cryptodse.primitives.pka.schemes.key_files import read_key_file, wrong_key
from cryptodse.primitives.pka.schemes.scheme import Scheme, big, hashed
from cryptodse.vectors.cases import Case
from cryptodse.vectors.rsp import Record

_DIGEST_BYTES = 32
_KEYS = 4  # that a test draws from, since each takes seconds to find


@lru_cache
def _generated(bits: int, seed: int, exponent: int = USUAL_EXPONENT) -> RSA.RsaKey:
    return RSA.generate(bits, random.Random(seed).randbytes, exponent)


@dataclass(frozen=True)
class Rsa(Scheme):
    """For keys of exactly `bits`, with two primes of half as many."""

    bits: int
    padding: Literal["pkcs1", "pss"]

    @property
    def _bytes(self) -> int:
        return self.bits // 8

    @property
    def sizes(self) -> Sizes:
        public = self._bytes + EXPONENT_BITS // 8
        return Sizes(
            private=public + 5 * self._bytes // 2,
            public=public,
            signature=self._bytes,
            digest=_DIGEST_BYTES,
            most_salt=self._bytes - _DIGEST_BYTES - 2 if self.padding == "pss" else 0,
        )

    @property
    def actions(self) -> tuple[Action, ...]:
        return "sign", "verify"

    @property
    def helpers(self) -> tuple[str, ...]:
        return ("sha-256",)

    @property
    def call_cycles(self) -> int:
        return self.bits**3 // 80

    def typical_cycles(self, workload: Params) -> int:
        return self.bits**2 // 2 if workload.get(OPERATION) == "verify" else self.call_cycles

    def draw_private_key(self, secret: random.Random) -> bytes:
        return rsa_keys.private_bytes(_generated(self.bits, secret.randbytes(1)[0] % _KEYS))

    def illegal_private_keys(self, rng: random.Random) -> list[bytes]:
        """An even n, an even e, a short p, and an even q."""
        legal, public = self.draw_private_key(rng), self.sizes.public
        flips = {self._bytes - 1: 1, public - 1: 1, public: 0x80, public + self._bytes - 1: 1}
        return [_flipped(legal, place, bits) for place, bits in flips.items()]

    def public_key_of(self, private_key: bytes) -> bytes:
        return private_key[: self.sizes.public]

    def outcome(self, request: PublicKeyRequest) -> tuple[Status, bytes]:
        if request.action == "verify":
            return self._verdict(request), b""
        if (key := rsa_keys.private_key_of(request.private_key, self._bytes)) is None:
            return Status.ERROR_VALUE, bytes(self._bytes)
        if self.padding == "pkcs1":
            return Status.OK, pkcs1_15.new(key).sign(hashed(request, SHA256))
        signer = pss.new(key, salt_bytes=len(request.salt), rand_func=lambda _: request.salt)
        return Status.OK, signer.sign(hashed(request, SHA256))

    def _verdict(self, request: PublicKeyRequest) -> Status:
        n, e = rsa_keys.public_numbers(request.public_key)
        if n.bit_length() != self.bits or not n & e & 1 or e == 1:
            return Status.ERROR_VALUE
        key, digest = RSA.construct((n, e), consistency_check=False), hashed(request, SHA256)
        if self.padding == "pkcs1":
            verifiers = [pkcs1_15.new(key)]
        else:
            lengths = (_DIGEST_BYTES, *reversed(range(self.sizes.most_salt + 1)))
            verifiers = (pss.new(key, salt_bytes=length) for length in lengths)
        if int.from_bytes(request.signature) >= n:
            return Status.ERROR_SIGNATURE
        for verifier in verifiers:
            try:
                verifier.verify(digest, request.signature)
            except ValueError:
                continue
            return Status.OK
        return Status.ERROR_SIGNATURE

    def read_key(self, file: UserFile) -> tuple[bytes | None, bytes]:
        key = read_key_file(file)
        if not (isinstance(key, RSA.RsaKey) and key.size_in_bits() == self.bits):
            raise wrong_key(file, key, self.name, f"RSA with {self.bits} bits")
        if fault := rsa_keys.beyond_limits(key):
            raise UsageError(f"{file}: {fault}")
        return rsa_keys.private_bytes(key) if key.has_private() else None, rsa_keys.public_bytes(
            key
        )

    def read_signature(self, file: UserFile) -> bytes:
        if len(file.contents) != self._bytes:
            raise CryptodseError(
                f"{file}: the signature is wrong: {self.name}'s has {self._bytes} bytes, as "
                f"`openssl dgst -sign` writes it, and this has {len(file.contents)}"
            )
        return file.contents

    def special_requests(self, rng: random.Random) -> dict[str, PublicKeyRequest]:
        key = _generated(self.bits, 0)
        salt = rng.randbytes(min(5, self.sizes.most_salt))
        signing = PublicKeyRequest(rng.randbytes(9), "sign", rsa_keys.private_bytes(key), salt=salt)
        good, size = self.verifying(signing), self._bytes
        encoded = big(size, pow(int.from_bytes(good.signature), key.e, key.n))

        def padded_wrongly(place: int) -> PublicKeyRequest:
            forged = pow(int.from_bytes(_flipped(encoded, place, 1)), key.d, key.n)
            return replace(good, signature=big(size, forged))

        cubing = replace(signing, private_key=rsa_keys.private_bytes(_generated(self.bits, 0, 3)))
        wrong_dq = _flipped(signing.private_key, self.sizes.public + 2 * size - 1, 2)
        places = (0, 1, 9, size - 52, size - 39, size - 34, size - 33, size - 1)
        return {
            "the exponent 3": self.verifying(replace(cubing, salt=b"")),
            "a signature equal to n": replace(good, signature=big(size, key.n)),
            "an even modulus": replace(good, public_key=_flipped(good.public_key, size - 1, 1)),
            "the exponent 1": replace(
                good, public_key=big(size, key.n) + big(4, 1), signature=encoded
            ),
            "a key that signs wrongly modulo q": replace(signing, private_key=wrong_dq),
            **{f"a wrong byte {place} in the padding": padded_wrongly(place) for place in places},
        }

    def cases(self, records: Sequence[Record]) -> Iterable[Case]:
        return rsa_vectors.cases(records, self.bits, is_salted=self.padding == "pss")

    # On the core.

    @property
    def operations(self) -> Mapping[str, Operation]:
        tables = {"private": RSA_PRIVATE, "usual": RSA_USUAL, "general": RSA_GENERAL}
        return {field: table[self.bits] for field, table in tables.items()}

    @property
    def c_methods(self) -> Mapping[str, str]:
        methods = {role: f"rsa_{self.padding}_{role}" for role in self.roles}
        return methods | {"load": "rsa_load", "public_key": "rsa_public_key"}

    @property
    def c_type(self) -> str:
        return "rsa_scheme"


def _flipped(data: bytes, place: int, bits: int) -> bytes:
    return data[:place] + bytes([data[place] ^ bits]) + data[place + 1 :]
