"""Results as CSV: one row a point, unrounded."""

import csv
import io
from collections.abc import Iterable

from cryptodse.results.model import Results
from cryptodse.results.point import Metrics
from cryptodse.results.settings import value_text


def to_csv(results: Results) -> str:
    params = list(dict.fromkeys(key for point in results.points for key in point.params))
    after = ["baseline_id", "secret_indexed_tables", "routing", "extrapolated", "error"]
    rows: list[Iterable[object]] = [["id", "status", *params, *Metrics.model_fields, *after]]
    for point in results.points:
        routing = point.routing.verdict if point.routing else None
        rows.append(
            [
                *(point.id, point.status),
                *map(point.params.get, params),
                *map(point.figure, Metrics.model_fields),
                *(
                    point.baseline_id,
                    point.secret_indexed_tables,
                    routing,
                    [*point.basis],
                    point.error,
                ),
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
