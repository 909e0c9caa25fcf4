"""The host of the `dma` coupling."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from cocotb.triggers import ClockCycles

from cryptodse.couplings.dma.channels import IN_FLIGHT
from cryptodse.couplings.dma.engine import Register, Status
from cryptodse.interfaces.core import LENGTH_BITS, Command
from cryptodse.interfaces.core_model import CoreModel
from cryptodse.interfaces.memory_map import FIRST_ENGINE_IRQ
from cryptodse.verify.uvm.bus_host import BusHost
from cryptodse.verify.uvm.context import Context
from cryptodse.verify.uvm.obi_agent import Access

_IRQ = 1 << FIRST_ENGINE_IRQ


@dataclass
class _Transfer:
    """The accesses that the engine has yet to make, each exactly once and in order."""

    source: int = 0
    destination: int = 0
    reads: range = range(0)
    written: range = range(0)
    failing: int | None = None  # this many accesses from now, memory answers with errors
    made: list[Access] = field(default_factory=list)


class DmaHost(BusHost):
    def __init__(self, name: str, parent: Any, context: Context) -> None:
        super().__init__(name, parent, context)
        self.memory.monitor.is_owed = lambda: bool(self._transfer.reads or self._transfer.written)

    def reset(self) -> None:
        super().reset()
        self._transfer = _Transfer()
        self._owned: list[range] = []

    async def execute(self, command: Command) -> bytes:
        transfer = await self._start(command)
        if command.unsent or command.unread:
            return await self._beginning(transfer, command)
        await self._finish(Status(0))
        return self._output(transfer, command)

    async def _beginning(self, transfer: _Transfer, command: Command) -> bytes:
        """The first bytes of a transfer that must then still be going."""
        await self.settle()
        read_end = transfer.source + len(command.data) + 8 * IN_FLIGHT * bool(command.unsent)
        write_end = transfer.destination + command.out_bytes
        while transfer.reads.start < read_end or transfer.written.start < write_end:
            await self.context.edge
        self.context.expect("the status", await self._status(), Status.BUSY)
        return self.memory.read(transfer.destination, command.out_bytes)

    def _output(self, transfer: _Transfer, command: Command) -> bytes:
        left = (len(transfer.reads), len(transfer.written))
        self.context.expect("the words left to read and bytes to write", left, (0, 0))
        return self.memory.read(transfer.destination, command.out_bytes)

    def _address(self, size: int) -> int:
        """At any alignment, and often across a power of two, where carries ripple far."""
        rng = self.context.rng
        bit = rng.randrange(2, 32)
        boundary = rng.getrandbits(32) >> bit + 1 << bit + 1 | 1 << bit
        return min(max(0, boundary - rng.randrange(min(size, 16) + 4)), (1 << 32) - size - 4)

    async def _start(self, command: Command, *, clearing: bool = False) -> _Transfer:
        rng = self.context.rng
        in_bytes, out_bytes = len(command.data) + command.unsent, command.out_bytes + command.unread
        span = max(in_bytes, out_bytes) + 8
        source = destination = self._address(span)
        if rng.random() < 0.8:  # otherwise in place
            while abs(destination - source) < span:
                destination = self._address(span)
        await self.settle()
        self.memory.write(source, command.data)
        reads = range(source & ~3, source + in_bytes if in_bytes else 0, 4)
        written = range(destination, destination + out_bytes)
        self._transfer = transfer = _Transfer(source, destination, reads, written)
        self._owned = [range(start & ~3, start + span) for start in (source, destination)]
        settings = [
            (Register.SOURCE, source),
            (Register.DESTINATION, destination),
            (Register.OUT_BYTES, out_bytes | rng.getrandbits(32 - LENGTH_BITS) << LENGTH_BITS),
        ]
        settings += [(Register.STATUS, rng.getrandbits(32))] * clearing
        rng.shuffle(settings)
        for register, value in settings:
            self.register(register, value)
        self.register(Register.COMMAND, command.encode() & 0xFFFF_FFFF)
        return transfer

    def is_engine_memory(self, addr: int) -> bool:
        return any(addr in area for area in self._owned)

    def engine_access(self, access: Access) -> None:
        transfer, expect = self._transfer, self.context.expect
        if access.wdata is None:
            due = [(addr, 0b1111) for addr in transfer.reads[:1]]
            expect("the engine's read", [(access.addr, access.be)], due)
            transfer.reads = transfer.reads[1:]
        else:
            lanes = [access.addr + lane for lane in range(4) if access.be >> lane & 1]
            count = 4 - transfer.written.start % 4
            expect("the bytes written", lanes or None, [*transfer.written[:count]])
            transfer.written = transfer.written[count:]
        transfer.made.append(access)
        access.err = int(transfer.failing is not None and len(transfer.made) > transfer.failing)

    async def _finish(self, expected: Status) -> None:
        """Wait by interrupt or by polling."""
        context, irq = self.context, self.context.dut.irq
        await self.settle()
        if context.rng.random() < 0.5:
            while not int(irq.value):
                await context.edge
            await ClockCycles(context.dut.clk, context.rng.randrange(1, 4))
            context.expect("irq", int(irq.value), _IRQ)
        while (status := await self.register(Register.STATUS).result()) & Status.BUSY:
            pass
        unanswered = [str(a) for _, a in self.memory.responses if a in self._transfer.made]
        context.expect("what is in flight when the engine is done", unanswered, [])
        context.expect("the status", status, expected)
        await self.settle()
        context.expect("irq after the status was read", int(irq.value), 0)
        if expected:
            self._transfer = _Transfer()
            context.expect("the status, again", await self._status(), expected)
            self.register(Register.STATUS, context.rng.getrandbits(32))
            context.expect("the status once cleared", await self._status(), 0)

    async def _status(self) -> int:
        return await self.register(Register.STATUS).result()

    def faults(self, model: CoreModel) -> list[Callable[[Command], Any]]:
        faults: list[Callable[[Command], Any]] = [
            *(partial(self._write_while_busy, register) for register in Register),
            *[self._bus_error] * 12,
            lambda _: self.illegal_accesses([*Register], [Register.STATUS]),
        ]
        if (stuck := model.unfinishable()) is not None:
            faults.append(lambda _: self._stuck_core(stuck))
        return faults

    async def _write_while_busy(self, register: Register, command: Command) -> None:
        self.commands.write(command)
        transfer = await self._start(command, clearing=True)
        # Straight to the port: other traffic would wait for the frozen memory.
        started = self._to_registers[-1]
        intruder = self.cpu.post(started.addr - Register.COMMAND + register, 0x7654_3210)
        await started.result()
        self.memory.frozen = True
        await intruder.result()
        self.context.expect("irq while busy", int(self.context.dut.irq.value), 0)
        self.memory.frozen = False
        await self._finish(Status.REFUSED)
        self.outputs.write(self._output(transfer, command))

    async def _bus_error(self, command: Command) -> None:
        transfer = await self._start(command)
        words = len(transfer.reads) + command.out_bytes // 4
        transfer.failing = self.context.rng.choice(
            (0, words - 1, self.context.rng.randrange(words))
        )
        await self._finish(Status.BUS_ERROR)
        if (late := len(transfer.made) - transfer.failing) > 2 * IN_FLIGHT + 2:
            self.context.fail(f"the engine made {late} accesses after a bus error")

    async def _stuck_core(self, command: Command) -> None:
        await self._start(command)
        await self._finish(Status.CORE_STUCK)
