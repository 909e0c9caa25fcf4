"""Build a model of one generated module, whose ports a bench drives."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cryptodse.sim.model import EXECUTABLE, BuildRuntime, build_model, model_key
from cryptodse.stages.stage import Artifact, Facts, Stage
from cryptodse.toolchain.tools import Toolchain


@dataclass(frozen=True)
class BuildUnit(Stage):
    """`source` is a stage that writes `design.v` and names its `top`."""

    kind = "model"
    outputs = (EXECUTABLE,)
    typical_seconds = 8

    source: Stage
    waves: bool = False
    coverage: bool = False

    def needs(self) -> Sequence[Stage]:
        return BuildRuntime(), self.source

    def key(self, tools: Toolchain) -> object:
        return [model_key(tools), self.waves, self.coverage]

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        runtime, verilog = inputs
        top = verilog.facts["top"]
        build_model(
            tools,
            folder,
            runtime,
            top=top,
            sources=[verilog.folder / "design.v"],
            exposed={top: ("clk", "rst", "irq", "guest_irq", "fault", "*__*")},
            # A planted fault may break what Yosys asserts of its own multiplexers.
            flags=["--no-assert"] if "faults" in verilog.facts else [],
            waves=self.waves,
            coverage=self.coverage,
        )
        return verilog.facts

    def __str__(self) -> str:
        return f"build a bench: {self.source}"
