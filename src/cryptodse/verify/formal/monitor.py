"""A monitor: logic that watches a design's ports, and says when a rule is broken.

One description of a protocol serves both of its sides. A rule that binds the design is to be
proved, and one that binds its environment is assumed.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from amaranth import Cat, Module, ResetSignal, Signal, Value

_COUNT_BITS = 5
_WORD_BITS = 32


@dataclass(frozen=True)
class Rule:
    """A property, by its name and in words."""

    name: str
    text: str


@dataclass(frozen=True)
class Secret:
    """The `observed` outputs must not depend on the input `port`, but for its `public` bits."""

    rule: Rule
    port: str
    public: Value
    observed: tuple[str, ...]


class Port:
    """The design's signals that share a prefix, as attributes. `label` names it in reports."""

    def __init__(self, monitor: "Monitor", prefix: str, label: str) -> None:
        self._monitor, self._prefix, self.label = monitor, prefix, label

    def __getattr__(self, member: str) -> Any:
        return self._monitor.signal(self._prefix + member)

    def name(self, member: str) -> str:
        return self._prefix + member

    def names(self, *members: str) -> tuple[str, ...]:
        return tuple(map(self.name, members))

    def rule(self, name: str, text: str) -> Rule:
        return Rule(f"{name} on {self.label}", text)


class Monitor:
    """Its registers are reset with the design's. Conditions are single bits."""

    def __init__(self, signals: Mapping[str, Sequence[int]]) -> None:
        self.m = Module()
        self.watched: dict[str, Signal] = {}
        self.assertions: dict[Rule, Value] = {}
        self.assumptions: dict[Rule, Value] = {}
        self.witnesses: dict[Rule, Value] = {}
        self.no_paths: dict[Rule, tuple[Sequence[str], Sequence[str]]] = {}
        self.lemmas: list[Value] = []
        self.counters: list[tuple[str, Value]] = []  # of responses owed, each with its `rvalid`
        self.secret: Secret | None = None
        self.left_out: list[Rule] = []
        self.has_slow_core = False
        self._signals = signals
        self._was_in_reset = Signal(reset_less=True)
        self.m.d.sync += self._was_in_reset.eq(ResetSignal())

    def has(self, name: str) -> bool:
        return name in self._signals

    def wire(self, name: str) -> tuple[int, ...]:
        """Equal for two names of the same wire."""
        return tuple(self._signals[name])

    def prefixes_of(self, ending: str) -> list[str]:
        return [name.removesuffix(ending) for name in self._signals if name.endswith(ending)]

    def signal(self, name: str) -> Signal:
        if name not in self.watched:
            self.watched[name] = Signal(len(self._signals[name]))
        return self.watched[name]

    def port(self, name: str, label: str | None = None) -> Port:
        return Port(self, f"{name}__", label or name)

    def past(self, value: Value) -> Signal:
        """Its value in the cycle before, or 0 after a reset."""
        register = Signal(len(value))
        self.m.d.sync += register.eq(value)
        return register

    def stable(self, *values: Value) -> Value:
        return Cat(values) == self.past(Cat(values))

    def since(self, event: Value) -> Signal:
        """Whether it has happened in an earlier cycle, since the last reset."""
        seen = Signal()
        self.m.d.sync += seen.eq(seen | event)
        return seen

    def owed(self, added: Value, answered: Value, known: Value | None) -> tuple[Value, Value]:
        """Whether an answer is surely owed from an earlier cycle, and whether one may be.

        They differ once the count has overflowed. Prove the first, and assume the second.
        `known` is the design's own count, for a lemma.
        """
        count, overflowed = Signal(_COUNT_BITS), Signal()
        total = count + added - answered
        self.m.d.sync += [count.eq(total), overflowed.eq(overflowed | (total >= 1 << _COUNT_BITS))]
        if known is not None:
            self.lemma((count == known) & ~overflowed)
        return count != 0, (count != 0) | overflowed

    def require(self, rule: Rule, holds: Value, *, when: Value | int = 1, of_design: bool) -> None:
        """A rule for the cycles outside reset."""
        self._add(rule, ResetSignal() | (when == 0) | holds, of_design)

    def require_in_reset(self, rule: Rule, holds: Value, *, of_design: bool) -> None:
        """A rule for a reset's cycles but the first, in which a synchronous one has not acted."""
        self._add(rule, ~(ResetSignal() & self._was_in_reset) | holds, of_design)

    def forbid_path(self, rule: Rule, inputs: Sequence[str], outputs: Sequence[str]) -> None:
        """In no state that can be reached do `outputs` depend on `inputs` within the cycle."""
        self.no_paths[rule] = inputs, outputs

    def witness_of_output(self, rule: Rule, happens: Value) -> None:
        """A slow core's first output comes later than any search can reach."""
        if self.has_slow_core:
            self.left_out.append(rule)
        else:
            self.witness(rule, happens)

    def witness(self, rule: Rule, happens: Value) -> None:
        """Something that the assumptions must allow, or else the proofs would say nothing."""
        self.witnesses[rule] = happens & ~ResetSignal()

    def lemma(self, holds: Value) -> None:
        """A fact about the design's state that speeds the proofs up. It is proved before them."""
        self.lemmas.append(ResetSignal() | holds)

    def _add(self, rule: Rule, holds: Value, of_design: bool) -> None:
        rules = self.assertions if of_design else self.assumptions
        rules[rule] = rules[rule] & holds if rule in rules else holds


@dataclass(frozen=True)
class Specification(ABC):
    """The rules of one kind of design."""

    @property
    def probes(self) -> tuple[str, ...]:
        """Patterns for the wires inside the design that it watches."""
        return ()

    def is_datapath(self, register: str, bits: int) -> bool:
        """A guess, which only speeds the proofs up. The dispatcher's words steer the engines."""
        return bits >= _WORD_BITS and "dispatcher" not in register

    @abstractmethod
    def add_to(self, monitor: Monitor) -> None: ...
