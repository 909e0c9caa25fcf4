"""`compare`: sweeps against the first of them."""

import re
from pathlib import Path
from typing import Annotated

import typer

from cryptodse.cli.output import results_console
from cryptodse.errors import UsageError
from cryptodse.files import printable
from cryptodse.report import ownership
from cryptodse.report.comparison import Compared, comparison_page, print_comparison
from cryptodse.report.files import write_file
from cryptodse.results.comparison import Comparison
from cryptodse.results.model import Results, load_results, results_path


def compare(
    places: Annotated[
        list[Path], typer.Argument(metavar="DIR DIR...", help="Folders, or results files.")
    ],
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write this HTML page.")] = None,
    fail_on_regression: Annotated[
        str | None,
        typer.Option(metavar="PERCENT", help="Exit 1 if a figure is worse by more, such as 2%."),
    ] = None,
) -> None:
    if len(places) < 2:
        raise UsageError("compare needs two sweeps or more")
    tolerance = None if fail_on_regression is None else _share(fail_on_regression)
    if out and out.resolve() in [results_path(place).resolve() for place in places]:
        raise UsageError(f"--out: {out} is an input, which would be overwritten")
    if out:
        ownership.check_replaceable(out, ownership.PAGE)
    sweeps: dict[str, Results] = {}
    for number, place in enumerate(places, 1):
        name = printable(str(place))
        sweeps[f"{name} ({number})" if name in sweeps else name] = load_results(place)
    for name, results in sweeps.items():
        if tolerance is not None and not results.complete:
            raise UsageError(f"{name} is from a sweep that was stopped, so it cannot pass a gate")
    first, *others = sweeps
    all_compared = [
        Compared(first, other, Comparison(sweeps[first], sweeps[other]), tolerance)
        for other in others
    ]
    for compared in all_compared:
        print_comparison(results_console(), compared)
    if out:
        write_file(out, comparison_page(sweeps, all_compared))
        print(f"Report: {out}")
    for compared in all_compared:
        if tolerance is not None and not compared.comparison.pairs:
            raise UsageError(
                f"no point of {compared.after} matches {first}, so nothing was checked"
            )
    if any(compared.regressions for compared in all_compared):
        raise typer.Exit(1)


def _share(text: str) -> float:
    """A bare 0.02 could mean two things, so a fraction needs its sign."""
    match = re.fullmatch(r"(\d{0,9}\.?\d{1,9})\s*%|(\d{1,9})", text.strip())
    if not match:
        raise UsageError(f"--fail-on-regression: '{text}' is not a percentage, such as 2% or 0.5%")
    return float(match[1] or match[2]) / 100
