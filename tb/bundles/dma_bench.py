"""Drives a SHA-256 `dma` bundle."""

import hashlib
import itertools
import random

import cocotb
from cocotb.triggers import RisingEdge
from cocotbext.axi import AxiBus
from cocotbext.axi.axi_channels import AxiARMonitor, AxiAWMonitor

from tb.bundles.bus_models import MEMORIES, MEMORY_BYTES
from tb.bundles.dut import BUS, OFFSETS, README, command_word, start

BUSY, BUS_ERROR = 1, 2


async def set_up(host, source, destination, out_bytes=32):
    for name, value in {
        "SOURCE": source,
        "DESTINATION": destination,
        "OUT_BYTES": out_bytes,
    }.items():
        assert await host.write(OFFSETS[name], value)


async def finish(dut, host):
    while not dut.irq.value:
        await RisingEdge(dut.clk)
    return await host.read(OFFSETS["STATUS"])


async def run_hash(dut, host, source, size, destination):
    await set_up(host, source, destination)
    assert await host.write(OFFSETS["COMMAND"], command_word("start-sha-256", size))
    return await finish(dut, host)


async def check_hash(dut, host, memory, source, size, destination):
    memory[:] = before = random.randbytes(MEMORY_BYTES)
    assert await run_hash(dut, host, source, size, destination) == 0
    digest = hashlib.sha256(before[source : source + size]).digest()
    assert memory[:] == before[:destination] + digest + before[destination + 32 :]


@cocotb.test(timeout_time=1, timeout_unit="ms")
@cocotb.parametrize(stalls=[False, True])
async def hashes(dut, stalls):
    host = await start(dut, stalls)
    memory = MEMORIES[BUS](dut, stalls)
    for job in [
        (0x100, 64, 0x800),
        (0x203, 131, 0x805),
        (0x301, 0, 0x301),
        (0xFC2, 150, 0xFF3),  # over a 4 KiB boundary
        (MEMORY_BYTES - 21, 21, MEMORY_BYTES - 32),  # a word more would be a bus error
    ]:
        await check_hash(dut, host, memory, *job)

    assert await host.read(0x40) is None
    assert not await host.write(OFFSETS["SOURCE"], 1, size=1)
    for source, size, destination in [
        (0x5000, 8, 0x800),
        (MEMORY_BYTES - 70, 300, 0x800),
        (0x100, 8, 0x5001),
        (0x100, 8, MEMORY_BYTES - 31),
    ]:
        assert await run_hash(dut, host, source, size, destination) == BUS_ERROR
        assert await host.write(OFFSETS["STATUS"], 0)
        await check_hash(dut, host, memory, 0x100, 70, 0x800)


async def a_read_does_not_pass_a_write_whose_data_is_late(dut):
    host = await start(dut, stalls=False)
    MEMORIES[BUS](dut, False)
    await set_up(host, 0x100, 0x800)
    late = itertools.chain([True] * 20, itertools.repeat(False))
    host.model.write_if.w_channel.set_pause_generator(late)
    cocotb.start_soon(host.write(OFFSETS["COMMAND"], command_word("start-sha-256", 8)))
    await RisingEdge(dut.s_axil_awvalid)
    assert await host.read(OFFSETS["STATUS"]) == BUSY
    assert await finish(dut, host) == 0


async def long_transfers_go_in_bursts(dut):
    host = await start(dut, stalls=False)
    memory = MEMORIES[BUS](dut, False)
    bus = AxiBus.from_prefix(dut, "m_axi")
    reads, writes = AxiARMonitor(bus.read.ar, dut.clk), AxiAWMonitor(bus.write.aw, dut.clk)
    await check_hash(dut, host, memory, 0x119, 100, 0x800)
    read = [reads.recv_nowait() for _ in range(reads.count())]
    bursts = [(int(each.araddr), int(each.arlen) + 1) for each in read]
    assert bursts == [(0x118, 2), (0x120, 8), (0x140, 8), (0x160, 8)]
    written = [writes.recv_nowait() for _ in range(writes.count())]
    assert [(int(each.awaddr), int(each.awlen) + 1) for each in written] == [(0x800, 8)]


async def parameters_reach_their_ports(dut):
    """As the test that builds this model sets them."""
    await start(dut, stalls=False)
    ports = dut.m_axi_awprot, dut.m_axi_arprot, dut.m_axi_awcache, dut.m_axi_arcache
    assert [int(port.value) for port in ports] == [1, 3, 2, 15]


if BUS == "axi":
    _test = cocotb.test(timeout_time=1, timeout_unit="ms")
    ordering = _test(a_read_does_not_pass_a_write_whose_data_is_late)
    parameters = _test(parameters_reach_their_ports)
    if len(cocotb.top.m_axi_wdata) == 32 and "single-beat" not in README:
        bursts = _test(long_transfers_go_in_bursts)
