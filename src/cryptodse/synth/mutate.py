"""Plant faults in generated Verilog with Yosys's `mutate`."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from cryptodse.errors import StageError, TimeLimitError
from cryptodse.stages.stage import UNKEYED, Artifact, Facts, Stage
from cryptodse.toolchain.process import LOG_NAME, run_tool
from cryptodse.toolchain.tools import Toolchain

_PROOF_SECONDS = 30  # a proof that comes at all takes a few


@dataclass(frozen=True)
class PlantFaults(Stage):
    """Writes a `design.v` with a `fault` port: 0 is the original, and n turns fault n on.

    Submodules named `core` are spared, so that a coupling gets all the faults.
    """

    kind = "mutants"
    outputs = ("design.v", "original.il", "original.v")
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

        yosys = partial(_yosys, tools, folder)
        yosys(
            "read_verilog original.v",
            f"hierarchy -top {top}",
            "proc",
            "setattr -mod -unset keep_hierarchy",
            "setattr -mod -set keep_hierarchy 1 *.core",
            "flatten",
            "memory",
            "opt -full -nodffe -nosdff; wreduce; opt -full -nodffe -nosdff",
            "write_rtlil original.il",
            f"mutate -list {2 * self.count} -seed {self.seed} -o faults.ys {top}/t:$*",
        )
        # A faulty clock is no fault of the logic, and would change how the model is scheduled.
        listed = (folder / "faults.ys").read_text().splitlines()
        faults = [line for line in listed if "-port CLK " not in line][: self.count]
        if len(faults) < self.count:
            raise StageError(f"{top} has room for only {len(faults)} faults")
        bits = self.count.bit_length()
        planted = [f"{line} -ctrl fault {bits} {n}" for n, line in enumerate(faults, 1)]
        yosys("read_rtlil original.il", *planted, "opt_clean", "write_verilog -noattr design.v")
        return {"top": top, "faults": faults}

    def __str__(self) -> str:
        return f"plant faults: {self.source}"


def is_equivalent(tools: Toolchain, mutants: Artifact, number: int, folder: Path) -> bool:
    """Whether ABC proves that no sequence of inputs tells this mutant from the original."""
    top = mutants.facts["top"]
    shutil.copy(mutants.folder / "original.il", folder)
    _yosys(
        tools,
        folder,
        "read_rtlil original.il; setattr -mod -unset keep_hierarchy; setundef -zero -init",
        f"copy {top} original",
        # By way of a switch, since Yosys cannot tie a register that has an initial value.
        f"{mutants.facts['faults'][number - 1]} -ctrl fault 1 1",
        f"cd {top}; delete -input fault; connect -set fault 1'1; cd; setundef -zero -init",
        f"miter -equiv original {top} miter; hierarchy -top miter; flatten",
        "techmap; dffunmap; aigmap; opt_clean; setundef -undriven -zero",
        "write_aiger -zinit miter.aig",
    )
    (folder / LOG_NAME).unlink()
    abc = tools.yosys.path.with_name("yosys-abc")
    try:
        run_tool(
            "ABC", [abc, "-c", "read miter.aig; strash; dprove"], folder, seconds=_PROOF_SECONDS
        )
    except TimeLimitError:
        return False
    return "Networks are equivalent" in (folder / LOG_NAME).read_text()


def _yosys(tools: Toolchain, folder: Path, *script: str) -> None:
    (folder / "script.ys").write_text("\n".join(script))
    run_tool("Yosys", [tools.yosys.path, "-q", "script.ys"], folder)
