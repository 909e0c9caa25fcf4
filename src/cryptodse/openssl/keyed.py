"""What OpenSSL's contexts for ciphers and for AEADs have in common."""

import copy
from abc import ABC, abstractmethod
from typing import NamedTuple, Self

from cryptodse.kinds.keyed.algorithm import Keyed
from cryptodse.openssl.chips import Chips
from cryptodse.openssl.wire import RefusedError
from cryptodse.trace.operations import Operation
from cryptodse.trace.planner import Inputs


class Output(NamedTuple):
    """A TLS record is decrypted in place, so less may be `counted` than is written."""

    written: bytes
    counted: int
    mac: bytes = b""

    @staticmethod
    def of(written: bytes) -> "Output":
        return Output(written, len(written))


class KeyedContext(ABC):
    """Its key is loaded when it is first used."""

    def __init__(self, chips: Chips, algorithm: Keyed) -> None:
        self._chips, self._algorithm = chips, algorithm
        self._encrypts, self._secret = True, b""
        self._key, self._key_tag_bytes = 0, 0

    def start(self, encrypts: bool, secret: bytes, iv: bytes) -> None:
        """What is empty stays as it was."""
        self._encrypts = encrypts
        if secret and secret != self._secret:
            self.release()
            self._secret = secret

    @abstractmethod
    def set(self, parameters: dict[str, bytes]) -> None: ...

    @abstractmethod
    def get(self, name: str, room: int) -> bytes: ...

    @abstractmethod
    def update(self, data: bytes | None, *, has_output: bool) -> Output: ...

    @abstractmethod
    def crypt(self, data: bytes | None, *, has_output: bool) -> Output:
        """`EVP_Cipher`, which pads nothing and holds nothing back."""

    @abstractmethod
    def finish(self) -> Output: ...

    def copy(self) -> Self:
        other = copy.copy(self)
        other._key = 0
        return other

    def release(self) -> None:
        key, self._key = self._key, 0
        if key:
            self._chips.perform(Operation("wipe", self._algorithm, key=key))

    def _loaded(self, tag_bytes: int = 0) -> int:
        if not self._secret:
            raise RefusedError("no key has been set")
        if self._key and tag_bytes != self._key_tag_bytes:
            KeyedContext.release(self)
        if not self._key:
            self._key, self._key_tag_bytes = self._chips.new_number(), tag_bytes
            loading = Operation("load", self._algorithm, key=self._key, tag_bytes=tag_bytes)
            self._chips.perform(loading, Inputs(key=self._secret))
        return self._key
