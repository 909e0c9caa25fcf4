"""Turn requests into calls of the keyed API."""

import random
from collections.abc import Collection, Sequence
from typing import Protocol

from cryptodse.interfaces.calls import Argument, Buffer, Call, CallSequence, Status, Symbol
from cryptodse.interfaces.params import Params
from cryptodse.kinds.keyed.kind import BATCH, KEY_HANDLE, MESSAGE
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

    def call(self, name: str, *arguments: Argument, returns: int = Status.OK) -> None:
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
        iv, aad, source, size, target = self._buffers(request, in_place, bool(refused))
        returns = refused or (Status.ERROR_TAG if request.forged else Status.OK)
        if self._rules.kind == "mac":
            name, extras = "mac", ()
        elif self._rules.kind == "cipher":
            name, extras = "decrypt" if request.decrypt else "encrypt", (iv,)
        else:
            name, extras = "open" if request.decrypt else "seal", (iv, iv.size, aad, aad.size)
        self.call(name, handle, *extras, source, size, target, returns=returns)

    def submit(
        self,
        handle: Buffer,
        requests: Sequence[KeyedRequest],
        *,
        working: bool = False,
        in_place: bool = False,
        refused: Collection[int] = (),
    ) -> Buffer:
        """The requests go one way. Those whose places are `refused` must get no output."""
        records = []
        for place, request in enumerate(requests):
            iv, aad, source, size, target = self._buffers(request, in_place, place in refused)
            records.append((iv, iv.size, aad, aad.size, source, size, target))
        batch = Buffer.of_type("batch", BATCH, working=working)
        messages = Buffer("messages", 0, working=working, c_type=MESSAGE, records=tuple(records))
        direction = int(any(each.decrypt for each in requests))
        self.call("submit", batch, handle, direction, messages, len(records))
        return batch

    def wait(self, batch: Buffer, requests: Sequence[KeyedRequest]) -> None:
        is_forged = any(each.forged for each in requests)
        self.call("wait", batch, returns=Status.ERROR_TAG if is_forged else Status.OK)

    def _buffers(
        self, request: KeyedRequest, in_place: bool, refused: bool
    ) -> tuple[Buffer, Buffer, Buffer, int, Buffer]:
        """The IV, the associated data, the input, the text's length and the output."""
        tag_bytes = request.tag_bytes or 0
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
        return self._input("iv", request.iv), self._input("aad", request.aad), source, size, target

    def _input(self, name: str, data: bytes | None) -> Buffer:
        return Buffer.holding(name, data or b"", self._misalign())

    def _misalign(self) -> int:
        return self._rng.randrange(4) if self._rng else 0
