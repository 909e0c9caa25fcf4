"""`synth_xilinx` without work that changes no figure, which is up to a third of its time.

ABC maps each module that is kept whole, and after each Yosys copies the cell library and searches
the whole design for names to free. So the library is cut down, and the search is held off.
"""

import re
from pathlib import Path

from cryptodse.synth.cells import XILINX
from cryptodse.synth.script import run_yosys
from cryptodse.toolchain.tools import Toolchain

_HARD_BLOCKS = "hard_blocks.v"
_MODULE = re.compile(r"^(?:\(\*.*\n)*module (\w+)(?s:.*?)^endmodule\n", re.MULTILINE)


def write_hard_blocks(tools: Toolchain, folder: Path) -> None:
    """Of the hundreds that Yosys declares, keep those that have a cost in our table."""
    run_yosys(tools, folder, [f"write_file {_HARD_BLOCKS} +/xilinx/cells_xtra.v"])
    modules = _MODULE.finditer((folder / _HARD_BLOCKS).read_text())
    (folder / _HARD_BLOCKS).write_text("".join(each[0] for each in modules if each[1] in XILINX))


def xilinx_halves(command: str, *, whole_library: bool) -> tuple[str, str]:
    """The commands up to the mapping of flip-flops, and from there."""
    first = [
        "read_verilog -lib -specify +/xilinx/cells_sim.v",
        f"read_verilog -lib {'+/xilinx/cells_xtra.v' if whole_library else _HARD_BLOCKS}",
        "hierarchy -check -auto-top",
        f"{command} -run prepare:map_ffs",
    ]
    # No name is freed inside `tee`. In the first half that would change the order of the logic.
    return "; ".join(first), f"tee -q {command} -run map_ffs:"
