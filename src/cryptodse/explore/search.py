"""Choose which points to measure, when a budget does not cover them all."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import optuna

from cryptodse.config.goals import Goals
from cryptodse.config.settings import Search
from cryptodse.measure.area_metrics import FPGA, area_metrics
from cryptodse.measure.cycle_metrics import CODE_BYTES
from cryptodse.measure.throughput import duration_metric
from cryptodse.points.point import Point
from cryptodse.registry import METRICS, RESOURCES
from cryptodse.results.point import PointResult
from cryptodse.results.settings import is_of_workload

_RETRIES = 30
_INFEASIBLE = 1e30


def searches_for(points: Sequence[Point], search: Search, goals: Goals) -> list["Searcher"]:
    """One for each workload and target, as only their points compete. They share the budget."""
    spaces: dict[object, list[Point]] = {}
    for point in points:
        shared = tuple(item for item in point.params.items() if is_of_workload(item[0]))
        spaces.setdefault(shared, []).append(point)
    assert search.budget
    searchers, left = [], search.budget
    for index, space in enumerate(sorted(spaces.values(), key=len)):
        budget = min(len(space), left // (len(spaces) - index))
        left -= budget
        kind = _Genetic if search.strategy == "nsga2" else _Random
        searchers.append(kind(space, budget, search.seed, goals))
    return searchers


class Searcher(ABC):
    """Proposes each point at most once. What it proposes depends only on the seed and on what it
    has heard, so a repeated search retraces its steps through the cache."""

    def __init__(self, space: Sequence[Point], budget: int, seed: int, goals: Goals) -> None:
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        self._space, self._left, self._seed, self._goals = space, budget, seed, goals

    @abstractmethod
    def propose(self) -> list[Point]:
        """The next points to measure; none once the budget is spent."""

    def hear(self, results: Sequence[PointResult]) -> None:  # noqa: B027
        """The results of the points last proposed."""


class _Random(Searcher):
    def propose(self) -> list[Point]:
        study = optuna.create_study(sampler=optuna.samplers.RandomSampler(self._seed))
        unseen, count, self._left = list(self._space), self._left, 0
        return [
            unseen.pop(study.ask().suggest_int("point", 0, len(unseen) - 1)) for _ in range(count)
        ]


class _Genetic(Searcher):
    """NSGA-II, with a gene for each axis. A numeric gene is a place among the axis's values."""

    def __init__(self, space: Sequence[Point], budget: int, seed: int, goals: Goals) -> None:
        super().__init__(space, budget, seed, goals)
        values: dict[str, dict[Any, None]] = {}
        for point in space:
            for key, value in point.params.items():
                values.setdefault(key, {})[value] = None
        self._ordered = {k for k, v in values.items() if all(type(x) in (int, float) for x in v)}
        axes = {
            k: sorted(v) if k in self._ordered else [*v] for k, v in values.items() if len(v) > 1
        }
        self._sizes = {key: len(axis) for key, axis in axes.items()}
        self._genes = {
            point: {k: axis.index(point.params[k]) for k, axis in axes.items() if k in point.params}
            for point in space
        }
        self._seen: set[Point] = set()
        self._population = max(4, round(math.sqrt(budget)))
        self._objectives = _objectives(space[0], goals)
        # The most that any design has used of each resource that joins the objectives.
        self._most_used = dict.fromkeys(_resources(self._objectives), 0.0)
        sampler = optuna.samplers.NSGAIISampler(population_size=self._population, seed=seed)
        count = len(self._objectives) + len(self._most_used)
        directions = [optuna.study.StudyDirection.MINIMIZE] * count
        self._study = optuna.create_study(sampler=sampler, directions=directions)
        self._asked: list[optuna.Trial] = []

    def propose(self) -> list[Point]:
        count = min(self._population, self._left)
        self._left -= count
        return [self._ask() for _ in range(count)]

    def hear(self, results: Sequence[PointResult]) -> None:
        for trial, result in zip(self._asked, results, strict=True):
            self._study.tell(trial, self._costs(result))
        self._asked = []

    def _ask(self) -> Point:
        """Children that repeat a point are dropped; in the end, the nearest new one stands in."""
        tries = 0
        while True:
            trial = self._study.ask()
            genes = {key: self._suggest(trial, key) for key in self._sizes}
            point = self._nearest(genes, self._space)
            if point not in self._seen:
                self._seen.add(point)
                self._asked.append(trial)
                return point
            self._study.tell(trial, state=optuna.trial.TrialState.PRUNED)
            if (tries := tries + 1) >= _RETRIES:
                unseen = [each for each in self._space if each not in self._seen]
                self._study.enqueue_trial(genes | self._genes[self._nearest(genes, unseen)])

    def _suggest(self, trial: optuna.Trial, key: str) -> int:
        if key in self._ordered:
            return trial.suggest_int(key, 0, self._sizes[key] - 1)
        return trial.suggest_categorical(key, range(self._sizes[key]))

    def _nearest(self, genes: dict[str, int], points: Sequence[Point]) -> Point:
        """Not every combination exists, and a gene may not apply."""

        def distance(point: Point) -> tuple[float, int]:
            own = self._genes[point]
            steps = (
                abs(gene - genes[k]) / self._sizes[k] if k in self._ordered else gene != genes[k]
                for k, gene in own.items()
            )
            return sum(steps), -len(own)

        return min(points, key=distance)

    def _costs(self, result: PointResult) -> list[float]:
        """A point that meets the constraints beats any that does not; of those, the nearer wins."""
        used = {name: result.figure(name) or 0 for name in self._most_used}
        self._most_used = {name: max(most, used[name]) for name, most in self._most_used.items()}
        limits = ((each, result.figure(each.metric)) for each in self._goals.constraints)
        miss = sum(max(0, each.miss(value)) for each, value in limits if value is not None)
        if result.misses_clock:
            miss += 1
        if miss or result.status == "failed":
            penalty = _INFEASIBLE * (1 + miss if result.status == "ok" else 1e6)
            return [penalty] * len(self._objectives) + [*self._most_used.values()]
        figures = ((METRICS[name], result.figure(name)) for name in self._objectives)
        costs = [_INFEASIBLE if value is None else each.cost(value) for each, value in figures]
        return [*costs, *used.values()]


def _objectives(point: Point, goals: Goals) -> list[str]:
    """The config's, or else speed against size."""
    size = area_metrics(point.target).added if point.target else CODE_BYTES
    return list(goals.objectives or (duration_metric(point.params).name, size.name))


def _resources(objectives: Sequence[str]) -> list[str]:
    """They join objectives that count LUTs, or a design could hide its logic in them."""
    if not any(METRICS[name].source is FPGA for name in objectives):
        return []
    return [name for name in RESOURCES if name not in objectives]
