"""Make a synthesised netlist fit to simulate."""

import json
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cryptodse.resources import read_files
from cryptodse.soc.verilog import GenerateSubsystem
from cryptodse.stages.stage import UNKEYED, Artifact, Facts, Stage, write_files
from cryptodse.synth.hard_blocks import BLOCK_RAM, replace_hard_blocks
from cryptodse.synth.script import run_yosys
from cryptodse.synth.targets import TARGETS
from cryptodse.synth.yosys import Synthesise
from cryptodse.toolchain.tools import Toolchain

_RAM_MODEL = "block_ram.v"


@dataclass(frozen=True)
class ExpandNetlist(Stage):
    """Writes `design.v`: the netlist that was counted, with a model in place of each cell."""

    kind = "netlist"
    outputs = ("design.v",)
    typical_seconds = 10
    runs_only_its_imports = True

    synthesis: Synthesise = field(metadata=UNKEYED)

    def needs(self) -> Sequence[Stage]:
        return self.synthesis, *self.synthesis.technology.library

    def derived(self) -> object:
        return self.synthesis.technology, read_files(Path(__file__).parent, _RAM_MODEL)

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        top, models = GenerateSubsystem.top, read_files(Path(__file__).parent, _RAM_MODEL)
        write_files(folder, models)
        for path in (path for artifact in inputs for path in artifact.files):
            shutil.copy(path, folder)
        reading = "read_verilog netlist.v; proc; memory_collect"  # an SRAM is written as a process
        run_yosys(tools, folder, [reading, f"json -o cells.json {top}"])
        netlist = json.loads((folder / "cells.json").read_bytes())
        replace_hard_blocks(netlist["modules"][top])
        (folder / "replaced.json").write_text(json.dumps(netlist))
        script = [
            TARGETS[self.synthesis.technology.target].read_models,
            "read_json replaced.json",
            # Verilator gets this model as it is written, which is far shorter than Yosys's form.
            f"read_verilog -lib {_RAM_MODEL}",
            f"hierarchy -check -top {top}",
            "proc; flatten -wb; opt_clean -purge",
            # Each flip-flop's model makes its own clock and reset, and Verilator would watch all.
            "opt_expr -keepdc; opt_merge; opt_clean -purge",
            # Verilator would take a vector whose bits feed each other for a loop.
            "splitnets; opt_clean -purge",
            "write_verilog -noattr design.v",
        ]
        run_yosys(tools, folder, script)
        if any(cell["type"] == BLOCK_RAM for cell in netlist["modules"][top]["cells"].values()):
            with (folder / "design.v").open("a") as design:
                design.write(models[_RAM_MODEL])
        return {"top": top}

    def __str__(self) -> str:
        return f"expand the netlist: {self.synthesis}"
