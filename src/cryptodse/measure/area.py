"""The back ends for area, which synthesis gives, and for throughput over it."""

from collections.abc import Sequence

from cryptodse.cpus.choice import GUEST_CPU, host_of
from cryptodse.interfaces.design import Design, Engine
from cryptodse.interfaces.metrics import Metric
from cryptodse.measure.area_metrics import (
    ASIC_AREA,
    BRAMS,
    CELL_AREA,
    CLOCK_GATE_EQUIVALENTS,
    DSPS,
    FLIP_FLOPS,
    FPGA_AREA,
    INVERTERS,
    LOGIC_DEPTH,
    MEMORY_GATE_EQUIVALENTS,
    SRAM_GATE_EQUIVALENTS,
    SYSTEM_BRAMS,
    SYSTEM_CELL_AREA,
    area_metrics,
)
from cryptodse.measure.backend import Backend, Figures, Measured
from cryptodse.measure.core_limit import core_alone
from cryptodse.measure.cycle_metrics import CODE_BYTES, RAM_BYTES
from cryptodse.measure.energy_keys import MEMORY_BIT_GE, gates_clocks
from cryptodse.measure.limits import Limits
from cryptodse.measure.netlist_check import netlist_check_of
from cryptodse.measure.technology import AVOID_CELLS, GOAL, LIBERTY, SRAM_WORDS, technology_of
from cryptodse.measure.throughput import OPERATIONS_PER_SECOND, THROUGHPUT_MBPS
from cryptodse.points.point import Point
from cryptodse.soc.verilog import GenerateSubsystem
from cryptodse.stages.stage import Facts, Stage
from cryptodse.synth.targets import TARGET
from cryptodse.synth.yosys import (
    SynthesiseCore,
    SynthesiseCoupling,
    SynthesiseCpu,
    SynthesiseSubsystem,
)

VERILOG = "verilog"
NETLIST_CHECK = "netlist"
_LIBRARY = "library"
# The roles of the parts that are synthesised. Each core has `_CORE` and its slot.
_SUBSYSTEM, _CORE, _COUPLING, _CPU, _GUEST_CPU = "added", "core", "coupling", "cpu", "guest"


class Area(Backend):
    """Synthesises what a design adds, its cores and its coupling alone, and its CPUs."""

    metrics = (
        *(FPGA_AREA.added, ASIC_AREA.added, CELL_AREA, FLIP_FLOPS, INVERTERS, BRAMS, DSPS),
        *(LOGIC_DEPTH, FPGA_AREA.system, ASIC_AREA.system, SYSTEM_CELL_AREA),
        *(FPGA_AREA.core, FPGA_AREA.coupling, ASIC_AREA.core, ASIC_AREA.coupling),
        *(SRAM_GATE_EQUIVALENTS, CLOCK_GATE_EQUIVALENTS, MEMORY_GATE_EQUIVALENTS, SYSTEM_BRAMS),
    )
    parameters = (TARGET, LIBERTY, AVOID_CELLS, GOAL, SRAM_WORDS, MEMORY_BIT_GE)

    def stages(self, point: Point, limits: Limits) -> dict[str, Stage]:
        design = point.design
        stages: dict[str, Stage] = {}
        if design.has_hardware:
            stages[VERILOG] = GenerateSubsystem(design.hardware)
        if not point.target:
            return stages
        technology = technology_of(point.params)
        if technology.library:
            (stages[_LIBRARY],) = technology.library
        if design.has_hardware:
            stages[_SUBSYSTEM] = SynthesiseSubsystem(technology, design.hardware)
            for role, engine in _cores_of(design).items():
                stages[role] = SynthesiseCore(technology, core_alone(engine))
            stages[_COUPLING] = SynthesiseCoupling(technology, design.hardware)
            if check := netlist_check_of(design, technology, point.workload):
                stages[NETLIST_CHECK] = check
        stages[_CPU] = SynthesiseCpu(technology, host_of(design))
        if design.guest:
            stages[_GUEST_CPU] = SynthesiseCpu(technology, GUEST_CPU)
        return stages

    def figures(self, measured: Measured) -> Figures:
        point, design = measured.point, measured.point.design
        area = area_metrics(point.target)
        added_parts, coupling_parts = [], []
        if design.has_hardware:
            added_parts, coupling_parts = [_SUBSYSTEM], [_COUPLING]
        if design.guest:
            added_parts.append(_GUEST_CPU)
            coupling_parts.append(_GUEST_CPU)

        # Each figure, with what is counted for it and in which parts.
        counted = {
            area.added: (area.added, added_parts),
            area.system: (area.added, [*added_parts, _CPU]),
            area.core: (area.added, [*_cores_of(design)]),
            area.coupling: (area.added, coupling_parts),
            FLIP_FLOPS: (FLIP_FLOPS, added_parts),
            LOGIC_DEPTH: (LOGIC_DEPTH, added_parts),
        }
        if area is FPGA_AREA:
            counted |= {blocks: (blocks, added_parts) for blocks in (INVERTERS, BRAMS, DSPS)}
            if measured.facts.get(_CPU, {}).get(BRAMS.name):
                counted[SYSTEM_BRAMS] = (BRAMS, [*added_parts, _CPU])
        else:
            counted[SRAM_GATE_EQUIVALENTS] = (SRAM_GATE_EQUIVALENTS, added_parts)
        if gates_clocks(point.params):
            counted[CLOCK_GATE_EQUIVALENTS] = (CLOCK_GATE_EQUIVALENTS, added_parts)
        if LIBERTY in point.params:
            counted[CELL_AREA] = (CELL_AREA, added_parts)
            counted[SYSTEM_CELL_AREA] = (CELL_AREA, [*added_parts, _CPU])

        # With a part missing, a figure would be too small.
        figures = {
            metric: _total(cost, [_costs_of(part, measured) for part in parts])
            for metric, (cost, parts) in counted.items()
            if all(part in measured.facts for part in parts)
        }
        if area is ASIC_AREA and CODE_BYTES in measured.figures:
            bits = 8 * (measured.figures[CODE_BYTES] + measured.figures[RAM_BYTES])
            figures[MEMORY_GATE_EQUIVALENTS] = bits * point.params[MEMORY_BIT_GE]
        return figures


