"""The benches' stand-in for a TRNG's noise source."""

import itertools
from collections import deque
from collections.abc import Iterator
from typing import Any

import cocotb
from cocotb.triggers import RisingEdge

from cryptodse.interfaces import noise
from cryptodse.interfaces.core import Command


class NoiseSource:
    """Plays each command's `noise` from when the core next turns the source on.

    It does nothing for a design without such ports.
    """

    def __init__(self, dut: Any) -> None:
        self._dut = dut
        self._due: deque[bytes] = deque()
        self._samples: Iterator[int] = itertools.repeat(0)
        if hasattr(dut, noise.SAMPLE):
            cocotb.start_soon(self._follow_enable())
            cocotb.start_soon(self._play())

    def hear(self, command: Command) -> None:
        if command.noise:
            self._due.append(command.noise)

    def reset(self) -> None:
        self._due.clear()

    def _offer(self) -> None:
        getattr(self._dut, noise.SAMPLE).value = next(self._samples)

    async def _follow_enable(self) -> None:
        while True:
            await RisingEdge(getattr(self._dut, noise.ENABLE))
            self._samples = itertools.cycle(self._due.popleft() if self._due else bytes(1))
            self._offer()

    async def _play(self) -> None:
        take, edge = getattr(self._dut, noise.TAKE), RisingEdge(self._dut.clk)
        while True:
            await edge
            if take.value:
                self._offer()
            else:
                await RisingEdge(take)
