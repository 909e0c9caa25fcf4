"""How each metric is titled and rounded, wherever people read it."""

import math
from dataclasses import dataclass

from cryptodse.results.groups import value_text
from cryptodse.results.model import PointResult

SECRET_TABLES = "Indexes tables by secret data, which leaks through timing on a CPU with a cache."


@dataclass(frozen=True)
class Column:
    metric: str
    title: str
    suffix: str = ""

    def value(self, point: PointResult) -> float | None:
        return getattr(point.metrics, self.metric)

    def text(self, point: PointResult) -> str:
        value = self.value(point)
        return "-" if value is None else number_text(value) + self.suffix


COLUMNS = {
    column.metric: column
    for column in (
        Column("cycles", "Cycles"),
        Column("speedup", "Speed-up", "x"),
        Column("throughput_mbps", "Mb/s"),
        Column("messages_per_second", "Messages/s"),
        Column("luts", "Added LUTs"),
        Column("ffs", "Added FFs"),
        Column("kbps_per_lut", "kb/s per added LUT"),
        Column("system_luts", "System LUTs"),
        Column("kbps_per_system_lut", "kb/s per system LUT"),
        Column("inverters", "Inverters"),
        Column("brams", "BRAM18"),
        Column("dsps", "DSPs"),
        Column("code_bytes", "Code bytes"),
        Column("ram_bytes", "RAM bytes"),
    )
}


def number_text(value: float) -> str:
    """Counts in full, ratios to three significant digits."""
    if isinstance(value, int) or value == 0:
        return f"{value:,.0f}"
    return f"{value:,.{max(0, 2 - math.floor(math.log10(abs(value))))}f}"


def conditions_note(points: list[PointResult]) -> str:
    """What the figures of these points rest on, as far as the points agree on it."""

    def shared(key: str) -> str | None:
        values = {value_text(p.params[key]) for p in points if key in p.params}
        return values.pop() if len(values) == 1 else None

    notes = []
    if (isa := shared("system.isa")) is not None:
        notes.append(f"CV32E40X, {isa}.")
    if (waits := shared("system.wait_states")) is not None:
        notes.append(f"Wait states: {waits}.")
    clock = shared("system.clock_mhz")
    notes.append(f"Mb/s at an assumed {f'{clock} MHz' if clock else 'clock'}.")
    if (held := shared("core.algorithms")) is not None:
        notes.append(f"Cores hold {held.replace('+', ', ')}.")
    return " ".join(notes)
