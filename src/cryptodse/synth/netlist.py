"""Make a synthesised netlist fit to simulate."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cryptodse.soc.verilog import GenerateSubsystem
from cryptodse.stages.stage import UNKEYED, Artifact, Facts, Stage
from cryptodse.synth.script import run_yosys
from cryptodse.synth.targets import TARGETS
from cryptodse.synth.yosys import SynthesiseSubsystem
from cryptodse.toolchain.tools import Toolchain


@dataclass(frozen=True)
class ExpandNetlist(Stage):
    """Writes `design.v`: the netlist that was counted, with Yosys's cell models inlined."""

    kind = "netlist"
    outputs = ("design.v",)
    typical_seconds = 30
    runs_only_its_imports = True

    synthesis: SynthesiseSubsystem = field(metadata=UNKEYED)

    def needs(self) -> Sequence[Stage]:
        return (self.synthesis,)

    def derived(self) -> object:
        return self.synthesis.technology

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        shutil.copy(inputs[0].folder / "netlist.v", folder)
        (folder / "luts.v").write_text("".join(map(_lut_as_one_cell, range(1, 7))))
        script = [
            f"read_verilog -nowb -defer {TARGETS[self.synthesis.technology.target].cell_models}",
            "read_verilog netlist.v",
            "techmap -map luts.v",
            f"hierarchy -check -top {GenerateSubsystem.top}",
            "proc; flatten -wb; opt_clean -purge",
            # Verilator would take a vector whose bits feed each other for a loop.
            "splitnets; opt_clean -purge",
            "write_verilog -noattr design.v",
        ]
        run_yosys(tools, folder, script)
        return {}

    def __str__(self) -> str:
        return f"expand the netlist of {self.synthesis.design}"


def _lut_as_one_cell(inputs: int) -> str:
    """Yosys models a LUT as a tree of multiplexers, which takes many minutes to compile."""
    pins = ", ".join(f"I{n}" for n in reversed(range(inputs)))
    return (
        f"module LUT{inputs}(output O, input {pins}); parameter [{2**inputs - 1}:0] INIT = 0;\n"
        f"  \\$lut #(.WIDTH({inputs}), .LUT(INIT)) _TECHMAP_REPLACE_ (.A({{{pins}}}), .Y(O));\n"
        "endmodule\n"
    )
