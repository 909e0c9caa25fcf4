"""The CPU's data port and the memory, for the couplings that sit between the two."""

from typing import Any

from cryptodse.interfaces.core import MAX_COMMAND_BYTES
from cryptodse.interfaces.memory_map import REGISTERS_BYTES, registers_of
from cryptodse.verify.uvm.context import SMOOTH, Context
from cryptodse.verify.uvm.host import Host
from cryptodse.verify.uvm.obi_agent import Access, MemoryAgent, ObiInitiatorAgent
from cryptodse.verify.uvm.ports import Sample

BASE = registers_of(0)


class BusHost(Host):
    """Mixes the CPU's own memory traffic in, which must pass through the design unharmed."""

    cpu_port = "data"

    def __init__(self, name: str, parent: Any, context: Context) -> None:
        super().__init__(name, parent, context)
        self.cpu = ObiInitiatorAgent(self.cpu_port, self, context)
        self.memory = MemoryAgent("ram", self, context)
        self.memory.on_access = self._on_access
        self.memories = [self.memory]
        self.cpus = [self.cpu]
        self.landmarks = [BASE]  # addresses that the design decodes
        self.agents = [self.cpu, self.memory]
        self.watch_pace(self.cpu)
        self.cpu.monitor.add_callback(self._note_grant)
        self.reset()

    def reset(self) -> None:
        super().reset()
        self._bystanders: dict[int, Access] = {}
        self._arrivals: dict[int, Access] = {}
        self._to_registers: list[Access] = []
        self._out_bytes = self._overtaken = 0

    def watch_pace(self, cpu: ObiInitiatorAgent) -> None:
        """A register access waits only for the CPU's earlier accesses, or for the core."""

        def check(now: Sample) -> None:
            waits = now.req and not now.gnt and not cpu.driver.in_flight
            if waits and self.is_register(cpu, now.addr) and not self.waits_for_core(now.addr):
                self.context.fail(f"an access to the register {now.addr:#x} was kept waiting")

        cpu.monitor.add_callback(check)

    def _note_grant(self, now: Sample) -> None:
        if now.req and now.gnt:
            self._overtaken = 0

    def waits_for_core(self, addr: int) -> bool:
        return False

    def must_write_out_bytes(self, word: int) -> bool:
        """OUT_BYTES is zero after a reset and keeps its value, so a write may be left out."""
        held, self._out_bytes = self._out_bytes, word & MAX_COMMAND_BYTES
        return held != self._out_bytes or self.context.rng.random() < 0.2

    def add_traffic(self) -> None:
        while self.context.pattern != SMOOTH and self.context.rng.random() < 0.3:
            self._post_bystander()

    def is_register(self, cpu: ObiInitiatorAgent, addr: int) -> bool:
        return BASE <= addr < BASE + REGISTERS_BYTES

    def reaches_memory(self, cpu: ObiInitiatorAgent, addr: int) -> bool:
        return not self.is_register(cpu, addr)

    def register(self, offset: int, wdata: int | None = None) -> Access:
        self.add_traffic()
        self._to_registers.append(self.cpu.post(BASE + offset, wdata))
        return self._to_registers[-1]

    async def settle(self) -> None:
        """Wait for every access so far, and check the responses."""
        expect = self.context.expect
        for access in self._to_registers:
            await access.result()
            expect(f"err of the {access}", access.err, 0)
        for sent in self._bystanders.values():
            await sent.result()
            arrived = self._arrivals.get(sent.addr)
            seen = arrived and arrived.as_word(self.context.beat_bytes)
            expect(f"memory's view of the {sent}", seen, sent.as_word(4))
        self._to_registers, self._bystanders, self._arrivals = [], {}, {}

    def is_engine_memory(self, addr: int) -> bool:
        return False

    def engine_access(self, access: Access) -> None:
        self.context.fail(f"memory got a {access} that nobody asked for")

    def _post_bystander(self) -> None:
        """To anywhere, and often one address bit away from a landmark."""
        rng = self.context.rng
        cpu = rng.choice(self.cpus)
        near = rng.choice(self.landmarks) + 4 * rng.randrange(5) ^ 1 << rng.randrange(8, 32)
        word = rng.choice((near, near, rng.getrandbits(32))) & ~3
        be = rng.choice((0b1111, 0b1111, 0b0011, 0b1100, 1, 2, 4, 8))
        addr = word + (be & -be).bit_length() - 1
        taken = addr in self._bystanders or self.is_engine_memory(word)
        if not taken and self.reaches_memory(cpu, word):
            wdata = rng.choice((None, rng.getrandbits(32)))
            self._bystanders[addr] = cpu.post(addr, wdata, be)

    def _on_access(self, access: Access) -> None:
        if access.addr in self._bystanders and access.addr not in self._arrivals:
            access.err = int(self.context.rng.random() < 0.2)
            self._arrivals[access.addr] = access
        else:
            self._check_turn()
            self.engine_access(access)

    def _check_turn(self) -> None:
        """While the CPU asks for memory, each of the engine's two channels may go once."""
        port = Sample(self.cpu.driver.pins)
        if port.req and self.reaches_memory(self.cpu, port.addr):
            self._overtaken += 1
            if self._overtaken > 2:
                self.context.fail("the CPU has lost its turn at the memory")

    async def illegal_accesses(self, declared: list[int], readable: list[int]) -> None:
        """Undeclared offsets and partial writes get an error; what is write-only reads as 0."""
        rng, expect = self.context.rng, self.context.expect
        near = {offset ^ 1 << bit for offset in declared for bit in range(2, 8)} - set(declared)
        attempts = [(offset, rng.choice((None, 1)), 0b1111) for offset in sorted(near)]
        attempts += [(offset, 1, 15 ^ 1 << lane) for offset in declared for lane in range(4)]
        attempts += [(offset + lane, 1, 15 << lane & 15) for offset in declared for lane in (1, 2)]
        for access in [self.cpu.post(BASE + offset, data, be) for offset, data, be in attempts]:
            await access.result()
            expect(f"err of the {access}", access.err, 1)
        for offset in sorted(set(declared) - set(readable)):
            expect(f"write-only register {offset:#x}", await self.register(offset).result(), 0)
