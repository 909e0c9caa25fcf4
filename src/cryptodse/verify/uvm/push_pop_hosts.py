"""The hosts of the couplings in which the CPU moves every word."""

from abc import abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, ClassVar

from cryptodse.couplings.coprocessor import Action, encode, instructions_with
from cryptodse.couplings.mmio import Register, registers_with
from cryptodse.couplings.posted_port import LONGEST_STALL, Poll
from cryptodse.couplings.watchdog import timeout_cycles
from cryptodse.interfaces.attachment import Instruction
from cryptodse.interfaces.core import LENGTH_BITS, Command
from cryptodse.interfaces.core_model import CoreModel
from cryptodse.verify.instruction_model import operands_of
from cryptodse.verify.uvm.bus_host import BASE, BusHost
from cryptodse.verify.uvm.context import SMOOTH, Context
from cryptodse.verify.uvm.host import Host, joined
from cryptodse.verify.uvm.obi_agent import Access
from cryptodse.verify.uvm.xif_agent import Offer, XifAgent

_PROMPT_CYCLES = 12  # for an access, and the writes queued before it


class PushPopHost(Host):
    """A host that moves every word itself."""

    round_trip: ClassVar[int]  # the cycles of a pop that need not wait

    @abstractmethod
    def issue(self, command: Command) -> None: ...

    @abstractmethod
    def push(self, words: Sequence[int]) -> None: ...

    @abstractmethod
    def pop(self) -> Access | Offer: ...

    @abstractmethod
    def reset_core(self) -> None: ...

    @abstractmethod
    async def status(self) -> int: ...

    @abstractmethod
    async def poll(self) -> int: ...

    @property
    def is_polled(self) -> bool:
        return self.context.latency > LONGEST_STALL

    def out_bytes_word(self, command: Command) -> int:
        return (
            command.encode() >> 32 | self.context.rng.getrandbits(32 - LENGTH_BITS) << LENGTH_BITS
        )

    async def execute(self, command: Command) -> bytes:
        if self.is_polled and self.context.rng.random() < 0.7:
            return await self._execute_by_polling(command)
        self.issue(command)
        pushes: list[int] = []
        pops = []
        for word in self.transfers(command):
            if word is None:
                self.push(pushes)
                pushes = []
                pops.append(self.pop())
            else:
                pushes.append(word)
        self.push(pushes)
        self.context.expect("the status", await self.status(), 0)
        return joined([await pop.result() for pop in pops], command)

    async def _execute_by_polling(self, command: Command) -> bytes:
        """As the driver of a slow core does. No access may then be kept waiting."""
        words = []
        self.issue(command)
        await self._poll_until(Poll.POSTED, 0)
        for word in self.transfers(command):
            if word is None:
                await self._poll_until(Poll.OUTPUT, Poll.OUTPUT)
                words.append(await self._promptly(self.pop().result()))
            else:
                self.push([word])
                await self._poll_until(Poll.POSTED, 0)
        return joined(words, command)

    async def _poll_until(self, flag: Poll, wanted: int) -> None:
        began = self.context.cycle
        while (flags := await self._promptly(self.poll())) & (flag | Poll.ERROR) != wanted:
            self.context.expect("the error in a poll", flags & Poll.ERROR, 0)
            await self.context.clock.back_off(began)

    async def _promptly(self, access: Awaitable[int]) -> int:
        began = self.context.cycle
        answer = await access
        waited = self.context.cycle - began
        if self.context.pattern == SMOOTH and waited > _PROMPT_CYCLES:
            self.context.fail(f"a driver that polls was kept waiting for {waited} cycles")
        return answer

    def faults(self, model: CoreModel) -> list[Callable[[Command], Any]]:
        return [self._pop_of_nothing, self._push_of_too_much, self._command_while_busy]

    async def _pop_of_nothing(self, command: Command) -> None:
        context = self.context
        self.issue(command)
        await self.status()
        began = context.cycle
        context.expect("a pop that could not complete", await self.pop().result(), 0)
        if context.pattern == SMOOTH:
            waited = context.cycle - began - self.round_trip - context.commit_delay
            context.expect("the time-out", waited, timeout_cycles(context.latency))
        context.expect("another such pop", await self.pop().result(), 0)
        await self._error_until_reset()

    async def _push_of_too_much(self, command: Command) -> None:
        self.push(self.beats_of(command)[:2])
        await self._error_until_reset()

    async def _command_while_busy(self, command: Command) -> None:
        self.issue(command)
        self.issue(command)
        await self._error_until_reset()

    async def _error_until_reset(self) -> None:
        for _ in range(2):
            self.context.expect("the status after a misuse", await self.status(), 1)
        self.reset_core()
        self.context.expect("the status after a reset", await self.status(), 0)


