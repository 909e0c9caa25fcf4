"""The back ends for the frequency that static timing estimates, and for the rates at it."""

from dataclasses import replace
from typing import Literal

from cryptodse.interfaces.metrics import Metric, Source
from cryptodse.measure.area import rates_per_area
from cryptodse.measure.area_metrics import ASIC_AREA, FPGA_AREA
from cryptodse.measure.backend import Backend, Figures, Measured
from cryptodse.measure.clock import TIMING, estimated_mhz, max_clock_of, runs_at_max_clock
from cryptodse.measure.limits import Limits
from cryptodse.measure.netlists import netlists_of
from cryptodse.measure.routing import PLACE_AND_ROUTE
from cryptodse.measure.technology import (
    FOR_ASIC,
    FOR_FREQUENCY,
    LIBERTY,
    has_frequency,
    has_liberty,
    is_asic,
    technology_of,
)
from cryptodse.measure.throughput import OPERATIONS_PER_SECOND, THROUGHPUT_MBPS, throughput_at
from cryptodse.points.point import Point
from cryptodse.stages.stage import Stage
from cryptodse.timing.stage import ADDED_PATH, SYSTEM_PATH, TimeNetlists

FREQUENCY = Source(FOR_FREQUENCY, has_frequency)
GENERIC_GATES = Source(
    f"{FOR_ASIC} without {LIBERTY.key}", lambda params: is_asic(params) and not has_liberty(params)
)

ESTIMATED_FMAX_MHZ = Metric(
    name="estimated_fmax_mhz",
    title="Estimated fmax",
    unit="MHz",
    source=FREQUENCY,
    scaling="fixed",
    decimals=None,
    higher_is_better=True,
    noisy=True,
    gated=True,
    is_estimate=True,
    shown="always",
    short_heading="Est.\nMHz",
)
ESTIMATED_ADDED_FMAX_MHZ = replace(
    ESTIMATED_FMAX_MHZ,
    name="estimated_added_fmax_mhz",
    title="Estimated fmax without the CPU",
    shown="page",
    short_heading="Est. MHz,\nno CPU",
)
GATE_DELAYS = Metric(
    name="gate_delays",
    title="Estimated longest path",
    unit="gate delays",
    source=GENERIC_GATES,
    scaling="fixed",
    decimals=1,
    noisy=True,
    gated=True,
    is_estimate=True,
    shown="always",
    short_heading="Est. gate\ndelays",
)
ADDED_GATE_DELAYS = replace(
    GATE_DELAYS,
    name="added_gate_delays",
    title="Estimated longest path without the CPU",
    shown="page",
    short_heading="Est. delays,\nno CPU",
)


class Frequency(Backend):
    """Times a chip's netlists: with the CPU, and without."""

    metrics = (ESTIMATED_FMAX_MHZ, ESTIMATED_ADDED_FMAX_MHZ, GATE_DELAYS, ADDED_GATE_DELAYS)

    def stages(self, point: Point, limits: Limits) -> dict[str, Stage]:
        if not point.target:
            return {}
        technology, netlists = technology_of(point.params), netlists_of(point)
        is_needed = runs_at_max_clock(point.params)
        return {TIMING: TimeNetlists(technology, (*netlists,), (*netlists.values(),), is_needed)}

    def figures(self, measured: Measured) -> Figures:
        paths = measured.facts.get(TIMING, {})
        if not has_frequency(measured.point.params):
            delays = {GATE_DELAYS: SYSTEM_PATH, ADDED_GATE_DELAYS: ADDED_PATH}
            return {each: paths[path]["period"] for each, path in delays.items() if path in paths}
        estimates = {
            ESTIMATED_FMAX_MHZ: estimated_mhz(measured, SYSTEM_PATH),
            ESTIMATED_ADDED_FMAX_MHZ: estimated_mhz(measured, ADDED_PATH),
        }
        return {metric: mhz for metric, mhz in estimates.items() if mhz}


MAX_CLOCK_MHZ = replace(
    ESTIMATED_FMAX_MHZ,
    name="max_clock_mhz",
    title="Max clock, routed or estimated",
    gated=False,
    shown="page",
    shown_if=lambda params, value: bool(params.get(PLACE_AND_ROUTE.key)),
    short_heading="Max\nMHz",
)


def _at_max_clock(rate: Metric, shown: Literal["always", "page", "never"]) -> Metric:
    """With `clock_mhz: max` it only repeats the rate, so it is not shown."""
    unit = rate.unit or rate.title.replace(" per added ", "/").replace(" per system ", "/sys. ")
    return replace(
        rate,
        name=f"max_clock_{rate.name}",
        title=f"{rate.title} at est. max clock",
        source=FREQUENCY if rate.unit else rate.source,
        noisy=True,
        is_estimate=True,
        shown=shown,
        shown_if=lambda params, value: not runs_at_max_clock(params),
        short_heading=f"{unit}\nat est. max",
    )


def _rates_at_max_clock() -> dict[Metric, Metric]:
    rates = {}
    for throughput in (THROUGHPUT_MBPS, OPERATIONS_PER_SECOND):
        rates[throughput] = _at_max_clock(throughput, "never")
        for area in (FPGA_AREA, ASIC_AREA):
            per_added, per_system = area.rates_per_area(throughput)
            rates[per_added] = _at_max_clock(per_added, "always")
            rates[per_system] = _at_max_clock(per_system, "never")
    return rates


AT_MAX_CLOCK = _rates_at_max_clock()  # by the same rate at `system.clock_mhz`


class RatesAtMaxClock(Backend):
    """Gives the throughput, and that for the area, at each design's own frequency."""

    metrics = (MAX_CLOCK_MHZ, *AT_MAX_CLOCK.values())

    def figures(self, measured: Measured) -> Figures:
        if not (mhz := max_clock_of(measured)):
            return {}
        rates = throughput_at(measured, mhz)
        rates |= rates_per_area(measured, rates)
        return {MAX_CLOCK_MHZ: mhz} | {AT_MAX_CLOCK[rate]: value for rate, value in rates.items()}
