"""The technologies that a design can be synthesised for."""

from dataclasses import dataclass

from cryptodse.interfaces.params import Parameter
from cryptodse.synth.cells import ECP5, ICE40, XILINX, Cells

LIBRARY_FILE = "cells.lib"
ROUTED_TARGET = "ecp5"
ROUTED_DEVICES = ("25k", "45k", "85k")


@dataclass(frozen=True)
class Target:
    """Areas compare only within one `unit`. Without `cells`, a Liberty file gives them."""

    unit: str
    command: str | None  # that synthesises for an FPGA
    read_models: str  # the command that reads the cells' models, to simulate the netlist
    cells: Cells | None = None
    has_lut_ram: bool = True

    @property
    def is_fpga(self) -> bool:
        return self.cells is not None


def _shipped_models(vendor: str) -> str:
    return f"read_verilog -nowb -defer -DNO_INCLUDES +/{vendor}/cells_sim.v"


def _xilinx(family: str) -> Target:
    command = f"synth_xilinx -family {family} -flatten -noiopad -noclkbuf"
    return Target("LUT6", command, _shipped_models("xilinx"), XILINX)


TARGETS = {
    "xcup": _xilinx("xcup"),
    "xc7": _xilinx("xc7"),
    # Wide LUTs double the size of Keccak's round.
    "ecp5": Target("LUT4", "synth_ecp5 -nowidelut", _shipped_models("ecp5"), ECP5),
    "ice40": Target("LUT4", "synth_ice40 -dsp", _shipped_models("ice40"), ICE40, has_lut_ram=False),
    "asic": Target(
        "GE",
        None,
        f"read_liberty -ignore_miss_func -ignore_miss_data_latch {LIBRARY_FILE}",
    ),
}

NO_SYNTHESIS = "none"
TARGET = Parameter(
    key="synthesis.target",
    help="the technology; `none` skips synthesis",
    choices=(*TARGETS, NO_SYNTHESIS),
    default="xcup",
)
