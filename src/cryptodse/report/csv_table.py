"""Results as CSV: one row a point, unrounded."""

import csv
import io

from cryptodse.results.groups import value_text
from cryptodse.results.model import Metrics, Results


def to_csv(results: Results) -> str:
    params = list(dict.fromkeys(key for point in results.points for key in point.params))
    fields = [
        "id",
        "status",
        *params,
        *Metrics.model_fields,
        "baseline_id",
        "secret_indexed_tables",
        "error",
    ]
    text = io.StringIO()
    writer = csv.DictWriter(text, fields, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    for point in results.points:
        row = point.model_dump() | point.params | point.metrics.model_dump()
        writer.writerow({key: _cell(value) for key, value in row.items() if key in fields})
    return text.getvalue()


def _cell(value: object) -> str:
    text = "" if value is None else value_text(value)
    # A spreadsheet would run such text as a formula.
    return f"'{text}" if isinstance(value, str) and text.startswith((*"=+-@\t\r",)) else text
