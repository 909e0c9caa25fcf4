"""Options that several commands share, and the single point that they describe."""

from pathlib import Path
from typing import Annotated

import typer

from cryptodse.config.document import Section, from_option, from_set_options
from cryptodse.config.keys import algorithm_key
from cryptodse.config.values import single
from cryptodse.errors import UsageError, suggest
from cryptodse.interfaces import algorithm as algorithms
from cryptodse.registry import Registry
from cryptodse.toolchain.folders import make_writable

Algorithm = Annotated[str | None, typer.Argument(metavar="ALGORITHM", help="See `cryptodse list`.")]
Coupling = Annotated[
    str | None, typer.Option("--coupling", metavar="C", help="See `cryptodse list`.")
]
Assignments = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Override a key wherever it applies."),
]
FromResults = Annotated[
    Path | None, typer.Option("--from", metavar="DIR", help="Take a design from these results.")
]
Waves = Annotated[Path | None, typer.Option("--waves", metavar="FILE", help="Write a VCD file.")]
Jobs = Annotated[
    int | None, typer.Option("--jobs", "-j", min=1, help="Default: as cores and memory allow.")
]
PointId = Annotated[str | None, typer.Option("--point", metavar="ID", help="That design's id.")]


def point_settings(
    algorithm: str | None,
    coupling: str | None,
    assignments: list[str] | None,
    results: Path | None,
    point_id: str | None,
) -> Section:
    settings = _stored_settings(results, point_id)
    if algorithm is not None:
        settings["workload.algorithm"] = from_option("workload.algorithm", algorithm, "ALGORITHM")
    if coupling is not None:
        settings["coupling"] = from_option("coupling", coupling, "--coupling")
    settings |= from_set_options(assignments or [])
    if "workload.algorithm" not in settings:
        raise UsageError("ALGORITHM is missing; `cryptodse list` shows the choices")
    return settings


def named_algorithm(settings: Section, known: Registry) -> algorithms.Algorithm:
    name = single(algorithm_key(known), settings["workload.algorithm"])
    return known.algorithms[str(name)][1]


def _stored_settings(results: Path | None, point_id: str | None) -> Section:
    if results is None and point_id is None:
        return {}
    if results is None or point_id is None:
        raise UsageError("--from DIR and --point ID go together")
    from cryptodse.results.labels import value_text
    from cryptodse.results.model import load_results

    points = {point.id: point for point in load_results(results).points}
    if point_id not in points:
        raise UsageError(f"{results} has no point {point_id}. {suggest(point_id, points)[:400]}")
    return {
        key: from_option(
            key, ",".join(value) if isinstance(value, list) else value_text(value), str(results)
        )
        for key, value in points[point_id].params.items()
    }


def check_waves(waves: Path, input_file: Path | None) -> None:
    if waves.is_dir():
        raise UsageError(f"--waves: {waves} is a folder; name a file, such as {waves / 'run.vcd'}")
    if waves.suffix == ".fst":
        raise UsageError(f"--waves: the format is VCD, so name it {waves.with_suffix('.vcd')}")
    if input_file and waves.resolve() == input_file.resolve():
        raise UsageError(f"--waves: {waves} is the input, which would be overwritten")
    make_writable(waves.parent, "--waves")
