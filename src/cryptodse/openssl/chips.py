"""Where an application's operations go: to simulated chips, or with no design to the reference."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from cryptodse.errors import StageError
from cryptodse.interfaces.algorithm import Algorithm, holds
from cryptodse.interfaces.calls import Status
from cryptodse.interfaces.design import Design
from cryptodse.interfaces.memory_map import RAM_END
from cryptodse.kinds.keyed.algorithm import Keyed
from cryptodse.openssl.wire import RefusedError
from cryptodse.sim.live import AWAIT_CALLS, LiveChip
from cryptodse.trace.operations import VERBS, Operation, role_of
from cryptodse.trace.planner import Inputs, Step, symbols_for
from cryptodse.trace.replay import planner_for

_HANDLE_BYTES = 4096  # more than any type of the API takes


@dataclass(eq=False)
class Performed:
    """An operation, and what it cost. One that `is_withdrawn` was a guess, later done anew."""

    operation: Operation
    calls: int
    cycles: int
    is_withdrawn: bool = False


class Route:
    """One chip, or none, with the planner that follows it."""

    def __init__(self, design: Design | None = None, chip: LiveChip | None = None) -> None:
        addresses = itertools.count(RAM_END - _HANDLE_BYTES, -_HANDLE_BYTES)
        self.planner = planner_for(design or Design(()), lambda c_type, number: next(addresses))
        self.chip = chip


def served_by(design: Design) -> list[Algorithm]:
    """A cipher that it can only encrypt with is not among them."""
    return [
        algorithm
        for engine in design.engines
        for algorithm in engine.primitive.algorithms
        if role_of(algorithm) and holds(engine.params, algorithm)
        if not isinstance(algorithm, Keyed) or algorithm.can_decrypt(engine.params)
    ]


def live_symbols(design: Design) -> frozenset[str]:
    operations = (
        Operation(verb, algorithm)
        for algorithm in served_by(design)
        for verb, (roles, _) in VERBS.items()
        if role_of(algorithm) in roles
    )
    return symbols_for(operations) | {AWAIT_CALLS}


class Chips:
    """Performs operations, and keeps the account of them.

    Each output is held against the reference. After a chip's first fault, every operation fails.
    """

    def __init__(
        self, routes: Iterable[tuple[Algorithm, Route]], on_failure: Callable[[StageError], None]
    ) -> None:
        pairs = [*routes]
        self.algorithms = {algorithm.name: algorithm for algorithm, _ in pairs}
        self._routes = {algorithm.name: route for algorithm, route in pairs}
        self._on_failure = on_failure
        self._numbers = itertools.count(1)
        self._performed: list[Performed] = []
        self.calls_on_host, self.bytes_on_host = Counter[str](), Counter[str]()
        self.failure: StageError | None = None

    @property
    def performed(self) -> list[Performed]:
        return [each for each in self._performed if not each.is_withdrawn]

    def new_number(self) -> int:
        """For a context or a key."""
        return next(self._numbers)

    def perform(self, operation: Operation, inputs: Inputs | None = None) -> bytes:
        """Raises `RefusedError` where that is the right answer, as it is to a wrong tag."""
        if self.failure:
            raise self.failure
        route = self._routes[operation.algorithm.name]
        step = route.planner.plan(operation, inputs or Inputs())
        output, cycles = step.expected, 0
        if route.chip and step.calls:
            output, cycles = self._on_chip(route.chip, operation, step)
        self._performed.append(Performed(operation, len(step.calls), cycles))
        if step.status != Status.OK:
            raise RefusedError(step.status.meaning)
        return output

    @property
    def latest(self) -> Performed:
        return self._performed[-1]

    def count_on_host(self, what: str, size: int) -> None:
        self.calls_on_host[what] += 1
        self.bytes_on_host[what] += size

    def _on_chip(self, chip: LiveChip, operation: Operation, step: Step) -> tuple[bytes, int]:
        try:
            done = chip.run(step.sequence, operation.algorithm.call_cycles)
            if done.output != step.expected:
                raise StageError("the chip's output differs from the reference's")
        except StageError as error:
            self.failure = StageError(f"in `{operation}`, {error}", error.log)
            self._on_failure(self.failure)
            raise self.failure from None
        return done.output, done.cycles
