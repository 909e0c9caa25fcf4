"""The host of the `dma` coupling."""

from collections.abc import Callable
from functools import partial
from typing import Any

from cryptodse.couplings.dma.engine import Register, registers_with
from cryptodse.couplings.dma.mover import Status
from cryptodse.interfaces.core import Command
from cryptodse.interfaces.core_model import CoreModel
from cryptodse.interfaces.memory_map import FIRST_ENGINE_IRQ
from cryptodse.verify.uvm.mover_host import MoverHost

_IRQ = 1 << FIRST_ENGINE_IRQ


class DmaHost(MoverHost):
    """Sets the DMA's registers, and waits by polling or for the interrupt."""

    irq_port = "irq"
    _clears = False

    @property
    def _irq(self) -> int:
        return int(getattr(self.context.dut, self.irq_port).value)

    def _launch(self, source: int, destination: int, command_word: int, out_word: int) -> None:
        settings = [(Register.SOURCE, source), (Register.DESTINATION, destination)]
        if self.must_write_out_bytes(out_word):
            settings.append((Register.OUT_BYTES, out_word))
        if self._clears:
            settings.append((Register.STATUS, self.context.rng.getrandbits(32)))
        self._clears = False
        self.context.rng.shuffle(settings)
        for register, value in (*settings, (Register.COMMAND, command_word)):
            self.register(register, value)

    async def _finish(self, expected: Status) -> None:
        """Wait by interrupt or by polling."""
        context = self.context
        await self.settle()
        if context.rng.random() < 0.5:
            while not self._irq:
                await context.edge
            await context.clock.cycles(context.rng.randrange(1, 4))
            context.expect("irq", self._irq, _IRQ)
        began = context.cycle
        while (status := await self._status()) & Status.BUSY:
            await context.clock.back_off(began)
        self._check_ending(status, expected)
        await self.settle()
        context.expect("irq after the status was read", self._irq, 0)
        if expected:
            context.expect("the status, again", await self._status(), expected)
            self.register(Register.STATUS, context.rng.getrandbits(32))
            context.expect("the status once cleared", await self._status(), 0)

    async def _status(self) -> int:
        return await self.register(Register.STATUS).result()

    async def _is_running(self) -> bool:
        return await self._status() == Status.BUSY

    def faults(self, model: CoreModel) -> list[Callable[[Command], Any]]:
        declared = registers_with(queue=self.context.has_queue)
        return [
            *(partial(self._write_while_busy, register) for register in Register),
            *super().faults(model),
            lambda _: self.illegal_accesses([*declared], [Register.STATUS]),
        ]

    async def _write_while_busy(self, register: Register, command: Command) -> None:
        self.commands.write(command)
        self._clears = True
        transfer = await self._start(command)
        transfer.withheld = True  # or a short command could end before the write arrives
        # Straight to the port: other traffic would wait for the frozen memory.
        started = self._to_registers[-1]
        intruder = self.cpu.post(started.addr - Register.COMMAND + register, 0x7654_3210)
        await started.result()
        self._freeze_memories(True)
        await intruder.result()
        self.context.expect("irq while busy", self._irq, 0)
        self._freeze_memories(False)
        transfer.release()
        await self._finish(Status.REFUSED)
        self.outputs.write(self._output(transfer, command))
