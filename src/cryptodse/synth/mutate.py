"""Plant faults in generated Verilog with Yosys's `mutate`."""

import json
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from cryptodse.errors import StageError
from cryptodse.stages.stage import UNKEYED, Artifact, Facts, Stage
from cryptodse.synth.fault_sites import FaultSites
from cryptodse.toolchain.process import run_tool
from cryptodse.toolchain.tools import Toolchain


@dataclass(frozen=True)
class PlantFaults(Stage):
    """Writes a `design.v` with a `fault` port: 0 is the original, and n turns fault n on.

    Submodules named `core` are spared, so that a coupling gets all the faults. The facts give
    each fault's site and what it does there.
    """

    kind = "mutants"
    outputs = ("design.v",)
    typical_seconds = 10
    runs_only_its_imports = True

    source: Stage = field(metadata=UNKEYED)
    count: int
    seed: int

    def needs(self) -> Sequence[Stage]:
        return (self.source,)

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        top = inputs[0].facts["top"]
        shutil.copy(inputs[0].folder / "design.v", folder / "original.v")

        yosys = partial(run_yosys_script, tools, folder)
        yosys(
            "read_verilog original.v",
            f"hierarchy -top {top}",
            "proc",
            "setattr -mod -unset keep_hierarchy",
            "setattr -mod -set keep_hierarchy 1 *.core",
            "flatten",
            "memory",
            "opt -full -nodffe -nosdff; wreduce; opt -full -nodffe -nosdff",
            "write_rtlil original.il; write_json original.json",
            f"mutate -list {2 * self.count} -seed {self.seed} -o faults.ys {top}/t:$*",
        )
        # A faulty clock is no fault of the logic, and would change how the model is scheduled.
        listed = (folder / "faults.ys").read_text().splitlines()
        faults = [line for line in listed if "-port CLK " not in line][: self.count]
        if len(faults) < self.count:
            raise StageError(f"{top} has room for only {len(faults)} faults")
        bits = self.count.bit_length()
        planted = [f"{line} -ctrl fault {bits} {n}" for n, line in enumerate(faults, 1)]
        yosys(
            "read_rtlil original.il",
            *planted,
            # The simulator and the prover must not read an undefined value in different ways.
            "opt_clean; setundef -zero -undriven -init",
            "write_verilog -noattr design.v",
        )
        sites = FaultSites(json.loads((folder / "original.json").read_text())["modules"][top])
        return {"top": top, "faults": [sites.describe(line) for line in faults]}

    def __str__(self) -> str:
        return f"plant faults: {self.source}"


def run_yosys_script(tools: Toolchain, folder: Path, *script: str) -> None:
    (folder / "script.ys").write_text("\n".join(script))
    run_tool("Yosys", [tools.yosys.path, "-q", "script.ys"], folder)
