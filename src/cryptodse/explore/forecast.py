"""What a sweep would have to do, found by only reading the user's sources."""

import contextlib
from dataclasses import dataclass

from cryptodse.config.load import Config
from cryptodse.errors import StageError
from cryptodse.measure.figures import stages_of
from cryptodse.points.point import Point
from cryptodse.registry import BACKENDS
from cryptodse.stages.cache import Cache
from cryptodse.stages.scheduler import graph_of
from cryptodse.stages.stage import Artifact, Stage


@dataclass(frozen=True)
class Forecast:
    """The points that are cached already, and the time that the rest may take."""

    cached: set[Point]
    seconds: float  # of one core, for the whole grid


def forecast(config: Config, cache: Cache | None) -> Forecast:
    """A stage whose input is not cached counts as work, though it may turn out to be there."""
    goals = {
        point: [*stages_of(point, config.limits, BACKENDS).values()] for point in config.points
    }
    found: dict[Stage, Artifact] = {}
    seconds = 0.0
    for stage, needs in graph_of(each for stages in goals.values() for each in stages).items():
        inputs = [found[needed] for needed in needs if needed in found]
        if cache and stage.reads_user_files:
            with contextlib.suppress(StageError):  # which the sweep will report
                cache.get(stage)
        if cache and len(inputs) == len(needs) and (hit := cache.load(cache.entry(stage, inputs))):
            found[stage] = hit
        else:
            seconds += stage.expected_seconds
    return Forecast({p for p, stages in goals.items() if all(s in found for s in stages)}, seconds)
