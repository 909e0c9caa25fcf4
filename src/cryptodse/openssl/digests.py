"""One of OpenSSL's digest contexts, as operations."""

from cryptodse.interfaces.workload import MAX_PAYLOAD
from cryptodse.kinds.hashing.algorithm import Hash
from cryptodse.openssl.chips import Chips
from cryptodse.openssl.wire import number
from cryptodse.trace.operations import Operation
from cryptodse.trace.planner import Inputs


class Digest:
    """A first update is held back, so that a message in one part takes one call of the API."""

    def __init__(self, chips: Chips, algorithm: Hash) -> None:
        self._chips, self._algorithm = chips, algorithm
        self._held, self._context = b"", 0
        self._output_bytes = algorithm.digest_bytes

    def set(self, parameters: dict[str, bytes]) -> None:
        if "xoflen" in parameters and not self._algorithm.digest_bytes:
            self._output_bytes = number(parameters["xoflen"])

    def absorb(self, data: bytes) -> None:
        if not (self._held or self._context) and len(data) <= MAX_PAYLOAD:
            self._held = data
            return
        self._begin()
        for start in range(0, len(data), MAX_PAYLOAD):
            self._update(data[start : start + MAX_PAYLOAD])

    def digest(self, room: int) -> bytes:
        size = room if self._output_bytes is None else self._output_bytes
        held, context, self._held, self._context = self._held, self._context, b"", 0
        if context:
            return self._chips.perform(
                Operation("end", self._algorithm, context, output_bytes=size)
            )
        whole = Operation("hash", self._algorithm, bytes=len(held), output_bytes=size)
        return self._chips.perform(whole, Inputs(held))

    def copy(self) -> "Digest":
        other = Digest(self._chips, self._algorithm)
        other._output_bytes = self._output_bytes
        if self._held or self._context:
            self._begin()
            other._context = self._chips.new_number()
            self._chips.perform(Operation("clone", self._algorithm, other._context, self._context))
        return other

    def release(self) -> None:
        context, self._held, self._context = self._context, b"", 0
        if context:
            self._chips.perform(Operation("release", self._algorithm, context))

    def _begin(self) -> None:
        if self._context:
            return
        self._context = self._chips.new_number()
        self._chips.perform(Operation("begin", self._algorithm, self._context))
        held, self._held = self._held, b""
        if held:
            self._update(held)

    def _update(self, data: bytes) -> None:
        self._chips.perform(
            Operation("update", self._algorithm, self._context, bytes=len(data)), Inputs(data)
        )
