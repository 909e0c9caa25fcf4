"""The host of a bare core."""

from collections.abc import Sequence
from typing import Any

from cocotb.triggers import Timer, select

from cryptodse.interfaces.core import Command
from cryptodse.verify.uvm.bench_clock import PERIOD_NS
from cryptodse.verify.uvm.context import Context
from cryptodse.verify.uvm.host import Host, joined
from cryptodse.verify.uvm.stream_agent import StreamAgent

# Far more than the latency allows, so that a core which is only late is told by how much.
_GRACE_CYCLES = 2000


class CoreHost(Host):
    """Acts either like a CPU, one beat at a time, or like a DMA that offers everything at once."""

    def __init__(self, name: str, parent: Any, context: Context) -> None:
        super().__init__(name, parent, context)
        self._cmd = StreamAgent("cmd", self, context, is_source=True)
        self._i = StreamAgent("i", self, context, is_source=True)
        self._o = StreamAgent("o", self, context, is_source=False)
        self.agents = [self._cmd, self._i, self._o]
        self._o.monitor.is_owed = lambda: (
            self._o.driver.queued > 0 and not self._i.driver.queued and not self._cmd.driver.queued
        )

    async def run(self, job: Sequence[Command]) -> None:
        await select(self._run(job), self._fail_on_silence())

    async def _fail_on_silence(self) -> None:
        """The limit on a whole job allows the latency for every beat, which can take minutes."""
        cycles = 2 * self.context.patience + _GRACE_CYCLES
        while True:
            before = [agent.moved for agent in self.agents]
            await Timer(cycles * PERIOD_NS, "ns")
            if before == [agent.moved for agent in self.agents]:
                self.context.fail(f"hung: no beat has moved for {cycles} cycles")

    async def _run(self, job: Sequence[Command]) -> None:
        # Windows are counted in words, and no CPU pushes wider beats.
        if self.context.rng.random() < 0.4 and self.context.beat_bytes == 4:
            return await super().run(job)
        outputs: list[bytes] = []
        offered: list[Command] = []
        for planned in job:
            if planned.replays:
                await self._collect(offered, outputs)
            offered.append(command := planned.resolved(outputs))
            self.commands.write(command)
            self._cmd.driver.put(command.encode())
            for word in self.transfers(command):
                self._put(word)
        await self._collect(offered, outputs)

    async def _collect(self, offered: list[Command], outputs: list[bytes]) -> None:
        size = self.context.beat_bytes
        for command in offered:
            await self._cmd.beats.get()
            for _ in range(0, len(command.data), size):
                await self._i.beats.get()
            words = [await self._o.beats.get() for _ in range(0, command.out_bytes, size)]
            outputs.append(joined(words, command, size))
            self.outputs.write(outputs[-1])
        offered.clear()

    def _put(self, word: int | None) -> StreamAgent:
        agent = self._o if word is None else self._i
        agent.driver.put(word or 0)
        return agent

    async def execute(self, command: Command) -> bytes:
        self._cmd.driver.put(command.encode())
        await self._in_time(self._cmd)
        words = []
        for word in self.transfers(command):
            beat = await self._in_time(self._put(word))
            if word is None:
                words.append(beat)
        return joined(words, command)

    async def _in_time(self, agent: StreamAgent) -> int:
        beat = await agent.beats.get()
        if agent.driver.waited > self.context.latency:
            self.context.fail(
                f"{agent.get_name()}: a beat waited {agent.driver.waited} cycles, "
                f"but the core declares a latency of {self.context.latency}"
            )
        return beat
