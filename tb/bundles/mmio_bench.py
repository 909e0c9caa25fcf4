"""Drives a SHA-256 `mmio` bundle, whose registers keep an access waiting."""

import hashlib
import random
import struct

import cocotb

from tb.bundles.dut import BUS, OFFSETS, command_word, start


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def hashes(dut):
    host = await start(dut, stalls=True)
    message = random.randbytes(200)
    words = list(struct.unpack("<50I", message))
    assert await host.write(OFFSETS["OUT_BYTES"], 32)
    assert await host.write(OFFSETS["COMMAND"], command_word("start-sha-256", len(message)))
    if BUS == "ahb":  # each address phase overlaps the data phase before it
        await host.model.write([OFFSETS["DATA"]] * len(words), words, pip=True)
    else:
        for word in words:
            assert await host.write(OFFSETS["DATA"], word)
    digest = struct.pack("<8I", *[await host.read(OFFSETS["DATA"]) for _ in range(8)])
    assert digest == hashlib.sha256(message).digest()
    assert await host.read(OFFSETS["STATUS"]) == 0
