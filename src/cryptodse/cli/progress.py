"""Progress and an ETA on stderr: a bar in a terminal, a line per stage elsewhere."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from cryptodse.cli.output import say
from cryptodse.errors import StageError
from cryptodse.stages.scheduler import Observer
from cryptodse.stages.stage import Outcome, Stage


class _Display(Observer):
    def __init__(self, bar: Progress, jobs: int) -> None:
        self._bar = bar
        self._task = bar.add_task("", counts="", total=None)
        self._jobs = jobs
        self._running: dict[Stage, float] = {}
        self._total = self._done = self._ran = 0
        self._typical_total = self._typical_left = 0.0
        # This machine's pace, as seconds taken over typical seconds. It starts at 1.
        self._taken = self._typical_taken = 20.0

    def planned(self, stages: list[Stage]) -> None:
        seconds = sum(stage.expected_seconds for stage in stages)
        self._total += len(stages)
        self._typical_total += seconds
        self._typical_left += seconds

    def started(self, stage: Stage) -> None:
        self._running[stage] = time.monotonic()
        self._refresh()

    def finished(self, stage: Stage, outcome: Outcome, *, ran: bool) -> None:
        self._done += 1
        self._typical_left -= stage.expected_seconds
        self._ran += ran
        self._typical_taken += stage.expected_seconds * ran
        if stage not in self._running:
            return
        seconds = time.monotonic() - self._running.pop(stage)
        self._taken += seconds
        self._refresh()
        if self._bar.disable:
            verdict = "FAILED" if isinstance(outcome, StageError) else f"{seconds:.1f} s"
            say(f"[{self._counts()}] {stage}: {verdict}")

    def summary(self) -> str:
        return f"{self._ran} stages ran, {self._done - self._ran} did not need to."

    def _counts(self) -> str:
        under_way = sum(time.monotonic() - since for since in self._running.values())
        left = max(0, self._typical_left * self._taken / self._typical_taken - under_way)
        return f"{self._done}/{self._total}, ETA {timedelta(seconds=round(left / self._jobs))}"

    def _refresh(self) -> None:
        self._bar.update(
            self._task,
            description="; ".join(map(str, self._running))[:70],
            counts=self._counts(),
            total=self._typical_total,
            completed=self._typical_total - self._typical_left,
        )


@contextmanager
def show_progress(jobs: int) -> Iterator[Observer]:
    console = Console(stderr=True)
    columns = (
        TimeElapsedColumn(),
        BarColumn(20),
        TextColumn("{task.fields[counts]}"),
        TextColumn("{task.description}", markup=False),
    )
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        display = _Display(bar, jobs)
        yield display
    say(display.summary())
