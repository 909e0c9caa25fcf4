"""The host of the `rocc` coupling."""

from typing import Any

from cryptodse.couplings.dma.mover import Status
from cryptodse.couplings.rocc import Action, actions_with, encode
from cryptodse.verify.uvm.context import Context
from cryptodse.verify.uvm.mover_host import MoverHost
from cryptodse.verify.uvm.obi_agent import ObiInitiatorAgent
from cryptodse.verify.uvm.xif_agent import Offer, XifAgent


class RoccHost(MoverHost):
    """Starts each transfer with instructions, and waits for their result."""

    def __init__(self, name: str, parent: Any, context: Context) -> None:
        super().__init__(name, parent, context)
        known = [encode(action, 0) for action in actions_with(queue=context.has_queue)]
        self._xif = XifAgent("xif", self, context, known)
        self._xif.monitor.checker.is_excused = lambda: self._is_moving
        self.agents.append(self._xif)

    @property
    def _is_moving(self) -> bool:
        return bool(self._transfer.reads or self._transfer.written or self.memory.responses)

    def is_register(self, cpu: ObiInitiatorAgent, addr: int) -> bool:
        return False

    def _do(self, action: Action, rs1: int, rs2: int) -> Offer:
        instruction = encode(action, 0)
        word = self.context.rng.getrandbits(32) & ~instruction.mask | instruction.match
        return self._xif.post(word, rs1, rs2)

    def _launch(self, source: int, destination: int, command_word: int, out_word: int) -> None:
        if self.context.rng.random() < 0.3:  # so that one result can wait behind another
            self._do(Action.POINT, destination, source)
        self._do(Action.POINT, source, destination)
        self._running = self._do(Action.RUN, command_word, out_word)
        for _ in range(4):
            self.add_traffic()

    async def _finish(self, expected: Status) -> None:
        self._check_ending(await self._running.result(), expected)
        await self.settle()

    async def _is_running(self) -> bool:
        return not self._running.answered.is_set()
