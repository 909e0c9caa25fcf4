"""The system's bench as cocotb benches usually are: Python wakes at every clock edge."""

from typing import Any

import cocotb
from cocotb.triggers import RisingEdge

from cryptodse.sim.system_bench import run_jobs


@cocotb.test()
async def jobs(dut: Any) -> None:
    work = cocotb.start_soon(run_jobs(dut))
    while not work.done():
        await RisingEdge(dut.clk)
