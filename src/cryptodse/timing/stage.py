"""Time a chip's netlists: all together, and what the design adds alone."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from cryptodse.errors import StageError
from cryptodse.liberty.cells import Library
from cryptodse.stages.stage import UNKEYED, Artifact, Facts, Stage
from cryptodse.synth.library import load_library
from cryptodse.synth.technology import Technology
from cryptodse.synth.wiring import CPU, Wiring, joined, load_wiring, without_collector
from cryptodse.synth.yosys import Synthesise
from cryptodse.timing.fpga import fpga_graph
from cryptodse.timing.fpga_delays import FAMILIES
from cryptodse.timing.graph import Graph, longest_paths
from cryptodse.timing.standard_cells import LoadedNetlist, standard_cell_graph
from cryptodse.toolchain.tools import Toolchain

# The facts: the longest path of the system, of those that touch the CPU, and of what is added.
SYSTEM_PATH, CPU_PATH, ADDED_PATH = "system", "cpu", "added"


@dataclass(frozen=True)
class TimeNetlists(Stage):
    """Finds the longest paths. Their periods are in ns, or in gate delays for the generic gates.

    `netlists` are those of the chip's `parts`. A library without delays gives no facts, which is
    an error if the frequency `is_needed`.
    """

    kind = "timing"
    typical_seconds = 2
    runs_only_its_imports = True

    technology: Technology
    parts: tuple[str, ...]
    netlists: tuple[Synthesise, ...] = field(metadata=UNKEYED)
    is_needed: bool = False

    def needs(self) -> Sequence[Stage]:
        return *self.netlists, *self.technology.library

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        library = load_library(inputs[-1]) if self.technology.library else None
        if library and not library.has_delays:
            if self.is_needed:
                raise StageError(f"{self.technology.liberty} has no delays to give a frequency")
            return {}
        with without_collector():
            wirings = {part: load_wiring(inputs[index]) for index, part in enumerate(self.parts)}
            system, through_cpu = longest_paths(self._graph(wirings, library))
            paths = {SYSTEM_PATH: system, CPU_PATH: through_cpu}
            if added := {part: wiring for part, wiring in wirings.items() if part != CPU}:
                paths[ADDED_PATH], _ = longest_paths(self._graph(added, library))
        return {name: asdict(path) for name, path in paths.items() if path}

    def _graph(self, wirings: Mapping[str, Wiring], library: Library | None) -> Graph:
        if library:
            return standard_cell_graph(LoadedNetlist(joined(wirings), library))
        return fpga_graph(joined(wirings), FAMILIES[self.technology.target])

    def __str__(self) -> str:
        return f"time {self.netlists[0].subject}"
