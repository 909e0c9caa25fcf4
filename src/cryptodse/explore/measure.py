"""The stages behind one point's figures."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from cryptodse.config.point import Point
from cryptodse.config.settings import Limits
from cryptodse.couplings.mmio import Mmio
from cryptodse.errors import StageError
from cryptodse.explore.core_limit import limit_of
from cryptodse.explore.extrapolation import Growth, extrapolate, growth_of
from cryptodse.explore.netlist_check import netlist_check_of
from cryptodse.explore.trial import Surroundings, Trial, all_timed, run_trials
from cryptodse.explore.whole_program import measure_program
from cryptodse.firmware.compile import Compile
from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.interfaces.design import BUS, GUEST_ISA, Design, Engine
from cryptodse.interfaces.params import Params
from cryptodse.sim.system import BuildSystem
from cryptodse.soc.cpu import Cpu
from cryptodse.soc.verilog import GenerateSubsystem
from cryptodse.stages.stage import UNKEYED, Artifact, Facts, Stage
from cryptodse.synth.route import Route, SynthesiseRegistered
from cryptodse.synth.yosys import (
    SynthesiseCore,
    SynthesiseCoupling,
    SynthesiseCpu,
    SynthesiseSubsystem,
    Technology,
)
from cryptodse.toolchain.tools import Toolchain

_TYPICAL_CYCLES_PER_SECOND = 200_000
_LONGEST_ANSWER = 64  # times the shortest run that extrapolation makes


@dataclass(frozen=True)
class Measure(Stage):
    """Times one workload on one design. Every design gets the same seeded inputs."""

    kind = "simulation"

    design: Design = field(metadata=UNKEYED)
    algorithm: Algorithm
    workload: Params
    surroundings: Surroundings
    limits: Limits

    @cached_property
    def _growth(self) -> Growth | None:
        if self.limits.extrapolate_above is None:
            return None
        return growth_of(self.algorithm, self.workload, self.surroundings.os.chunk_bytes)

    @property
    def expected_seconds(self) -> float:
        per_byte = (2 if self.design.has_core else 120) * (1 + self.surroundings.wait_states / 3)
        cycles = (self.algorithm.payload_bits(self.workload) // 8 + 100) * per_byte
        if self._growth:
            cycles = (
                min(cycles, self.limits.extrapolate_above or cycles) + _TYPICAL_CYCLES_PER_SECOND
            )
        return 0.02 + cycles / _TYPICAL_CYCLES_PER_SECOND

    @property
    def shares_a_process(self) -> bool:
        return self.expected_seconds < 1 and not self.limits.seconds

    def needs(self) -> Sequence[Stage]:
        symbols = self.surroundings.os.symbols(self.algorithm, self.workload)
        return BuildSystem(self.design.hardware), Compile(self.design, symbols)

    def derived(self) -> object:
        """A user's reference may read any file or module, so it is asked for its answer again."""
        if not any(engine.primitive.own_name for engine in self.design.engines):
            return None
        growth, workload = self._growth, self.workload
        if growth:  # the whole of it may never be simulated
            workload = growth.at(min(growth.periods, _LONGEST_ANSWER * growth.first))
        try:
            return self.algorithm.reference(self._trial(workload).request)
        except StageError:  # as the run will report
            return None

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        def simulate(workloads: Sequence[Params]) -> list[Facts]:
            trials = [*map(self._trial, workloads)]
            found = run_trials(inputs, trials, folder, seconds=self.limits.seconds)
            return [each.figures for each in all_timed(found)]

        budget = self.limits.extrapolate_above or 0
        shortcut = self._growth and extrapolate(self._growth, budget, simulate)
        return shortcut or simulate([self.workload])[0]

    @classmethod
    def run_together(
        cls, stages: Sequence["Measure"], tools: Toolchain, inputs: Sequence[Artifact], folder: Path
    ) -> list[Facts | None]:
        found = run_trials(inputs, [s._trial(s.workload) for s in stages], folder, seconds=None)
        return [None if isinstance(each, StageError) else each.figures for each in found]

    def _trial(self, workload: Params) -> Trial:
        request = self.algorithm.request(workload, random.Random(0))
        return Trial(self.algorithm, request, self.surroundings)

    def __str__(self) -> str:
        return f"simulate {self.design}"


def stages_of(point: Point, limits: Limits) -> dict[str, Stage]:
    """By role: always `run`, and the others where there is something to synthesise."""
    design = point.design
    stages: dict[str, Stage] = {}
    if point.program:
        stages["run"] = run = measure_program(point, limits)
        if run.software:
            stages["software"] = run.software
    else:
        surroundings = Surroundings.of(point.params, limits.cycles)
        if not growth_of(point.algorithm, point.workload, surroundings.os.chunk_bytes):
            limits = replace(limits, extrapolate_above=None)  # so that `--exact` finds it cached
        stages["run"] = Measure(design, point.algorithm, point.workload, surroundings, limits)
        if limit := limit_of(_alone(point.busy_engines[0]), point.algorithm, point.workload):
            stages["limit"] = limit
    if design.has_hardware:
        stages["verilog"] = GenerateSubsystem(design.hardware)
    if point.target:
        technology = Technology(point.target, point.params.get("synthesis.liberty"))
        if design.has_hardware:
            stages["added"] = SynthesiseSubsystem(technology, design.hardware)
            for slot, engine in enumerate(design.engines):
                if engine.coupling.has_hardware:
                    stages[f"core {slot}"] = SynthesiseCore(technology, _alone(engine))
            stages["coupling"] = SynthesiseCoupling(technology, design.hardware)
            if check := netlist_check_of(design, technology, point.workload):
                stages["netlist"] = check
        stages["cpu"] = SynthesiseCpu(technology, Cpu.of(design))
        if design.guest:
            stages["guest"] = SynthesiseCpu(technology, Cpu(GUEST_ISA, x_ext=False))
    return stages


def routing_of(point: Point) -> Route | None:
    """`None` unless the point asks for routing and has something to route."""
    with_cpu = point.routes_cpu
    if not point.params.get("synthesis.place_and_route"):
        return None
    if not (with_cpu or point.design.has_hardware):
        return None
    netlist = SynthesiseRegistered(point.design.hardware, with_cpu)
    return Route(netlist, point.params["synthesis.device"], point.params["synthesis.seed"])


def _alone(engine: Engine) -> Design:
    """A core is the same behind every coupling, so one stage serves them all."""
    (bare,) = Design((engine,)).hardware.engines
    bare = replace(bare, params=Params({k: v for k, v in bare.params.items() if k != BUS.key}))
    return Design((replace(bare, coupling=Mmio()) if bare.coupling.has_core else bare,))
