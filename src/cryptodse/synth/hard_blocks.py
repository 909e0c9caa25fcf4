"""Replace the cells of a netlist that Yosys cannot simulate, or not quickly, with ones that it can.

Yosys ships no model of block RAMs but iCE40's, nor of the UltraScale+ and ECP5 multipliers. These
stand-ins cover the ways in which its own mapping uses them. Cells are as in Yosys's JSON: a pin is
a list of bits from the lowest up, and a parameter is a string of bits from the highest down.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from cryptodse.errors import StageError

BLOCK_RAM = "cdse_block_ram"
Cell = dict[str, Any]
Bits = list[Any]  # each a net's number, or "0" or "1"

# Each LUT's table, inputs and output. Yosys's models are trees of multiplexers, which take many
# minutes to compile.
_LUTS = {
    **{f"LUT{n}": ("INIT", [f"I{i}" for i in range(n)], "O") for n in range(1, 7)},
    "SB_LUT4": ("LUT_INIT", ["I0", "I1", "I2", "I3"], "O"),
}
_ECP5_LUT = ("INIT", ["A", "B", "C", "D"], "Z")
# The data and parity pins of ports A and B, in and then out.
_RAMB_E1 = ("DIADI DIPADIP", "DIBDI DIPBDIP", "DOADO DOPADOP", "DOBDO DOPBDOP")
_RAMB_E2 = (
    "DINADIN DINPADINP",
    "DINBDIN DINPBDINP",
    "DOUTADOUT DOUTPADOUTP",
    "DOUTBDOUT DOUTPBDOUTP",
)


def replace_hard_blocks(module: dict[str, Any]) -> None:
    cells: dict[str, Cell] = module["cells"]
    spare = _SpareNets(module)
    lower_halves = {
        cell["connections"]["CASCADEOUTA"][0]: cells.pop(name)
        for name, cell in list(cells.items())
        if cell["parameters"].get("RAM_EXTENSION_A") == "LOWER"
    }
    for name, cell in cells.items():
        kind, pins = cell["type"], cell["connections"]
        if kind in _LUTS:
            cells[name] = _lut(cell, *(_ECP5_LUT if "Z" in pins else _LUTS[kind]))
        elif kind.startswith("RAMB"):
            lower = lower_halves.get(pins.get("CASCADEINA", [None])[0])
            cells[name] = _xilinx_ram(cell, lower, spare)
        elif kind == "DP16KD":
            cells[name] = _ecp5_ram(cell, spare)
        elif kind == "DSP48E2":
            cells[name] = _ultrascale_multiplier(cell)
        elif kind == "MULT18X18D":
            cells[name] = _ecp5_multiplier(cell, spare)


class _SpareNets:
    """New nets, for outputs that nothing reads."""

    def __init__(self, module: dict[str, Any]) -> None:
        bits = (bit for net in module["netnames"].values() for bit in net["bits"])
        self._last = max(bit for bit in bits if isinstance(bit, int))

    def fill(self, bits: Bits, width: int) -> Bits:
        first, self._last = self._last + 1, self._last + width - len(bits)
        return [*bits, *range(first, self._last + 1)]


@dataclass(frozen=True)
class _RamPort:
    """See `block_ram.v`."""

    clock: Bits
    enable: Bits
    reset: Bits
    write: Bits
    lanes: Bits
    address: Bits
    write_data: Bits
    read_data: Bits
    read_width: int
    write_width: int
    reads_new: bool
    reads_old: bool
    falling_edge: bool = False
    first_output: Sequence[str] = ()
    reset_output: Sequence[str] = ()


def _block_ram(contents: Bits, ports: Sequence[_RamPort], spare: _SpareNets, **more: int) -> Cell:
    def joined(name: str, width: int) -> Bits:
        values = (getattr(port, name) for port in ports)
        words = (_bits_of(each) if isinstance(each, int) else each for each in values)
        return [bit for word in words for bit in _sized(word, width)]

    widths = {"read_width": 8, "write_width": 8, "first_output": 72, "reset_output": 72}
    widths |= {"reads_new": 1, "reads_old": 1, "falling_edge": 1}
    parameters = {name.upper(): joined(name, width) for name, width in widths.items()}
    middle = len(contents) // 2
    parameters |= {"LOWER_CONTENTS": contents[:middle], "UPPER_CONTENTS": contents[middle:]}
    inputs = {"clock": 1, "enable": 1, "reset": 1, "write": 1}
    inputs |= {"lanes": 8, "address": 16, "write_data": 72}
    pins = {name: joined(name, width) for name, width in inputs.items()}
    pins["read_data"] = [bit for port in ports for bit in spare.fill(port.read_data, 72)]
    return _cell(BLOCK_RAM, pins, DATA_BITS=len(contents) // 9 * 8, **parameters, **more)


def _xilinx_ram(cell: Cell, lower: Cell | None, spare: _SpareNets) -> Cell:
    """With `lower`, the cell is the upper half of a cascade, and stands for both.

    A word too wide for one port's pins takes both ports': A then reads and B writes.
    """
    pins, parameters = cell["connections"], cell["parameters"]
    port_bytes = 4 if cell["type"].startswith("RAMB36") else 2

    def contents(half: Cell) -> Bits:
        data, parity = (
            [bit for row in range(rows) for bit in _parameter(half, f"{name}_{row:02X}", 256)]
            for name, rows in (("INIT", 32 * port_bytes), ("INITP", 4 * port_bytes))
        )
        return _with_parity(data, parity)

    def word(names: str, *, is_output: bool) -> Bits:
        data, parity = (pins.get(name, [])[: 8 * port_bytes] for name in names.split())
        fill = spare.fill if is_output else _sized
        return _with_parity(fill(data, 8 * port_bytes), fill(parity[:port_bytes], port_bytes))

    def constant(name: str, width: int) -> Bits:
        """The parity bits lie above the data."""
        width = min(width, 9 * port_bytes)
        bits, data_bits = _parameter(cell, name, width), width // 9 * 8
        return _with_parity(bits[:data_bits], bits[data_bits:]) if data_bits else bits

    names = _RAMB_E1 if cell["type"].endswith("E1") else _RAMB_E2
    in_a, in_b = (word(each, is_output=False) for each in names[:2])
    out_a, out_b = (word(each, is_output=True) for each in names[2:])
    reads, writes = (
        {port: int(parameters[f"{way}_WIDTH_{port}"], 2) for port in "AB"}
        for way in ("READ", "WRITE")
    )
    first, reset = (
        {port: constant(f"{name}_{port}", reads[port] or reads["A"]) for port in "AB"}
        for name in ("INIT", "SRVAL")
    )
    if writes["B"] > 9 * port_bytes:
        in_b = in_a + in_b
    if reads["A"] > 9 * port_bytes:
        out_a, out_b = out_a + out_b, []
        first["A"], reset["A"] = first["A"] + first["B"], reset["A"] + reset["B"]

    def port(letter: str, controls: str, write_data: Bits, read_data: Bits) -> _RamPort:
        clock, enable, clear, lanes, address = (pins[name] for name in controls.split())
        mode = parameters[f"WRITE_MODE_{letter}"]
        return _RamPort(
            *(clock, enable, clear, ["1"], lanes, address, write_data, read_data),
            read_width=reads[letter],
            write_width=writes[letter],
            reads_new=mode == "WRITE_FIRST",
            reads_old=mode == "READ_FIRST",
            first_output=first[letter],
            reset_output=reset[letter],
        )

    ports = [
        port("A", "CLKARDCLK ENARDEN RSTRAMARSTRAM WEA ADDRARDADDR", in_a, out_a),
        port("B", "CLKBWRCLK ENBWREN RSTRAMB WEBWE ADDRBWRADDR", in_b, out_b),
    ]
    stored = contents(lower) + contents(cell) if lower else contents(cell)
    return _block_ram(stored, ports, spare, RESET_NEEDS_ENABLE=1)


def _ecp5_ram(cell: Cell, spare: _SpareNets) -> Cell:
    """A word of 36 bits takes both ports' pins: A then writes and B reads."""
    pins, parameters = cell["connections"], cell["parameters"]
    widths = {port: int(parameters[f"DATA_WIDTH_{port}"], 2) for port in "AB"}
    inputs = {port: _sized(_numbered(cell, f"DI{port}", 18), 18) for port in "AB"}
    outputs = {port: _outputs(cell, f"DO{port}", 18, spare) for port in "AB"}
    if widths["A"] == 36:
        inputs["A"] = inputs["A"] + inputs["B"]
    if widths["B"] == 36:
        outputs = {"A": [], "B": outputs["A"] + outputs["B"]}

    def port(letter: str) -> _RamPort:
        address, mode = _numbered(cell, f"AD{letter}", 14), parameters.get(f"WRITEMODE_{letter}")
        # A port of several bytes has its byte enables on the lowest address pins.
        lanes = address[:4] if widths[letter] >= 18 else ["1"]
        clock, enable, reset, write = (pins[name + letter] for name in ("CLK", "CE", "RST", "WE"))
        return _RamPort(
            *(clock, enable, reset, write, lanes, address, inputs[letter], outputs[letter]),
            read_width=widths[letter],
            write_width=widths[letter],
            reads_new=mode == "WRITETHROUGH",
            reads_old=mode == "READBEFOREWRITE",
            falling_edge=parameters[f"CLK{letter}MUX"] == "INV",
        )

    # Each 18 bits of the contents sit in a slot of 20.
    slots = [bit for row in range(64) for bit in _parameter(cell, f"INITVAL_{row:02X}", 320)]
    contents = [bit for n, bit in enumerate(slots) if n % 20 < 18]
    is_asynchronous = parameters["RESETMODE"] == "ASYNC"
    return _block_ram(contents, [*map(port, "AB")], spare, RESET_IS_ASYNCHRONOUS=is_asynchronous)


