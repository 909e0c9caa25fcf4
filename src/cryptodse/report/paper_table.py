"""One table for a paper, as CSV, Markdown or LaTeX, with a footnote on how it was measured."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from cryptodse.errors import UsageError, suggest
from cryptodse.registry import METRICS
from cryptodse.report.csv_table import csv_text
from cryptodse.report.labels import cell_text, group_title, labels_by_id
from cryptodse.report.notes import (
    EXTRAPOLATED,
    conditions_note,
    main_metrics,
    marks_by_id,
    provenance,
)
from cryptodse.results.groups import group_points
from cryptodse.results.model import Results
from cryptodse.results.settings import value_text

_NAMES = {"workload": "Workload", "design": "Design", "id": "Point", "status": "Status"}
_TEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    # After `\\`, these would be read as its options.
    "[": "{[}",
    "*": "{*}",
}


@dataclass(frozen=True)
class _Table:
    """`rows` holds each cell unrounded and as text."""

    title: str
    columns: Sequence[str]
    rows: list[list[tuple[object, str]]]
    extrapolated: list[list[str]]  # each row's columns that are
    footnote: list[str]

    def lines(self, escape: Callable[[str], str]) -> list[list[str]]:
        headings = [METRICS[c].heading if c in METRICS else _NAMES.get(c, c) for c in self.columns]
        texts = [headings, *([text for _, text in row] for row in self.rows)]
        return [[escape(text) for text in row] for row in texts]


def paper_table(results: Results, form: str, columns: Sequence[str] | None) -> str:
    return FORMATS[form](_gather(results, columns))


def _gather(results: Results, columns: Sequence[str] | None) -> _Table:
    groups = group_points(results.points)
    params = dict.fromkeys(key for point in results.points for key in point.params)
    known = [*_NAMES, *METRICS, *params]
    for column in columns or ():
        if column not in known:
            raise UsageError(f"--columns: there is no column '{column}'. {suggest(column, known)}")
    columns = columns or ["workload", "design", *main_metrics(groups)]

    labels, rows, used = labels_by_id(results.points), [], {}
    for group in groups:
        marks = marks_by_id(group)
        for point in group.points:
            symbols = [mark.symbol for mark in marks[point.id]]
            used |= dict.fromkeys(marks[point.id])
            named = {"workload": group_title(group), "id": point.id, "status": point.status}
            named |= point.params | {"design": " ".join([labels[point.id], *symbols])}
            rows.append(
                [
                    (point.figure(column), cell_text(point, column))
                    if column in METRICS
                    else (named.get(column), value_text(named.get(column, "-")))
                    for column in columns
                ]
            )
    legend = [f"{m.symbol} {m.meaning}" for m in used if "design" in columns or m is EXTRAPOLATED]
    footnote = [conditions_note(results.points), *legend, *provenance(results)]
    guessed = [[c for c in columns if c in p.basis] for group in groups for p in group.points]
    return _Table(results.name, columns, rows, guessed, [_one_line(note) for note in footnote])


def _csv(table: _Table) -> str:
    lines: list[list[object]] = [[*table.columns], *([v for v, _ in row] for row in table.rows)]
    if any(table.extrapolated):  # a number has no room for a mark
        for line, names in zip(lines, ["extrapolated", *table.extrapolated], strict=True):
            line.append(names)
    return csv_text([*lines, *(["#", note] for note in table.footnote)])


def _markdown(table: _Table) -> str:
    def escape(text: str) -> str:
        return re.sub(r"([\\`*_\[\]<>|&~$#!])", r"\\\1", _one_line(text))

    headings, *rows = table.lines(escape)
    rule = ["--:" if column in METRICS else ":--" for column in table.columns]
    lines = [f"| {' | '.join(cells)} |" for cells in (headings, rule, *rows)]
    return "\n".join([*lines, "", *(f"- {escape(note)}" for note in table.footnote), ""])


def _latex(table: _Table) -> str:
    def escape(text: str) -> str:
        escaped = "".join(_TEX.get(character, character) for character in _one_line(text))
        return re.sub(r"-(?=-)", "-{}", escaped)  # or a flag's dashes would join

    headings, *rows = (f"    {' & '.join(cells)} \\\\" for cells in table.lines(escape))
    alignment = "".join("r" if column in METRICS else "l" for column in table.columns)
    sentences = (escape(note.removesuffix(".") + ".") for note in table.footnote)
    lines = [
        r"\begin{table}",
        r"  \centering\small",
        rf"  \caption{{{escape(table.title)}}}",
        rf"  \begin{{tabular}}{{{alignment}}}",
        *(r"    \hline", headings, r"    \hline", *rows, r"    \hline"),
        r"  \end{tabular}",
        r"  \par\smallskip\raggedright\footnotesize",
        *(f"  {sentence}" for sentence in sentences),
        r"\end{table}",
    ]
    return "\n".join([*lines, ""])


def _one_line(text: str) -> str:
    return re.sub(r"[\s\x00-\x1f\x7f]+", " ", text)


FORMATS = {"csv": _csv, "md": _markdown, "tex": _latex}
