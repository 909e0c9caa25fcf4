"""What the benches know of a bundle: its bus, and what its README says."""

import os
import re
from pathlib import Path

from cocotb.clock import Clock
from cocotb.triggers import ClockCycles

from tb.bundles.bus_models import HOSTS

BUS = os.environ["BUS"]
README = Path(os.environ["BUNDLE"], "README.md").read_text()
OFFSETS = {name: int(at, 16) for at, name in re.findall(r"\| (0x\w+) \| `(\w+)` \|", README)}
_CODES = {name: int(code) for code, name in re.findall(r"^\| (\d+) \| (\S+) \|$", README, re.M)}


def command_word(operation, size, last=True):
    return _CODES[operation] << 26 | last << 25 | size


async def start(dut, stalls):
    """Reset the bundle, and return a host for its registers."""
    Clock(dut.clk, 10, unit="ns").start()
    dut.rst.value = 1
    await ClockCycles(dut.clk, 2)
    host = HOSTS[BUS](dut, stalls)
    await ClockCycles(dut.clk, 2)
    dut.rst.value = 0
    return host
