"""The grids that searches are judged on. Delete the CSV file of one to measure it again."""

import csv
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cryptodse
from cryptodse.config.load import Config
from cryptodse.points.point import Point
from cryptodse.results.point import Metrics, PointResult

_FIGURES = ("cycles", "luts", "dsps", "brams")
_CHECKED = 6

Figures = dict[str, float]


@dataclass(frozen=True)
class Grid:
    """A space, and the figures of each of its points by id."""

    config: Config
    results: dict[str, PointResult]


def one_engine() -> Grid:
    """Every point is measured."""
    config = cryptodse.load_config(Path(__file__).with_name("search_space.yaml"))
    return _grid(config, _measured(config, config.listed, "search_space.csv"))


def four_engines() -> tuple[Grid, Figures]:
    """An estimate, as thousands of syntheses would take days, with its worst error in each figure.

    Each form of each engine is measured beside software for the others, and a point is the sum of
    what its engines change. Some points that are drawn at random are measured to check that.
    """
    config = cryptodse.load_config(Path(__file__).with_name("search_engines.yaml"))
    forms = {point: _forms_of(point) for point in config.listed}
    software = config.listed[0]
    changes = {point: own - forms[software] for point, own in forms.items()}
    alone = {form: point for point, own in changes.items() if len(own) == 1 for form in own}
    checked = random.Random(0).sample([p for p in config.listed if len(changes[p]) > 1], _CHECKED)
    measured = _measured(config, [software, *alone.values(), *checked], "search_engines.csv")

    def total(point: Point, name: str) -> float:
        base = measured[software.id][name]
        return base + sum(measured[alone[form].id][name] - base for form in changes[point])

    summed = {point.id: {name: total(point, name) for name in _FIGURES} for point in config.listed}
    errors = {
        name: max(abs(summed[point.id][name] / measured[point.id][name] - 1) for point in checked)
        for name in ("cycles", "luts")
    }
    return _grid(config, summed), errors


def _forms_of(point: Point) -> set[frozenset[tuple[str, object]]]:
    """The settings of each engine."""
    settings = [(key, value) for key, value in point.params.items() if key.startswith("engines.")]
    prefixes = {slot.prefix for slot in point.layout.slots}
    return {frozenset(each for each in settings if each[0].startswith(p)) for p in prefixes}


def _measured(config: Config, points: Sequence[Point], name: str) -> dict[str, Figures]:
    kept = Path(__file__).with_name(name)
    if not kept.exists():
        results = cryptodse.sweep(replace(config, listed=tuple(points)))
        if errors := [each.error for each in results.points if each.error]:
            raise RuntimeError(errors)
        rows = [(each.id, *map(each.figure, _FIGURES)) for each in results.points]
        with kept.open("w", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows([("id", *_FIGURES), *rows])
    stored = csv.DictReader(kept.read_text().splitlines())
    return {row["id"]: {name: float(row[name]) for name in _FIGURES} for row in stored}


def _grid(config: Config, figures: dict[str, Figures]) -> Grid:
    return Grid(
        config,
        {
            key: PointResult(id=key, status="ok", params={}, metrics=Metrics(**own))
            for key, own in figures.items()
        },
    )
