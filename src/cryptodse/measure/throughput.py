"""The back end for rates: the work of a workload over its cycles, at the clock."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from cryptodse.interfaces.metrics import Metric, Source
from cryptodse.interfaces.workload import MESSAGES
from cryptodse.measure.backend import Backend, Figures, Measured
from cryptodse.measure.clock import clock_of, runs_at_max_clock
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
OPERATIONS_PER_SECOND = replace(
    rate("operations_per_second", "Throughput", "op/s"), short_heading="op/s"
)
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
MICROSECONDS = Metric(
    name="microseconds",
    title="Time",
    unit="\N{MICRO SIGN}s",
    source=SIMULATION,
    scaling="derived",
    decimals=None,
    shown="always",
    shown_if=lambda params, value: runs_at_max_clock(params),
    short_heading="Time\n(us)",
)


def duration_metric(params: Mapping[str, Any]) -> Metric:
    """Cycles compare two designs only if they share their clock."""
    return MICROSECONDS if runs_at_max_clock(params) else CYCLES


def throughput_at(measured: Measured, clock_mhz: float) -> Figures:
    """In Mb/s or in operations a second, as the algorithm counts its work.

    There is none for a program, which has no payload, nor for a run that failed.
    """
    point, cycles = measured.point, measured.figures.get(CYCLES)
    if point.program or not cycles:
        return {}
    if point.algorithm.work == "operations":
        return {OPERATIONS_PER_SECOND: point.params[MESSAGES] * 1e6 * clock_mhz / cycles}
    return {THROUGHPUT_MBPS: point.algorithm.payload_bits(point.workload) * clock_mhz / cycles}


class Throughput(Backend):
    """Turns cycles into rates."""

    metrics = (
        *(MICROSECONDS, THROUGHPUT_MBPS, OPERATIONS_PER_SECOND),
        *(MESSAGES_PER_SECOND, CYCLES_PER_BYTE),
    )

    def figures(self, measured: Measured) -> Figures:
        point, cycles, clock_mhz = measured.point, measured.figures.get(CYCLES), clock_of(measured)
        if not (cycles and clock_mhz):
            return {}
        figures = throughput_at(measured, clock_mhz) | {MICROSECONDS: cycles / clock_mhz}
        if THROUGHPUT_MBPS not in figures:
            return figures
        figures[MESSAGES_PER_SECOND] = point.params[MESSAGES] * 1e6 * clock_mhz / cycles
        if bits := point.algorithm.payload_bits(point.workload):
            figures[CYCLES_PER_BYTE] = 8 * cycles / bits
        return figures
