"""Time one algorithm's workload on one design."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from cryptodse.cpus.choice import host_of
from cryptodse.errors import StageError
from cryptodse.firmware.compile import Compile
from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.interfaces.design import Design
from cryptodse.interfaces.params import Params
from cryptodse.interfaces.workload import SEEDS
from cryptodse.measure.backend import Figures, as_facts
from cryptodse.measure.cycle_metrics import CYCLES, MAX_CYCLES, MIN_CYCLES, RAM_BYTES
from cryptodse.measure.extrapolation import (
    EXTRAPOLATION_FACT,
    Growth,
    extrapolate,
    growth_of,
    growth_under_linux,
    past_the_cache,
)
from cryptodse.measure.limits import Limits
from cryptodse.measure.runs import MEDIAN_SEED, Run, RunConditions, all_timed, kernel_of, time_runs
from cryptodse.stages.stage import UNKEYED, Artifact, Facts, Stage
from cryptodse.toolchain.tools import Toolchain
from cryptodse.user.primitive import user_core_name

CYCLES_BY_SEED = "cycles_by_seed"  # a fact
_TYPICAL_CYCLES_PER_SECOND = 200_000
_TYPICAL_SPEEDUP = 20
_TYPICAL_CYCLES_IN_LINUX = 30_000
_SHORT_SECONDS = 1
_LONGEST_ANSWER = 64  # times the shortest run that extrapolation makes


@dataclass(frozen=True)
class MeasureAlgorithm(Stage):
    """Times one workload on one design. Every design gets the same seeded inputs."""

    kind = "simulation"

    design: Design = field(metadata=UNKEYED)
    algorithm: Algorithm
    workload: Params
    conditions: RunConditions
    limits: Limits

    @property
    def _has_seeds(self) -> bool:
        return SEEDS in self.workload

    @cached_property
    def growth(self) -> Growth | None:
        """`None` if the run is simulated whole, whatever the budget."""
        if self.limits.extrapolate_above is None or self._has_seeds:
            return None
        os, in_batches = self.conditions.os, self.conditions.in_batches
        if os.is_linux:
            growth = growth_under_linux(
                self.algorithm, self.workload, has_core=self.design.has_core
            )
        else:
            growth = growth_of(self.algorithm, self.workload, os.chunk_bytes, in_batches=in_batches)
        payload_bytes = self.algorithm.payload_bits(self.workload) // 8
        return growth and past_the_cache(growth, payload_bytes, host_of(self.design).cpu)

    def _probe_of(self, workload: Params) -> Run:
        run = self._run_of(workload)
        if not host_of(self.design).cpu.data_cache_bytes:
            return run
        cold = replace(self.conditions.memory, warm=False)
        return replace(run, conditions=replace(self.conditions, memory=cold))

    @property
    def expected_seconds(self) -> float:
        memory = self.conditions.memory
        per_byte = (2 if self.design.has_core else 120) * (2 + memory.slowdown) / 3
        cycles = (self.algorithm.payload_bits(self.workload) // 8 + 100) * per_byte
        speedup = _TYPICAL_SPEEDUP if self.design.has_core else 1
        cycles += self.algorithm.typical_cycles(self.workload) / speedup
        if self.growth:
            cycles = (
                min(cycles, self.limits.extrapolate_above or cycles) + _TYPICAL_CYCLES_PER_SECOND
            )
        if self.conditions.os.is_linux:
            cycles += _TYPICAL_CYCLES_IN_LINUX
        cycles *= memory.passes * host_of(self.design).cpu.slowness
        return 0.02 + self.workload[SEEDS] * cycles / _TYPICAL_CYCLES_PER_SECOND

    @property
    def shares_a_process(self) -> bool:
        is_one_short_run = self.expected_seconds < 1 and not self._has_seeds
        return is_one_short_run and not self.limits.seconds

    def needs(self) -> Sequence[Stage]:
        symbols = self.conditions.symbols(self.algorithm, self.workload)
        # Software is long at a few KiB, and its sweeps would need both models.
        is_short = self.design.has_core and self.expected_seconds < _SHORT_SECONDS
        return self.conditions.os.chip(Compile(self.design, symbols), is_short=is_short)

    def derived(self) -> object:
        """A user's reference may read any file or module, so it is asked for its answer again."""
        if not any(user_core_name(engine.primitive) for engine in self.design.engines):
            return None
        growth, workload = self.growth, self.workload
        if growth:  # the whole of it may never be simulated
            workload = growth.at(min(growth.periods, _LONGEST_ANSWER * growth.first))
        try:
            return self.algorithm.reference(self._run_of(workload).request)
        except StageError:  # as the run will report
            return None

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        return self._measure(inputs, folder) | kernel_of(inputs[1].facts)

    def _measure(self, inputs: Sequence[Artifact], folder: Path) -> Facts:
        def timed(runs: Sequence[Run]) -> list[Figures]:
            found = time_runs(inputs, runs, folder, seconds=self.limits.seconds)
            return [each.figures for each in all_timed(found)]

        def simulate(workloads: Sequence[Params]) -> list[Figures]:
            return timed([*map(self._probe_of, workloads)])

        if self._has_seeds:
            seeds = range(self.workload[SEEDS])
            return median_of(timed([self._run_of(self.workload, n) for n in seeds]))
        budget = self.limits.extrapolate_above or 0
        shortcut = self.growth and extrapolate(self.growth, budget, simulate)
        return shortcut or as_facts(timed([self._run_of(self.workload)])[0])

    def share_to_repeat(self, facts: Facts) -> float:
        """About how much of the whole `repeat` runs."""
        fit = facts.get(EXTRAPOLATION_FACT)
        return fit["checked"] / self.workload[fit["key"]] if fit else 1

    def repeat(self, facts: Facts, inputs: Sequence[Artifact], folder: Path) -> None:
        """On another model, the run that gave these facts, or the longest behind them."""
        run = self._run_of(self.workload, facts.get(MEDIAN_SEED, 0))
        if fit := facts.get(EXTRAPOLATION_FACT):
            run = self._probe_of(Params({**self.workload, fit["key"]: fit["checked"]}))
        all_timed(time_runs(inputs, [run], folder, seconds=None))

    @classmethod
    def run_together(
        cls,
        stages: Sequence["MeasureAlgorithm"],
        tools: Toolchain,
        inputs: Sequence[Artifact],
        folder: Path,
    ) -> list[Facts | None]:
        found = time_runs(inputs, [s._run_of(s.workload) for s in stages], folder, seconds=None)
        kernel = kernel_of(inputs[1].facts)
        return [
            None if isinstance(each, StageError) else as_facts(each.figures) | kernel
            for each in found
        ]

    def _run_of(self, workload: Params, seed: int = 0) -> Run:
        request = self.algorithm.request(workload, random.Random(seed))
        return Run(self.algorithm, request, self.conditions)

    def __str__(self) -> str:
        return f"simulate {self.design}"


def median_of(runs: Sequence[Figures]) -> Facts:
    """The figures of the median run, with the range of the cycles and the peak of the RAM."""
    seeds = sorted(range(len(runs)), key=lambda seed: runs[seed][CYCLES])
    median = seeds[(len(seeds) - 1) // 2]
    figures = runs[median] | {
        MIN_CYCLES: runs[seeds[0]][CYCLES],
        MAX_CYCLES: runs[seeds[-1]][CYCLES],
        RAM_BYTES: max(each[RAM_BYTES] for each in runs),
    }
    return as_facts(figures) | {
        MEDIAN_SEED: median,
        CYCLES_BY_SEED: [each[CYCLES] for each in runs],
    }
