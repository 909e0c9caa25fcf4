"""Agents for the two ends of a stream."""

from typing import Any

from cocotb.queue import Queue
from pyuvm import uvm_agent

from cryptodse.verify.protocol.stream import StreamChecker
from cryptodse.verify.uvm.context import Context
from cryptodse.verify.uvm.ports import PortDriver, PortMonitor, Sample

_SIGNALS = ("valid", "ready", "payload")


class _StreamDriver(PortDriver):
    """`waited` is how long the last beat was held up by the design."""

    def reset(self) -> None:
        super().reset()
        self.queued = self.waited = 0

    def put(self, beat: int = 0) -> None:
        self.queued += 1
        self.append(beat)


class _Source(_StreamDriver):
    def reset(self) -> None:
        super().reset()
        self.drive(valid=0)

    async def _driver_send(self, transaction: Any, sync: bool = True, **_: Any) -> None:
        for _cycle in range(self.context.gap()):
            if not await self.survives_edge():
                return
        self.drive(valid=1, payload=transaction)
        waited = 0
        while await self.survives_edge():
            waited += self.context.clock.skipped
            if self.pins.ready.value:
                self.queued, self.waited = self.queued - 1, waited
                self.drive(valid=0)
                self.drive_garbage("payload")
                return
            waited += 1


class _Sink(_StreamDriver):
    def reset(self) -> None:
        super().reset()
        self.drive(ready=0)

    async def _driver_send(self, transaction: Any, sync: bool = True, **_: Any) -> None:
        waited, valid = 0, False
        while True:
            ready = self.context.is_ready(seen_valid=valid, waited=waited)
            self.drive(ready=ready)
            if not await self.survives_edge():
                return
            if not valid:
                waited += self.context.clock.skipped
            valid = bool(self.pins.valid.value)
            if valid and ready:
                self.queued, self.waited = self.queued - 1, waited
                self.drive(ready=0)
                return
            waited += not valid


class StreamAgent(uvm_agent):
    """Drives the stream that it is named after. `beats` holds what its monitor saw move."""

    def __init__(self, name: str, parent: Any, context: Context, *, is_source: bool) -> None:
        super().__init__(name, parent)
        self.driver = (_Source if is_source else _Sink)(context, name, _SIGNALS)
        self.monitor = PortMonitor(context, name, _SIGNALS, StreamChecker)
        self.monitor.add_callback(self._observe)
        self.beats: Queue[int] = Queue()
        self.moved = 0

    def reset(self) -> None:
        self.driver.reset()
        self.beats = Queue()

    def _observe(self, now: Sample) -> None:
        if now.valid and now.ready:
            self.beats.put_nowait(now.payload)
            self.moved += 1
