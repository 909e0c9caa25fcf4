"""OpenSSL's signatures, key exchanges and new keys, as operations where a design has them."""

import contextlib
import hashlib
import itertools
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from Crypto.Protocol import DH
from Crypto.PublicKey import ECC, RSA

from cryptodse.errors import CryptodseError
from cryptodse.files import UserFile
from cryptodse.kinds.hashing.algorithm import Hash
from cryptodse.kinds.public_key.algorithm import PublicKey
from cryptodse.kinds.public_key.request import PublicKeyRequest
from cryptodse.openssl.chips import Chips
from cryptodse.openssl.digests import Digest
from cryptodse.openssl.wire import RefusedError, number, parameters
from cryptodse.trace.operations import Operation
from cryptodse.trace.planner import Inputs

# The first names of OpenSSL's algorithms that may turn out to be ours, by operation.
CANDIDATES = {
    "signature": ("RSA", "ECDSA"),
    "exchange": ("X25519", "ECDH"),
    "keys": ("X25519", "EC"),
}
_CURVES = {"prime256v1": "p256", "secp384r1": "p384"}
Exported = tuple[tuple[str, bytes], ...]


class OnHostError(Exception):
    """No design here has it. The message names it for the account."""


@dataclass(frozen=True)
class _Key:
    algorithm: PublicKey
    private: bytes | None
    public: bytes


def groups_of(fields: Sequence[bytes]) -> dict[str, dict[str, bytes]]:
    """Parameters, of which each group follows a name that ends in a colon."""
    starts = [n for n in range(0, len(fields), 2) if fields[n].endswith(b":")]
    spans = itertools.pairwise([*starts, len(fields)])
    return {
        fields[start].decode()[:-1]: parameters(fields[start + 2 : end]) for start, end in spans
    }


class PublicKeys:
    """A private key is loaded when it is first used, and stays."""

    def __init__(self, chips: Chips) -> None:
        self._chips = chips
        self._numbers: dict[tuple[str, bytes], int] = {}

    def keygen(self, kind: str, exported: dict[str, bytes]) -> None:
        """OpenSSL draws the private key, and the chip must arrive at the same public one."""
        schemes = ("ecdh", "ecdsa") if kind == "EC" else ("",)
        names = [_name_of(scheme, exported) for scheme in schemes]
        name = next((each for each in names if each in self._chips.algorithms), names[0])
        key = self._key(name, exported, "key generation")
        assert key.private
        own = self._numbers[name, key.private] = self._chips.new_number()
        if (
            self._chips.perform(
                Operation("keygen", key.algorithm, key=own), Inputs(key=key.private)
            )
            != key.public
        ):
            raise RefusedError("OpenSSL has made another public key")

    def derive(self, kind: str, room: int, groups: dict[str, dict[str, bytes]]) -> bytes:
        name = _name_of("ecdh" if kind == "ECDH" else "", groups["key"])
        if groups["settings"].get("kdf-type"):
            raise OnHostError(f"{name} key exchange with a KDF")
        key, peer = (self._key(name, groups[each], "key exchange") for each in ("key", "peer"))
        operation = Operation("derive", key.algorithm, key=self._loaded(key))
        return self._chips.perform(operation, Inputs(peer.public))[:room]

    def sign(
        self, kind: str, is_digest: bool, data: bytes, groups: dict[str, dict[str, bytes]]
    ) -> bytes:
        key, digest = self._prepared(kind, is_digest, data, groups, "signing")
        salt = secrets.token_bytes(_salt_bytes(key.algorithm, groups["settings"], signs=True))
        operation = Operation("sign", key.algorithm, key=self._loaded(key), salt_bytes=len(salt))
        signature = self._chips.perform(operation, Inputs(digest, salt=salt))
        return key.algorithm.as_users_store_it(PublicKeyRequest(digest, "sign"), signature)

    def verify(
        self,
        kind: str,
        is_digest: bool,
        data: bytes,
        signature: bytes,
        groups: dict[str, dict[str, bytes]],
    ) -> None:
        key, digest = self._prepared(kind, is_digest, data, groups, "verifying")
        try:
            signature = key.algorithm.read_signature(UserFile.holding("the signature", signature))
        except CryptodseError as error:
            raise RefusedError(str(error)) from None
        salt_bytes = _salt_bytes(key.algorithm, groups["settings"], signs=False)
        operation = Operation("verify", key.algorithm, salt_bytes=salt_bytes)
        self._chips.perform(operation, Inputs(digest, key.public, signature=signature))

    def _prepared(
        self,
        kind: str,
        is_digest: bool,
        data: bytes,
        groups: dict[str, dict[str, bytes]],
        doing: str,
    ) -> tuple[_Key, bytes]:
        settings = {name: value.decode() for name, value in groups["settings"].items()}
        scheme = "ecdsa" if kind == "ECDSA" else settings.get("pad-mode", "")
        name = _name_of(scheme, groups["key"])
        key = self._key(name, groups["key"], doing)
        (wanted,) = key.algorithm.helpers
        hashes = {_plain(settings.get("digest", ""))}
        if scheme == "pss":
            hashes.add(_plain(settings.get("mgf1-digest", "")))
        if scheme == "ecdsa" and is_digest:  # which signs any digest alike
            hashes = {_plain(wanted)}
        if hashes != {_plain(wanted)} or (is_digest and len(data) != key.algorithm.sizes.digest):
            raise OnHostError(f"{name} {doing} with another hash than {wanted}")
        return key, data if is_digest else self._hashed(wanted, data)

    def _hashed(self, name: str, message: bytes) -> bytes:
        algorithm = self._chips.algorithms.get(name)
        if not isinstance(algorithm, Hash):
            self._chips.count_on_host(name, len(message))
            return hashlib.new(_plain(name), message).digest()
        digest = Digest(self._chips, algorithm)
        digest.absorb(message)
        return digest.digest(0)

    def _key(self, name: str, exported: dict[str, bytes], doing: str) -> _Key:
        algorithm = self._chips.algorithms.get(name)
        if isinstance(algorithm, PublicKey):
            with contextlib.suppress(CryptodseError, ValueError):  # a key beyond its limits
                return _Key(algorithm, *_in_our_format(algorithm, tuple(exported.items())))
        raise OnHostError(f"{name} {doing}")

    def _loaded(self, key: _Key) -> int:
        if not key.private:
            raise RefusedError("the key has no private part")
        identity = key.algorithm.name, key.private
        if identity not in self._numbers:
            self._numbers[identity] = self._chips.new_number()
            self._chips.perform(
                Operation("load", key.algorithm, key=self._numbers[identity]),
                Inputs(key=key.private),
            )
        return self._numbers[identity]


