"""Run a graph of stages in parallel, longest path first, skipping what is cached."""

import heapq
import itertools
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from graphlib import TopologicalSorter
from pathlib import Path
from typing import TypeVar

from cryptodse.errors import KilledError, StageError
from cryptodse.stages.cache import Cache
from cryptodse.stages.stage import Artifact, Outcome, Stage, Work
from cryptodse.toolchain.machine import default_jobs
from cryptodse.toolchain.process import stopping_tools

T = TypeVar("T")

_BATCH_SECONDS = 5  # enough to hide a simulator's start, and little to lose to an interrupt
_MOST_THREADS = 1024
_WORTH_A_MILESTONE_SECONDS = 30


class Observer:
    """Hears how the work goes. Of stages that run together, only the first is `started`."""

    def planned(self, stages: list[Stage]) -> None: ...

    def started(self, stage: Stage) -> None: ...

    def finished(self, stage: Stage, outcome: Outcome, *, ran: bool) -> None: ...


class Runner:
    """Does work on this machine, `slots()` pieces at a time."""

    def __init__(self, cache: Cache, jobs: int | None = None) -> None:
        self.cache = cache
        self._jobs = jobs or default_jobs()

    def slots(self) -> int:
        return self._jobs

    def run(self, work: Work) -> list[Outcome]:
        return self.cache.run(work)

    def stop(self) -> None:
        """Make every `run` return soon. Tools on this machine are killed anyway."""


@dataclass(frozen=True)
class Milestone:
    """Goals that go before all others. `reached` is called if they end with much work left."""

    goals: Sequence[Stage]
    reached: Callable[[], None]


class Scheduler:
    """Runs stages and what they need, the longest path first.

    `outcomes` holds every stage that ended, also after an interrupt.

    A stage whose input failed has that failure as its outcome. One whose tool was killed gets a
    second try with the machine to itself. Threads are enough, as they only wait for tools.
    """

    def __init__(
        self,
        runner: Runner,
        goals: Iterable[Stage],
        observer: Observer,
        milestone: Milestone | None = None,
    ) -> None:
        self.outcomes: dict[Stage, Outcome] = {}
        self._runner = runner
        self._observer = observer
        self._needs = graph_of(goals)
        self._order = TopologicalSorter(self._needs)
        self._path_seconds = _longest_paths(self._needs)
        self._milestone = milestone
        self._before_milestone = set(graph_of(milestone.goals) if milestone else ())
        self._arrival = itertools.count()
        self._queue: list[tuple[bool, float, int, Path]] = []
        self._waiting: dict[Path, list[Stage]] = {}  # different stages can share one entry
        self._unstarted: dict[Path, list[Artifact]] = {}
        self._companions: defaultdict[object, deque[Path]] = defaultdict(deque)
        self._second_tries: list[Work] = []
        self._killed: set[Path] = set()
        self._is_alone = False

    def run(self) -> None:
        self._observer.planned(list(self._needs))
        self._order.prepare()
        running: dict[Future[list[Outcome]], Work] = {}
        pool = ThreadPoolExecutor(_MOST_THREADS)
        try:
            self._admit_ready()
            while self._order.is_active():
                while len(running) < self._runner.slots() and (work := self._next(bool(running))):
                    self._observer.started(work.stages[0])
                    running[pool.submit(self._runner.run, work)] = work
                self._report_milestone()
                for future in wait(running, 5, FIRST_COMPLETED).done:
                    self._collect(running.pop(future), future.result())
                self._admit_ready()
        except BaseException:
            with stopping_tools():
                self._runner.stop()
                pool.shutdown()
            raise
        pool.shutdown()

    def _report_milestone(self) -> None:
        if not self._milestone or self._before_milestone:
            return
        milestone, self._milestone = self._milestone, None
        left = sum(stage.expected_seconds for stage in self._needs if stage not in self.outcomes)
        if left >= _WORTH_A_MILESTONE_SECONDS:
            milestone.reached()

    def _next(self, busy: bool) -> Work | None:
        if self._second_tries:
            return None if busy else self._start_alone()
        while self._queue and not (busy and self._is_alone):
            if (entry := heapq.heappop(self._queue)[-1]) in self._unstarted:
                self._is_alone = False
                return self._work_from(entry)
        return None

    def _start_alone(self) -> Work:
        self._is_alone = True
        return self._second_tries.pop()

    def _work_from(self, first: Path) -> Work:
        stage, inputs = self._waiting[first][0], self._unstarted.pop(first)
        entries, seconds = [first], stage.expected_seconds
        companions = self._companions[_company(stage, inputs)] if stage.shares_a_process else None
        while companions and seconds < _BATCH_SECONDS:
            if self._unstarted.pop(entry := companions.popleft(), None) is not None:
                entries.append(entry)
                seconds += self._waiting[entry][0].expected_seconds
        return Work([self._waiting[entry][0] for entry in entries], entries, inputs)

    def _collect(self, work: Work, outcomes: Sequence[Outcome]) -> None:
        for stage, entry, outcome in zip(work.stages, work.entries, outcomes, strict=True):
            if isinstance(outcome, KilledError) and entry not in self._killed:
                self._killed.add(entry)
                self._second_tries.append(Work([stage], [entry], work.inputs))
                continue
            for index, each in enumerate(self._waiting.pop(entry)):
                self._finish(each, outcome, ran=index == 0)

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
        entry = self._runner.cache.entry(stage, inputs)
        if entry in self._waiting:
            self._waiting[entry].append(stage)
        elif artifact := self._runner.cache.load(entry):
            self._finish(stage, artifact, ran=False)
        else:
            self._waiting[entry], self._unstarted[entry] = [stage], inputs
            can_wait = stage not in self._before_milestone
            heapq.heappush(
                self._queue, (can_wait, -self._path_seconds[stage], next(self._arrival), entry)
            )
            if stage.shares_a_process:
                self._companions[_company(stage, inputs)].append(entry)

    def _finish(self, stage: Stage, outcome: Outcome, *, ran: bool) -> None:
        self.outcomes[stage] = outcome
        self._order.done(stage)
        self._before_milestone.discard(stage)
        self._observer.finished(stage, outcome, ran=ran)


def obtain(
    cache: Cache, goals: Sequence[Stage], observer: Observer | None = None
) -> list[Artifact]:
    """The goals' artifacts, or the first failure among them."""
    scheduler = Scheduler(Runner(cache), goals, observer or Observer())
    scheduler.run()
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


def graph_of(goals: Iterable[Stage]) -> dict[Stage, list[Stage]]:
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


def _company(stage: Stage, inputs: Sequence[Artifact]) -> object:
    return type(stage), *(artifact.digest for artifact in inputs)


def _longest_paths(needs: dict[Stage, list[Stage]]) -> dict[Stage, float]:
    seconds = {stage: stage.expected_seconds for stage in needs}
    for stage in reversed(needs):
        for needed in needs[stage]:
            seconds[needed] = max(seconds[needed], needed.expected_seconds + seconds[stage])
    return seconds
