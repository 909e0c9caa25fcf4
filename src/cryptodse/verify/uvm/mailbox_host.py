"""The host of the `mailbox` coupling's hardware: it plays both CPUs."""

from collections.abc import Callable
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


class MailboxHost(DmaHost):
    """As the guest it drives the DMA, with buffers in either memory."""

    cpu_port, irq_port = "guest_data", "guest_irq"

    def __init__(self, name: str, parent: Any, context: Context) -> None:
        super().__init__(name, parent, context)
        self._host = ObiInitiatorAgent("data", self, context)
        self._private = MemoryAgent("guest_ram", self, context)
        self.agents += [self._host, self._private]
        self.memories.append(self._private)
        for memory in self.memories:
            memory.on_access = partial(self._arrives, memory)
        self.memory.monitor.is_owed = lambda: False  # the other memory may be what holds it up
        self.memory.monitor.add_callback(self._watch_for_leaks)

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

    def is_register(self, addr: int) -> bool:
        return super().is_register(addr) or _INNER <= addr < _INNER + REGISTERS_BYTES

    def _address(self, size: int) -> int:
        if size < GUEST_BYTES // 4 and self.context.rng.random() < 0.4:
            return GUEST_BASE + self.context.rng.randrange(GUEST_BYTES - size)
        while (addr := super()._address(size)) < _PRIVATE.stop and addr + size > GUEST_BASE:
            pass
        return addr

    def faults(self, model: CoreModel) -> list[Callable[[Command], Any]]:
        return [*super().faults(model), *[self._exchange] * 3]

    async def _exchange(self, _: Command) -> None:
        """A request and its reply, with each side also writing what it must not."""
        rng, expect = self.context.rng, self.context.expect
        address, reply = rng.getrandbits(32), rng.getrandbits(REPLY_BITS)

        async def host(register: Register, value: int | None = None) -> int:
            return await self._host.post(_OUTER + register, value).result()

        async def guest(register: Register, value: int | None = None) -> int:
            return await self.cpu.post(_INNER + register, value).result()

        async def state() -> tuple[int, ...]:
            pending = await host(Register.PENDING), await guest(Register.PENDING)
            return *pending, int(self.context.dut.irq.value), self._irq

        await guest(Register.REQUEST, 1)
        await guest(Register.REPLY, 1)
        expect("the idle mailbox", await state(), (0, 0, 0, 0))
        await host(Register.REQUEST, address)
        await host(Register.REQUEST, ~address & 0xFFFF_FFFF)
        await host(Register.REPLY, 1)
        expect("the rung mailbox", await state(), (1, 1, 0, 1 << FIRST_ENGINE_IRQ + MAILBOX_SLOT))
        expect("the request", await guest(Register.REQUEST), address)
        await guest(Register.REPLY, reply)
        expect("the answered mailbox", await state(), (0, 0, 1 << FIRST_ENGINE_IRQ, 0))
        expect("the reply", await host(Register.REPLY), reply)
        expect("the mailbox once read", await state(), (0, 0, 0, 0))
