"""What an energy rests on, and what is assumed of memory, in sentences."""

from collections.abc import Sequence

from cryptodse.interfaces.params import Parameter
from cryptodse.measure.area_metrics import SRAM_GATE_EQUIVALENTS
from cryptodse.measure.energy import ENERGY_PJ, GLITCH_ENERGY
from cryptodse.measure.energy_keys import CLOCK_GATING, MEMORY_BIT_GE, MEMORY_BIT_PW, MEMORY_WORD_PJ
from cryptodse.results.point import PointResult
from cryptodse.results.settings import value_text


def energy_texts(point: PointResult) -> list[str]:
    """For sentences about the point."""
    total, glitches = point.figure(ENERGY_PJ.name), point.figure(GLITCH_ENERGY.name)
    if not (run := point.energy) or total is None or glitches is None:
        return []
    share = "all" if run.sampled_cycles == run.cycles else f"{run.sampled_cycles:,} of"
    return [
        f"uses an estimated {total:,.0f} pJ, or {total - glitches:,.0f} pJ if no net glitches, "
        f"by simulating {share} {run.cycles:,} cycles on its gates"
    ]


def energy_note(points: Sequence[PointResult]) -> list[str]:
    if not (points := [point for point in points if point.energy]):
        return []
    gating = {bool(point.params.get(CLOCK_GATING.key)) for point in points}
    clocks = "" if len(gating) > 1 else " idle clocks gated," if all(gating) else " no clock gated,"
    return [
        f"Est. pJ is from the gates, with glitches,{clocks} and no clock tree; memory takes an "
        f"assumed {_values(points, MEMORY_WORD_PJ)} pJ a word, "
        f"and leaks {_values(points, MEMORY_BIT_PW)} pW a bit."
    ]


def sram_note(points: Sequence[PointResult]) -> list[str]:
    if not (points := [point for point in points if point.figure(SRAM_GATE_EQUIVALENTS.name)]):
        return []
    return [f"Area includes SRAM at an assumed {_values(points, MEMORY_BIT_GE)} GE a bit."]


def _values(points: Sequence[PointResult], parameter: Parameter[float]) -> str:
    values = (point.params.get(parameter.key, parameter.default) for point in points)
    return " or ".join(dict.fromkeys(map(value_text, values)))