class MmioHost(BusHost, PushPopHost):
    """Pushes and pops through registers."""

    round_trip = 2

    def waits_for_core(self, addr: int) -> bool:
        if self.is_polled:
            return addr - BASE in (Register.DATA, Register.COMMAND, Register.STATUS)
        return addr - BASE in (Register.DATA, Register.COMMAND)

    def issue(self, command: Command) -> None:
        if self.must_write_out_bytes(out_word := self.out_bytes_word(command)):
            self.register(Register.OUT_BYTES, out_word)
        self.register(Register.COMMAND, command.encode() & 0xFFFF_FFFF)

    def push(self, words: Sequence[int]) -> None:
        for word in words:
            self.register(Register.DATA, word)

    def pop(self) -> Access:
        return self.register(Register.DATA)

    def reset_core(self) -> None:
        self.register(Register.STATUS, self.context.rng.getrandbits(32))

    async def status(self) -> int:
        return await self._read(Register.STATUS)

    async def poll(self) -> int:
        return await self._read(Register.POLL)

    async def _read(self, register: Register) -> int:
        access = self.register(register)
        await self.settle()
        return access.rdata

    def faults(self, model: CoreModel) -> list[Callable[[Command], Any]]:
        declared = [*map(int, registers_with(polled=self.is_polled))]
        readable = [*map(int, (Register.DATA, Register.STATUS, Register.POLL))]
        return [*super().faults(model), lambda _: self.illegal_accesses(declared, readable)]


class CoprocessorHost(PushPopHost):
    """Pushes and pops with instructions."""

    round_trip = 4

    def __init__(self, name: str, parent: Any, context: Context) -> None:
        super().__init__(name, parent, context)
        self._cpu = XifAgent("xif", self, context, instructions_with(0, polled=self.is_polled))
        self.agents = [self._cpu]

    def _do(self, action: Action, *operands: int) -> Offer:
        rng, instruction = self.context.rng, encode(action, 0)
        rs1, rs2, *_ = *operands, rng.getrandbits(32), rng.getrandbits(32)
        return self._cpu.post(rng.getrandbits(32) & ~instruction.mask | instruction.match, rs1, rs2)

    def issue(self, command: Command) -> None:
        self._do(Action.COMMAND, command.encode() & 0xFFFF_FFFF, self.out_bytes_word(command))

    def push(self, words: Sequence[int]) -> None:
        while words:
            count = self.context.rng.randint(1, min(2, len(words)))
            self._do(Action.PUSH_PAIR if count == 2 else Action.PUSH, *words[:count])
            words = words[count:]

    def pop(self) -> Offer:
        return self._do(Action.POP)

    def reset_core(self) -> None:
        self._do(Action.RESET)

    async def status(self) -> int:
        return await self._do(Action.STATUS).result()

    async def poll(self) -> int:
        return await self._do(Action.POLL).result()


class InstructionHost(Host):
    """Its commands are those of an `InstructionModel`, offered back to back."""

    @abstractmethod
    def post(self, word: int, rs1: int, rs2: int) -> Offer: ...

    async def run(self, job: Sequence[Command]) -> None:
        offers = [self.post(*operands_of(command)) for command in job]
        for command, offer in zip(job, offers, strict=True):
            self.commands.write(command)
            self.outputs.write((await offer.result()).to_bytes(command.out_bytes, "little"))

    async def execute(self, command: Command) -> bytes:
        result = await self.post(*operands_of(command)).result()
        return result.to_bytes(command.out_bytes, "little")


class TightHost(InstructionHost):
    """Offers an instruction unit its instructions over CV-X-IF."""

    def __init__(
        self, name: str, parent: Any, context: Context, instructions: Sequence[Instruction]
    ) -> None:
        super().__init__(name, parent, context)
        self._cpu = XifAgent("xif", self, context, instructions)
        self.agents = [self._cpu]

    def post(self, word: int, rs1: int, rs2: int) -> Offer:
        return self._cpu.post(word, rs1, rs2)
