"""The figures of a point: their names and units, and which way is better."""

from dataclasses import dataclass
from typing import Literal

# Tool versions, flags and seeds move area and frequency by about this share.
SYNTHESIS_NOISE = 0.05

Source = Literal["simulation", "synthesis", "fpga", "asic", "routing"]


@dataclass(frozen=True)
class Metric:
    """`source` is what must have run for a point to have it. A `noisy` one ties within noise."""

    name: str
    title: str
    unit: str
    source: Source = "simulation"
    higher_is_better: bool = False
    noisy: bool = False
    from_cycles: bool = False

    @property
    def heading(self) -> str:
        said = self.unit.lower() in ("", *self.title.lower().split())
        return self.title if said else f"{self.title} ({self.unit})"

    @property
    def phrase(self) -> str:
        """For a sentence, with `{}` in the place of the number."""
        title = self.title if self.title[1].isupper() else self.title[0].lower() + self.title[1:]
        if self.heading == self.title:
            return f"{{}} {title}"
        if self.unit == "bytes":
            return f"{{}} bytes of {title}"
        return f"{{}}{'' if self.unit in 'x%' else ' '}{self.unit} {title}"

    def cost(self, value: float) -> float:
        """Lower is better."""
        return -value if self.higher_is_better else value


def _area(name: str, title: str, unit: str, source: Source) -> Metric:
    return Metric(name, title, unit, source, noisy=True)


def _rate(name: str, title: str, unit: str, source: Source = "simulation") -> Metric:
    noisy, from_cycles = source != "simulation", name != "fmax_mhz"
    return Metric(name, title, unit, source, True, noisy, from_cycles)


def _cycles(name: str, title: str) -> Metric:
    return Metric(name, title, "cycles", from_cycles=True)


METRICS = {
    metric.name: metric
    for metric in (
        _cycles("cycles", "Cycles"),
        _rate("speedup", "Speed-up", "x"),
        _rate("throughput_mbps", "Throughput", "Mb/s"),
        _rate("messages_per_second", "Messages/s", ""),
        _area("luts", "Added LUTs", "LUTs", "fpga"),
        _area("gate_equivalents", "Added area", "GE", "asic"),
        _area("cell_area", "Added cell area", "library units", "asic"),
        Metric("ffs", "Added FFs", "FFs", "synthesis"),
        Metric("logic_depth", "Logic depth", "levels", "synthesis"),
        _rate("fmax_mhz", "Routed fmax", "MHz", "routing"),
        _rate("routed_throughput_mbps", "Throughput at fmax", "Mb/s", "routing"),
        _rate("kbps_per_lut", "kb/s per added LUT", "", "fpga"),
        _rate("kbps_per_ge", "kb/s per added GE", "", "asic"),
        _area("system_luts", "System LUTs", "LUTs", "fpga"),
        _area("system_gate_equivalents", "System area", "GE", "asic"),
        _area("system_cell_area", "System cell area", "library units", "asic"),
        _rate("kbps_per_system_lut", "kb/s per system LUT", "", "fpga"),
        _rate("kbps_per_system_ge", "kb/s per system GE", "", "asic"),
        _area("core_luts", "Core alone", "LUTs", "fpga"),
        _area("coupling_luts", "Coupling alone", "LUTs", "fpga"),
        _area("core_gate_equivalents", "Core alone", "GE", "asic"),
        _area("coupling_gate_equivalents", "Coupling alone", "GE", "asic"),
        _area("inverters", "Inverters", "inverters", "fpga"),
        Metric("brams", "BRAMs", "BRAMs", "fpga"),
        Metric("dsps", "DSPs", "DSPs", "fpga"),
        _cycles("cycles_per_byte", "Cycles per byte"),
        _cycles("driver_cycles", "Driver or software"),
        _cycles("movement_cycles", "Data movement"),
        _cycles("waiting_cycles", "Waiting for the engine"),
        _cycles("overhead_cycles", "Call overhead"),
        _cycles("os_cycles", "OS, within the overhead"),
        _cycles("assumed_cycles", "Assumed, within the OS"),
        _rate("utilisation_percent", "Engine utilisation", "%"),
        _rate("limit_percent", "Share of the core's limit", "%"),
        _cycles("min_cycles", "Fewest cycles"),
        _cycles("max_cycles", "Most cycles"),
        _cycles("primitive_cycles", "Cycles in the primitives"),
        _rate("primitive_speedup", "Speed-up of the primitives", "x"),
        Metric("context_switches", "Context switches", ""),
        Metric("break_even_bytes", "Break-even", "bytes"),
        Metric("code_bytes", "Code", "bytes"),
        Metric("ram_bytes", "RAM", "bytes"),
    )
}
# A paper may give a part of the cycles as a percentage.
SHARES = {
    f"{part}_percent": f"{part}_cycles"
    for part in ("driver", "movement", "waiting", "overhead", "os")
}


@dataclass(frozen=True)
class AreaMetrics:
    """The metrics that play each part on one kind of target."""

    added: str
    per_added: str
    per_system: str

    def of(self, part: Literal["system", "core", "coupling"]) -> str:
        return f"{part}_{self.added}"


FPGA_AREA = AreaMetrics("luts", "kbps_per_lut", "kbps_per_system_lut")
ASIC_AREA = AreaMetrics("gate_equivalents", "kbps_per_ge", "kbps_per_system_ge")


@dataclass(frozen=True)
class Constraint:
    metric: str
    bound: Literal["min", "max"]
    limit: int | float

    def miss(self, value: float) -> float:
        """How far `value` is beyond the limit, as a share of it. Not above 0 if it is within."""
        excess = value - self.limit if self.bound == "max" else self.limit - value
        return excess / (self.limit or 1)
