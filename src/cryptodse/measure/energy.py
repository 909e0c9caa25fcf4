"""The back end for energy: what the gates used, and what is assumed for memory."""

from dataclasses import replace

from cryptodse.energy.shadows import WriteShadow
from cryptodse.interfaces.metrics import Metric, Source
from cryptodse.measure.backend import Backend, Figures, Measured
from cryptodse.measure.clock import clock_of
from cryptodse.measure.cycle_metrics import ASSUMED_CYCLES, CODE_BYTES, CYCLES, RAM_BYTES
from cryptodse.measure.energy_keys import (
    CLOCK_GATING,
    ENERGY,
    ENERGY_SAMPLES,
    FOR_ENERGY,
    MEMORY_BIT_PW,
    MEMORY_WORD_PJ,
    has_energy,
)
from cryptodse.measure.energy_run import MeasureEnergy
from cryptodse.measure.limits import Limits
from cryptodse.measure.netlists import netlists_of
from cryptodse.measure.simulation import run_of
from cryptodse.measure.throughput import CYCLES_PER_BYTE
from cryptodse.points.point import Point
from cryptodse.stages.stage import Stage
from cryptodse.synth.wiring import CORE, CPU

GATES = "gates"  # the role of the run on the gates

ENERGY_PJ = Metric(
    name="energy_pj",
    title="Estimated energy",
    unit="pJ",
    source=Source(FOR_ENERGY, has_energy),
    scaling="derived",
    decimals=0,
    noisy=True,
    gated=True,
    is_estimate=True,
    shown="always",
    short_heading="Est.\npJ",
)
ENERGY_PJ_PER_BYTE = replace(
    ENERGY_PJ,
    name="energy_pj_per_byte",
    title="Estimated energy per byte",
    decimals=None,
    gated=False,
    short_heading="Est.\npJ/B",
)


def _share(name: str, title: str) -> Metric:
    return replace(
        ENERGY_PJ,
        name=f"{name}_energy_pj",
        title=title,
        gated=False,
        shown="never",
        short_heading=None,
    )


CPU_ENERGY = _share("cpu", "Estimated energy of the CPU")
CORE_ENERGY = _share("core", "Estimated energy of the cores")
COUPLING_ENERGY = _share("coupling", "Estimated energy of the coupling")
MEMORY_ENERGY = _share("memory", "Assumed energy of memory")
LEAKAGE_ENERGY = _share("leakage", "Estimated energy of leakage")
ENERGY_PARTS = (CPU_ENERGY, CORE_ENERGY, COUPLING_ENERGY, MEMORY_ENERGY, LEAKAGE_ENERGY)
# These two lie within the first three parts.
GLITCH_ENERGY = _share("glitch", "Estimated energy of glitches")
CLOCK_ENERGY = _share("clock", "Estimated energy of clock pins")


class Energy(Backend):
    """Runs the workload on the netlists, the CPU's included."""

    metrics = (ENERGY_PJ, ENERGY_PJ_PER_BYTE, *ENERGY_PARTS, GLITCH_ENERGY, CLOCK_ENERGY)
    parameters = (ENERGY, ENERGY_SAMPLES, CLOCK_GATING, MEMORY_WORD_PJ, MEMORY_BIT_PW)

    def stages(self, point: Point, limits: Limits) -> dict[str, Stage]:
        if not has_energy(point.params):
            return {}
        shadows = tuple(WriteShadow(*each) for each in netlists_of(point).items())
        return {GATES: MeasureEnergy(run_of(point, limits), shadows, point.params[ENERGY_SAMPLES])}

    def figures(self, measured: Measured) -> Figures:
        known, clock_mhz = measured.figures, clock_of(measured)
        if GATES not in measured.facts or not clock_mhz:
            return {}
        # An OS's assumed cycles never ran, so they only leak. An extrapolated point ran fewer.
        cycles_run = known[CYCLES] - known.get(ASSUMED_CYCLES, 0)
        scale = cycles_run / measured.facts[GATES]["cycles"]
        figures = {metric: scale * pj for metric, pj in _dynamic_energy(measured).items()}
        microseconds = known[CYCLES] / clock_mhz
        figures[LEAKAGE_ENERGY] = _leakage_nw(measured) * microseconds / 1000
        figures[ENERGY_PJ] = sum(figures[part] for part in ENERGY_PARTS)
        if CYCLES_PER_BYTE in known:
            payload_bytes = known[CYCLES] / known[CYCLES_PER_BYTE]
            figures[ENERGY_PJ_PER_BYTE] = figures[ENERGY_PJ] / payload_bytes
        return figures


def _metric_of(part: str) -> Metric:
    """A mailbox's guest CPU is part of its coupling, as in the area."""
    if part == CPU:
        return CPU_ENERGY
    return CORE_ENERGY if part.startswith(CORE) else COUPLING_ENERGY


def _dynamic_energy(measured: Measured) -> Figures:
    """Of the run on the gates, in pJ."""
    run, params = measured.facts[GATES], measured.point.params
    pj: Figures = dict.fromkeys((*ENERGY_PARTS, GLITCH_ENERGY, CLOCK_ENERGY), 0)
    for name, part in run["parts"].items():
        clocked_cycles = part["clocked_cycles"] if params[CLOCK_GATING] else run["cycles"]
        pj[_metric_of(name)] += part["logic"] + part["clock"] * clocked_cycles
        pj[CLOCK_ENERGY] += part["clock"] * clocked_cycles
        pj[GLITCH_ENERGY] += part["glitches"]
    pj[MEMORY_ENERGY] = run["memory_words"] * params[MEMORY_WORD_PJ]
    return pj


def _leakage_nw(measured: Measured) -> float:
    """Of the cells, of the cores' SRAMs, and of as much memory as the firmware takes."""
    run, known = measured.facts[GATES], measured.figures
    bits = run["sram_bits"] + 8 * (known[CODE_BYTES] + known[RAM_BYTES])
    cells = sum(part["leakage"] for part in run["parts"].values())
    return cells + bits * measured.point.params[MEMORY_BIT_PW] / 1000
