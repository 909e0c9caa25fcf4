"""The clock that a point runs at, and the highest that it could."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from cryptodse.interfaces.system import CLOCK_MHZ, MAX_CLOCK
from cryptodse.measure.backend import Measured
from cryptodse.measure.technology import has_frequency
from cryptodse.synth.targets import TARGET
from cryptodse.timing.stage import CPU_PATH, SYSTEM_PATH

TIMING, ROUTE = "timing", "route"  # the roles of the stages that give a frequency
Verdict = Literal["met", "doubtful", "misses clock"]

# How far an estimate may be off: as tested against OpenSTA and nextpnr, or else as assumed.
_ERRORS = {"asic": 0.1, "ecp5": 0.2}
_UNCHECKED_ERROR = 0.3


@dataclass(frozen=True)
class ClockLimit:
    """A frequency that the chip cannot exceed. It may be off by the share `error`."""

    mhz: float
    error: float


def runs_at_max_clock(params: Mapping[str, Any]) -> bool:
    return params.get(CLOCK_MHZ.key) == MAX_CLOCK


def error_of_estimate(target: str) -> float:
    return _ERRORS.get(target, _UNCHECKED_ERROR)


def estimated_mhz(measured: Measured, path: str) -> float | None:
    found = measured.facts.get(TIMING, {}).get(path)
    if found and has_frequency(measured.point.params):
        return round(1000 / found["period"], 2)
    return None


def clock_limits(measured: Measured) -> list[ClockLimit]:
    """A routed figure overrides the estimate for the paths that were routed."""
    if measured.has_wrong_netlist:
        return []
    route = measured.facts.get(ROUTE, {})
    limits = [ClockLimit(route["fmax_mhz"], 0)] if "fmax_mhz" in route else []
    if route.get("with_cpu"):
        return limits
    estimate = estimated_mhz(measured, CPU_PATH if limits else SYSTEM_PATH)
    if estimate is None:
        return []
    return [*limits, ClockLimit(estimate, error_of_estimate(measured.point.params[TARGET]))]


def max_clock_of(measured: Measured) -> float | None:
    return min((limit.mhz for limit in clock_limits(measured)), default=None)


def clock_of(measured: Measured) -> float | None:
    """In MHz. `None` if it is to be the design's own, and that was not found."""
    clock = measured.point.params[CLOCK_MHZ]
    return max_clock_of(measured) if isinstance(clock, str) else clock


def verdict_on(limits: list[ClockLimit], clock_mhz: float) -> Verdict:
    if any(limit.mhz < clock_mhz * (1 - limit.error) for limit in limits):
        return "misses clock"
    if any(limit.mhz < clock_mhz * (1 + limit.error) for limit in limits):
        return "doubtful"
    return "met"
