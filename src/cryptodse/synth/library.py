"""The standard cells for `asic`: the user's Liberty files, or generic gates."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter

from cryptodse.errors import StageError
from cryptodse.files import UserFile
from cryptodse.liberty.cells import Library
from cryptodse.liberty.reader import read_library
from cryptodse.liberty.syntax import parse_libraries
from cryptodse.liberty.user_files import read_user_library
from cryptodse.stages.stage import Artifact, Facts, Stage
from cryptodse.synth.cells import EVERY_INPUT, Cell, Cells
from cryptodse.synth.generic_gates import generic_library
from cryptodse.synth.script import run_yosys
from cryptodse.synth.targets import LIBRARY_FILE
from cryptodse.toolchain.tools import Toolchain

CONSTRAINTS_FILE = "ports.constr"
_CELLS_FILE = "library.json"
_PROBES = """\
module nand2(input a, b, output y); assign y = ~(a & b); endmodule
module registers(input clk, d, output reg q); always @(posedge clk) q <= d; endmodule
"""


@dataclass(frozen=True)
class ReadLibrary(Stage):
    """Reads a library, less the cells that are `avoided`, and writes it for Yosys and for us.

    Its facts are each cell's area, which cells hold state, the smallest NAND2, a clock gate's area,
    and whether a netlist `is_sized`: a user's library with delays gets buffers, and cells of the
    right strength.
    """

    kind = "library"
    outputs = (LIBRARY_FILE, CONSTRAINTS_FILE, _CELLS_FILE)
    runs_only_its_imports = True

    liberty: UserFile | None
    avoided: tuple[str, ...] = ()

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        if self.liberty:
            library, text = read_user_library(self.liberty, self.avoided)
        else:
            text = generic_library()
            library = read_library(parse_libraries(text, LIBRARY_FILE)[0], LIBRARY_FILE)
        # Under our name, so that the user's never reaches a script.
        (folder / LIBRARY_FILE).write_text(text, encoding="utf-8")
        (folder / _CELLS_FILE).write_bytes(TypeAdapter(Library).dump_json(library))
        areas = {name: cell.area for name, cell in library.cells.items()}
        nand2 = self._map_probes(tools, folder)
        if len(nand2) != 1 or not areas.get(nand2[0]):
            raise StageError(f"{self.liberty} has no NAND2 with an area to count gates by")
        is_sized = bool(self.liberty) and library.has_delays
        if is_sized:
            (folder / CONSTRAINTS_FILE).write_text(_port_constraints(library))
        stateful = [name for name, cell in library.cells.items() if cell.kind != "logic"]
        return {
            "areas": areas,
            "stateful": stateful,
            "nand2": nand2[0],
            "clock_gate_area": library.clock_gate_area,
            "is_sized": is_sized,
        }

    def _map_probes(self, tools: Toolchain, folder: Path) -> list[str]:
        """The cells that a NAND2 takes."""
        (folder / "probes.v").write_text(_PROBES)
        script = [
            f"read_liberty -lib {LIBRARY_FILE}",
            "read_verilog probes.v",
            "proc; techmap",
            f"dfflibmap -liberty {LIBRARY_FILE}",
            f"abc -liberty {LIBRARY_FILE} -script +strash;amap,-m",
            "json -o probes.json nand2",
        ]
        try:
            run_yosys(tools, folder, script)
        except StageError as error:
            raise StageError(
                f"cannot map to {self.liberty}: {error}\nIt needs a flip-flop, an inverter, a "
                "buffer and a NAND2. Name a library of several files with one pattern, such as "
                "lib/*.lib; each entry of a list is a library of its own.",
                error.log,
            ) from None
        mapped = json.loads((folder / "probes.json").read_bytes())["modules"]["nand2"]
        return [cell["type"] for cell in mapped["cells"].values()]

    def __str__(self) -> str:
        return f"read {self.liberty or 'the generic gates'}"


def _port_constraints(library: Library) -> str:
    """ABC sees the logic between flip-flops, so it is told what one drives like, and weighs."""
    femtofarads = 1000 * max(
        max(pin.capacitance) for pin in library.cells[library.smallest_flip_flop].inputs.values()
    )
    return f"set_driving_cell {library.smallest('A')}\nset_load {femtofarads:.3f}\n"


def load_library(library: Artifact) -> Library:
    return TypeAdapter(Library).validate_json((library.folder / _CELLS_FILE).read_bytes())


def library_cells(library: Artifact) -> Cells:
    """A cell with no area is left out, so that a design which uses one fails."""
    areas, stateful = library.facts["areas"], set(library.facts["stateful"])

    def cell(name: str) -> Cell:
        size = {"cell_area": areas[name], "gate_equivalents": areas[name] / nand2}
        return Cell(size | {"ffs": 1}) if name in stateful else Cell(size, EVERY_INPUT)

    nand2 = areas[library.facts["nand2"]]
    return {name: cell(name) for name, area in areas.items() if area}
