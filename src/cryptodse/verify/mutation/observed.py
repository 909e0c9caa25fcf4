"""Turn a design with planted faults into the circuit that proofs are about."""

import json
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cryptodse.stages.amaranth import elaborating, write_rtlil
from cryptodse.stages.stage import UNKEYED, Artifact, Facts, Stage, write_files
from cryptodse.synth.aiger import MAP_BIT_SELECTS, bit_select_rule
from cryptodse.synth.mutate import run_yosys_script
from cryptodse.toolchain.tools import Toolchain
from cryptodse.verify.mutation.observer import MOVER_CONTROLS, InputSizes, Observer


@dataclass(frozen=True)
class ObserveMutants(Stage):
    """Writes `observed.aag`: the very Verilog that the benches run, inside an `Observer`."""

    kind = "observed"
    outputs = ("observed.aag",)
    typical_seconds = 10
    runs_only_its_imports = True

    source: Stage = field(metadata=UNKEYED)
    input_sizes: InputSizes = ()

    def needs(self) -> Sequence[Stage]:
        return (self.source,)

    def derived(self) -> dict[str, str]:
        return bit_select_rule()

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        top = inputs[0].facts["top"]
        shutil.copy(inputs[0].folder / "design.v", folder)
        write_files(folder, self.derived())
        controls = " ".join(f"{top}/w:*.mover.{name}" for name in MOVER_CONTROLS)
        run_yosys_script(
            tools,
            folder,
            f"read_verilog design.v; hierarchy -top {top}; proc -norom; expose {controls}",
            "write_rtlil mutants.il; blackbox =*; write_json ports.json",
        )
        ports = json.loads((folder / "ports.json").read_text())["modules"][top]["ports"]
        with elaborating:
            write_rtlil(Observer(top, ports, self.input_sizes), "observer", folder)
        run_yosys_script(
            tools,
            folder,
            "read_rtlil mutants.il; read_rtlil design.il; hierarchy -check -top observer",
            "proc -norom; flatten; opt_clean; setundef -zero -undriven -init",
            MAP_BIT_SELECTS,
            "techmap; dffunmap; aigmap; setundef -zero -undriven -init",
            "write_aiger -ascii -symbols -zinit observed.aag",
        )
        return {}

    def __str__(self) -> str:
        return f"prepare proofs: {self.source}"
