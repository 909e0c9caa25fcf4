"""Agents for OBI: a CPU's data port, and the memory behind the design."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from cocotb.triggers import Event
from pyuvm import uvm_agent

from cryptodse.interfaces import obi
from cryptodse.verify.protocol.obi import ObiChecker
from cryptodse.verify.uvm.context import Context
from cryptodse.verify.uvm.ports import PortDriver, PortMonitor, Sample

SIGNALS = tuple(obi.SIGNATURE.members)
_CPU_IN_FLIGHT = 3
_LONG_DELAY = 14


@dataclass(eq=False)
class Access:
    """A read, unless it has `wdata`. A memory notes the cycles of its grant and its response,
    and gives no response while it is `withheld`."""

    addr: int
    wdata: int | None = None
    be: int = 0b1111
    rdata: int = 0
    err: int = 0
    withheld: bool = False
    granted_at: int = 0
    answered_at: int | None = None
    answered: Event = field(default_factory=Event)

    async def result(self) -> int:
        await self.answered.wait()
        return self.rdata

    def as_word(self, beat_bytes: int) -> tuple[int | None, int, int, int]:
        """Its data, lanes and error, as a 32-bit master on a bus of `beat_bytes` knows them."""
        lane = self.addr % beat_bytes & ~3
        wdata = None if self.wdata is None else self.wdata >> 8 * lane & 0xFFFF_FFFF
        stray_lanes = self.be & (1 << lane) - 1
        return (
            wdata,
            stray_lanes << 16 | self.be >> lane,
            self.rdata >> 8 * lane & 0xFFFF_FFFF,
            self.err,
        )

    def __str__(self) -> str:
        return f"{'read' if self.wdata is None else 'write'} of {self.addr:#x} (be {self.be:04b})"


class _Initiator(PortDriver):
    def reset(self) -> None:
        super().reset()
        self.in_flight: deque[Access] = deque()
        self.drive(req=0)

    async def _driver_send(self, transaction: Any, sync: bool = True, **_: Any) -> None:
        gap = self.context.gap()
        while gap > 0 or len(self.in_flight) >= _CPU_IN_FLIGHT:
            gap -= 1
            if not await self.survives_edge():
                return
        writes = transaction.wdata is not None
        self.drive(req=1, addr=transaction.addr, we=writes, be=transaction.be)
        if writes:
            self.drive(wdata=transaction.wdata)
        while await self.survives_edge():
            if self.pins.gnt.value:
                self.in_flight.append(transaction)
                self.drive(req=0)
                idle = ["wdata", "we", "be"]
                if self.context.rng.randrange(2):
                    idle.append("addr")
                self.drive_garbage(*idle)
                return


class ObiInitiatorAgent(uvm_agent):
    """Plays a CPU's data port, with up to three accesses in flight."""

    def __init__(self, name: str, parent: Any, context: Context) -> None:
        super().__init__(name, parent)
        self.driver = _Initiator(context, name, SIGNALS)
        self.monitor = PortMonitor(context, name, SIGNALS, ObiChecker)
        self.monitor.add_callback(self._observe)

    def reset(self) -> None:
        self.driver.reset()

    def post(self, addr: int, wdata: int | None = None, be: int = 0b1111) -> Access:
        access = Access(addr, wdata, be)
        self.driver.append(access)
        return access

    def _observe(self, now: Sample) -> None:
        if now.rvalid and self.driver.in_flight:
            access = self.driver.in_flight.popleft()
            access.rdata, access.err = now.rdata, now.err
            access.answered.set()


class MemoryAgent(uvm_agent):
    """Four GiB of sparse memory. `on_access` sees every request, and may set its `err`."""

    def __init__(self, name: str, parent: Any, context: Context) -> None:
        super().__init__(name, parent)
        self._context = context
        self.driver = PortDriver(context, name, SIGNALS)
        self.monitor = PortMonitor(context, name, SIGNALS, ObiChecker)
        self.monitor.add_callback(self._serve)
        self.on_access: Callable[[Access], None] = lambda access: None
        self.reset()

    def reset(self) -> None:
        self._bytes: dict[int, int] = {}
        self.responses: deque[tuple[int, Access]] = deque()
        self.frozen = False
        self._cycle = self._idle = 0
        self.driver.drive(gnt=0, rvalid=0)

    def read(self, addr: int, size: int) -> bytes:
        """What was never written reads as garbage."""
        return bytes(
            self._bytes.get(a, a * 167 + (a >> 8) & 0xFF) for a in range(addr, addr + size)
        )

    def write(self, addr: int, data: bytes) -> None:
        self._bytes.update(enumerate(data, addr))

    def _serve(self, now: Sample) -> None:
        context = self._context
        self._cycle += 1
        self._idle = 0 if now.req else self._idle + 1
        if now.rvalid and self.responses:
            self.responses.popleft()[1].answered_at = self._cycle
        if now.req and now.gnt:
            access = Access(now.addr, now.wdata if now.we else None, now.be, granted_at=self._cycle)
            self.on_access(access)
            self._perform(access)
            self.responses.append((self._cycle + self._delay(), access))
        waiting = bool(now.req and not now.gnt)
        ready = context.is_ready(seen_valid=waiting, waited=self._idle)
        self.driver.drive(gnt=ready and not self.frozen)
        due, access = self.responses[0] if self.responses else (0, None)
        if access and due <= self._cycle and not access.withheld:
            self.driver.drive(rvalid=1, rdata=access.rdata, err=access.err)
        elif now.rvalid:
            self.driver.drive(rvalid=0)
            self.driver.drive_garbage("rdata", "err")

    def _delay(self) -> int:
        """Now and then long enough for the design to fill up with transfers in flight."""
        delay = self._context.delay()
        return _LONG_DELAY if delay and self._context.rng.random() < 0.2 else delay

    def _perform(self, access: Access) -> None:
        size = self._context.beat_bytes
        word = access.addr & -size
        access.rdata = int.from_bytes(self.read(word, size), "little")
        if access.wdata is not None and not access.err:
            for lane in range(size):
                if access.be >> lane & 1:
                    self._bytes[word + lane] = access.wdata >> 8 * lane & 0xFF
