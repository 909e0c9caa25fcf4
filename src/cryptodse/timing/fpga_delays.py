"""The delays of each FPGA's cells and wires, in ns. `docs/timing.md` gives their sources."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from cryptodse.timing.boundary import FlipFlop


@dataclass(frozen=True)
class CellDelays:
    """Pins are named by regular expressions. Of those that match, the first counts.

    `through` is by input and output. `direct` inputs come on a wire of their own, such as a carry.
    """

    through: Mapping[tuple[str, str], float] = field(default_factory=dict)
    clock_to_output: float | None = None
    setup: Mapping[str, float] = field(default_factory=dict)
    direct: str = ""


@dataclass(frozen=True)
class MultiplierDelays:
    """A DSP block: `operands` go to a multiplier, and its product and `addends` to an adder.

    Each of them may have a register. `registers` names the parameter that says so for a pin, for
    the `product` and for the `sum`.
    """

    multiply: float
    add: float
    clock_to_output: float
    setup: float
    operands: str
    addends: str = ""
    registers: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Wires:
    """A wire takes `base`, and `growth` more for each doubling of its fan-out.

    One from a LUT to a flip-flop and nothing else stays in their slice, and takes `packed`.
    """

    base: float
    growth: float
    packed: float

    def delay(self, fan_out: int) -> float:
        return self.base + self.growth * math.log2(fan_out)


@dataclass(frozen=True)
class Family:
    """`cells` are named by regular expressions."""

    cells: Mapping[str, CellDelays | MultiplierDelays]
    wires: Wires
    flip_flop: FlipFlop


def _logic(delay: float, direct: str = "") -> CellDelays:
    return CellDelays({(".*", ".*"): delay}, direct=direct)


def _wide_multiplexer(data: float, select: float) -> CellDelays:
    return CellDelays({("I.", "O"): data, ("S", "O"): select}, direct="I.")


def _carry4(sum_of_carry: float, carry: float, from_operand: float) -> CellDelays:
    """Its LUTs are in its slice."""
    through = {("CI", "O"): sum_of_carry, ("CI", "CO"): carry, (".*", ".*"): from_operand}
    return CellDelays(through, direct="CI|S")


def _lut_ram(read: float, clock_to_output: float, setup: float) -> CellDelays:
    ports = {(f"ADDR{letter}", f"DO{letter}"): read for letter in "ABCDEFGH"}
    reads = ports | {("A.?", "O|SPO|Q"): read, ("DPRA.?", "DPO"): read}
    return CellDelays(reads, clock_to_output, {"D.?|DI.|WE|CE|A.?|ADDR[DH]": setup})


def _block_ram(clock_to_output: float, setup: float) -> CellDelays:
    return CellDelays({}, clock_to_output, {"(?!.*CLK).*": setup})


_DSP48 = MultiplierDelays(
    multiply=1.42,
    add=1.4,
    clock_to_output=0.33,
    setup=0.3,
    operands="[ABD]|[AB]CIN",
    addends="C|PCIN|CARRYIN",
    registers={name: f"{name}REG" for name in "ABCD"} | {"product": "MREG", "sum": "PREG"},
)
_FDRE = FlipFlop("FDRE", "D", "Q")

ECP5_WIRES = Wires(base=0.637, growth=0.112, packed=0.13)  # fitted by `scripts/fit_wires.py`
# No router has checked the others, whose wires are assumed to grow by the same share.
_GROWTH = ECP5_WIRES.growth / ECP5_WIRES.base

FAMILIES = {
    "ecp5": Family(
        {
            "LUT4": _logic(0.236),
            "CCU2C": CellDelays(
                {
                    ("CIN", "COUT"): 0.071,
                    ("CIN", "S."): 0.443,
                    (".*", "COUT"): 0.447,
                    (".0", "S1"): 0.447 + 0.443,
                    (".0", "S0"): 0.236,
                    (".1", "S1"): 0.236,
                },
                direct="CIN",
            ),
            "PFUMX|L6MUX21": _logic(0.236, direct=".LUT|D."),
            "TRELLIS_FF": CellDelays({}, 0.525, {"LSR": 0.424, "DI|CE": 0}),
            "TRELLIS_DPR16X4": CellDelays({("RAD", "DO"): 0.236}, 0.525, {"DI|WAD|WRE": 0}),
            "DP16KD|PDPW16KD": _block_ram(5.83, 0.25),
            "MULT18X18D": CellDelays({(r"[AB]\d+", r"P\d+"): 3.927}),
        },
        ECP5_WIRES,
        FlipFlop("TRELLIS_FF", "DI", "Q"),
    ),
    "xc7": Family(
        {
            "LUT.": _logic(0.42),
            "INV": _logic(0, direct="I"),  # it joins a LUT or a flip-flop
            "MUXF7": _wide_multiplexer(0.22, 0.296),
            "MUXF8": _wide_multiplexer(0.104, 0.273),
            "CARRY4": _carry4(0.33, 0.114, 0.52),
            "FD.*": CellDelays({}, 0.303, {"CE": 0.109, "R|S|CLR|PRE": 0.404, "D": 0}),
            "RAMB.*": _block_ram(2.454, 0.737),
            "RAM.*": _lut_ram(0.42, 1.19, 0.654),
            "SRL.*": _lut_ram(0.42, 1.47, 0.654),
            "DSP48E1": _DSP48,
        },
        Wires(base=0.3, growth=0.3 * _GROWTH, packed=0),
        _FDRE,
    ),
    "xcup": Family(
        {
            "LUT.": _logic(0.092),
            "INV": _logic(0, direct="I"),
            "MUXF7": _wide_multiplexer(0.07, 0.077),
            "MUXF8": _wide_multiplexer(0.03, 0.074),
            "MUXF9": _wide_multiplexer(0.05, 0.059),
            "CARRY.": _carry4(0.12, 0.026, 0.12),
            "FD.*": CellDelays({}, 0.077, {"D|CE|R|S|CLR|PRE": 0.05}),
            "RAMB.*": _block_ram(1.0, 0.3),
            "RAM.*|SRL.*": _lut_ram(0.092, 0.312, 0.18),
            "DSP48E2": _DSP48,
        },
        Wires(base=0.136, growth=0.136 * _GROWTH, packed=0),
        _FDRE,
    ),
    "ice40": Family(
        {
            "SB_LUT4": _logic(1.15),
            "SB_CARRY": CellDelays({("CI", "CO"): 0.278, ("I.", "CO"): 0.675}, direct="CI"),
            "SB_DFF.*": CellDelays({}, 1.39, {"R|S": 0.53, "D|E": 0}),
            "SB_RAM40_4K.*": _block_ram(1.18, 0.384),
            "SB_MAC16": MultiplierDelays(
                multiply=9.05,
                add=1.75,
                clock_to_output=1.39,
                setup=0.53,
                operands="[AB]",
                addends="[CD]|CI",
                registers={name: f"{name}_REG" for name in "ABCD"}
                | {"product": "PIPELINE_16x16_MULT_REG2", "sum": "TOPOUTPUT_SELECT"},
            ),
        },
        Wires(base=1.76, growth=1.76 * _GROWTH, packed=0),
        FlipFlop("SB_DFF", "D", "Q"),
    ),
}
