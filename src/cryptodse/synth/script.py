"""Run a Yosys script."""

from collections.abc import Iterable
from pathlib import Path

from cryptodse.toolchain.process import run_tool
from cryptodse.toolchain.tools import Toolchain


def run_yosys(tools: Toolchain, folder: Path, commands: Iterable[str]) -> None:
    run_tool("Yosys", [tools.yosys.path, "-q", "-p", "; ".join(commands)], folder)
