"""What each cell of a netlist costs, in area and in levels of logic."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from cryptodse.errors import StageError

Pins = tuple[str, ...]
EVERY_INPUT: Pins = ("",)


@dataclass(frozen=True)
class Cell:
    """One type of cell.

    `costs` is by metric. Pins are named by how they start.

    A path from one of the `slow` pins to an output adds a level of logic, and one from a `fast`
    pin adds none. Paths end at the other pins.
    """

    costs: Mapping[str, float] = field(default_factory=dict)
    slow: Pins = ()
    fast: Pins = ()

    def levels_from(self, pin: str) -> int | None:
        return 0 if pin.startswith(self.fast) else 1 if pin.startswith(self.slow) else None


Cells = Mapping[str, Cell]


def total_costs(cells: Cells, counts: Mapping[str, int]) -> dict[str, float]:
    if unknown := sorted(set(counts) - set(cells)):
        raise StageError(f"synthesis left cells of unknown area: {', '.join(unknown)}")
    totals: dict[str, float] = {}
    for name, count in sorted(counts.items()):
        for metric, each in cells[name].costs.items():
            totals[metric] = totals.get(metric, 0) + count * each
    return totals


FLIP_FLOP = Cell({"ffs": 1})
_LUT = Cell({"luts": 1}, EVERY_INPUT)
_DSP = Cell({"dsps": 1})
_WIDE_MULTIPLEXER = Cell(fast=EVERY_INPUT)  # comes with the slice that holds its LUTs


def _block_ram(blocks: int, kilobits: int) -> Cell:
    return Cell({"brams": blocks, "memory_bits": 1024 * kilobits})


# The LUTs that each distributed memory occupies, and its bits.
_XILINX_MEMORIES = {
    "SRL16E": (1, 16),
    "SRLC32E": (1, 32),
    "RAM32X1S": (1, 32),
    "RAM64X1S": (1, 64),
    "RAM128X1S": (2, 128),
    "RAM256X1S": (4, 256),
    "RAM512X1S": (8, 512),
    "RAM32X1D": (2, 32),
    "RAM64X1D": (2, 64),
    "RAM128X1D": (4, 128),
    "RAM256X1D": (8, 256),
    "RAM32M": (4, 256),
    "RAM64M": (4, 256),
    "RAM32M16": (8, 512),
    "RAM64M8": (8, 512),
    "RAM32X16DR8": (8, 512),
    "RAM64X8SW": (8, 512),
}
XILINX: Cells = {
    **{f"LUT{inputs}": _LUT for inputs in range(1, 7)},
    **{
        name: Cell({"luts": luts, "memory_bits": bits}, slow=("A", "DPRA"))
        for name, (luts, bits) in _XILINX_MEMORIES.items()
    },
    **{name + edge: FLIP_FLOP for name in ("FDRE", "FDSE", "FDCE", "FDPE") for edge in ("", "_1")},
    **dict.fromkeys(("CARRY4", "CARRY8"), Cell(slow=EVERY_INPUT, fast=("CI",))),
    **dict.fromkeys(("MUXF7", "MUXF8", "MUXF9"), _WIDE_MULTIPLEXER),
    "INV": Cell({"inverters": 1}, fast=EVERY_INPUT),
    **dict.fromkeys(("DSP48E1", "DSP48E2"), _DSP),
    **dict.fromkeys(("RAMB18E1", "RAMB18E2"), _block_ram(1, 18)),
    **dict.fromkeys(("RAMB36E1", "RAMB36E2"), _block_ram(2, 36)),
}
ECP5: Cells = {
    "LUT4": _LUT,
    "CCU2C": Cell({"luts": 2}, slow=EVERY_INPUT, fast=("CIN",)),
    # Four LUTs hold the bits, and the write port takes a slice of two more.
    "TRELLIS_DPR16X4": Cell({"luts": 6, "memory_bits": 64}, slow=("RAD",)),
    "TRELLIS_FF": FLIP_FLOP,
    **dict.fromkeys(("PFUMX", "L6MUX21"), _WIDE_MULTIPLEXER),
    "MULT18X18D": _DSP,
    **dict.fromkeys(("DP16KD", "PDPW16KD"), _block_ram(1, 18)),
}
ICE40: Cells = {
    "SB_LUT4": _LUT,
    "SB_CARRY": Cell(slow=EVERY_INPUT, fast=("CI",)),
    **{
        f"SB_DFF{edge}{enable}{reset}": FLIP_FLOP
        for edge in ("", "N")
        for enable in ("", "E")
        for reset in ("", "R", "S", "SR", "SS")
    },
    "SB_MAC16": _DSP,
    "SB_RAM40_4K": _block_ram(1, 4),
}
