"""What is being verified, and what a check finds."""

import random
from dataclasses import dataclass, field
from pathlib import Path

from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.interfaces.design import Design, Engine
from cryptodse.interfaces.params import Params
from cryptodse.sim.system import BuildSystem
from cryptodse.sim.unit import BuildUnit
from cryptodse.soc.verilog import GenerateCore, GenerateEngines
from cryptodse.synth.netlist import ExpandNetlist
from cryptodse.synth.yosys import SynthesiseSubsystem, Technology
from cryptodse.verify.code_coverage import CodeCoverage


@dataclass(frozen=True)
class Subject:
    """A design, or with `bare` only its core. `netlist` names a target to synthesise it for."""

    design: Design
    algorithm: Algorithm
    workload: Params
    bare: bool = False
    wait_states: int = 0
    netlist: str | None = None
    seed: int = 1
    waves: Path | None = None
    slot: int = 0  # of the engine that does the algorithm

    @property
    def engine(self) -> Engine:
        return self.design.engines[self.slot]

    @property
    def name(self) -> str:
        return "core" if self.bare else self.engine.coupling.name

    def rng(self, purpose: str) -> random.Random:
        """Each check has its own stream, so that it replays the same when run alone."""
        return random.Random(f"{self.seed} {purpose}")

    def unit(self, *, coverage: bool = False) -> BuildUnit:
        design = Design((self.engine,)).hardware
        source = GenerateCore(design) if self.bare else GenerateEngines(design)
        return BuildUnit(source, waves=bool(self.waves), coverage=coverage)

    def system(self, *, watched: bool = False) -> BuildSystem:
        netlist = None
        if self.netlist:
            netlist = ExpandNetlist(SynthesiseSubsystem(Technology(self.netlist), self.design))
        return BuildSystem(self.design, waves=bool(self.waves), watched=watched, netlist=netlist)


@dataclass
class Finding:
    """The outcome of one check. It has passed if it has no `problems`."""

    subject: str
    check: str
    summary: str = ""
    problems: list[str] = field(default_factory=list)
    seconds: float = 0
    log: Path | None = None
    replay: str = ""
    bins: dict[tuple[str, str, str], int] = field(default_factory=dict)
    code: CodeCoverage | None = None
