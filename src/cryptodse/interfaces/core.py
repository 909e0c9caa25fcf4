"""The stream contract that every core meets. `docs/core-contract.md` is its specification."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from amaranth import Module, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

OPERATION_BITS = 6
LENGTH_BITS = 25
MAX_COMMAND_BYTES = (1 << LENGTH_BITS) - 1

# The low 32 bits are one CPU word, so a single store or operand starts a command.
COMMAND = data.StructLayout(
    {"in_bytes": LENGTH_BITS, "last": 1, "operation": OPERATION_BITS, "out_bytes": LENGTH_BITS}
)


@dataclass(frozen=True, kw_only=True)
class Operation:
    """One kind of command.

    With no `window`, the core takes all of a command's input before it needs any output drained.
    Otherwise it takes `window` bytes, and from then on `step` more for each `step` drained.
    """

    name: str
    code: int
    window: int = 0
    step: int = 0

    def __post_init__(self) -> None:
        if not 0 <= self.code < 1 << OPERATION_BITS:
            raise ValueError(f"operation {self.name}: its code must fit {OPERATION_BITS} bits")
        if self.window % 4 or self.step % 4 or bool(self.window) != bool(self.step):
            raise ValueError(f"operation {self.name}: give window and step together, in words")


@dataclass(frozen=True)
class Command:
    """A command with its input, as a test bench or a model sees it.

    With `replays`, its input is the output of the command that many places before it, such as a
    saved state, and `data` only gives the length. `unsent` and `unread` lengthen the command beyond
    what is transferred, to try lengths that are too long to finish; a reset must follow.

    `noise` has a byte for each sample that a bench plays once the command has turned the source on.
    """

    operation: Operation
    data: bytes = b""
    out_bytes: int = 0
    last: bool = False
    replays: int = 0
    unsent: int = 0
    unread: int = 0
    noise: bytes = field(default=b"", repr=False)

    def resolved(self, earlier_outputs: Sequence[bytes]) -> "Command":
        return replace(self, data=earlier_outputs[-self.replays]) if self.replays else self

    def __str__(self) -> str:
        text = f"{self.operation.name}: {len(self.data)} bytes in"
        if len(self.data) > 16:
            text += f" ({self.data[:16].hex()}...)"
        elif self.data:
            text += f" ({self.data.hex()})"
        text += f", {self.out_bytes} out"
        if self.unsent or self.unread:
            text += f", of {self.unsent} and {self.unread} more"
        return f"{text}, last" if self.last else text

    def encode(self) -> int:
        fields: dict[int | str, int] = {
            "in_bytes": len(self.data) + self.unsent,
            "last": self.last,
            "operation": self.operation.code,
            "out_bytes": self.out_bytes + self.unread,
        }
        return COMMAND.const(fields).as_bits()


class Core(wiring.Component):
    """An algorithm behind three streams: commands, data in and data out.

    `latency` is the most cycles for which the core may work on its own, moving nothing. A
    coupling that has waited longer knows that the transfer can never complete.

    A core is at work while a signal in `computing` is high or one in `resting` is low. Only the
    simulation reads them. Without any, it counts as working while none of its streams can move.
    """

    cmd: stream.Interface
    i: stream.Interface
    o: stream.Interface

    def __init__(self, *, latency: int, width: int = 32) -> None:
        if width not in (32, 64, 128):
            raise ValueError(f"a core's width is 32, 64 or 128 bits, not {width}")
        self.latency = latency
        self.width = width
        self.computing: list[Signal] = []
        self.resting: list[Signal] = []
        super().__init__(
            {
                "cmd": In(stream.Signature(COMMAND)),
                "i": In(stream.Signature(width)),
                "o": Out(stream.Signature(width)),
            }
        )

    @property
    def innermost(self) -> "Core":
        return self

    @abstractmethod
    def elaborate(self, platform: object) -> Module: ...


BOUNDARY_ATTRIBUTE = "cdse_boundary"


def synthesis_boundary(signal: Signal) -> None:
    """Have synthesis keep the module that drives `signal` whole, and map it on its own."""
    signal.attrs[BOUNDARY_ATTRIBUTE] = 1
