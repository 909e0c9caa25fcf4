"""The host of the `mailbox` coupling's hardware: it plays both CPUs."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from cryptodse.couplings.mailbox.hardware import MAILBOX_SLOT, REPLY_BITS, Register
from cryptodse.interfaces.core import Command
from cryptodse.interfaces.core_model import CoreModel
from cryptodse.interfaces.memory_map import (
    FIRST_ENGINE_IRQ,
    GUEST_BASE,
    GUEST_BYTES,
    REGISTERS_BYTES,
    registers_of,
)
from cryptodse.verify.uvm.context import Context
from cryptodse.verify.uvm.dma_host import DmaHost
from cryptodse.verify.uvm.obi_agent import Access, MemoryAgent, ObiInitiatorAgent
from cryptodse.verify.uvm.ports import Sample

_PRIVATE = range(GUEST_BASE, GUEST_BASE + GUEST_BYTES)
_OUTER, _INNER = registers_of(0), registers_of(MAILBOX_SLOT)
_EXCHANGE_STEPS = 40


@dataclass
class _Mailbox:
    """The reference for the mailbox's registers."""

    request: int = 0
    reply: int = 0
    pending: bool = False
    answered: bool = False  # the host's interrupt

    def read(self, offset: int, *, by_host: bool) -> int:
        if offset == Register.REPLY and by_host:
            self.answered = False
            return self.reply
        if offset == Register.REQUEST and not by_host:
            return self.request
        return int(offset == Register.PENDING and self.pending)

    def write(self, offset: int, value: int, *, by_host: bool) -> None:
        if offset == Register.REQUEST and by_host and not self.pending:
            self.request, self.pending, self.answered = value, True, False
        if offset == Register.REPLY and not by_host and self.pending:
            self.reply, self.pending, self.answered = value % (1 << REPLY_BITS), False, True


class MailboxHost(DmaHost):
    """As the guest it drives the DMA, with buffers in either memory. As the host it rings the
    doorbell, and competes for the shared memory."""

    cpu_port, irq_port = "guest_data", "guest_irq"

    def __init__(self, name: str, parent: Any, context: Context) -> None:
        super().__init__(name, parent, context)
        self._host = ObiInitiatorAgent("data", self, context)
        self._private = MemoryAgent("guest_ram", self, context)
        self.agents += [self._host, self._private]
        self.memories.append(self._private)
        self.cpus.append(self._host)
        self.landmarks += [_INNER, GUEST_BASE]
        self.watch_pace(self._host)
        for memory in self.memories:
            memory.on_access = partial(self._arrives, memory)
        self.memory.monitor.is_owed = lambda: False  # the other memory may be what holds it up
        self.memory.monitor.add_callback(self._watch_for_leaks)

    def reset(self) -> None:
        super().reset()
        self._mailbox = _Mailbox()

    def _memory_at(self, addr: int) -> MemoryAgent:
        return self._private if addr in _PRIVATE else self.memory

    def _arrives(self, memory: MemoryAgent, access: Access) -> None:
        if memory is not self._memory_at(access.addr):
            self.context.fail(f"the {access} went to {memory.get_name()}")
        self._on_access(access)

    def _watch_for_leaks(self, _: Sample) -> None:
        inside, outside = self._private.driver.pins, self.memory.driver.pins
        if inside.req.value and inside.we.value and (secret := int(inside.wdata.value)) > 0xFFFF:
            leaks = int(outside.wdata.value) == secret
            self.context.expect("whether private data shows on the shared bus", leaks, False)

    def is_register(self, cpu: ObiInitiatorAgent, addr: int) -> bool:
        is_inner = cpu is self.cpu and _INNER <= addr < _INNER + REGISTERS_BYTES
        return is_inner or super().is_register(cpu, addr)

    def reaches_memory(self, cpu: ObiInitiatorAgent, addr: int) -> bool:
        """The host's private addresses are left out, as `_memory_at` goes by the guest's map."""
        return super().reaches_memory(cpu, addr) and (cpu is self.cpu or addr not in _PRIVATE)

    def _address(self, size: int) -> int:
        if size < GUEST_BYTES // 4 and self.context.rng.random() < 0.4:
            return GUEST_BASE + self.context.rng.randrange(GUEST_BYTES - size)
        while (addr := super()._address(size)) < _PRIVATE.stop and addr + size > GUEST_BASE:
            pass
        return addr

    def faults(self, model: CoreModel) -> list[Callable[[Command], Any]]:
        return [*super().faults(model), *[self._exchange] * 4]

    async def _exchange(self, _: Command) -> None:
        """Requests and replies, among reads and writes that must do nothing."""
        rng, expect, mailbox = self.context.rng, self.context.expect, self._mailbox
        for _step in range(_EXCHANGE_STEPS):
            is_host = bool(rng.randrange(2))
            cpu, base = (self._host, _OUTER) if is_host else (self.cpu, _INNER)
            offset, be = rng.choice([*Register]), 0b1111
            if rng.random() < 0.15:
                offset ^= 1 << rng.randrange(2, 8)
            elif rng.random() < 0.15:
                be ^= 1 << rng.randrange(4)
            wdata = rng.choice((None, rng.getrandbits(32)))
            self.add_traffic()
            access = cpu.post(base + offset, wdata, be)
            await access.result()
            is_legal = offset in [*Register] and be == 0b1111
            expect(f"err of the {access}", access.err, int(not is_legal))
            expected = 0
            if is_legal and wdata is None:
                expected = mailbox.read(offset, by_host=is_host)
            elif is_legal and wdata is not None:
                mailbox.write(offset, wdata, by_host=is_host)
            expect(f"the data of the {access}", access.rdata, expected)
            self._check_interrupts()
        await self.settle()
        if mailbox.pending:  # its interrupt would pass for the DMA's
            await self.cpu.post(_INNER + Register.REPLY, 0).result()
            mailbox.write(Register.REPLY, 0, by_host=False)

    def _check_interrupts(self) -> None:
        expect, mailbox = self.context.expect, self._mailbox
        host_irq = int(self.context.dut.irq.value)
        expect("the host's irq", host_irq, mailbox.answered << FIRST_ENGINE_IRQ)
        expect("the guest's irq", self._irq, mailbox.pending << FIRST_ENGINE_IRQ + MAILBOX_SLOT)
