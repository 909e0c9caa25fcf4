"""Write a report's folder. Each file is replaced whole or not at all."""

import os
from collections.abc import Callable
from pathlib import Path

from cryptodse.errors import UsageError
from cryptodse.files import printable
from cryptodse.report import ownership
from cryptodse.report.csv_table import to_csv
from cryptodse.report.page import to_html
from cryptodse.results.model import FILE_NAME, Results, load_results

PAGE_NAME = "index.html"
STOPPED_FOLDER = "stopped"
LAST_GOOD_FOLDER = "last-good"

_VIEWS = {"results.csv": ownership.CSV, PAGE_NAME: ownership.PAGE}


def check_results_folder(folder: Path) -> None:
    """Raise if a sweep might replace a file there that is not ours."""
    for place in (folder, folder / STOPPED_FOLDER):
        for name, kind in (_VIEWS | {FILE_NAME: ownership.RESULTS}).items():
            ownership.check_replaceable(place / name, kind)
    ownership.check_replaceable(folder / LAST_GOOD_FOLDER / FILE_NAME, ownership.RESULTS)


def write_results(folder: Path, results: Results, log_of: Callable[[str], str]) -> Path:
    """`log_of` takes a point's id. Returns where the results went, which depends on what is there.

    A stopped sweep leaves earlier results in place. One with failures replaces them, so that
    nobody takes old figures for new, but first puts good ones aside.
    """
    check_results_folder(folder)
    earlier = folder / FILE_NAME
    if earlier.exists() and not results.is_good:
        try:
            previous = load_results(earlier)
        except UsageError:  # perhaps a later release's
            previous = None
        if not results.complete and (previous is None or previous.complete):
            folder /= STOPPED_FOLDER
        elif previous is None or previous.is_good:
            write_file(folder / LAST_GOOD_FOLDER / FILE_NAME, earlier.read_text(errors="replace"))
    for point in results.points:
        if point.log:
            write_file(folder / point.log, log_of(point.id))
    write_file(folder / FILE_NAME, _with_relative_places(results, folder).to_json())
    write_views(folder, results)
    return folder


def write_first_page(folder: Path, results: Results) -> Path | None:
    """Of the cycles alone. Earlier results keep their page, since the sweep may yet be stopped."""
    if (folder / FILE_NAME).exists():
        return None
    ownership.check_replaceable(folder / PAGE_NAME, ownership.PAGE)
    write_file(folder / PAGE_NAME, to_html(results, is_before_synthesis=True))
    return folder / PAGE_NAME


def _with_relative_places(results: Results, folder: Path) -> Results:
    """The user's files can then be found whether the results move with them or without."""
    files = {
        name: [
            printable(os.path.relpath(_in_real_folder(places[-1]), folder.resolve())),
            places[-1],
        ]
        for name, places in results.files.items()
    }
    return results.model_copy(update={"files": files})


def _in_real_folder(place: str) -> Path:
    """A config that is a link still finds its sources beside the link."""
    return Path(place).parent.resolve() / Path(place).name


def write_views(folder: Path, results: Results) -> None:
    for name, kind in _VIEWS.items():
        ownership.check_replaceable(folder / name, kind, "folder")
    write_file(folder / "results.csv", to_csv(results))
    write_file(folder / PAGE_NAME, to_html(results))


def write_file(path: Path, contents: str | bytes) -> None:
    data = contents.encode(errors="replace") if isinstance(contents, str) else contents
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())  # some file systems report a full disk only now
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None
