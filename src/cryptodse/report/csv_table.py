"""Results as CSV: one row a point, unrounded."""

import csv
import io
from collections.abc import Iterable

from cryptodse.results.model import Results
from cryptodse.results.point import Metrics
from cryptodse.results.settings import value_text

# Scripts read columns by position, so these keep their order, and every other metric comes last.
_FIRST_METRICS = """
    cycles speedup throughput_mbps messages_per_second luts gate_equivalents cell_area ffs
    logic_depth fmax_mhz routed_throughput_mbps kbps_per_lut kbps_per_ge system_luts
    system_gate_equivalents system_cell_area kbps_per_system_lut kbps_per_system_ge core_luts
    coupling_luts core_gate_equivalents coupling_gate_equivalents inverters brams dsps
    cycles_per_byte driver_cycles movement_cycles waiting_cycles overhead_cycles os_cycles
    assumed_cycles utilisation_percent limit_percent min_cycles max_cycles primitive_cycles
    primitive_speedup context_switches break_even_bytes code_bytes ram_bytes
""".split()  # noqa: SIM905


def to_csv(results: Results) -> str:
    params = list(dict.fromkeys(key for point in results.points for key in point.params))
    after = ["baseline_id", "secret_indexed_tables", "routing", "extrapolated", "error"]
    last = [name for name in Metrics.model_fields if name not in _FIRST_METRICS]
    rows: list[Iterable[object]] = [
        ["id", "status", *params, *_FIRST_METRICS, *after, *last, "clock"]
    ]
    for point in results.points:
        routing = point.routing.verdict if point.routing else None
        rows.append(
            [
                *(point.id, point.status),
                *map(point.params.get, params),
                *map(point.figure, _FIRST_METRICS),
                *(
                    point.baseline_id,
                    point.secret_indexed_tables,
                    routing,
                    [*point.basis],
                    point.error,
                ),
                *map(point.figure, last),
                point.clock_verdict,
            ]
        )
    return csv_text(rows)


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: object) -> str:
    text = "" if value is None else value_text(value).replace("\r", " ")
    # A spreadsheet would run such text as a formula.
    is_text = isinstance(value, str | list)
    return f"'{text}" if is_text and text.lstrip().startswith((*"=+-@",)) else text
