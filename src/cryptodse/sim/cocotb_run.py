"""Run cocotb tests on a built model, and read their verdicts."""

import os
import sys
from collections.abc import Mapping
from pathlib import Path
from xml.etree import ElementTree

from cocotb_tools import config as cocotb_config

from cryptodse.errors import StageError
from cryptodse.sim.model import EXECUTABLE
from cryptodse.stages.stage import Artifact
from cryptodse.toolchain.process import LOG_NAME, run_tool
from cryptodse.toolchain.tools import libpython

SYSTEM_BENCH = "cryptodse.sim.system_bench"
RESULTS_NAME = "results.xml"
# States at power-up. Any other is the seed of a random one, below 2**31.
ALL_ZEROS, ALL_ONES = 0, -1


def run_cocotb(
    model: Artifact,
    module: str,
    folder: Path,
    *,
    seconds: float,
    waves: Path | None = None,
    variables: Mapping[str, str] | None = None,
    power_up: int = ALL_ZEROS,
) -> None:
    """Run the tests in `module`, and raise `StageError` unless some ran and all passed."""
    # A user's own cocotb settings, such as a test filter, are not meant for these runs.
    env = {name: value for name, value in os.environ.items() if not name.startswith("COCOTB_")}
    libraries = [str(cocotb_config.libs_dir), env.get("LD_LIBRARY_PATH")]
    env |= {
        "LD_LIBRARY_PATH": os.pathsep.join(filter(None, libraries)),
        "GPI_USERS": f"{libpython()};{cocotb_config.pygpi_entry_point()}",
        "PYGPI_PYTHON_BIN": sys.executable,
        "PYTHONPATH": os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path),
        "TOPLEVEL_LANG": "verilog",
        "COCOTB_TOPLEVEL": model.facts["top"],
        "COCOTB_TEST_MODULES": module,
        "COCOTB_RESULTS_FILE": RESULTS_NAME,
        "COCOTB_TRUST_INERTIAL_WRITES": "1",
        "COCOTB_REWRITE_ASSERTION_FILES": "",
        **(variables or {}),
    }
    tracing = ["--trace", "--trace-file", waves.absolute()] if waves else []
    (folder / RESULTS_NAME).unlink(missing_ok=True)
    command = [model.folder / EXECUTABLE, *tracing, *_power_up_options(power_up)]
    run_tool("the simulation", command, folder, env=env, seconds=seconds)
    check_results(folder)


def _power_up_options(state: int) -> list[str]:
    """Only a model that was built for any power-up heeds them."""
    if state == ALL_ZEROS:
        return []
    if state == ALL_ONES:
        return ["+verilator+rand+reset+1"]
    return ["+verilator+rand+reset+2", f"+verilator+seed+{state}"]


def check_results(folder: Path) -> None:
    """The simulator exits with 0 whatever happened, even if it found no test."""
    log = folder / LOG_NAME
    try:
        cases = list(ElementTree.parse(folder / RESULTS_NAME).iter("testcase"))
    except (OSError, ElementTree.ParseError):
        raise StageError("the simulation ended without results", log) from None
    if all(case.find("skipped") is not None for case in cases):
        raise StageError("the simulation ran no test", log)
    for case in cases:
        for problem in (*case.iter("failure"), *case.iter("error")):
            message = problem.get("message") or problem.get("type")
            raise StageError(f"{case.get('name')} failed: {message}", log)
