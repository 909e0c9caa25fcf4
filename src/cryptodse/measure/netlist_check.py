"""Run small jobs on the netlist whose cells are counted, before a user's core gets an area.

Synthesis may take RTL to mean something other than the simulator does: it chooses a value for each
X, believes `unique case`, and drops initial values that its target cannot hold. It can then delete
half a core, and report a plausible area for what is left.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from cryptodse.errors import StageError
from cryptodse.firmware.compile import Compile
from cryptodse.interfaces.algorithm import CORE_ALGORITHMS, Algorithm
from cryptodse.interfaces.calls import Exercise
from cryptodse.interfaces.design import Design, Engine
from cryptodse.interfaces.params import Params
from cryptodse.interfaces.workload import BYTES
from cryptodse.sim.system import BuildSystem, Completed, Job, run_jobs
from cryptodse.stages.stage import Artifact, Facts, Stage
from cryptodse.synth.netlist import ExpandNetlist
from cryptodse.synth.technology import Technology
from cryptodse.synth.yosys import SynthesiseSubsystem
from cryptodse.toolchain.tools import Toolchain
from cryptodse.user.primitive import user_core_name
from cryptodse.verify.mismatch import wrong_result
from cryptodse.verify.workloads import possible_workloads

_MOST_BYTES = 256
_START_UP_CYCLES = 20_000  # which a job's own cycles leave out


@dataclass(frozen=True)
class CheckNetlist(Stage):
    """Each job that the RTL gets right must give the reference's output, in the same cycles.

    A job that the RTL gets wrong says nothing about synthesis, and is for `verify` to find. `size`
    is one more message length to try, for a core that takes only some.
    """

    kind = "netlist-check"
    typical_seconds = 3

    design: Design
    technology: Technology
    size: int = _MOST_BYTES

    def needs(self) -> Sequence[Stage]:
        hardware = self.design.hardware
        netlist = ExpandNetlist(SynthesiseSubsystem(self.technology, hardware))
        symbols = frozenset().union(*(each.symbols(load) for each, load in self._workloads()))
        return (
            BuildSystem(hardware),
            BuildSystem(hardware, netlist=netlist, optimisation="-O0"),
            Compile(self.design, symbols),
        )

    def _workloads(self) -> Iterator[tuple[Algorithm, Params]]:
        """Of every algorithm that a user's core holds, in each direction."""
        for engine in filter(_is_own, self.design.engines):
            for algorithm in engine.primitive.algorithms:
                if algorithm.name in engine.params[CORE_ALGORITHMS]:
                    for workload in _small_workloads(engine, algorithm, self.size):
                        yield algorithm, workload

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        rtl, netlist, firmware = inputs
        rng, exercises = random.Random(0), list[Exercise]()
        for algorithm, workload in self._workloads():
            request = algorithm.request(workload, rng)
            name = f"{algorithm.name} of {workload[BYTES]} bytes"
            exercises.append(algorithm.exercise(name, request))

        slowest = max(algorithm.call_cycles for algorithm, _ in self._workloads())
        jobs = [Job(each.sequence, call_cycles=slowest) for each in exercises]
        on_rtl = run_jobs(rtl, firmware, jobs, folder)
        right = [
            (exercise, done.cycles)
            for exercise, done in zip(exercises, on_rtl, strict=True)
            if isinstance(done, Completed) and not wrong_result(exercise, done.output)
        ]
        if not right:
            raise StageError(
                "the netlist cannot be checked, as the RTL itself fails on "
                f"{exercises[0].name}: {_problem(exercises[0], on_rtl[0])}"
            )

        budget = 2 * max(cycles for _, cycles in right) + _START_UP_CYCLES
        jobs = [Job(each.sequence, cycle_budget=budget) for each, _ in right]
        for (exercise, cycles), done in zip(
            right, run_jobs(netlist, firmware, jobs, folder), strict=True
        ):
            if problem := _problem(exercise, done, cycles):
                raise StageError(
                    f"simulation and synthesis disagree, so there is no area. For {exercise.name} "
                    f"the RTL is right, but on the {self.technology.target} netlist {problem}. "
                    "Look for an X or an index out of range that is used, a `unique` or `priority` "
                    "that does not hold, or state that needs a reset."
                )
        return {"jobs": len(jobs)}

    def __str__(self) -> str:
        return f"check the netlist of {self.design}"


def netlist_check_of(
    design: Design, technology: Technology, workload: Params
) -> CheckNetlist | None:
    """`None` unless the design has a user's core. The tests check the built-in ones' netlists."""
    if not any(map(_is_own, design.engines)):
        return None
    size = min(workload.get(BYTES, _MOST_BYTES), _MOST_BYTES)
    return CheckNetlist(design, technology, size)


def _is_own(engine: Engine) -> bool:
    return bool(user_core_name(engine.primitive)) and engine.coupling.has_hardware


def _small_workloads(engine: Engine, algorithm: Algorithm, size: int) -> list[Params]:
    defaults = {each.key: each.default for each in algorithm.parameters if each.default is not None}
    sizes = algorithm.sample_sizes[-1], size
    return [*possible_workloads(engine, algorithm, defaults, sizes).values()]


def _problem(exercise: Exercise, done: Completed | StageError, cycles: int = 0) -> str | None:
    if isinstance(done, StageError):
        return str(done)
    if problem := wrong_result(exercise, done.output):
        return problem
    return None if done.cycles == cycles else f"it takes {done.cycles:,} cycles, not {cycles:,}"
