"""Time the replay of a recorded application."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cryptodse.errors import StageError
from cryptodse.firmware.compile import Compile
from cryptodse.firmware.markers import Marker
from cryptodse.interfaces.calls import CallSequence
from cryptodse.interfaces.design import Design
from cryptodse.interfaces.workload import SEEDS
from cryptodse.measure.algorithm import median_of
from cryptodse.measure.backend import Figures, as_facts
from cryptodse.measure.cycle_metrics import CONTEXT_SWITCHES
from cryptodse.measure.limits import Limits
from cryptodse.measure.operating_system import OperatingSystem
from cryptodse.measure.runs import MEDIAN_SEED, figures_of_job, kernel_of
from cryptodse.measure.whole_program import spread_of
from cryptodse.points.point import Point
from cryptodse.sim.events import read_events
from cryptodse.sim.memory_timing import MemoryTiming
from cryptodse.sim.system import Completed, Job, run_jobs
from cryptodse.stages.stage import UNKEYED, Artifact, Facts, Stage
from cryptodse.toolchain.tools import Toolchain
from cryptodse.trace.operations import Operation
from cryptodse.trace.planner import Step, symbols_for
from cryptodse.trace.replay import replay
from cryptodse.user.trace import Trace

_CYCLES_PER_SECOND = 400_000
_SOFTWARE_CYCLES_PER_BYTE, _TYPICAL_SPEEDUP = 100, 10


@dataclass(frozen=True)
class MeasureTrace(Stage):
    """Makes all of a trace's calls in one job, and holds each output against the reference."""

    kind = "simulation"

    design: Design
    trace: Trace = field(metadata=UNKEYED)
    seeds: int
    limits: Limits
    memory: MemoryTiming
    os: OperatingSystem

    def derived(self) -> object:
        return self.trace.origin, [*dict.fromkeys(each.algorithm for each in self.trace.operations)]

    @property
    def expected_seconds(self) -> float:
        cycles = sum(map(_software_cycles, self.trace.operations)) * self.seeds * self.memory.passes
        return cycles / _CYCLES_PER_SECOND / (_TYPICAL_SPEEDUP if self.design.has_core else 1)

    def needs(self) -> Sequence[Stage]:
        return self.os.chip(Compile(self.design, symbols_for(self.trace.operations)))

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        figures: list[Figures] = []
        spent: list[dict[str, list[int]]] = []
        for seed in range(self.seeds):
            steps, job, done = self._replay(seed, inputs, folder)
            switches = sum(event.kind == Marker.SWITCH for event in read_events(folder, 0))
            figures.append(
                figures_of_job(job, done, 0, inputs[1].facts) | {CONTEXT_SWITCHES: switches}
            )
            spent.append({})
            names = (
                each.algorithm.name
                for each, step in zip(self.trace.operations, steps, strict=True)
                for _ in step.calls
            )
            for name, cycles in zip(names, done.call_cycles, strict=True):
                spent[-1].setdefault(name, []).append(cycles)
        facts = median_of(figures) if self.seeds > 1 else as_facts(figures[0]) | {MEDIAN_SEED: 0}
        profile = {"regions": {}, "primitives": spread_of(spent)}
        checked = {"reference": self.seeds}
        return facts | {
            "profile": profile,
            "checked_against": checked,
            **kernel_of(inputs[1].facts),
        }

    def share_to_repeat(self, facts: Facts) -> float:
        return 1

    def repeat(self, facts: Facts, inputs: Sequence[Artifact], folder: Path) -> None:
        """On another model, the run that gave these facts."""
        self._replay(facts[MEDIAN_SEED], inputs, folder)

    def _replay(
        self, seed: int, inputs: Sequence[Artifact], folder: Path
    ) -> tuple[list[Step], Job, Completed]:
        operations, (model, firmware) = self.trace.operations, inputs
        steps = replay(operations, self.design, seed)
        calls = tuple(call for step in steps for call in step.calls)
        job = Job(
            CallSequence(calls, tuple(step.output for step in steps if step.output)),
            self.memory,
            cycle_budget=self.limits.cycles,
            call_cycles=sum(map(_software_cycles, operations)) // len(calls),
        )
        (done,) = run_jobs(model, firmware, [job], folder, seconds=self.limits.seconds)
        if isinstance(done, StageError):
            raise done
        giving = ((n, step) for n, step in enumerate(steps) if step.output)
        for (number, step), output in zip(giving, done.outputs, strict=True):
            if output != step.expected:
                raise StageError(
                    f"operation {number + 1} (`{operations[number]}`) gave a wrong output"
                )
        return steps, job, done

    def __str__(self) -> str:
        return f"replay {self.trace.name} on {self.design}"


def _software_cycles(operation: Operation) -> int:
    """Only roughly: it sets the hang budget and the ETA."""
    if operation.verb in ("load", "wipe"):
        return 0
    return operation.algorithm.call_cycles + _SOFTWARE_CYCLES_PER_BYTE * operation.bytes


def measure_trace(point: Point, trace: Trace, limits: Limits) -> MeasureTrace:
    params = point.params
    memory, os = MemoryTiming.of(params), OperatingSystem.of(params)
    return MeasureTrace(point.design, trace, params[SEEDS], limits, memory, os)
