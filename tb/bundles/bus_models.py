"""A host and a memory on each of a bundle's buses, behind the same few calls.

A host's `write` says whether it succeeded. Its `read` gives the word, or None for an error.
"""

import itertools
import random

import cocotb
from cocotb.triggers import RisingEdge
from cocotbext.ahb import AHBBus, AHBLiteMaster, AHBLiteSlaveRAM, AHBMonitor, AHBResp
from cocotbext.apb import ApbBus, ApbMaster
from cocotbext.axi import AxiBus, AxiLiteBus, AxiLiteMaster, AxiResp, AxiSlave, MemoryRegion

MEMORY_BYTES = 0x2000


def coin_flips():
    return (random.random() < 0.5 for _ in itertools.count())


def _stall_axi(model):
    writes, reads = model.write_if, model.read_if
    for channel in (writes.aw_channel, writes.w_channel, writes.b_channel):
        channel.set_pause_generator(coin_flips())
    for channel in (reads.ar_channel, reads.r_channel):
        channel.set_pause_generator(coin_flips())


class ObiHost:
    def __init__(self, dut, stalls):
        self._dut = dut
        dut.regs_req.value = 0

    async def _access(self, offset, we, value, size):
        dut = self._dut
        dut.regs_addr.value, dut.regs_we.value, dut.regs_wdata.value = offset, we, value
        dut.regs_be.value, dut.regs_req.value = (1 << size) - 1, 1
        await RisingEdge(dut.clk)
        while not dut.regs_gnt.value:
            await RisingEdge(dut.clk)
        dut.regs_req.value = 0
        await RisingEdge(dut.clk)
        while not dut.regs_rvalid.value:
            await RisingEdge(dut.clk)
        return None if dut.regs_err.value else int(dut.regs_rdata.value)

    async def write(self, offset, value, size=4):
        return await self._access(offset, 1, value, size) is not None

    async def read(self, offset):
        return await self._access(offset, 0, 0, 4)


class AxiHost:
    def __init__(self, dut, stalls):
        self.model = AxiLiteMaster(AxiLiteBus.from_prefix(dut, "s_axil"), dut.clk, dut.rst)
        if stalls:
            _stall_axi(self.model)

    async def write(self, offset, value, size=4):
        return (await self.model.write(offset, value.to_bytes(size, "little"))).resp == AxiResp.OKAY

    async def read(self, offset):
        answer = await self.model.read(offset, 4)
        return int.from_bytes(answer.data, "little") if answer.resp == AxiResp.OKAY else None


class ApbHost:
    """The model raises on an error that it was not told of, so errors are read from the pin."""

    def __init__(self, dut, stalls):
        bus = ApbBus.from_prefix(dut, "s_apb", optional_signals=["penable", "pstrb", "pprot"])
        self._model, self._dut = ApbMaster(bus, dut.clk), dut

    async def _succeeds(self):
        dut = self._dut
        await RisingEdge(dut.clk)
        while not (dut.s_apb_penable.value and dut.s_apb_pready.value):
            await RisingEdge(dut.clk)
        return not dut.s_apb_pslverr.value

    async def write(self, offset, value, size=4):
        success = cocotb.start_soon(self._succeeds())
        await self._model.write(offset, value, strb=(1 << size) - 1)
        return await success

    async def read(self, offset):
        success = cocotb.start_soon(self._succeeds())
        data = await self._model.read(offset)
        return int.from_bytes(data, "little") if await success else None


class AhbHost:
    def __init__(self, dut, stalls):
        names = ("haddr", "hsize", "htrans", "hwdata", "hrdata", "hwrite", "hresp")
        signals = {name: name for name in names} | {"hready": "hreadyout"}
        bus = AHBBus.from_prefix(dut, "s_ahb", signals=signals, optional_signals=["hsel"])
        self.model = AHBLiteMaster(bus, dut.clk, dut.rst, timeout=1000)
        cocotb.start_soon(self._be_the_only_subordinate(dut))

    async def _be_the_only_subordinate(self, dut):
        while True:
            dut.s_ahb_hready.value = dut.s_ahb_hreadyout.value
            await dut.s_ahb_hreadyout.value_change

    async def write(self, offset, value, size=4):
        (answer,) = await self.model.write(offset, value, size)
        return answer["resp"] == AHBResp.OKAY

    async def read(self, offset):
        (answer,) = await self.model.read(offset)
        return int(answer["data"], 16) if answer["resp"] == AHBResp.OKAY else None


def obi_memory(dut, stalls):
    contents = bytearray(MEMORY_BYTES)
    lanes = len(dut.mem_be)

    def access():
        address = int(dut.mem_addr.value)
        if address >= MEMORY_BYTES:
            return 1, 0
        for lane, byte in enumerate(int(dut.mem_wdata.value).to_bytes(lanes, "little")):
            if dut.mem_we.value and int(dut.mem_be.value) >> lane & 1:
                contents[address + lane] = byte
        return 0, int.from_bytes(contents[address : address + lanes], "little")

    async def serve():
        answers = []
        while True:
            await RisingEdge(dut.clk)
            if dut.mem_req.value and dut.mem_gnt.value and not dut.rst.value:
                answers.append(access())
            dut.mem_gnt.value = not stalls or random.random() < 0.5
            dut.mem_rvalid.value = answering = bool(answers) and (
                not stalls or random.random() < 0.5
            )
            if answering:
                dut.mem_err.value, dut.mem_rdata.value = answers.pop(0)

    cocotb.start_soon(serve())
    return contents


def axi_memory(dut, stalls):
    region = MemoryRegion(MEMORY_BYTES)
    model = AxiSlave(AxiBus.from_prefix(dut, "m_axi"), dut.clk, dut.rst, target=region)
    if stalls:
        _stall_axi(model)
    return region.mem


def ahb_memory(dut, stalls):
    bus = AHBBus.from_prefix(dut, "m_ahb")
    ready = coin_flips() if stalls else None
    model = AHBLiteSlaveRAM(
        bus, dut.clk, dut.rst, ready, mem_size=MEMORY_BYTES, reset_act_low=False
    )
    AHBMonitor(bus, dut.clk, dut.rst)
    return model.memory.mem


HOSTS = {"obi": ObiHost, "axi": AxiHost, "apb": ApbHost, "ahb": AhbHost}
MEMORIES = {"obi": obi_memory, "axi": axi_memory, "apb": ahb_memory, "ahb": ahb_memory}
