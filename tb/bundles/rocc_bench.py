"""Drives a SHA-256 `rocc` bundle through CV-X-IF 1.0."""

import hashlib
import itertools
import random

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, RisingEdge

from cryptodse.couplings.rocc import Action, encode
from tb.bundles.bus_models import MEMORIES, MEMORY_BYTES
from tb.bundles.dut import BUS, command_word


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def hashes(dut):
    Clock(dut.clk, 10, unit="ns").start()
    dut.rst.value = 1
    await ClockCycles(dut.clk, 3)
    dut.rst.value = 0
    dut.xif_result_ready.value, dut.xif_register_rs_valid.value = 1, 0b11
    memory = MEMORIES[BUS](dut, True)
    ids = itertools.cycle(range(16))

    async def until(signal):
        await RisingEdge(dut.clk)
        while not signal.value:
            await RisingEdge(dut.clk)

    async def execute(action, rs1, rs2):
        dut.xif_issue_id.value = dut.xif_register_id.value = dut.xif_commit_id.value = next(ids)
        dut.xif_issue_instr.value = encode(action, 0).match
        dut.xif_register_rs1.value, dut.xif_register_rs2.value = rs1, rs2
        dut.xif_issue_valid.value = dut.xif_register_valid.value = 1
        await until(dut.xif_issue_ready)
        dut.xif_issue_valid.value = dut.xif_register_valid.value = 0
        dut.xif_commit_valid.value = 1
        await RisingEdge(dut.clk)
        dut.xif_commit_valid.value = 0
        await until(dut.xif_result_valid)
        return int(dut.xif_result_data.value)

    for source, size, destination in [(0x203, 131, 0x805), (0x100, 0, 0x100), (0xFC2, 150, 0xFF3)]:
        memory[:] = before = random.randbytes(MEMORY_BYTES)
        await execute(Action.POINT, source, destination)
        assert await execute(Action.RUN, command_word("start-sha-256", size), 32) == 0
        digest = hashlib.sha256(before[source : source + size]).digest()
        assert memory[:] == before[:destination] + digest + before[destination + 32 :]
