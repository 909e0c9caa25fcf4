"""The metrics that synthesis gives, and the part that each plays on each kind of target."""

from dataclasses import dataclass, replace

from cryptodse.interfaces.metrics import Metric, Source
from cryptodse.measure.technology import FOR_ASIC, is_asic, is_fpga
from cryptodse.measure.throughput import OPERATIONS_PER_SECOND, rate
from cryptodse.synth.targets import TARGET, TARGETS

SYNTHESIS = Source("a synthesis.target", lambda params: params[TARGET] in TARGETS)
FPGA = Source("an FPGA as synthesis.target", is_fpga)
ASIC = Source(FOR_ASIC, is_asic)


def _count(name: str, title: str, unit: str, source: Source) -> Metric:
    return Metric(
        name=name, title=title, unit=unit, source=source, scaling="fixed", decimals=0, combine=sum
    )


def _area(name: str, title: str, unit: str, source: Source) -> Metric:
    return replace(_count(name, title, unit, source), noisy=True)


def _hard_blocks(name: str, title: str) -> Metric:
    return replace(
        _count(name, title, title, FPGA),
        gated=True,
        is_resource=True,
        shown="always",
        shown_if=lambda params, value: value > 0,
    )


@dataclass(frozen=True)
class AreaMetrics:
    """The metrics that give the area, and the throughput for it, on one kind of target."""

    added: Metric
    system: Metric
    core: Metric
    coupling: Metric
    per_added: Metric
    per_system: Metric
    operations_per_added: Metric
    operations_per_system: Metric

    def rates_per_area(self, throughput: Metric) -> tuple[Metric, Metric]:
        """That throughput over the added area, and over the system's."""
        if throughput is OPERATIONS_PER_SECOND:
            return self.operations_per_added, self.operations_per_system
        return self.per_added, self.per_system


FPGA_AREA = AreaMetrics(
    added=replace(_area("luts", "Added LUTs", "LUTs", FPGA), gated=True, shown="always"),
    system=_area("system_luts", "System LUTs", "LUTs", FPGA),
    core=_area("core_luts", "Core alone", "LUTs", FPGA),
    coupling=_area("coupling_luts", "Coupling alone", "LUTs", FPGA),
    per_added=rate("kbps_per_lut", "kb/s per added LUT", "", FPGA),
    per_system=rate("kbps_per_system_lut", "kb/s per system LUT", "", FPGA),
    operations_per_added=rate("operations_per_second_per_lut", "op/s per added LUT", "", FPGA),
    operations_per_system=rate(
        "operations_per_second_per_system_lut", "op/s per system LUT", "", FPGA
    ),
)
ASIC_AREA = AreaMetrics(
    added=replace(
        _area("gate_equivalents", "Added area", "GE", ASIC),
        gated=True,
        shown="always",
        short_heading="Added\nGE",
    ),
    system=_area("system_gate_equivalents", "System area", "GE", ASIC),
    core=_area("core_gate_equivalents", "Core alone", "GE", ASIC),
    coupling=_area("coupling_gate_equivalents", "Coupling alone", "GE", ASIC),
    per_added=rate("kbps_per_ge", "kb/s per added GE", "", ASIC),
    per_system=rate("kbps_per_system_ge", "kb/s per system GE", "", ASIC),
    operations_per_added=rate("operations_per_second_per_ge", "op/s per added GE", "", ASIC),
    operations_per_system=rate(
        "operations_per_second_per_system_ge", "op/s per system GE", "", ASIC
    ),
)
CELL_AREA = replace(_area("cell_area", "Added cell area", "library units", ASIC), decimals=3)
SYSTEM_CELL_AREA = replace(CELL_AREA, name="system_cell_area", title="System cell area")

# Both lie within the added area, though synthesis does not give them.
SRAM_GATE_EQUIVALENTS = replace(
    _area("sram_gate_equivalents", "Assumed area of SRAMs", "GE", ASIC),
    is_estimate=True,
    shown="always",
    shown_if=lambda params, value: value > 0,
    short_heading="Assumed\nSRAM GE",
)
CLOCK_GATE_EQUIVALENTS = _area("clock_gate_equivalents", "Area of clock gates", "GE", ASIC)
# This lies within no other area.
MEMORY_GATE_EQUIVALENTS = replace(
    _area("memory_gate_equivalents", "Assumed area of code and RAM", "GE", ASIC), is_estimate=True
)

FLIP_FLOPS = replace(_count("ffs", "Added FFs", "FFs", SYNTHESIS), gated=True)
INVERTERS = _area("inverters", "Inverters", "inverters", FPGA)
BRAMS = _hard_blocks("brams", "BRAMs")
# Only an FPGA without LUT RAM puts a CPU's caches there.
SYSTEM_BRAMS = replace(
    _count("system_brams", "System BRAMs", "BRAMs", FPGA),
    shown="page",
    shown_if=lambda params, value: value > 0,
)
DSPS = _hard_blocks("dsps", "DSPs")
LOGIC_DEPTH = replace(
    _count("logic_depth", "Logic depth", "levels", SYNTHESIS),
    combine=max,
    gated=True,
    shown="page",
    short_heading="Logic\ndepth",
)


def area_metrics(target: str | None) -> AreaMetrics:
    """Without synthesis, software still has its 0 LUTs."""
    return ASIC_AREA if target in TARGETS and not TARGETS[target].is_fpga else FPGA_AREA
