"""What it costs to reach an engine through a kernel."""

from dataclasses import dataclass, replace

from cryptodse.firmware.compile import Compile
from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.interfaces.calls import Argument, Buffer, Call, CallSequence, Slice
from cryptodse.interfaces.params import Params
from cryptodse.interfaces.request import Request
from cryptodse.interfaces.system import (
    AF_ALG,
    OS_CALL_CYCLES,
    OS_CHUNK_BYTES,
    OS_CHUNK_CYCLES,
    OS_COPY,
    OS_INTERFACE,
    OS_KERNEL,
)
from cryptodse.linux.installation import Install
from cryptodse.sim.system import FOR_SHORT_RUNS, BuildSystem
from cryptodse.stages.stage import Stage

COPY = "memcpy"
_SMALLEST_CHUNK = 16


@dataclass(frozen=True)
class OperatingSystem:
    """Linux, or a model of a kernel.

    The model's copies are calls that the CPU really makes, and its fixed cycles are only added.
    """

    chunk_bytes: int = 0
    copy: bool = False
    call_cycles: int = 0
    chunk_cycles: int = 0
    is_linux: bool = False
    interface: str = AF_ALG

    @staticmethod
    def of(params: Params) -> "OperatingSystem":
        return OperatingSystem(
            chunk_bytes=params[OS_CHUNK_BYTES],
            copy=params[OS_COPY],
            call_cycles=params[OS_CALL_CYCLES],
            chunk_cycles=params[OS_CHUNK_CYCLES],
            is_linux=OS_KERNEL in params,
            interface=params[OS_INTERFACE],
        )

    def chip(
        self, firmware: Compile, *, waves: bool = False, is_short: bool = False
    ) -> tuple[Stage, Stage]:
        """The model, and what it starts from, for a job with this firmware."""
        model = BuildSystem(firmware.design.hardware, waves=waves, for_linux=self.is_linux)
        if is_short and not self.is_linux:  # which must boot
            model = replace(model, optimisation=FOR_SHORT_RUNS)
        return model, Install(firmware, self.interface) if self.is_linux else firmware

    def assumed_cycles(self, request: Request, sequence: CallSequence) -> int:
        sizes = request.message_sizes
        chunks = sum(max(1, -(-n // self.chunk_bytes)) if self.chunk_bytes else 1 for n in sizes)
        return self.call_cycles * len(sequence.calls) + self.chunk_cycles * chunks

    def symbols(self, algorithm: Algorithm, whole: CallSequence) -> frozenset[str]:
        """The same for every size of payload and of chunk, so that one firmware serves them."""
        cutting = replace(self, chunk_bytes=min(self.chunk_bytes, _SMALLEST_CHUNK))
        return whole.symbols | cutting.as_run(algorithm, whole).symbols

    def as_run(self, algorithm: Algorithm, sequence: CallSequence) -> CallSequence:
        """The calls that the kernel makes for a user's. What cannot be cut is gathered whole."""
        calls = list(sequence.calls)
        if self.chunk_bytes:
            calls = [each for call in calls for each in algorithm.in_pieces(call, self.chunk_bytes)]
        if self.copy:
            kernel: dict[tuple[int, int], Buffer] = {}
            calls = [each for call in calls for each in _through_kernel(call, kernel)]
        return replace(sequence, calls=tuple(calls))


def _through_kernel(call: Call, kernel: dict[tuple[int, int], Buffer]) -> list[Call]:
    """Handles and contexts are the kernel's own, so they are not copied."""
    before, after, arguments = [], [], list[Argument]()
    for place, theirs in enumerate(call.arguments):
        is_users = isinstance(theirs, Slice) or (isinstance(theirs, Buffer) and not theirs.working)
        if not (is_users and isinstance(theirs, Buffer | Slice) and theirs.size):
            arguments.append(theirs)
            continue
        ours = kernel.setdefault((place, theirs.size), Buffer("kernel buffer", theirs.size))
        gives = theirs.output if isinstance(theirs, Slice) else theirs.writable
        if not gives or (isinstance(theirs, Buffer) and theirs.data):
            before.append(Call(COPY, (ours, theirs, theirs.size), returns=None))
        if gives:
            after.append(Call(COPY, (theirs, ours, theirs.size), returns=None))
        arguments.append(ours)
    return [*before, replace(call, arguments=tuple(arguments)), *after]
