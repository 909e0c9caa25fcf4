"""Models of a bundle's OBI and CV-X-IF ports that drive X wherever a value means nothing.

Data is a list of bytes, in which None is a byte of X.
"""

import itertools
import random

import cocotb
from cocotb.triggers import RisingEdge
from cocotb.types import LogicArray


def forget(*signals):
    for signal in signals:
        signal.value = LogicArray("X" * len(signal))


def bits_of(data):
    return LogicArray("".join("X" * 8 if byte is None else f"{byte:08b}" for byte in data[::-1]))


def bytes_of(value):
    bits = str(value)
    octets = [bits[at : at + 8] for at in range(0, len(bits), 8)][::-1]
    return [int(octet, 2) if set(octet) <= {"0", "1"} else None for octet in octets]


class Pins:
    """The ports that start with a prefix."""

    def __init__(self, dut, prefix):
        self._dut, self._prefix = dut, prefix

    def __getattr__(self, name):
        setattr(self, name, getattr(self._dut, f"{self._prefix}_{name}"))
        return getattr(self, name)

    async def edge_with(self, name):
        await RisingEdge(self._dut.clk)
        while not getattr(self, name).value:
            await RisingEdge(self._dut.clk)


class ObiHost:
    """It has the calls of the hosts in `bus_models`."""

    def __init__(self, dut, prefix):
        self._pins = Pins(dut, prefix)
        self._idle()

    def _idle(self):
        pins = self._pins
        pins.req.value = 0
        forget(pins.addr, pins.we, pins.be, pins.wdata)

    async def _succeeds(self, address, we):
        pins = self._pins
        pins.req.value, pins.addr.value, pins.we.value, pins.be.value = 1, address, we, 0b1111
        await pins.edge_with("gnt")
        self._idle()
        await pins.edge_with("rvalid")
        return not pins.err.value

    async def write(self, address, value):
        self._pins.wdata.value = value
        return await self._succeeds(address, we=1)

    async def read(self, address):
        return int(self._pins.rdata.value) if await self._succeeds(address, we=0) else None


def obi_memory(dut, prefix, size):
    """A memory that stalls at random, and is X until it is written."""
    pins, contents = Pins(dut, prefix), [None] * size
    lanes = len(pins.be)

    def access():
        address = int(pins.addr.value) % size
        if not pins.we.value:
            return contents[address : address + lanes]
        for lane, byte in enumerate(bytes_of(pins.wdata.value)):
            if pins.be.value[lane]:
                contents[address + lane] = byte
        return [None] * lanes

    async def serve():
        answers = []
        while True:
            pins.gnt.value = random.random() < 0.75
            if answers and random.random() < 0.75:
                pins.rvalid.value, pins.err.value = 1, 0
                pins.rdata.value = bits_of(answers.pop(0))
            else:
                pins.rvalid.value = 0
                forget(pins.rdata, pins.err)
            await RisingEdge(dut.clk)
            if not dut.rst.value and pins.req.value and pins.gnt.value:
                answers.append(access())

    cocotb.start_soon(serve())
    return contents


class Cpu:
    """Offloads one instruction at a time, through either kind of `xif` ports."""

    def __init__(self, dut):
        self._pins = pins = Pins(dut, "xif")
        self._clock, self._ids = dut.clk, itertools.cycle(range(16))
        if hasattr(dut, "xif_issue_id"):
            self._valids = pins.issue_valid, pins.register_valid
            self._offer = pins.issue_instr, pins.register_rs1, pins.register_rs2
            self._offer_ids, self._commit_ids = [pins.issue_id, pins.register_id], [pins.commit_id]
            pins.register_rs_valid.value = 0b11
        else:
            self._valids, self._offer = (pins.issue_valid,), (pins.instr, pins.rs1, pins.rs2)
            self._offer_ids = self._commit_ids = []
        pins.result_ready.value = 1
        self._idle()

    def _idle(self):
        for valid in (*self._valids, self._pins.commit_valid):
            valid.value = 0
        forget(*self._offer, *self._offer_ids, *self._commit_ids, self._pins.commit_kill)

    async def execute(self, instruction, word, *operands):
        """The result, if `instruction` has one. An operand that it does not read stays X."""
        pins, number = self._pins, next(self._ids)
        for signal, value in zip(self._offer, (word, *operands[: instruction.sources])):  # noqa: B905
            signal.value = value
        for signal in self._offer_ids:
            signal.value = number
        for valid in self._valids:
            valid.value = 1
        await pins.edge_with("issue_ready")
        self._idle()
        pins.commit_valid.value, pins.commit_kill.value = 1, 0
        for signal in self._commit_ids:
            signal.value = number
        await RisingEdge(self._clock)
        self._idle()
        if not pins.result_valid.value:
            await pins.edge_with("result_valid")
        return int(pins.result_data.value) if instruction.writes else None
