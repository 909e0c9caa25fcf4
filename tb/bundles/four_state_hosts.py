"""For each coupling, a host that runs a core's commands through a bundle's ports."""

import random
import struct

from cocotb.triggers import RisingEdge

from cryptodse.couplings import coprocessor, rocc
from cryptodse.couplings.dma.engine import Register as DmaRegister
from cryptodse.couplings.mailbox.hardware import DMA_SLOT, MAILBOX_SLOT
from cryptodse.interfaces.memory_map import FIRST_ENGINE_IRQ, GUEST_BASE, registers_of
from tb.bundles.bus_models import HOSTS, MEMORIES, MEMORY_BYTES
from tb.bundles.dut import BUS, OFFSETS
from tb.bundles.four_state_ports import Cpu, ObiHost, bits_of, obi_memory


def _register_host(dut):
    return ObiHost(dut, "regs") if BUS == "obi" else HOSTS[BUS](dut, True)


def _memory(dut):
    return obi_memory(dut, "mem", MEMORY_BYTES) if BUS == "obi" else MEMORIES[BUS](dut, True)


def _command_word(command):
    return command.encode() & 0xFFFF_FFFF


class _PushPopHost:
    # The cocotbext models take only integers.
    _SPARE_BYTE = None if BUS == "obi" else 0xA5

    async def run(self, command):
        await self._begin(command)
        window, step = command.operation.window, command.operation.step
        words, total = [], -(-command.out_bytes // 4)
        for at in range(0, len(command.data), 4):
            if window and at >= window and (at - window) % step == 0:
                words += [await self._pop() for _ in range(min(step // 4, total - len(words)))]
            word = bits_of([*command.data[at : at + 4], *[self._SPARE_BYTE] * 3][:4])
            await self._push(int(word) if word.is_resolvable else word)
        words += [await self._pop() for _ in range(total - len(words))]
        assert await self._status() == 0
        return struct.pack(f"<{total}I", *words)[: command.out_bytes]


class MmioHost(_PushPopHost):
    def __init__(self, dut, engine):
        self._bus = _register_host(dut)

    async def _begin(self, command):
        assert await self._bus.write(OFFSETS["OUT_BYTES"], command.out_bytes)
        assert await self._bus.write(OFFSETS["COMMAND"], _command_word(command))

    async def _push(self, word):
        assert await self._bus.write(OFFSETS["DATA"], word)

    async def _pop(self):
        return await self._bus.read(OFFSETS["DATA"])

    async def _status(self):
        return await self._bus.read(OFFSETS["STATUS"])


class CoprocessorHost(_PushPopHost):
    def __init__(self, dut, engine):
        self._cpu = Cpu(dut)

    async def _execute(self, action, *operands):
        instruction = coprocessor.encode(action, 0)
        return await self._cpu.execute(instruction, instruction.match, *operands)

    async def _begin(self, command):
        await self._execute(coprocessor.Action.COMMAND, _command_word(command), command.out_bytes)

    async def _push(self, word):
        await self._execute(coprocessor.Action.PUSH, word)

    async def _pop(self):
        return await self._execute(coprocessor.Action.POP)

    async def _status(self):
        return await self._execute(coprocessor.Action.STATUS)


class TightHost:
    def __init__(self, dut, engine):
        self._cpu = Cpu(dut)
        instructions = engine.primitive.instruction_models(engine.params)
        self._instructions = {each.name: each for each in instructions}

    async def run(self, command):
        instruction = self._instructions[command.operation.name]
        result = await self._cpu.execute(instruction, *struct.unpack("<3I", command.data))
        return result.to_bytes(4, "little")


class _MemoryHost:
    """Puts each buffer at any alignment. On OBI, the bytes around it are X."""

    def __init__(self, dut):
        self._dut, self._memories = dut, [(0, _memory(dut))]

    async def run(self, command):
        (in_base, inputs), (out_base, outputs) = random.choices(self._memories, k=2)
        source, destination = random.randrange(16), MEMORY_BYTES // 2 + random.randrange(16)
        if BUS == "obi":
            inputs[:] = outputs[:] = [None] * MEMORY_BYTES
        inputs[source : source + len(command.data)] = command.data
        assert await self._transfer(command, in_base + source, out_base + destination) == 0
        output = outputs[destination : destination + command.out_bytes]
        assert None not in [*output], f"{command} wrote X, or too little"
        return bytes(output)


class DmaHost(_MemoryHost):
    def __init__(self, dut, engine):
        super().__init__(dut)
        self._bus = _register_host(dut)

    async def _transfer(self, command, source, destination):
        for register, value in _dma_writes(command, source, destination):
            assert await self._bus.write(OFFSETS[register.name], value)
        while not self._dut.irq.value:
            await RisingEdge(self._dut.clk)
        return await self._bus.read(OFFSETS["STATUS"])


class RoccHost(_MemoryHost):
    def __init__(self, dut, engine):
        super().__init__(dut)
        self._cpu = Cpu(dut)

    async def _transfer(self, command, source, destination):
        point, run = rocc.encode(rocc.Action.POINT, 0), rocc.encode(rocc.Action.RUN, 0)
        await self._cpu.execute(point, point.match, source, destination)
        return await self._cpu.execute(run, run.match, _command_word(command), command.out_bytes)


class MailboxHost(_MemoryHost):
    """It plays both CPUs. The host rings, and the guest runs its engine and replies."""

    def __init__(self, dut, engine):
        super().__init__(dut)
        self._memories.append((GUEST_BASE, obi_memory(dut, "guest_ram", MEMORY_BYTES)))
        self._host, self._guest = _register_host(dut), ObiHost(dut, "guest_data")

    async def _guest_interrupt(self, slot):
        while not self._dut.guest_irq.value[FIRST_ENGINE_IRQ + slot]:
            await RisingEdge(self._dut.clk)

    async def _transfer(self, command, source, destination):
        host, guest = self._host, self._guest
        dma, mailbox = registers_of(DMA_SLOT), registers_of(MAILBOX_SLOT)
        descriptor, reply = random.getrandbits(32), random.getrandbits(8)
        assert await host.write(OFFSETS["REQUEST"], descriptor)
        await self._guest_interrupt(MAILBOX_SLOT)
        assert await guest.read(mailbox + OFFSETS["REQUEST"]) == descriptor
        for register, value in _dma_writes(command, source, destination):
            assert await guest.write(dma + register, value)
        await self._guest_interrupt(DMA_SLOT)
        status = await guest.read(dma + DmaRegister.STATUS)
        assert await host.read(OFFSETS["PENDING"]) == 1
        assert await guest.write(mailbox + OFFSETS["REPLY"], reply)
        assert self._dut.irq.value
        assert await host.read(OFFSETS["REPLY"]) == reply
        return status


def _dma_writes(command, source, destination):
    return [
        (DmaRegister.SOURCE, source),
        (DmaRegister.DESTINATION, destination),
        (DmaRegister.OUT_BYTES, command.out_bytes),
        (DmaRegister.COMMAND, _command_word(command)),
    ]


COUPLING_HOSTS = {
    "tight": TightHost,
    "coprocessor": CoprocessorHost,
    "mmio": MmioHost,
    "dma": DmaHost,
    "rocc": RoccHost,
    "mailbox": MailboxHost,
}
