"""What the checkers have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

# A port's signals just before a rising edge, as integer attributes.
Sample = Any


@dataclass(frozen=True)
class Violation:
    """A rule that was broken."""

    rule: str
    text: str

    def __str__(self) -> str:
        return f"{self.rule}: {self.text}"


class Checker(ABC):
    """Reports each broken rule. `patience` is the longest that a party may take to offer."""

    rules: ClassVar[dict[str, str]]
    handshakes: ClassVar[tuple[str, ...]]  # the signals that decide whether anything moves

    def __init__(self, report: Callable[[Violation], None], patience: int) -> None:
        self._report = report
        self._patience = patience
        self.is_excused: Callable[[], bool] = lambda: False  # for work of unknown length
        self.reset()

    def reset(self) -> None:
        self._starved = 0
        self._was_ready = False

    @staticmethod
    @abstractmethod
    def is_moving(now: Sample) -> bool:
        """Whether the next edge transfers anything."""

    def skip(self, cycles: int) -> None:
        """So many cycles have passed in which no handshake signal changed."""
        if self._starved and not self._was_ready:
            self._starved += cycles

    @abstractmethod
    def step(self, now: Sample, *, owed: bool = False) -> None:
        """`owed` says that the initiator has all it needs to make an offer."""

    @abstractmethod
    def step_in_reset(self, now: Sample) -> None:
        """A cycle of reset other than its first, in which a synchronous reset has not acted."""

    @abstractmethod
    def finish(self) -> None:
        """The traffic is over, so nothing may be left pending."""

    def _require(self, rule: str, holds: object) -> None:
        if not holds:
            self._report(Violation(rule, self.rules[rule]))

    def _require_independent(self, rule: str, *, valid: int, ready: int, owed: bool) -> None:
        """Fires when an overdue offer appears only once the other side has become ready."""
        if valid:
            self._require(rule, self._starved <= self._patience or not (ready or self._was_ready))
        if valid or not owed or self.is_excused():
            self._starved = 0
        elif not ready:
            self._starved += 1
        self._was_ready = bool(ready)
