"""Run a workload again, and simulate sampled cycles of it on the gates."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from cryptodse.energy.costs import Costs
from cryptodse.energy.shadows import BuildSampledSystem, WriteShadow
from cryptodse.energy.toggles import Activity, BuildToggleCounter, Circuit
from cryptodse.errors import StageError
from cryptodse.measure.algorithm import MeasureAlgorithm
from cryptodse.measure.cycle_metrics import ASSUMED_CYCLES, COMPUTING_CYCLES, CYCLES
from cryptodse.measure.trace import MeasureTrace
from cryptodse.measure.whole_program import MeasureProgram
from cryptodse.stages.stage import UNKEYED, Artifact, Facts, Stage
from cryptodse.synth.library import load_library
from cryptodse.synth.technology import SRAM
from cryptodse.synth.wiring import (
    CPU,
    FABRIC,
    GUEST,
    Wiring,
    joined,
    load_wiring,
    without_collector,
)
from cryptodse.timing.standard_cells import LoadedNetlist
from cryptodse.toolchain.tools import Toolchain

# Cycles in which a core computes are alike and slow to simulate, so they get fewer samples.
_SHARE_WHILE_COMPUTING = 0.1


class _Usage(NamedTuple):
    """What `rtl/cdse_sampler.sv` counts."""

    other_cycles: int
    computing_cycles: int
    other_samples: int
    computing_samples: int
    memory_words: int
    cpu_awake: int
    guest_awake: int

    @property
    def weights(self) -> tuple[float, float]:
        return (
            self.other_cycles / max(1, self.other_samples),
            self.computing_cycles / max(1, self.computing_samples),
        )


@dataclass(frozen=True)
class MeasureEnergy(Stage):
    """Its facts are for the `cycles` that it ran, of which `sampled_cycles` ran on the gates.

    Each of its `parts` has the pJ of its `logic`, those of the `glitches` within that, the pJ of
    one cycle of its `clock`, the `clocked_cycles` that gating leaves, and its `leakage` in nW.
    `memory_words` are those that were read or written, of 32 bits.
    """

    kind = "energy"
    typical_seconds = 25

    measurement: MeasureAlgorithm | MeasureProgram | MeasureTrace
    shadows: tuple[WriteShadow, ...] = field(metadata=UNKEYED)
    samples: int

    def needs(self) -> Sequence[Stage]:
        netlists = [shadow.synthesis for shadow in self.shadows]
        return (
            self.measurement,
            BuildSampledSystem(self.measurement.design.hardware, shadows=self.shadows),
            self.measurement.needs()[1],  # its firmware
            BuildToggleCounter(),
            *netlists[0].technology.library,
            *self.shadows,
            *netlists,
        )

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        run, model, firmware, counter, cells, *of_parts = inputs
        library, parts = load_library(cells), [shadow.part for shadow in self.shadows]
        shadows, netlists = of_parts[: len(parts)], of_parts[len(parts) :]
        if not library.has_energies:
            liberty = self.shadows[0].synthesis.technology.liberty
            raise StageError(f"{liberty} has no voltage or no internal_power to give an energy")

        (folder / "strides.txt").write_text(" ".join(map(str, self._strides(run.facts))))
        self.measurement.repeat(run.facts, [model, firmware], folder)
        usage = _Usage(*map(int, (folder / "job0/usage.txt").read_text().split()))
        named = zip(parts, shadows, strict=True)
        bits = [(part, bit) for part, shadow in named for bit in shadow.facts["bits"]]
        with without_collector():
            wiring = joined(dict(zip(parts, map(load_wiring, netlists), strict=True)))
            netlist = LoadedNetlist(wiring, library)
            circuit, costs = Circuit(wiring, netlist), Costs(netlist)
        samples = folder / "job0/samples.txt"
        activity = circuit.simulate(counter, bits, samples, usage.weights, folder)
        return {
            "cycles": usage.other_cycles + usage.computing_cycles,
            "sampled_cycles": usage.other_samples + usage.computing_samples,
            "memory_words": usage.memory_words + _sram_words(wiring, activity),
            "sram_bits": sum(each.facts.get("sram_bits", 0) for each in netlists),
            "parts": _by_part(costs, activity, usage),
        }

    def _strides(self, run: Facts) -> list[int]:
        share, computing = self.measurement.share_to_repeat(run), run[COMPUTING_CYCLES.name]
        others = run[CYCLES.name] - run.get(ASSUMED_CYCLES.name, 0) - computing
        wanted = (others, self.samples), (computing, self.samples * _SHARE_WHILE_COMPUTING)
        return [max(1, math.ceil(share * cycles / samples)) for cycles, samples in wanted]

    def __str__(self) -> str:
        return f"simulate the gates of {self.measurement.design}"


def _by_part(costs: Costs, activity: Activity, usage: _Usage) -> Facts:
    logic = costs.of_toggles([net.toggles for net in activity.nets])
    settled = costs.of_toggles([net.settled_toggles for net in activity.nets])
    clocked = activity.busy_cycles | {CPU: usage.cpu_awake, GUEST: usage.guest_awake}
    return {
        part: {
            "logic": logic[part],
            "glitches": logic[part] - settled[part],
            "clock": costs.clock[part],
            "clocked_cycles": clocked.get(part, 0),
            "leakage": costs.leakage[part],
        }
        for part in logic
        if part != FABRIC
    }


def _sram_words(wiring: Wiring, activity: Activity) -> float:
    """A port reads in each cycle in which it is enabled, and writes the bits that are."""
    bits = 0
    for sram in (each for each in wiring.instances if each.cell == SRAM):
        reads, writes = (
            [activity.nets[n].cycles_high for n in sram.inputs[pin]] for pin in ("RD_EN", "WR_EN")
        )
        bits += fmean(reads) * len(sram.outputs["RD_DATA"]) + sum(writes)
    return bits / 32
