"""The stages behind one point's figures."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cryptodse.config.load import Limits
from cryptodse.config.point import Point
from cryptodse.firmware.compile import Compile
from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.interfaces.design import Design
from cryptodse.interfaces.params import Params
from cryptodse.resources import source_digest
from cryptodse.sim.system import BuildSystem
from cryptodse.soc.cpu import Cpu
from cryptodse.stages.stage import Artifact, Facts, Stage, class_digest
from cryptodse.synth.route import Route, SynthesiseRegistered
from cryptodse.synth.yosys import (
    SynthesiseCore,
    SynthesiseCoupling,
    SynthesiseCpu,
    SynthesiseSubsystem,
    Technology,
)
from cryptodse.toolchain.tools import Toolchain
from cryptodse.verify.checked_run import run_checked


@dataclass(frozen=True)
class Measure(Stage):
    """Times one workload on one design. Every design gets the same seeded inputs."""

    kind = "simulation"
    typical_seconds = 1.5

    design: Design
    algorithm: Algorithm
    workload: Params
    wait_states: int
    limits: Limits

    def needs(self) -> Sequence[Stage]:
        return BuildSystem(self.design), Compile(self.design, self.algorithm.symbols(self.workload))

    def key(self, tools: Toolchain) -> object:
        code = [source_digest(), class_digest(type(self.algorithm))]
        # The time limit can stop a run, but cannot change a finished one.
        return [repr(self.workload), self.wait_states, self.limits.cycles, code]

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        model, firmware = inputs
        request = self.algorithm.request(self.workload, random.Random(0))
        working = sum(each.size for each in self.algorithm.program(request).buffers if each.working)
        completed = run_checked(
            model,
            firmware,
            self.algorithm,
            request,
            folder,
            wait_states=self.wait_states,
            cycle_budget=self.limits.cycles,
            seconds=self.limits.seconds,
        )
        return {
            "cycles": completed.cycles,
            "code_bytes": firmware.facts["code_bytes"],
            "ram_bytes": firmware.facts["static_bytes"] + working + completed.stack_bytes,
        }

    def __str__(self) -> str:
        return f"simulate {self.design}"


def stages_of(point: Point, limits: Limits) -> dict[str, Stage]:
    """By role: always `run`, and the others where there is something to synthesise."""
    design, wait_states = point.design, point.params["system.wait_states"]
    stages: dict[str, Stage] = {
        "run": Measure(design, point.algorithm, point.workload, wait_states, limits)
    }
    if point.target:
        technology = Technology(point.target, point.params.get("synthesis.liberty"))
        if design.has_hardware:
            stages["added"] = SynthesiseSubsystem(technology, design)
            stages["core"] = SynthesiseCore(technology, design)
            stages["coupling"] = SynthesiseCoupling(technology, design)
        stages["cpu"] = SynthesiseCpu(technology, Cpu.of(design))
    return stages


def routing_of(point: Point) -> Route | None:
    """`None` unless the point asks for routing and has something to route."""
    with_cpu = point.params.get("synthesis.route_cpu", False)
    if not point.params.get("synthesis.place_and_route"):
        return None
    if not (with_cpu or point.design.has_hardware):
        return None
    netlist = SynthesiseRegistered(point.design, with_cpu)
    return Route(netlist, point.params["synthesis.device"], point.params["synthesis.seed"])
