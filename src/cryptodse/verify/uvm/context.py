"""What all parts of one test share: the design, the stall pattern and the first problem."""

import random
from typing import Any

from cocotb.triggers import Event

from cryptodse.verify.uvm.bench_clock import BenchClock, current_cycle

SMOOTH, GAPS, BACK_PRESSURE, BOTH, RELUCTANT = STALL_PATTERNS = (
    "smooth",
    "gaps",
    "back-pressure",
    "gaps and back-pressure",
    "ready waits for valid",
)


class Context:
    """The state that the parts of a test share.

    `patience` is how long a healthy design can stay silent, a coupling's time-out included.
    """

    def __init__(
        self,
        dut: Any,
        latency: int,
        beat_bytes: int = 4,
        clock: BenchClock | None = None,
        commit_delay: int = 0,
    ) -> None:
        self.commit_delay = commit_delay
        self.has_queue = False
        self.beat_bytes = beat_bytes
        self.dut = dut
        self.clock = clock or BenchClock(dut)
        self.edge = self.clock.edge
        self.latency = latency
        self.patience = 2 * latency + 16
        self.pattern = SMOOTH
        self.rng = random.Random(0)  # for timing and garbage; each job seeds it afresh
        self.problem: str | None = None
        self.failed = Event()
        self.resets = 0

    @property
    def cycle(self) -> int:
        return current_cycle()

    def fail(self, problem: object) -> None:
        """Keep the first problem only: later ones mostly follow from it."""
        if self.problem is None:
            self.problem = f"cycle {self.cycle}: {problem}"
            self.failed.set()

    def expect(self, what: str, actual: object, expected: object) -> None:
        if actual != expected:
            self.fail(f"{what} is {actual!r}, not {expected!r}")

    def forgive(self) -> None:
        self.problem = None
        self.failed.clear()

    def gap(self) -> int:
        """Idle cycles before an initiator's next offer."""
        return self.rng.choice((0, 0, 1, 2, 5)) if self.pattern in (GAPS, BOTH) else 0

    def delay(self) -> int:
        """Cycles by which a target delays a response."""
        return self.rng.choice((0, 0, 1, 3, 7)) if self.pattern in (BACK_PRESSURE, BOTH) else 0

    def is_ready(self, *, seen_valid: bool, waited: int) -> bool:
        """A target's readiness in the next cycle. A reluctant one relents in the end."""
        if self.pattern == RELUCTANT:
            return seen_valid or waited > self.patience + 4
        return self.pattern in (SMOOTH, GAPS) or self.rng.random() < 0.5
