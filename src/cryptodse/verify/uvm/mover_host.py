"""What the hosts of the couplings that move their own data have in common."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from cryptodse.couplings.dma.channels import IN_FLIGHT
from cryptodse.couplings.dma.mover import Status
from cryptodse.interfaces.core import LENGTH_BITS, Command
from cryptodse.interfaces.core_model import CoreModel
from cryptodse.verify.uvm.bus_host import BusHost
from cryptodse.verify.uvm.context import Context
from cryptodse.verify.uvm.obi_agent import Access, MemoryAgent

_FILLING_CYCLES = 100  # ample for a few grants, however they stall


@dataclass
class Transfer:
    """The accesses that the engine has yet to make, each exactly once and in order."""

    source: int = 0
    destination: int = 0
    reads: range = range(0)
    written: range = range(0)
    failing: int | None = None  # this many accesses from now, memory answers with errors
    withheld: bool = False  # memory answers none of them
    made: list[Access] = field(default_factory=list)

    def release(self) -> None:
        """Let memory give the responses that it has withheld."""
        self.withheld = False
        for access in self.made:
            access.withheld = False


class MoverHost(BusHost):
    """A host that puts buffers in memory, and checks each access that the engine makes."""

    def __init__(self, name: str, parent: Any, context: Context) -> None:
        super().__init__(name, parent, context)
        self.memory.monitor.is_owed = lambda: bool(self._transfer.reads or self._transfer.written)
        self.memory.monitor.checker.is_excused = lambda: self._transfer.withheld

    @abstractmethod
    def _launch(self, source: int, destination: int, command_word: int, out_word: int) -> None: ...

    @abstractmethod
    async def _finish(self, expected: Status) -> None: ...

    @abstractmethod
    async def _is_running(self) -> bool: ...

    def _memory_at(self, addr: int) -> MemoryAgent:
        return self.memory

    def reset(self) -> None:
        super().reset()
        self._transfer = Transfer()
        self._owned: list[range] = []

    async def execute(self, command: Command) -> bytes:
        transfer = await self._start(command)
        if command.unsent or command.unread:
            return await self._beginning(transfer, command)
        await self._finish(Status(0))
        return self._output(transfer, command)

    async def _beginning(self, transfer: Transfer, command: Command) -> bytes:
        """The first bytes of a transfer that must then still be going."""
        await self.settle()
        ahead = 2 * IN_FLIGHT * self.context.beat_bytes if command.unsent else 0
        read_end = transfer.source + len(command.data) + ahead
        write_end = transfer.destination + command.out_bytes
        while transfer.reads.start < read_end or transfer.written.start < write_end:
            await self.context.edge
        self.context.expect("whether the engine is running", await self._is_running(), True)
        return self._memory_at(transfer.destination).read(transfer.destination, command.out_bytes)

    def _output(self, transfer: Transfer, command: Command) -> bytes:
        left = (len(transfer.reads), len(transfer.written))
        self.context.expect("the words left to read and bytes to write", left, (0, 0))
        return self._memory_at(transfer.destination).read(transfer.destination, command.out_bytes)

    def _address(self, size: int) -> int:
        """At any alignment, and often across a power of two, where carries ripple far."""
        rng = self.context.rng
        bit = rng.randrange(2, 32)
        boundary = rng.getrandbits(32) >> bit + 1 << bit + 1 | 1 << bit
        return min(max(0, boundary - rng.randrange(min(size, 16) + 4)), (1 << 32) - size - 16)

    async def _start(self, command: Command) -> Transfer:
        rng, size = self.context.rng, self.context.beat_bytes
        in_bytes, out_bytes = len(command.data) + command.unsent, command.out_bytes + command.unread
        span = max(in_bytes, out_bytes) + 2 * size
        source = destination = self._address(span)
        if rng.random() < 0.8:  # otherwise in place
            while abs(destination - source) < span:
                destination = self._address(span)
        await self.settle()
        self._memory_at(source).write(source, command.data)
        reads = range(source & -size, source + in_bytes if in_bytes else 0, size)
        written = range(destination, destination + out_bytes)
        self._transfer = transfer = Transfer(source, destination, reads, written)
        self._owned = [range(start & -size, start + span) for start in (source, destination)]
        out_word = out_bytes | rng.getrandbits(32 - LENGTH_BITS) << LENGTH_BITS
        self._launch(source, destination, command.encode() & 0xFFFF_FFFF, out_word)
        return transfer

    def is_engine_memory(self, addr: int) -> bool:
        return any(addr in area for area in self._owned)

    def engine_access(self, access: Access) -> None:
        transfer, expect, size = self._transfer, self.context.expect, self.context.beat_bytes
        if access.wdata is None:
            due = [(addr, (1 << size) - 1) for addr in transfer.reads[:1]]
            expect("the engine's read", [(access.addr, access.be)], due)
            transfer.reads = transfer.reads[1:]
        else:
            lanes = [access.addr + lane for lane in range(size) if access.be >> lane & 1]
            count = size - transfer.written.start % size
            expect("the bytes written", lanes or None, [*transfer.written[:count]])
            transfer.written = transfer.written[count:]
        transfer.made.append(access)
        access.withheld = transfer.withheld
        access.err = int(transfer.failing is not None and len(transfer.made) > transfer.failing)

    def _check_ending(self, status: int, expected: Status) -> None:
        owed = (access for memory in self.memories for _, access in memory.responses)
        unanswered = [str(access) for access in owed if access in self._transfer.made]
        self.context.expect("what is in flight when the engine is done", unanswered, [])
        self.context.expect("the status", status, expected)
        if expected:
            self._transfer = Transfer()

    def faults(self, model: CoreModel) -> list[Callable[[Command], Any]]:
        faults: list[Callable[[Command], Any]] = [self._bus_error] * 8
        faults += [partial(self._bus_error, stalls=True)] * 8
        faults += [self._silent_memory] * 3
        if (stuck := model.unfinishable()) is not None:
            faults.append(lambda _: self._stuck_core(stuck))
        return faults

    async def _bus_error(self, command: Command, *, stalls: bool = False) -> None:
        """With `stalls`, memory grants nothing more until it has answered with the error."""
        transfer = await self._start(command)
        words = len(transfer.reads) + command.out_bytes // self.context.beat_bytes
        transfer.failing = self.context.rng.choice(
            (0, words - 1, self.context.rng.randrange(words))
        )
        if stalls:
            while len(transfer.made) <= transfer.failing:
                await self.context.edge
            self._freeze_memories(True)
            while transfer.made[transfer.failing].answered_at is None:
                await self.context.edge
            await self.context.clock.cycles(2)
            self._freeze_memories(False)
        await self._finish(Status.BUS_ERROR)
        # Each channel may finish the request that it had begun, since OBI forbids taking it back.
        failed_at = transfer.made[transfer.failing].answered_at or 0
        late = [each for each in transfer.made if each.granted_at > failed_at]
        if len(late) > len({each.wdata is None for each in late}):
            self.context.fail(f"the engine made {len(late)} accesses after a bus error")

    def _freeze_memories(self, frozen: bool) -> None:
        for memory in self.memories:
            memory.frozen = frozen

    async def _silent_memory(self, command: Command) -> None:
        """The engine must read ahead as far as it can, and then wait for however long it takes."""
        context = self.context
        self.commands.write(command)
        transfer = await self._start(command)
        transfer.withheld = True
        due = min(IN_FLIGHT, len(transfer.reads))
        while not transfer.made:
            await context.edge
        began = context.cycle
        while (in_flight := sum(len(memory.responses) for memory in self.memories)) < due:
            if context.cycle > began + _FILLING_CYCLES:
                return context.expect("the transfers in flight", in_flight, due)
            await context.edge
        await context.clock.cycles(context.patience)
        transfer.release()
        await self._finish(Status(0))
        self.outputs.write(self._output(transfer, command))

    async def _stuck_core(self, command: Command) -> None:
        await self._start(command)
        await self._finish(Status.CORE_STUCK)
