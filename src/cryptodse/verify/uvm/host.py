"""A host carries out a core's commands through whichever ports the design has."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from pyuvm import uvm_analysis_port, uvm_component

from cryptodse.interfaces.core import Command
from cryptodse.interfaces.core_model import CoreModel
from cryptodse.verify.uvm.context import Context


class Host(uvm_component):
    """Publishes each command as it is issued, and each output as its monitors saw it."""

    def __init__(self, name: str, parent: Any, context: Context) -> None:
        super().__init__(name, parent)
        self.context = context
        self.commands = uvm_analysis_port("commands", self)
        self.outputs = uvm_analysis_port("outputs", self)
        self.agents: list[Any] = []

    def reset(self) -> None:
        for agent in self.agents:
            agent.reset()

    async def run(self, job: Sequence[Command]) -> None:
        outputs: list[bytes] = []
        for planned in job:
            command = planned.resolved(outputs)
            self.commands.write(command)
            outputs.append(await self.execute(command))
            self.outputs.write(outputs[-1])

    @abstractmethod
    async def execute(self, command: Command) -> bytes: ...

    def faults(self, model: CoreModel) -> list[Callable[[Command], Any]]:
        """Misuses that the design must survive. Each gets a first command with input to abuse,
        and leaves the design ready for a fresh job."""
        return []

    def beats_of(self, command: Command) -> list[int]:
        """The input as words, with garbage on the unused lanes."""
        size = self.context.beat_bytes
        data = command.data + self.context.rng.randbytes(-len(command.data) % size)
        return [int.from_bytes(data[n : n + size], "little") for n in range(0, len(data), size)]

    def transfers(self, command: Command) -> Iterator[int | None]:
        """A word to push, or None to pop, in the order that the operation promises to allow."""
        pushes, pops = self.beats_of(command), -(-command.out_bytes // self.context.beat_bytes)
        window, step = command.operation.window // 4, command.operation.step // 4
        for index, word in enumerate(pushes):
            if window and index >= window and (index - window) % step == 0:
                yield from [None] * min(step, pops)
                pops -= min(step, pops)
            yield word
        yield from [None] * pops


def joined(words: Sequence[int], command: Command, size: int = 4) -> bytes:
    return b"".join(word.to_bytes(size, "little") for word in words)[: command.out_bytes]
