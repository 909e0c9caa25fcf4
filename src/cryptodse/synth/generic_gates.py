"""The gates for `asic` without a library: sized by their transistors, and timed by logical effort.

They are written as a Liberty file. Its unit of load is an inverter's input, and its unit of time
is a gate delay: that of an inverter which drives four others.
"""

import math
from typing import NamedTuple


class _Gate(NamedTuple):
    function: str
    transistors: int  # in static CMOS
    effort: float  # the load of each input
    parasitic: float  # its own delay, as a load


_GATES = {
    "INV": _Gate("!A", 2, 1, 1),
    "BUF": _Gate("A", 4, 1, 3),
    "NAND2": _Gate("!(A&B)", 4, 4 / 3, 2),
    "NOR2": _Gate("!(A|B)", 4, 5 / 3, 2),
    "NAND3": _Gate("!(A&B&C)", 6, 5 / 3, 3),
    "NOR3": _Gate("!(A|B|C)", 6, 7 / 3, 3),
    "AND2": _Gate("A&B", 6, 4 / 3, 4),
    "OR2": _Gate("A|B", 6, 5 / 3, 4),
    "AOI21": _Gate("!((A&B)|C)", 6, 2, 3),
    "OAI21": _Gate("!((A|B)&C)", 6, 2, 3),
    "AOI22": _Gate("!((A&B)|(C&D))", 8, 2, 4),
    "OAI22": _Gate("!((A|B)&(C|D))", 8, 2, 4),
    "XOR2": _Gate("(A&!B)|(!A&B)", 10, 4, 4),
    "XNOR2": _Gate("(A&B)|(!A&!B)", 10, 4, 4),
    "MUX2": _Gate("(A&!C)|(B&C)", 12, 2, 6),
}
# What forces each flip-flop, and its transistors.
_FLIP_FLOPS = {"DFF": (None, 24), "DFFR": ("clear", 28), "DFFS": ("preset", 28)}
_FLIP_FLOP_PARASITIC = 9  # so it takes two gate delays to drive one inverter
_SETUP = 1
_LOADS = [0, *(4**power for power in range(1, 9))]
_HEADER = f"""\
time_unit: "1ns"; capacitive_load_unit(1, ff);
lu_table_template(by_load) {{
  variable_1: input_net_transition; variable_2: total_output_net_capacitance;
  index_1("0, 1"); index_2("{", ".join(map(str, _LOADS))}");
}}
"""


def generic_library() -> str:
    cells = [_logic(name, gate) for name, gate in _GATES.items()]
    cells += [_flip_flop(name, *particulars) for name, particulars in _FLIP_FLOPS.items()]
    return f"library(generic) {{\n{_HEADER}{''.join(cells)}}}\n"


def _gate_delays(parasitic: float, load: float) -> float:
    """A load above four is driven through an ideal tree of inverters, which has no area here."""
    tree = math.log(load / 4, 4) if load > 4 else 0
    return (parasitic + min(load, 4)) / 5 + tree


def _timing(pin: str, parasitic: float, attribute: str) -> str:
    def table(name: str, values: list[float]) -> str:
        row = ", ".join(f"{value:.4f}" for value in values)
        return f'{name}(by_load) {{ values("{row}", "{row}"); }} '

    delays = [_gate_delays(parasitic, load) for load in _LOADS]
    tables = (
        table(f"cell_{edge}", delays) + table(f"{edge}_transition", [0.5] * len(_LOADS))
        for edge in ("rise", "fall")
    )
    return f'timing() {{ related_pin: "{pin}"; {attribute}; {"".join(tables)}}} '


def _input(pin: str, load: float, more: str = "") -> str:
    return f"pin({pin}) {{ direction: input; capacitance: {load:.4f}; {more}}} "


def _cell(name: str, area: int, body: str, function: str, timing: str) -> str:
    output = f'pin(Y) {{ direction: output; function: "{function}"; {timing}}}'
    return f"cell({name}) {{ area: {area}; {body}{output} }}\n"


def _logic(name: str, gate: _Gate) -> str:
    pins = [pin for pin in "ABCD" if pin in gate.function]
    inputs = "".join(_input(pin, gate.effort) for pin in pins)
    timing = "".join(_timing(pin, gate.parasitic, "timing_sense: non_unate") for pin in pins)
    return _cell(name, gate.transistors, inputs, gate.function, timing)


def _flip_flop(name: str, control: str | None, transistors: int) -> str:
    forced = f'{control}: "!R";' if control else ""
    limits = (f'{edge}_constraint(scalar) {{ values("{_SETUP}"); }} ' for edge in ("rise", "fall"))
    setup = f'timing() {{ related_pin: "C"; timing_type: setup_rising; {"".join(limits)}}} '
    body = f'ff(IQ, IQN) {{ clocked_on: "C"; next_state: "D"; {forced} }} '
    body += _input("C", 1) + _input("D", 1, setup) + (_input("R", 1) if control else "")
    timing = _timing("C", _FLIP_FLOP_PARASITIC, "timing_type: rising_edge")
    return _cell(name, transistors, body, "IQ", timing)