def _plain(hash_name: str) -> str:
    """One spelling for SHA2-256, SHA256 and sha-256."""
    return hash_name.lower().replace("sha2-", "sha").replace("-", "")


def _name_of(scheme: str, exported: dict[str, bytes]) -> str:
    """As ours would be, if we had it."""
    if "n" in exported:
        return f"rsa-{number(exported['n']).bit_length()}-{scheme}"
    if not scheme:
        return "x25519"
    curve = exported.get("group", b"unnamed").decode().rstrip("\0")
    return f"{scheme}-{_CURVES.get(curve, curve)}"


def _salt_bytes(algorithm: PublicKey, settings: dict[str, bytes], *, signs: bool) -> int:
    sizes, asked = algorithm.sizes, settings.get("saltlen", b"").decode()
    if asked.isdigit() and sizes.most_salt:
        if int(asked) > sizes.most_salt:
            raise RefusedError("the salt is too long for this key")
        return int(asked)
    is_longest = asked == "max" or (asked == "auto" and signs)
    return sizes.most_salt if is_longest else min(sizes.digest, sizes.most_salt)


@lru_cache
def _in_our_format(algorithm: PublicKey, exported: Exported) -> tuple[bytes | None, bytes]:
    """By way of DER, which the algorithm reads as it reads a user's key file."""
    parts = dict(exported)
    if "n" in parts:
        names = ("n", "e", "d", "rsa-factor1", "rsa-factor2")
        numbers = tuple(number(parts[name]) for name in names if name in parts)
        key = RSA.construct(numbers)  # pyright: ignore[reportArgumentType]
    elif "group" not in parts:
        key = (
            DH.import_x25519_private_key(parts["priv"])
            if "priv" in parts
            else DH.import_x25519_public_key(parts["pub"])
        )
    elif "priv" in parts:
        key = ECC.construct(curve=algorithm.name.rpartition("-")[2], d=number(parts["priv"]))
    else:
        key = ECC.import_key(parts["pub"], curve_name=algorithm.name.rpartition("-")[2])
    return algorithm.read_key(UserFile.holding("the key", key.export_key(format="DER")))
