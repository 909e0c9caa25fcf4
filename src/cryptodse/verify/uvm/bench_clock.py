"""The clock as a bench's agents see it: every edge, or only those near some activity."""

from collections.abc import Awaitable, Callable, Generator, Iterable
from typing import Any

import cocotb
from cocotb.simtime import get_sim_time
from cocotb.triggers import ClockCycles, Event, First, RisingEdge, Timer

PERIOD_NS = 10
_QUIET_CYCLES = 32  # longer than any gap or delay that an agent counts in edges


def current_cycle() -> int:
    return int(get_sim_time("ns")) // PERIOD_NS


class BenchClock:
    """Gives every edge. `skipped` is the number of edges left out just before the present one."""

    def __init__(self, dut: Any) -> None:
        self._dut = dut
        self.edge: Awaitable[Any] = RisingEdge(dut.clk)
        self.skipped = 0

    async def cycles(self, count: int) -> None:
        await ClockCycles(self._dut.clk, count)

    def watch(self, handshakes: Iterable[Any], is_moving: Callable[[], bool]) -> None:
        """Tell it of a port: its handshake signals, and whether those now make a transfer."""

    async def back_off(self, since: int) -> None:
        """Pause between two polls of a wait that began in that cycle."""


class SkippingClock(BenchClock):
    """Leaves out the edges at which nothing can happen, for a core that works long on its own.

    Python takes a hundred times longer over a cycle than the simulator does. So once no port has
    made a transfer for a while, the agents are not woken, and every input holds its value. Any
    change of a handshake signal ends that before the next edge, so no transfer goes unseen. So does
    the passing of `longest` cycles, which lets an agent that waits for `valid` relent.
    """

    def __init__(self, dut: Any, longest: int) -> None:
        super().__init__(dut)
        self._longest = longest
        self._edges, self._awake = Event(), Event()
        self._wakers = [
            dut.rst,
            *(getattr(dut, n) for n in ("irq", "guest_irq") if hasattr(dut, n)),
        ]
        self._ports: list[Callable[[], bool]] = []
        self._quiet = 0
        self.edge = self
        cocotb.start_soon(self._run())

    def __await__(self) -> Generator[Any, None, Any]:
        return self._edges.wait().__await__()

    def watch(self, handshakes: Iterable[Any], is_moving: Callable[[], bool]) -> None:
        self._wakers += handshakes
        self._ports.append(is_moving)

    async def cycles(self, count: int) -> None:
        if count > _QUIET_CYCLES:
            await Timer((count - 1) * PERIOD_NS + 1, "ns")
            count = 1
        self._quiet = 0
        self._awake.set()
        for _ in range(count):
            await self.edge

    async def back_off(self, since: int) -> None:
        if (pause := (current_cycle() - since) // 2) > 4 * _QUIET_CYCLES:
            await self.cycles(pause)

    async def _run(self) -> None:
        rising, previous = RisingEdge(self._dut.clk), None
        while True:
            await rising
            now = current_cycle()
            self.skipped, previous = (0 if previous is None else now - previous - 1), now
            self._edges.set()
            self._edges.clear()
            await Timer(1, "ns")  # what the agents drove for the next edge has now settled
            self._quiet = 0 if any(is_moving() for is_moving in self._ports) else self._quiet + 1
            if self._quiet > _QUIET_CYCLES:
                self._awake.clear()
                changes = (signal.value_change for signal in self._wakers)
                await First(*changes, self._awake.wait(), Timer(self._longest * PERIOD_NS, "ns"))
                self._quiet = 0
