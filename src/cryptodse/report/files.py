"""Write a report's folder. Each file is replaced whole or not at all."""

import os
from collections.abc import Mapping
from pathlib import Path

from cryptodse.errors import UsageError
from cryptodse.report.csv_table import to_csv
from cryptodse.report.page import to_html
from cryptodse.results.model import FILE_NAME, Results

PAGE_NAME = "index.html"


def write_results(folder: Path, results: Results, logs: Mapping[str, Path]) -> None:
    """`logs` says, by point id, where the log of each failure is."""
    for name, source in ((p.log, logs[p.id]) for p in results.points if p.log):
        # Another sweep that retries the stage clears its log.
        text = source.read_text(errors="replace") if source.exists() else "The log is gone.\n"
        write_file(folder / name, text)
    write_file(folder / FILE_NAME, results.to_json())
    write_views(folder, results)


def write_views(folder: Path, results: Results) -> None:
    write_file(folder / "results.csv", to_csv(results))
    write_file(folder / PAGE_NAME, to_html(results))


def write_file(path: Path, text: str) -> None:
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_text(text, encoding="utf-8")
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None
