"""What is being verified, and what a check finds."""

import random
from dataclasses import dataclass, field
from pathlib import Path

from cryptodse.gateware.gearbox import latency_of
from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.interfaces.calls import CallSequence
from cryptodse.interfaces.design import Design, Engine
from cryptodse.interfaces.params import Params
from cryptodse.sim.memory_timing import MemoryTiming
from cryptodse.sim.system import BuildSystem, Job
from cryptodse.sim.unit import BuildUnit
from cryptodse.soc.verilog import GenerateCore, GenerateEngines
from cryptodse.synth.netlist import ExpandNetlist
from cryptodse.synth.technology import Technology
from cryptodse.synth.yosys import SynthesiseSubsystem
from cryptodse.user.primitive import user_core_name
from cryptodse.verify.code_coverage import CodeCoverage
from cryptodse.verify.formal.report import ProofReport
from cryptodse.verify.randomness.statistics import Statistics
from cryptodse.verify.unit_plan import UnitPlan


@dataclass(frozen=True)
class Subject:
    """A design, or with `bare` only its core. `netlist` is what to synthesise it for."""

    design: Design
    algorithm: Algorithm
    workload: Params
    bare: bool = False
    memory: MemoryTiming = MemoryTiming()
    netlist: Technology | None = None
    seed: int = 1
    waves: Path | None = None
    slot: int = 0  # of the engine that does the algorithm
    entropy: str = "ideal"  # for the statistics; the other checks bring their own noise
    runs_linux: bool = False  # which adds a check of its driver; the others run on bare metal

    @property
    def engine(self) -> Engine:
        return self.design.engines[self.slot]

    @property
    def name(self) -> str:
        return "core" if self.bare else self.engine.coupling.name

    def rng(self, purpose: str) -> random.Random:
        """Each check has its own stream, so that it replays the same when run alone."""
        return random.Random(f"{self.seed} {purpose}")

    @property
    def has_own_core(self) -> bool:
        """Only such a core can have state with no initial value."""
        return any(user_core_name(engine.primitive) for engine in self.design.engines)

    def power_up(self, purpose: str) -> int:
        """The seed of a random state for that check to start from."""
        return self.rng(f"power-up for {purpose}").randrange(1, 1 << 31)

    def conditions(self, purpose: str) -> Job:
        """Those of that check's jobs on the whole chip, which each bring their own sequence."""
        return Job(
            CallSequence(()),
            self.memory,
            power_up=self.power_up(purpose),
            call_cycles=self.algorithm.call_cycles,
        )

    def unit(self, *, coverage: bool = False) -> BuildUnit:
        design = Design((self.engine,)).hardware
        source = GenerateCore(design) if self.bare else GenerateEngines(design)
        return BuildUnit(
            source,
            waves=bool(self.waves),
            coverage=coverage,
            any_power_up=self.has_own_core,
            inner_signals=self.plan(()).length_registers(),
        )

    def plan(self, tests: tuple[str, ...]) -> UnitPlan:
        """The orders for a bench on the model that `unit` builds."""
        return UnitPlan(self.engine, self.bare, latency_of(self.engine), self.seed, tests)

    def system(self, *, watched: bool = False) -> BuildSystem:
        netlist = None
        if self.netlist:
            netlist = ExpandNetlist(SynthesiseSubsystem(self.netlist, self.design))
        return BuildSystem(
            self.design,
            waves=bool(self.waves),
            watched=watched,
            any_power_up=self.has_own_core,
            netlist=netlist,
        )


@dataclass
class Finding:
    """The outcome of one check. It has passed if it has no `problems`, and nothing `undecided`."""

    subject: str
    check: str
    summary: str = ""
    problems: list[str] = field(default_factory=list)
    seconds: float = 0
    log: Path | None = None
    replay: str = ""
    bins: dict[tuple[str, str, str], int] = field(default_factory=dict)
    code: CodeCoverage | None = None
    part: str = ""  # of the subject, if the check has a finding for each
    undecided: list[str] = field(default_factory=list)
    proofs: ProofReport | None = None
    statistics: Statistics | None = None

    @property
    def name(self) -> str:
        return f"{self.check} {self.part}" if self.part else self.check
