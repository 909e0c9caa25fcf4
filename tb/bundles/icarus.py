"""Simulate Verilog in four states, as it is once synthesis has dropped its initial values."""

import os
import re
import subprocess
import sys
from pathlib import Path

from cocotb_tools import config as cocotb_config

from cryptodse.sim.cocotb_run import RESULTS_NAME, check_results
from cryptodse.toolchain.process import run_tool
from cryptodse.toolchain.tools import libpython

# Each as Yosys writes them.
_INITIAL_BLOCK = re.compile(r"^  initial begin\n.*?^  end\n", re.M | re.S)
_INITIALISER = re.compile(r"^( *reg [^=;\n]*)= [^;\n]*;", re.M)
_CASE = re.compile(
    r"^  function \S+ (\S+ ?);\n(?:    input .*\n)+(?:    \(\*.*\n)*    casez \(s\)", re.M
)
_MEMORY_WRITE = re.compile(r"^    if \((.*)\)\n      [^\s\[]+ ?\[(.*?)\](?:\[\d+:\d+\])? <=", re.M)


def without_initial_values(verilog):
    stripped = _INITIALISER.sub(r"\1;", _INITIAL_BLOCK.sub("", verilog))
    code = re.sub(r"\\\S+|/\*.*?\*/|//[^\n]*", " ", stripped, flags=re.S)
    left = re.search(r"\binitial\b.*|\$readmem.*|\b(?:reg|logic|integer)\b[^;()]*=.*", code)
    assert not left, f"an initial value is left: {left[0]}"
    return stripped


def without_optimism(verilog, reset):
    """Verilog takes an X for false in an `if` or a `case`, which would hide a missing reset.

    Here a case on X gives X, and a write to memory that X may steer ends the simulation.
    """

    def case(match):
        declarations = re.sub(r"    \(\*.*\n|    casez \(s\)", "", match[0])
        return f"{declarations}    if (^s === 1'bx) {match[1]} = 'bx; else casez (s)"

    def write(match):
        enable, address = match[1], match[2]
        unknown = f"{reset} === 0 && {enable} !== 0 && ^{{{enable}, {address}}} === 1'bx"
        return f'    if ({unknown}) $fatal(1, "X steers a write to memory");\n{match[0]}'

    choices = len(re.findall(r"^ *(?:else )?(?:if|case[xz]?) \(", verilog, re.M))
    verilog, cases = _CASE.subn(case, verilog)
    verilog, writes = _MEMORY_WRITE.subn(write, verilog)
    assert cases + writes == choices, "an `if` or a `case` has a new form"
    return verilog


def run_icarus(verilog, top, module, folder, variables):
    """Run the cocotb tests in `module`, and raise `StageError` unless all pass."""
    (folder / "design.v").write_text(f"`timescale 1ns / 1ps\n{verilog}")
    subprocess.run(["iverilog", "-s", top, "-o", "design.vvp", "design.v"], cwd=folder, check=True)
    env = {name: value for name, value in os.environ.items() if not name.startswith("COCOTB_")}
    env |= {
        "GPI_USERS": f"{libpython()};{cocotb_config.pygpi_entry_point()}",
        "PYGPI_PYTHON_BIN": sys.executable,
        "PYTHONPATH": os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path),
        "COCOTB_TOPLEVEL": top,
        "COCOTB_TEST_MODULES": module,
        "COCOTB_RESULTS_FILE": RESULTS_NAME,
        "COCOTB_RANDOM_SEED": "1",
        "COCOTB_REWRITE_ASSERTION_FILES": "",
        **variables,
    }
    command = ["vvp", "-m", cocotb_config.lib_entry("vpi", "icarus"), "design.vvp"]
    run_tool("the simulation", command, folder, env=env, seconds=900)
    check_results(folder)
