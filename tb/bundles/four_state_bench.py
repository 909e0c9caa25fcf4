"""Runs jobs on a bundle, each from a state that is all X, and watches its outputs for X.

The expected outputs come from the core's model, and so from hashlib and PyCryptodome.
"""

import os
import pickle
import random
import re
from pathlib import Path

import cocotb
from cocotb.clock import Clock
from cocotb.handle import ArrayObject, HierarchyObject
from cocotb.triggers import FallingEdge, RisingEdge, Timer

from cryptodse.verify.instruction_model import InstructionModel
from tb.bundles.dut import README
from tb.bundles.four_state_hosts import COUPLING_HOSTS
from tb.bundles.four_state_ports import forget

ENGINE, EVERY_SHAPE = pickle.loads(Path(os.environ["PLAN"]).read_bytes())
OUTPUTS = re.findall(r"^\| `(\w+)` \| out \|", README, re.M)
# These outputs may be X while that port is low, since the bench makes idle inputs X.
QUALIFIERS = {
    r"(regs|guest_data)_gnt": r"\1_req",
    r"(guest_data)_(rdata|err)": r"\1_rvalid",
    r"(mem|guest_ram)_(addr|we|be)": r"\1_req",
    r"m_axi_(aw|ar|w)(addr|data|strb)": r"m_axi_\1valid",
    r"xif_(issue|register)_ready": "xif_issue_valid",
    r"xif_(issue_)?(accept|writeback|register_read)": "xif_issue_valid",
    r"xif_result_data": "xif_result_valid",
}
# The hosts check these, in the bytes that they asked for.
WRITE_DATA = "mem_wdata", "guest_ram_wdata"


def _new_model():
    primitive, params = ENGINE.primitive, ENGINE.params
    if ENGINE.coupling.has_core:
        return primitive.model(params)
    return InstructionModel(primitive.instruction_models(params))


def _shapes():
    shapes = _new_model().shapes
    return shapes if EVERY_SHAPE else [*dict(shapes).items()]  # each operation's longest


def _may_be_unknown(dut, name):
    for pattern, qualifier in QUALIFIERS.items():
        if match := re.fullmatch(pattern, name):
            return getattr(dut, match.expand(qualifier)).value == 0
    return False


async def _watch_outputs(dut):
    ports = {name: getattr(dut, name) for name in OUTPUTS if name not in WRITE_DATA}
    assert ports
    while True:
        await RisingEdge(dut.clk)
        for name, port in ports.items():
            value = port.value
            assert value.is_resolvable or _may_be_unknown(dut, name), f"{name} is {value}"


def _memory_words(scope):
    for child in scope:
        if isinstance(child, HierarchyObject):
            yield from _memory_words(child)
        elif isinstance(child, ArrayObject):
            yield from child


MEMORY_WORDS = list(_memory_words(cocotb.top))


@cocotb.test(timeout_time=3, timeout_unit="ms")
@cocotb.parametrize(shape=_shapes())
async def job(dut, shape):
    """The first job finds the flip-flops X too, and one cycle of reset must do."""
    await Timer(10, "ns")  # Icarus loses what the AHB models write at time 0
    forget(*MEMORY_WORDS)
    dut.rst.value = 1
    host = COUPLING_HOSTS[ENGINE.coupling.name](dut, ENGINE)
    Clock(dut.clk, 10, unit="ns").start(start_high=False)
    await RisingEdge(dut.clk)
    await FallingEdge(dut.clk)
    dut.rst.value = 0
    cocotb.start_soon(_watch_outputs(dut))
    await RisingEdge(dut.clk)

    model, outputs = _new_model(), []
    for planned in model.job(shape, random.Random(str(shape))):
        command = planned.resolved(outputs)
        _, expected = model.predict(command)
        outputs.append(await host.run(command))
        if expected is None:
            model.learn(outputs[-1])
        else:
            assert outputs[-1] == expected, f"{command} gave {outputs[-1].hex()}"
