"""Build a model of one generated module, whose ports a bench drives."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cryptodse.sim.model import EXECUTABLE, BuildRuntime, build_model
from cryptodse.stages.stage import UNKEYED, Artifact, Facts, Stage
from cryptodse.toolchain.tools import Toolchain


@dataclass(frozen=True)
class BuildUnit(Stage):
    """Builds a model of a core or of engines, with no CPU.

    `source` is a stage that writes `design.v` and names its `top`. A bench can reach the ports,
    and each of `inner_signals`, given as `submodule.signal`.
    """

    kind = "model"
    outputs = (EXECUTABLE,)
    typical_seconds = 8
    runs_only_its_imports = True

    source: Stage = field(metadata=UNKEYED)
    waves: bool = False
    coverage: bool = False
    any_power_up: bool = False
    inner_signals: tuple[str, ...] = ()

    def needs(self) -> Sequence[Stage]:
        return BuildRuntime(), self.source

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        runtime, verilog = inputs
        top = verilog.facts["top"]
        has_faults = "faults" in verilog.facts
        exposed = {top: ["clk", "rst", "irq", "guest_irq", "fault", "*__*"]}
        for name in self.inner_signals:
            module, _, signal = name.partition(".")
            exposed.setdefault(f"*.{module}", []).append(signal)
            if has_faults:  # such a design is flattened
                exposed[top] += [name, f"*.{name}"]
        build_model(
            tools,
            folder,
            runtime,
            top=top,
            sources=[verilog.folder / "design.v"],
            exposed=exposed,
            # A planted fault may break what Yosys asserts of its own multiplexers.
            flags=["--no-assert"] if has_faults else [],
            waves=self.waves,
            coverage=self.coverage,
            any_power_up=self.any_power_up,
        )
        return verilog.facts

    def __str__(self) -> str:
        return f"build a bench: {self.source}"