def _ultrascale_multiplier(cell: Cell) -> Cell:
    pins = cell["connections"]
    has_registers = any("1" in v for name, v in cell["parameters"].items() if name.endswith("REG"))
    if has_registers or pins["OPMODE"] != _sized(_bits_of(0b101), 9):
        raise StageError("the netlist uses a DSP48E2 for more than a product, which has no model")
    return _product(pins["A"][:27], pins["B"], pins["P"])


def _ecp5_multiplier(cell: Cell, spare: _SpareNets) -> Cell:
    def operand(letter: str) -> Bits:
        bits = _numbered(cell, letter, 18)
        is_signed = cell["connections"][f"SIGNED{letter}"] == ["1"]
        return [*bits, bits[-1] if is_signed else "0"]

    return _product(operand("A"), operand("B"), _outputs(cell, "P", 36, spare))


def _product(a: Bits, b: Bits, result: Bits) -> Cell:
    pins = {"A": a, "B": b, "Y": result}
    widths = {f"{name}_WIDTH": len(bits) for name, bits in pins.items()}
    return _cell("$mul", pins, A_SIGNED=1, B_SIGNED=1, **widths)


def _lut(cell: Cell, table: str, inputs: Sequence[str], output: str) -> Cell:
    pins = cell["connections"]
    address = [pins.get(name, ["0"])[0] for name in inputs]
    contents = _parameter(cell, table, 1 << len(inputs))
    return _cell("$lut", {"A": address, "Y": pins[output]}, WIDTH=len(inputs), LUT=contents)


