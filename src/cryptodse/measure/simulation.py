"""The back end that counts cycles, by running the workload on the whole chip."""

from dataclasses import replace

from cryptodse.measure.algorithm import MeasureAlgorithm
from cryptodse.measure.backend import Backend, Figures, Measured
from cryptodse.measure.cycle_metrics import (
    ASSUMED_CYCLES,
    CODE_BYTES,
    CYCLES,
    LINUX_ONLY,
    MAX_CYCLES,
    MIN_CYCLES,
    OS_CYCLES,
    PARTS,
    PRIMITIVE_CYCLES,
    RAM_BYTES,
)
from cryptodse.measure.limits import Limits
from cryptodse.measure.runs import RunConditions
from cryptodse.measure.trace import MeasureTrace, measure_trace
from cryptodse.measure.whole_program import MeasureProgram, measure_program
from cryptodse.points.point import Point
from cryptodse.stages.stage import Stage
from cryptodse.user.trace import Trace

RUN = "run"
SOFTWARE = "software"  # the run that a program's output is checked against


class Simulation(Backend):
    """Runs an algorithm's calls or a whole program, and checks the output."""

    metrics = (
        *(CYCLES, *PARTS, OS_CYCLES, ASSUMED_CYCLES),
        *LINUX_ONLY,
        *(MIN_CYCLES, MAX_CYCLES, PRIMITIVE_CYCLES),
        *(CODE_BYTES, RAM_BYTES),
    )

    def stages(self, point: Point, limits: Limits) -> dict[str, Stage]:
        run = run_of(point, limits)
        if isinstance(run, MeasureProgram) and run.software:
            return {RUN: run, SOFTWARE: run.software}
        return {RUN: run}

    def figures(self, measured: Measured) -> Figures:
        run = measured.facts.get(RUN, {})
        return {metric: run[metric.name] for metric in self.metrics if metric.name in run}


def run_of(point: Point, limits: Limits) -> MeasureAlgorithm | MeasureProgram | MeasureTrace:
    if isinstance(point.program, Trace):
        return measure_trace(point, point.program, limits)
    if point.program:
        return measure_program(point, limits)
    conditions = RunConditions.of(point, limits.cycles)
    run = MeasureAlgorithm(point.design, point.algorithm, point.workload, conditions, limits)
    if run.growth:
        return run
    whole = replace(limits, extrapolate_above=None)  # so that `--exact` finds it cached
    return replace(run, limits=whole)
