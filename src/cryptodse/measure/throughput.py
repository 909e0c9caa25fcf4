"""The back end for rates: the work of a workload over its cycles, at the assumed clock."""

from dataclasses import replace

from cryptodse.interfaces.metrics import Metric, Source
from cryptodse.interfaces.system import CLOCK_MHZ
from cryptodse.interfaces.workload import MESSAGES
from cryptodse.measure.backend import Backend, Figures, Measured
from cryptodse.measure.cycle_metrics import CYCLES, SIMULATION


def rate(name: str, title: str, unit: str, source: Source = SIMULATION) -> Metric:
    """A figure that is the better the fewer cycles a design takes."""
    return Metric(
        name=name,
        title=title,
        unit=unit,
        source=source,
        scaling="derived",
        decimals=None,
        higher_is_better=True,
        noisy=source.depends_on_target,
        shown="always",
    )


THROUGHPUT_MBPS = replace(rate("throughput_mbps", "Throughput", "Mb/s"), short_heading="Mb/s")
MESSAGES_PER_SECOND = replace(
    rate("messages_per_second", "Messages/s", ""),
    shown_if=lambda params, value: params.get(MESSAGES.key, 1) != 1,
)
CYCLES_PER_BYTE = Metric(
    name="cycles_per_byte",
    title="Cycles per byte",
    unit="cycles",
    source=SIMULATION,
    scaling="derived",
    decimals=None,
)


def megabits_per_second(measured: Measured, clock_mhz: float) -> float | None:
    """`None` for a program, which has no payload, and for a run that failed."""
    point, cycles = measured.point, measured.figures.get(CYCLES)
    if point.program or not cycles:
        return None
    return point.algorithm.payload_bits(point.workload) * clock_mhz / cycles


class Throughput(Backend):
    """Turns cycles into rates."""

    metrics = (THROUGHPUT_MBPS, MESSAGES_PER_SECOND, CYCLES_PER_BYTE)

    def figures(self, measured: Measured) -> Figures:
        point = measured.point
        clock_mhz = point.params[CLOCK_MHZ]
        throughput = megabits_per_second(measured, clock_mhz)
        if throughput is None:
            return {}
        cycles = measured.figures[CYCLES]
        figures = {
            THROUGHPUT_MBPS: throughput,
            MESSAGES_PER_SECOND: point.params[MESSAGES] * 1e6 * clock_mhz / cycles,
        }
        if bits := point.algorithm.payload_bits(point.workload):
            figures[CYCLES_PER_BYTE] = 8 * cycles / bits
        return figures