def _costs_of(part: str, measured: Measured) -> Facts:
    """Those of its netlist, and on an ASIC of its SRAMs and clock gates too."""
    costs, params = measured.facts[part], measured.point.params
    if not (library := measured.facts.get(_LIBRARY)):
        return costs
    nand2 = library["areas"][library["nand2"]]
    srams = costs.get("sram_bits", 0) * params[MEMORY_BIT_GE]
    gates = 0
    if gates_clocks(params):
        gates = _clock_domains(part, measured) * library["clock_gate_area"] / nand2
    return costs | {
        SRAM_GATE_EQUIVALENTS.name: srams,
        CLOCK_GATE_EQUIVALENTS.name: gates,
        ASIC_AREA.added.name: costs.get(ASIC_AREA.added.name, 0) + srams + gates,
        CELL_AREA.name: costs.get(CELL_AREA.name, 0) + (srams + gates) * nand2,
    }


def _clock_domains(part: str, measured: Measured) -> int:
    """Each CPU, each core and the coupling is one, if it has a flip-flop."""
    pieces = [*_cores_of(measured.point.design), _COUPLING] if part == _SUBSYSTEM else [part]
    return sum(FLIP_FLOPS.name in measured.facts.get(piece, {}) for piece in pieces)


def _cores_of(design: Design) -> dict[str, Engine]:
    """The engines that have a core or an instruction unit, by role."""
    engines = enumerate(design.engines)
    return {f"{_CORE} {slot}": each for slot, each in engines if each.coupling.has_hardware}


def _total(cost: Metric, netlists: Sequence[Facts]) -> float:
    """A netlist's facts leave out what it has none of."""
    assert cost.combine
    return cost.combine(each.get(cost.name, 0) for each in netlists) if netlists else 0


class ThroughputPerArea(Backend):
    """Divides the throughput by the added area, and by the whole system's."""

    metrics = (
        *(FPGA_AREA.per_added, ASIC_AREA.per_added, FPGA_AREA.per_system, ASIC_AREA.per_system),
        *FPGA_AREA.rates_per_area(OPERATIONS_PER_SECOND),
        *ASIC_AREA.rates_per_area(OPERATIONS_PER_SECOND),
    )

    def figures(self, measured: Measured) -> Figures:
        return rates_per_area(measured, measured.figures)


def rates_per_area(measured: Measured, rates: Figures) -> Figures:
    """Of the throughput that is among the `rates`."""
    known, area = measured.figures, area_metrics(measured.point.target)
    if THROUGHPUT_MBPS in rates:
        throughput = 1000 * rates[THROUGHPUT_MBPS]  # in kb/s
        per_added, per_system = area.rates_per_area(THROUGHPUT_MBPS)
    elif OPERATIONS_PER_SECOND in rates:
        throughput = rates[OPERATIONS_PER_SECOND]
        per_added, per_system = area.rates_per_area(OPERATIONS_PER_SECOND)
    else:
        return {}
    sizes = {per_added: known.get(area.added), per_system: known.get(area.system)}
    return {metric: throughput / size for metric, size in sizes.items() if size}
