"""Lets `side_by_side.sv` run, and writes down what it saw."""

import json
from pathlib import Path

import cocotb
from cocotb.triggers import Timer


@cocotb.test()
async def side_by_side(dut):
    await Timer(200, "us")
    seen = {name: int(getattr(dut, f"ever__{name}").value) for name in ("differed", "changed")}
    Path("seen.json").write_text(json.dumps(seen))
