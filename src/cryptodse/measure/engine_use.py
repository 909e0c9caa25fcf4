"""The back end that says how well a design uses its core."""

from dataclasses import replace

from cryptodse.interfaces.queue import INSTANCES, has_queue
from cryptodse.interfaces.workload import MESSAGES
from cryptodse.measure.backend import Backend, Figures, Measured
from cryptodse.measure.core_limit import core_alone, limit_of
from cryptodse.measure.cycle_metrics import COMPUTING_CYCLES, CONTEXT_SWITCHES, CYCLES, FREE_CYCLES
from cryptodse.measure.limits import Limits
from cryptodse.measure.simulation import RUN
from cryptodse.measure.throughput import rate
from cryptodse.points.point import Point
from cryptodse.stages.stage import Stage

_LIMIT = "limit"

UTILISATION_PERCENT = replace(rate("utilisation_percent", "Engine utilisation", "%"), shown="never")
LIMIT_PERCENT = replace(rate("limit_percent", "Share of the core's limit", "%"), shown="page")
CPU_FREE_PERCENT = replace(
    rate("cpu_free_percent", "CPU free", "%"), shown="always", short_heading="CPU\nfree %"
)


class EngineUse(Backend):
    """Holds a run's cycles against those in which the core computed, and the fewest it needs."""

    metrics = (UTILISATION_PERCENT, LIMIT_PERCENT, CPU_FREE_PERCENT, CONTEXT_SWITCHES)

    def stages(self, point: Point, limits: Limits) -> dict[str, Stage]:
        if point.program:
            return {}
        limit = limit_of(core_alone(point.busy_engines[0]), point.algorithm, point.workload)
        return {_LIMIT: limit} if limit else {}

    def figures(self, measured: Measured) -> Figures:
        point, run = measured.point, measured.facts.get(RUN, {})
        figures: Figures = {}
        if CONTEXT_SWITCHES.name in run:
            figures[CONTEXT_SWITCHES] = run[CONTEXT_SWITCHES.name]
        cycles = measured.figures.get(CYCLES)
        if not cycles or not point.design.has_core:
            return figures
        figures[UTILISATION_PERCENT] = 100 * run[COMPUTING_CYCLES.name] / cycles
        if any(has_queue(engine.params) for engine in point.busy_engines):
            figures[CPU_FREE_PERCENT] = 100 * run[FREE_CYCLES.name] / cycles
        if cycles_per_byte := measured.facts.get(_LIMIT):
            fewest = sum(slope * point.params[size] for size, slope in cycles_per_byte.items())
            fewest /= point.busy_engines[0].params[INSTANCES]
            figures[LIMIT_PERCENT] = 100 * fewest * point.params[MESSAGES] / cycles
        return figures
