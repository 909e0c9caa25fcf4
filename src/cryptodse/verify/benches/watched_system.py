"""Runs jobs on the whole chip while protocol checkers watch the engines' ports."""

from typing import Any

import cocotb
from cocotb.triggers import FallingEdge, select

from cryptodse.interfaces import obi, xif
from cryptodse.sim import system_bench
from cryptodse.verify.protocol.obi import ObiChecker
from cryptodse.verify.protocol.xif import XifChecker
from cryptodse.verify.uvm.context import Context
from cryptodse.verify.uvm.ports import PortMonitor

_LONGEST_WAIT = 1000


@cocotb.test()
async def watched_jobs(dut: Any) -> None:
    context = Context(dut, latency=_LONGEST_WAIT)
    ports: list[Any] = [("data", obi, ObiChecker), ("ram", obi, ObiChecker)]
    if hasattr(dut.chip.subsystem.engines, "xif__issue_valid"):
        ports.append(("xif", xif, XifChecker))
    monitors = {}
    for name, protocol, checker in ports:
        # Python sees a clock made in HDL only after its edge has acted, so it samples mid-cycle.
        where = {"scope": dut.chip.subsystem.engines, "edge": FallingEdge(dut.clk)}
        monitors[name] = PortMonitor(context, name, protocol.SIGNATURE.members, checker, **where)
    kills: list[int] = []
    if "xif" in monitors:
        monitors["xif"].add_callback(lambda now: kills.append(now.commit_valid and now.commit_kill))
    await select(system_bench.run_jobs(dut), context.failed.wait())
    cocotb.log.info("instructions killed: %d", sum(kills))
    assert context.problem is None, context.problem
