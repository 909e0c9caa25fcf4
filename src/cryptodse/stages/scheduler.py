"""Run a graph of stages in parallel, longest path first, skipping what is cached."""

import heapq
import itertools
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from graphlib import TopologicalSorter
from pathlib import Path
from typing import TypeVar

from cryptodse.errors import StageError
from cryptodse.stages.cache import Cache
from cryptodse.stages.stage import Artifact, Stage
from cryptodse.toolchain.process import stopping_tools

Outcome = Artifact | StageError
T = TypeVar("T")


class Observer:
    """Hears how the work goes."""

    def planned(self, stages: list[Stage]) -> None: ...

    def started(self, stage: Stage) -> None: ...

    def finished(self, stage: Stage, outcome: Outcome, *, ran: bool) -> None: ...


def default_jobs() -> int:
    return len(os.sched_getaffinity(0))


class Scheduler:
    """`outcomes` holds every stage that ended, also after an interrupt.

    A stage whose input failed has that failure as its outcome. The workers are threads, since
    the work is done by the tools they wait for.
    """

    def __init__(self, cache: Cache, goals: Iterable[Stage], observer: Observer) -> None:
        self.outcomes: dict[Stage, Outcome] = {}
        self._cache = cache
        self._observer = observer
        self._needs = _graph(goals)
        self._order = TopologicalSorter(self._needs)
        self._path_seconds = _longest_paths(self._needs)
        self._arrival = itertools.count()
        self._queue: list[tuple[float, int, Path, list[Artifact]]] = []
        self._waiting: dict[Path, list[Stage]] = {}  # different stages can share one entry

    def run(self, jobs: int) -> None:
        self._observer.planned(list(self._needs))
        self._order.prepare()
        running: dict[Future[Artifact], Path] = {}
        pool = ThreadPoolExecutor(jobs)
        try:
            self._admit_ready()
            while self._order.is_active():
                while self._queue and len(running) < jobs:
                    _, _, entry, inputs = heapq.heappop(self._queue)
                    stage = self._waiting[entry][0]
                    self._observer.started(stage)
                    running[pool.submit(self._cache.compute, stage, inputs, entry)] = entry
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    outcome = _outcome(future)
                    for index, stage in enumerate(self._waiting.pop(running.pop(future))):
                        self._finish(stage, outcome, ran=index == 0)
                self._admit_ready()
        except BaseException:
            with stopping_tools():
                pool.shutdown()
            raise
        pool.shutdown()

    def _admit_ready(self) -> None:
        while ready := self._order.get_ready():
            for stage in ready:
                self._admit(stage)

    def _admit(self, stage: Stage) -> None:
        inputs: list[Artifact] = []
        for needed in self._needs[stage]:
            outcome = self.outcomes[needed]
            if isinstance(outcome, StageError):
                return self._finish(stage, outcome, ran=False)
            inputs.append(outcome)
        entry = self._cache.entry(stage, inputs)
        if entry in self._waiting:
            self._waiting[entry].append(stage)
        elif artifact := self._cache.load(entry):
            self._finish(stage, artifact, ran=False)
        else:
            self._waiting[entry] = [stage]
            priority = -self._path_seconds[stage]
            heapq.heappush(self._queue, (priority, next(self._arrival), entry, inputs))

    def _finish(self, stage: Stage, outcome: Outcome, *, ran: bool) -> None:
        self.outcomes[stage] = outcome
        self._order.done(stage)
        self._observer.finished(stage, outcome, ran=ran)


def obtain(
    cache: Cache, goals: Sequence[Stage], observer: Observer | None = None
) -> list[Artifact]:
    """The goals' artifacts, or the first failure among them."""
    scheduler = Scheduler(cache, goals, observer or Observer())
    scheduler.run(default_jobs())
    artifacts = []
    for goal in goals:
        outcome = scheduler.outcomes[goal]
        if isinstance(outcome, StageError):
            raise outcome
        artifacts.append(outcome)
    return artifacts


def in_parallel(tasks: Sequence[Callable[[], T]], jobs: int) -> Iterator[T]:
    """The results of work that is not cached, in order."""
    pool = ThreadPoolExecutor(jobs)
    try:
        yield from pool.map(lambda task: task(), tasks)
    except BaseException:
        with stopping_tools():
            pool.shutdown(cancel_futures=True)
        raise
    pool.shutdown()


def _graph(goals: Iterable[Stage]) -> dict[Stage, list[Stage]]:
    """Every stage's needs. A stage comes after all that it needs."""
    needs: dict[Stage, list[Stage]] = {}

    def visit(stage: Stage) -> None:
        if stage not in needs:
            needed = list(stage.needs())
            for other in needed:
                visit(other)
            needs[stage] = needed

    for goal in goals:
        visit(goal)
    return needs


def _longest_paths(needs: dict[Stage, list[Stage]]) -> dict[Stage, float]:
    seconds = {stage: stage.typical_seconds for stage in needs}
    for stage in reversed(needs):
        for needed in needs[stage]:
            seconds[needed] = max(seconds[needed], needed.typical_seconds + seconds[stage])
    return seconds


def _outcome(future: Future[Artifact]) -> Outcome:
    try:
        return future.result()
    except StageError as error:
        return error
    except OSError as error:
        return StageError(f"cannot write to the cache: {error}")
