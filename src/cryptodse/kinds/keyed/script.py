"""Turn requests into calls of the keyed API."""

import random
from typing import Protocol

from cryptodse.interfaces.calls import Argument, Buffer, Call, CallSequence, Status, Symbol
from cryptodse.interfaces.params import Params
from cryptodse.kinds.keyed.kind import KEY_HANDLE
from cryptodse.kinds.keyed.request import KeyedRequest
from cryptodse.kinds.keyed.rules import Rules


class KeyedLike(Protocol):
    """What the exercises need of a keyed algorithm, which in turn offers them."""

    @property
    def symbol(self) -> Symbol: ...
    @property
    def rules(self) -> Rules: ...
    @property
    def boundary_lengths(self) -> list[int]: ...
    def request(self, workload: Params, rng: random.Random) -> KeyedRequest: ...
    def special_requests(self, rng: random.Random) -> dict[str, KeyedRequest]: ...
    def inverse(self, encryption: KeyedRequest) -> KeyedRequest: ...
    def reference(self, request: KeyedRequest) -> bytes: ...


class Script:
    """Builds a sequence of calls to the keyed API.

    With an `rng`, every buffer gets a random alignment.
    """

    def __init__(self, algorithm: Symbol, rules: Rules, rng: random.Random | None = None) -> None:
        self._algorithm = algorithm
        self._rules = rules
        self._rng = rng
        self._calls: list[Call] = []
        self.outputs: list[Buffer] = []
        self.erased: list[Buffer] = []

    def call_sequence(self) -> CallSequence:
        return CallSequence(tuple(self._calls), tuple(self.outputs), tuple(self.erased))

    def call(self, name: str, *arguments: Argument, returns: Status = Status.OK) -> None:
        self._calls.append(Call(f"cdse_{name}", arguments, returns))

    def load(
        self, request: KeyedRequest, handle: Buffer | None = None, returns: Status = Status.OK
    ) -> Buffer:
        handle = handle or Buffer.of_type("key handle", KEY_HANDLE, working=True)
        secret = self._input("key", request.key)
        arguments = (self._algorithm, secret, secret.size, request.tag_bytes or 0)
        self.call("key_load", handle, *arguments, returns=returns)
        return handle

    def use(
        self,
        handle: Buffer,
        request: KeyedRequest,
        *,
        in_place: bool = False,
        refused: Status | None = None,
    ) -> None:
        """A `refused` call must leave its output alone."""
        kind, tag_bytes = self._rules.kind, request.tag_bytes or 0
        if request.decrypt:
            size = out_bytes = len(request.data) - tag_bytes
        else:
            size = len(request.data)
            out_bytes = self._rules.mac_bytes or size + tag_bytes
        source = self._input("input", request.data)
        target = Buffer("output", out_bytes, writable=not refused, misalign=self._misalign())
        if in_place:
            both = max(source.size, out_bytes)
            source = target = Buffer("data", both, request.data, misalign=self._misalign())
        if not refused:
            self.outputs.append(target)
        returns = refused or (Status.ERROR_TAG if request.forged else Status.OK)
        iv, aad = self._input("iv", request.iv), self._input("aad", request.aad)
        if kind == "mac":
            name, extras = "mac", ()
        elif kind == "cipher":
            name, extras = "decrypt" if request.decrypt else "encrypt", (iv,)
        else:
            name, extras = "open" if request.decrypt else "seal", (iv, iv.size, aad, aad.size)
        self.call(name, handle, *extras, source, size, target, returns=returns)

    def _input(self, name: str, data: bytes | None) -> Buffer:
        return Buffer.holding(name, data or b"", self._misalign())

    def _misalign(self) -> int:
        return self._rng.randrange(4) if self._rng else 0
