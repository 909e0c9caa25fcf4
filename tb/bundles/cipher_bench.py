"""Drives an AES-128-CTR `dma` bundle, which reads and writes memory at once."""

import random

import cocotb
from cocotb.simtime import get_sim_time
from Crypto.Cipher import AES

from tb.bundles.bus_models import MEMORIES, MEMORY_BYTES
from tb.bundles.dma_bench import BUS_ERROR, finish, set_up
from tb.bundles.dut import BUS, OFFSETS, command_word, start


@cocotb.test(timeout_time=2, timeout_unit="ms")
@cocotb.parametrize(stalls=[False, True])
async def encrypts(dut, stalls):
    host = await start(dut, stalls)
    memory = MEMORIES[BUS](dut, stalls)

    async def run(operation, source, size, destination=0, out_bytes=0):
        await set_up(host, source, destination, out_bytes)
        assert await host.write(OFFSETS["COMMAND"], command_word(operation, size, last=False))
        return await finish(dut, host)

    for source, size, destination in [
        (0x100, 1024, 0x800),
        (0xF03, 333, 0xF03),
        (0x100, 400, MEMORY_BYTES - 100),
        (MEMORY_BYTES - 100, 400, 0x100),
        (0x201, 77, 0xFE6),
    ]:
        memory[:] = before = random.randbytes(MEMORY_BYTES)
        assert await run("key", 0, 16) == 0
        assert await run("iv", 16, 16) == 0
        began = get_sim_time("ns")
        status = await run("ctr", source, size, destination, size)
        dut._log.info("%d bytes took %d cycles", size, (get_sim_time("ns") - began) / 10)
        if max(source, destination) + size > MEMORY_BYTES:
            assert status == BUS_ERROR
            assert await host.write(OFFSETS["STATUS"], 0)
            continue
        cipher = AES.new(before[:16], AES.MODE_CTR, nonce=b"", initial_value=before[16:32])
        text = cipher.encrypt(before[source : source + size])
        assert status == 0
        assert memory[:] == before[:destination] + text + before[destination + size :]
