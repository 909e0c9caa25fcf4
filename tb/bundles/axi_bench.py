"""Drives a `dma` bundle's AXI ports. It knows the bundle only by its README."""

import hashlib
import itertools
import os
import re
from pathlib import Path

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, RisingEdge
from cocotbext.axi import AxiBus, AxiLiteBus, AxiLiteMaster, AxiResp, AxiSlave, MemoryRegion

README = Path(os.environ["BUNDLE"], "README.md").read_text()
OFFSETS = {name: int(at, 16) for at, name in re.findall(r"\| (0x\w+) \| `(\w+)` \|", README)}
(START,) = map(int, re.findall(r"\| (\d+) \| start-sha-256 \|", README))


@cocotb.test(timeout_time=1, timeout_unit="ms")
@cocotb.parametrize(stalls=[False, True])
async def hashes(dut, stalls):
    Clock(dut.clk, 10, unit="ns").start()
    memory = MemoryRegion(0x1000)
    host = AxiLiteMaster(AxiLiteBus.from_prefix(dut, "s_axil"), dut.clk, dut.rst)
    ram = AxiSlave(AxiBus.from_prefix(dut, "m_axi"), dut.clk, dut.rst, target=memory)
    for end in (host, ram) if stalls else ():
        writes, reads = end.write_if, end.read_if
        channels = (
            writes.aw_channel,
            writes.w_channel,
            writes.b_channel,
            reads.ar_channel,
            reads.r_channel,
        )
        for index, channel in enumerate(channels):
            channel.set_pause_generator(
                itertools.cycle([1] * (index % 3 + 1) + [0] * (index % 2 + 1))
            )
    dut.rst.value = 1
    await ClockCycles(dut.clk, 3)
    dut.rst.value = 0

    async def run(source, size, destination):
        settings = {"SOURCE": source, "DESTINATION": destination, "OUT_BYTES": 32}
        for name, value in (settings | {"COMMAND": START << 26 | 1 << 25 | size}).items():
            await host.write_dword(OFFSETS[name], value)
        await RisingEdge(dut.irq)
        return await host.read_dword(OFFSETS["STATUS"])

    for source, size, destination in [(0x100, 64, 0x800), (0x203, 131, 0x805), (0x301, 0, 0x301)]:
        await memory.write(source, message := os.urandom(size))
        await memory.write(destination + 32, b"guard")
        assert await run(source, size, destination) == 0
        assert await memory.read(destination, 37) == hashlib.sha256(message).digest() + b"guard"

    assert (await host.read(0x40, 4)).resp == AxiResp.SLVERR
    assert (await host.write(OFFSETS["SOURCE"], b"1")).resp == AxiResp.SLVERR
    assert await run(0x5000, 8, 0x800) == 2  # a bus error
