"""Turn Yosys's cell counts into area."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass

from cryptodse.errors import StageError


@dataclass(frozen=True)
class Area:
    luts: int = 0
    ffs: int = 0
    inverters: int = 0
    brams: int = 0  # in 18 Kb halves
    dsps: int = 0
    memory_bits: int = 0  # what LUT-RAM, shift registers and BRAM can hold


@dataclass(frozen=True)
class Target:
    name: str
    command: str
    cell_models: str
    cells: Mapping[str, Area]

    def area(self, counts: Mapping[str, int]) -> Area:
        if unknown := sorted(set(counts) - set(self.cells)):
            raise StageError(f"synthesis left cells of unknown area: {', '.join(unknown)}")
        totals = asdict(Area())
        for cell, count in counts.items():
            for field, each in asdict(self.cells[cell]).items():
                totals[field] += count * each
        return Area(**totals)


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
_XILINX = {
    **{f"LUT{inputs}": Area(luts=1) for inputs in range(1, 7)},
    **{name: Area(luts=luts, memory_bits=bits) for name, (luts, bits) in _XILINX_MEMORIES.items()},
    **dict.fromkeys(("FDRE", "FDSE", "FDCE", "FDPE"), Area(ffs=1)),
    # Carry chains and wide multiplexers come with the slice that holds their LUTs.
    **dict.fromkeys(("CARRY4", "CARRY8", "MUXF7", "MUXF8", "MUXF9", "$scopeinfo"), Area()),
    "INV": Area(inverters=1),
    "DSP48E2": Area(dsps=1),
    "RAMB18E2": Area(brams=1, memory_bits=18 * 1024),
    "RAMB36E2": Area(brams=2, memory_bits=36 * 1024),
}

TARGETS = {
    "xcup": Target(
        "xcup",
        "synth_xilinx -family xcup -flatten -noiopad -noclkbuf",
        "+/xilinx/cells_sim.v",
        _XILINX,
    ),
}