def _cell(kind: str, pins: dict[str, Bits], **parameters: Bits | int) -> Cell:
    def text(value: Bits | int) -> str:
        return f"{value:032b}" if isinstance(value, int) else "".join(reversed(value))

    values = {name: text(value) for name, value in parameters.items()}
    return {"type": kind, "parameters": values, "connections": pins}


def _parameter(cell: Cell, name: str, width: int) -> Bits:
    """What is left open or undefined is zero."""
    return _sized([*reversed(cell["parameters"].get(name, "").replace("x", "0"))], width)


def _numbered(cell: Cell, prefix: str, count: int) -> Bits:
    return [cell["connections"].get(f"{prefix}{n}", ["0"])[0] for n in range(count)]


def _outputs(cell: Cell, prefix: str, count: int, spare: _SpareNets) -> Bits:
    return [spare.fill(cell["connections"].get(f"{prefix}{n}", []), 1)[0] for n in range(count)]


def _with_parity(data: Bits, parity: Bits) -> Bits:
    return [bit for n, ninth in enumerate(parity) for bit in (*data[8 * n : 8 * n + 8], ninth)]


def _bits_of(number: int) -> Bits:
    return [*reversed(f"{number:b}")]


def _sized(bits: Sequence[Any], width: int) -> Bits:
    return [*bits[:width], *["0"] * (width - len(bits))]
