"""The standard cells for `asic`: the user's Liberty file, or gates sized by transistor count."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cryptodse.errors import StageError
from cryptodse.files import UserFile
from cryptodse.stages.stage import Artifact, Facts, Stage
from cryptodse.synth.cells import EVERY_INPUT, Cell, Cells
from cryptodse.synth.script import run_yosys
from cryptodse.synth.targets import LIBRARY_FILE
from cryptodse.toolchain.tools import Toolchain

# Each gate's function, and its transistors in static CMOS.
_GATES = {
    "INV": ("!A", 2),
    "BUF": ("A", 4),
    "NAND2": ("!(A&B)", 4),
    "NOR2": ("!(A|B)", 4),
    "NAND3": ("!(A&B&C)", 6),
    "NOR3": ("!(A|B|C)", 6),
    "AND2": ("A&B", 6),
    "OR2": ("A|B", 6),
    "AOI21": ("!((A&B)|C)", 6),
    "OAI21": ("!((A|B)&C)", 6),
    "AOI22": ("!((A&B)|(C&D))", 8),
    "OAI22": ("!((A|B)&(C|D))", 8),
    "XOR2": ("(A&!B)|(!A&B)", 10),
    "XNOR2": ("(A&B)|(!A&!B)", 10),
    "MUX2": ("(A&!C)|(B&C)", 12),
}
_FLIP_FLOPS = {"DFF": (None, 24), "DFFR": ("clear", 28), "DFFS": ("preset", 28)}
_PROBES = """\
module nand2(input a, b, output y); assign y = ~(a & b); endmodule
module registers(input clk, d, output reg q); always @(posedge clk) q <= d; endmodule
"""


@dataclass(frozen=True)
class ReadLibrary(Stage):
    """Reads a Liberty file.

    Its facts are each cell's area, which cells hold state, and the smallest NAND2.
    """

    kind = "library"
    outputs = (LIBRARY_FILE,)
    runs_only_its_imports = True

    liberty: UserFile | None

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        if self.liberty:  # under our name, so that the user's never reaches a script
            (folder / LIBRARY_FILE).write_bytes(self.liberty.contents)
        else:
            (folder / LIBRARY_FILE).write_text(_generic_library())
        (folder / "probes.v").write_text(_PROBES)
        script = [
            f"read_liberty -lib {LIBRARY_FILE}",
            "read_verilog probes.v",
            "proc; techmap",
            f"dfflibmap -liberty {LIBRARY_FILE}",
            f"abc -liberty {LIBRARY_FILE} -script +strash;amap,-m",
            "write_json probes.json",
            "design -reset",
            f"read_liberty -ignore_miss_func -ignore_miss_data_latch {LIBRARY_FILE}",
            "write_json functions.json",
        ]
        try:
            run_yosys(tools, folder, script)
        except StageError as error:
            raise StageError(f"cannot map to {self.liberty}: {error}", error.log) from None
        mapped, functions = (
            json.loads((folder / name).read_bytes())["modules"]
            for name in ("probes.json", "functions.json")
        )
        areas = {name: float(m["attributes"].get("area", 0)) for name, m in mapped.items()}
        nand2 = [cell["type"] for cell in mapped["nand2"]["cells"].values()]
        if len(nand2) != 1 or not areas.get(nand2[0]):
            raise StageError(f"{self.liberty} has no NAND2 with an area to count gates by")
        stateful = [
            name
            for name, module in functions.items()
            if any("DFF" in c["type"] or "LATCH" in c["type"] for c in module["cells"].values())
        ]
        return {"areas": areas, "stateful": stateful, "nand2": nand2[0]}

    def __str__(self) -> str:
        return f"read {self.liberty or 'the generic gates'}"


def liberty_fault(path: Path) -> str | None:
    """A first look, so that the wrong kind of file is refused before any tool starts."""
    with path.open("rb") as file:
        start = file.read(1 << 20)
    if not re.search(rb"\blibrary\s*\(", start):
        return "is not a Liberty file as text: it has no `library (...)` group"
    return None


def library_cells(library: Artifact) -> Cells:
    """A cell with no area is left out, so that a design which uses one fails."""
    areas, stateful = library.facts["areas"], set(library.facts["stateful"])

    def cell(name: str) -> Cell:
        size = {"cell_area": areas[name], "gate_equivalents": areas[name] / nand2}
        return Cell(size | {"ffs": 1}) if name in stateful else Cell(size, EVERY_INPUT)

    nand2 = areas[library.facts["nand2"]]
    return {name: cell(name) for name, area in areas.items() if area}


def _generic_library() -> str:
    def cell(name: str, area: int, inputs: str, function: str, state: str = "") -> str:
        pins = "".join(f"pin({pin}) {{ direction: input; }} " for pin in inputs)
        output = f'pin(Y) {{ direction: output; function: "{function}"; }}'
        return f"cell({name}) {{ area: {area}; {state} {pins}{output} }}\n"

    cells = [
        cell(name, area, "".join(pin for pin in "ABCD" if pin in function), function)
        for name, (function, area) in _GATES.items()
    ]
    for name, (control, area) in _FLIP_FLOPS.items():
        forced = f'{control}: "!R";' if control else ""
        state = f'ff(IQ, IQN) {{ clocked_on: "C"; next_state: "D"; {forced} }}'
        cells.append(cell(name, area, "CDR" if control else "CD", "IQ", state))
    return f"library(generic) {{\n{''.join(cells)}}}\n"
