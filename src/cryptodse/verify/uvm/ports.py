"""The cocotb-bus monitor and driver that every agent builds on."""

from collections.abc import Callable, Iterable
from typing import Any

from cocotb.triggers import Trigger
from cocotb_bus.drivers import BusDriver
from cocotb_bus.monitors import BusMonitor

from cryptodse.verify.protocol.checker import Checker
from cryptodse.verify.uvm.context import Context

_NAMING: dict[str, Any] = {"bus_separator": "__", "case_insensitive": False}


class Sample:
    """Reads each signal of a bus when it is first asked for, since reading is what costs."""

    def __init__(self, bus: Any) -> None:
        self._bus = bus

    def __getattr__(self, name: str) -> int:
        value = int(getattr(self._bus, name).value)
        setattr(self, name, value)
        return value


class PortMonitor(BusMonitor):
    """Holds each cycle against a protocol checker, then hands the sample to its callbacks."""

    def __init__(
        self,
        context: Context,
        name: str,
        signals: Iterable[str],
        checker: type[Checker],
        *,
        scope: Any = None,
        edge: Trigger | None = None,
    ) -> None:
        self._signals = list(signals)
        self._edge = edge or context.edge
        self.checker = checker(lambda broken: context.fail(f"{name}: {broken}"), context.patience)
        self.is_owed: Callable[[], bool] = lambda: False
        dut = context.dut
        scope = dut if scope is None else scope
        super().__init__(scope, name, dut.clk, reset=dut.rst, callback=lambda _: None, **_NAMING)
        self._clock = context.clock
        handshakes = (getattr(self.bus, each) for each in checker.handshakes)
        self._clock.watch(handshakes, lambda: checker.is_moving(Sample(self.bus)))

    async def _monitor_recv(self) -> None:  # pyright: ignore[reportIncompatibleMethodOverride]
        was_in_reset = False
        while True:
            await self._edge
            now = Sample(self.bus)
            in_reset = self.in_reset
            if not in_reset:
                self.checker.skip(self._clock.skipped)
                self.checker.step(now, owed=self.is_owed())
                self._recv(now)
            elif was_in_reset:
                self.checker.step_in_reset(now)
            else:
                self.checker.reset()
            was_in_reset = in_reset


class PortDriver(BusDriver):
    """A driver that forgets its work at a reset."""

    def __init__(self, context: Context, name: str, signals: Iterable[str]) -> None:
        self._signals = list(signals)
        self.context = context
        super().__init__(context.dut, name, context.dut.clk, **_NAMING)
        self.pins: Any = self.bus
        self._driven: dict[str, int] = {}
        self.reset()

    def reset(self) -> None:
        self.clear()

    def drive(self, **values: int) -> None:
        for name, value in values.items():
            if self._driven.get(name) != value:
                self._driven[name] = getattr(self.pins, name).value = int(value)

    def drive_garbage(self, *names: str) -> None:
        rng = self.context.rng
        self.drive(**{name: rng.getrandbits(len(getattr(self.pins, name))) for name in names})

    async def survives_edge(self) -> bool:
        """Wait for the next edge; False if a reset has begun meanwhile."""
        resets = self.context.resets
        await self.context.edge
        return resets == self.context.resets
