"""A library of five cells whose tables are linear, so that its figures can be worked by hand.

It runs at 2 V. Each input weighs 0.01 pF. An output's slew is 10 ns for each pF of its load. A
delay is the cell's own, 2 ns for each pF, and half the slew at the input.
"""

from cryptodse.liberty.reader import read_library
from cryptodse.liberty.syntax import parse_libraries
from cryptodse.synth.wiring import Instance

HEADER = """\
time_unit : "1ns"; capacitive_load_unit (1, pf); voltage_unit : "1V"; leakage_power_unit : "1nW";
nom_voltage : 2;
lu_table_template (delay) {
  variable_1 : input_net_transition; variable_2 : total_output_net_capacitance;
  index_1 ("0, 1"); index_2 ("0, 1");
}
power_lut_template (energy) {
  variable_1 : input_transition_time; variable_2 : total_output_net_capacitance;
  index_1 ("0, 1"); index_2 ("0, 1");
}
"""


def _arc(pin, kind, rise, fall, pj):
    def delays(own):
        return f'values ("{own}, {own + 2}", "{own + 0.5}, {own + 2.5}");'

    slews, energies = 'values ("0, 10", "0, 10");', f'values ("{pj}, {pj}", "{pj}, {pj}");'
    return f"""
    timing () {{
      related_pin : "{pin}"; {kind};
      cell_rise (delay) {{ {delays(rise)} }} rise_transition (delay) {{ {slews} }}
      cell_fall (delay) {{ {delays(fall)} }} fall_transition (delay) {{ {slews} }}
    }}
    internal_power () {{
      related_pin : "{pin}";
      rise_power (energy) {{ {energies} }} fall_power (energy) {{ {energies} }}
    }}"""


def _gate(name, area, pins, function, sense, rise, fall, pj):
    inputs = "".join(f"pin ({pin}) {{ direction : input; capacitance : 0.01; }}\n" for pin in pins)
    arcs = "".join(_arc(pin, f"timing_sense : {sense}", rise, fall, pj) for pin in pins)
    return f"""cell ({name}) {{
  area : {area}; cell_leakage_power : {area};
  {inputs}
  pin (Y) {{ direction : output; function : "{function}"; {arcs} }}
}}
"""


CELLS = {
    "INV": _gate("INV", 2, "A", "!A", "negative_unate", 0.2, 0.1, pj=0.1),
    "BUF": _gate("BUF", 3, "A", "A", "positive_unate", 0.4, 0.4, pj=0.2),
    "NAND2": _gate("NAND2", 4, "AB", "(A B)'", "negative_unate", 0.3, 0.2, pj=0.3),
    "XOR2": _gate("XOR2", 10, "AB", "A^B", "non_unate", 0.5, 0.5, pj=0.7),
    "DFF": f"""cell (DFF) {{
  area : 24; cell_leakage_power : 24;
  ff (IQ, IQN) {{ clocked_on : "CLK"; next_state : "D"; }}
  pin (CLK) {{
    direction : input; capacitance : 0.01; clock : true;
    internal_power () {{
      rise_power (scalar) {{ values ("0.5"); }} fall_power (scalar) {{ values ("0.3"); }}
    }}
  }}
  pin (D) {{
    direction : input; capacitance : 0.01;
    timing () {{
      related_pin : "CLK"; timing_type : setup_rising;
      rise_constraint (scalar) {{ values ("0.25"); }}
      fall_constraint (scalar) {{ values ("0.15"); }}
    }}
  }}
  pin (Q) {{
    direction : output; function : "IQ";
    {_arc("CLK", "timing_type : rising_edge", 1, 0.9, pj=1)}
  }}
}}
""",
}


def liberty(*names, header=HEADER):
    return f"library (tiny) {{\n{header}{''.join(CELLS[name] for name in names or CELLS)}}}\n"


def read(text):
    return read_library(parse_libraries(text, "tiny.lib")[0], "tiny.lib")


TINY = read(liberty())
CLK = 2  # the clock's net


def gate(cell, output, *inputs, **more):
    pins = {pin: [net] for pin, net in zip("AB", inputs, strict=False)}
    return Instance(cell, pins, {"Y": [output]}, **more)


def flip_flop(name, output, data, clock=CLK, **more):
    pins = {"D": [data], "CLK": [clock]}
    return Instance("DFF", pins, {"Q": [output]}, name=name, key=name, **more)
