"""The stages behind one point's figures."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cryptodse.config.point import Point
from cryptodse.config.settings import Limits
from cryptodse.couplings.mmio import Mmio
from cryptodse.errors import StageError
from cryptodse.firmware.compile import Compile
from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.interfaces.design import Design
from cryptodse.interfaces.params import Params
from cryptodse.sim.system import BuildSystem, Job, run_jobs
from cryptodse.soc.cpu import Cpu
from cryptodse.stages.stage import Artifact, Facts, Stage, class_digest, package_key
from cryptodse.synth.route import Route, SynthesiseRegistered
from cryptodse.synth.yosys import (
    SynthesiseCore,
    SynthesiseCoupling,
    SynthesiseCpu,
    SynthesiseSubsystem,
    Technology,
)
from cryptodse.toolchain.tools import Toolchain
from cryptodse.verify.checked_run import mismatch

_TYPICAL_CYCLES_PER_SECOND = 200_000


@dataclass(frozen=True)
class Measure(Stage):
    """Times one workload on one design. Every design gets the same seeded inputs."""

    kind = "simulation"

    design: Design
    algorithm: Algorithm
    workload: Params
    wait_states: int
    limits: Limits

    @property
    def expected_seconds(self) -> float:
        per_byte = 2 if self.design.has_core else 120
        size = self.algorithm.payload_bits(self.workload) // 8 + 100
        return 0.02 + size * per_byte * (1 + self.wait_states / 3) / _TYPICAL_CYCLES_PER_SECOND

    @property
    def shares_a_process(self) -> bool:
        return self.expected_seconds < 1 and not self.limits.seconds

    def needs(self) -> Sequence[Stage]:
        symbols = self.algorithm.symbols(self.workload)
        return BuildSystem(self.design.hardware), Compile(self.design, symbols)

    def key(self, tools: Toolchain) -> object:
        code = [package_key(), class_digest(type(self.algorithm))]
        # The time limit can stop a run, but cannot change a finished one.
        return [repr(self.workload), self.wait_states, self.limits.cycles, code]

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        (found,) = _measure([self], inputs, folder)
        if isinstance(found, StageError):
            raise found
        return found

    @classmethod
    def run_together(
        cls, stages: Sequence["Measure"], tools: Toolchain, inputs: Sequence[Artifact], folder: Path
    ) -> list[Facts | None]:
        found = _measure(stages, inputs, folder)
        return [None if isinstance(each, StageError) else each for each in found]

    def __str__(self) -> str:
        return f"simulate {self.design}"


def _measure(
    stages: Sequence[Measure], inputs: Sequence[Artifact], folder: Path
) -> list[Facts | StageError]:
    model, firmware = inputs
    requests = [each.algorithm.request(each.workload, random.Random(0)) for each in stages]
    jobs = [
        Job(each.algorithm.program(request), each.wait_states, cycle_budget=each.limits.cycles)
        for each, request in zip(stages, requests, strict=True)
    ]
    outcomes = run_jobs(model, firmware, jobs, folder, seconds=stages[0].limits.seconds)
    found: list[Facts | StageError] = []
    for stage, request, job, done in zip(stages, requests, jobs, outcomes, strict=True):
        if isinstance(done, StageError):
            found.append(done)
        elif problem := mismatch(done.output, stage.algorithm.reference(request)):
            found.append(StageError(problem))
        else:
            working = sum(each.size for each in job.program.buffers if each.working)
            ram = firmware.facts["static_bytes"] + working + done.stack_bytes
            code = firmware.facts["code_bytes"]
            found.append({"cycles": done.cycles, "code_bytes": code, "ram_bytes": ram})
    return found


def stages_of(point: Point, limits: Limits) -> dict[str, Stage]:
    """By role: always `run`, and the others where there is something to synthesise."""
    design, wait_states = point.design, point.params["system.wait_states"]
    stages: dict[str, Stage] = {
        "run": Measure(design, point.algorithm, point.workload, wait_states, limits)
    }
    if point.target:
        technology = Technology(point.target, point.params.get("synthesis.liberty"))
        if design.has_hardware:
            stages["added"] = SynthesiseSubsystem(technology, design.hardware)
            stages["core"] = SynthesiseCore(technology, _with_any_coupling(design.hardware))
            stages["coupling"] = SynthesiseCoupling(technology, design.hardware)
        stages["cpu"] = SynthesiseCpu(technology, Cpu.of(design))
    return stages


def routing_of(point: Point) -> Route | None:
    """`None` unless the point asks for routing and has something to route."""
    with_cpu = point.params.get("synthesis.route_cpu", False)
    if not point.params.get("synthesis.place_and_route"):
        return None
    if not (with_cpu or point.design.has_hardware):
        return None
    netlist = SynthesiseRegistered(point.design.hardware, with_cpu)
    return Route(netlist, point.params["synthesis.device"], point.params["synthesis.seed"])


def _with_any_coupling(design: Design) -> Design:
    """A core is the same behind every coupling, so one stage serves them all."""
    engines = (replace(e, coupling=Mmio()) if e.coupling.has_core else e for e in design.engines)
    return Design(tuple(engines))
