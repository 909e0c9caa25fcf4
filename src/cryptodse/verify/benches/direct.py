"""Runs `CommandSequence`s on a core. Python sleeps through the cycles in which nothing moves."""

import pickle
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import cocotb
from cocotb.clock import Clock
from cocotb.simtime import get_sim_time
from cocotb.triggers import ClockCycles, First, RisingEdge, SimTimeoutError, Timer, with_timeout

from cryptodse.interfaces.core import Command
from cryptodse.verify.direct import ANSWERS, ORDERS, Answer, CommandSequence
from cryptodse.verify.uvm.noise_source import NoiseSource

PERIOD_NS = 10


class _Core:
    def __init__(self, dut: Any, latency: int, *, settles: bool) -> None:
        self._dut = dut
        self._settles = settles
        self._latency = latency
        self._edge = RisingEdge(dut.clk)
        self._noise = NoiseSource(dut)
        self._size = len(dut.i__payload) // 8

    async def reset(self) -> None:
        dut = self._dut
        dut.rst.value, dut.o__ready.value = 1, 1
        dut.cmd__valid.value = dut.i__valid.value = 0
        await ClockCycles(dut.clk, 2)
        dut.rst.value = 0
        await self._edge

    async def answer(self, sequence: CommandSequence) -> Answer:
        # A core may still be working on the last sequence, which must not count towards this one.
        longest = Timer(self._latency * PERIOD_NS + 1, "ns")
        if self._settles:
            await longest
        elif not self._dut.cmd__ready.value:
            await First(longest, RisingEdge(self._dut.cmd__ready))
        await self._edge
        began = get_sim_time("ns")
        steps = sequence.commands()
        try:
            commands = next(steps)
            while True:
                beats = sum(2 + (len(c.data) + c.out_bytes + 6) // 4 for c in commands)
                patience = beats * (self._latency + 2) * PERIOD_NS
                commands = steps.send(await with_timeout(self._run(commands), patience, "ns"))
        except StopIteration as end:
            return Answer(end.value, round((get_sim_time("ns") - began) / PERIOD_NS))
        except SimTimeoutError:
            await self.reset()
            return Answer(b"", 0, stuck=True)

    async def _run(self, commands: Sequence[Command]) -> bytes:
        dut = self._dut
        outputs: list[bytes] = []
        for planned in commands:
            command = planned.resolved(outputs)
            self._noise.hear(command)
            dut.cmd__payload.value, dut.cmd__valid.value = command.encode(), 1
            await self._edge_with(dut.cmd__ready)
            dut.cmd__valid.value = 0
            outputs.append(await self._transfer(command))
        await self._edge_with(dut.cmd__ready)
        return b"".join(outputs)

    async def _transfer(self, command: Command) -> bytes:
        dut, data = self._dut, command.data
        output = bytearray()
        for start in range(0, len(data), self._size):
            dut.i__payload.value = int.from_bytes(data[start : start + self._size], "little")
            dut.i__valid.value = 1
            while True:
                await self._edge
                if dut.o__valid.value:
                    output += self._beat()
                if dut.i__ready.value:
                    break
        dut.i__valid.value = 0
        while len(output) < command.out_bytes:
            await self._edge_with(dut.o__valid)
            output += self._beat()
        return bytes(output[: command.out_bytes])

    def _beat(self) -> bytes:
        return self._dut.o__payload.value.to_unsigned().to_bytes(self._size, "little")

    async def _edge_with(self, signal: Any) -> None:
        await self._edge
        while not signal.value:
            await RisingEdge(signal)
            await self._edge


@cocotb.test()
async def sequences(dut: Any) -> None:
    orders, latency, settles = pickle.loads(Path(ORDERS).read_bytes())
    Clock(dut.clk, PERIOD_NS, unit="ns").start()
    core = _Core(dut, latency, settles=settles)
    await core.reset()
    answers = [await core.answer(sequence) for sequence in orders]
    Path(ANSWERS).write_bytes(pickle.dumps(answers))
