"""The cocotb test that runs jobs on `cdse_system`. It imports nothing of ours, to start fast."""

import json
import os
from pathlib import Path
from typing import Any

import cocotb
from cocotb.triggers import FallingEdge, Timer

_CYCLE_NS = 10
_FIRST_NAP, _LONGEST_NAP = 200, 20_000  # cycles


async def _halt(dut: Any) -> None:
    """Look now and then: to wait for the edge has the simulator check ten times a cycle."""
    slept = 0
    while not dut.halted.value:
        nap = min(max(_FIRST_NAP, slept // 32), _LONGEST_NAP)
        await Timer(nap * _CYCLE_NS, "ns")
        slept += nap


async def run_jobs(dut: Any) -> None:
    """Each job has a folder, where the HDL finds its memory images and leaves its own."""
    home = Path.cwd()
    await Timer(30, "ns")
    for index, settings in enumerate(json.loads(Path("jobs.json").read_text())):
        os.chdir(home / f"job{index}")
        for name, value in settings.items():
            getattr(dut, name).value = value
        dut.run.value = 1
        await _halt(dut)
        names = ("last_pc", "stray_interrupts", "overflowed", "fault")
        probes = {name: int(getattr(dut, name).value) for name in names}
        Path("probes.json").write_text(json.dumps(probes))
        cocotb.log.info("job %d halted after %d cycles", index, int(dut.cycle.value))
        dut.run.value = 0
        await FallingEdge(dut.halted)
    os.chdir(home)


@cocotb.test()
async def jobs(dut: Any) -> None:
    await run_jobs(dut)
