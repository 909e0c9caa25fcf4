"""What a library says of its cells, in ns, pF, pJ, nW and V."""

from bisect import bisect
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NoReturn

from cryptodse.errors import StageError
from cryptodse.liberty.functions import truth_table, variables_of

RISE, FALL = EDGES = (0, 1)  # a pair of values has the rise's first


@dataclass(frozen=True)
class Table:
    """Values by the slew at an input, and by the output's load.

    A setup time has the clock's slew in place of the load. Between its points a table is linear in
    each, and beyond them it runs on straight.
    """

    slews: list[float]
    loads: list[float]
    values: list[list[float]]  # a row for each slew

    def at(self, slew: float, load: float = 0) -> float:
        slews, loads = self.slews, self.loads
        row = bisect(slews, slew, 1, len(slews) - 1) - 1  # the nearest interval
        column = bisect(loads, load, 1, len(loads) - 1) - 1
        down = (slew - slews[row]) / (slews[row + 1] - slews[row])
        across = (load - loads[column]) / (loads[column + 1] - loads[column])
        above, below = self.values[row], self.values[row + 1]
        upper = above[column] + across * (above[column + 1] - above[column])
        lower = below[column] + across * (below[column + 1] - below[column])
        return upper + down * (lower - upper)


@dataclass(frozen=True)
class Arc:
    """How an input brings about one edge of an output. With no `causes`, the input is a clock."""

    pin: str
    causes: list[int]  # the input's edges
    edge: int
    delay: Table
    slew: Table


@dataclass(frozen=True)
class InternalEnergy:
    """What one edge of a pin costs within its cell. `weight` is its share of the pin's toggles."""

    slew_pin: str  # whose slew the table takes
    weight: float
    table: Table


@dataclass(frozen=True)
class Pin:
    """One pin of a cell. An output has a `function` and `arcs`, a flip-flop's input `setups`."""

    capacitance: tuple[float, float]
    function: str = ""
    arcs: list[Arc] = field(default_factory=list)
    setups: dict[int, Table] = field(default_factory=dict)  # by the pin's edge
    energies: list[InternalEnergy] = field(default_factory=list)


@dataclass(frozen=True)
class Storage:
    """What a flip-flop holds. In its outputs' functions that is `state`, or else `inverse`."""

    state: str
    inverse: str
    clock: str
    next_state: str


@dataclass(frozen=True)
class StandardCell:
    """One cell of a library."""

    kind: Literal["logic", "flip-flop", "latch", "clock gate"]
    area: float
    leakage: float
    inputs: dict[str, Pin]
    outputs: dict[str, Pin]
    storage: Storage | None = None

    @property
    def inverts_clock(self) -> bool:
        clock = self.storage.clock if self.storage else ""
        return len(pins := variables_of(clock)) == 1 and truth_table(clock, pins) == 0b01

    def computes(self, function: str) -> bool:
        """Whether that is its only output, with its inputs in the order of the variables."""
        variables = variables_of(function)
        if self.kind != "logic" or len(self.outputs) != 1 or len(self.inputs) != len(variables):
            return False
        (output,) = self.outputs.values()
        if set(variables_of(output.function)) != set(self.inputs):
            return False
        return truth_table(output.function, (*self.inputs,)) == truth_table(function, variables)


@dataclass(frozen=True)
class Library:
    """A library's cells. `wires` is its default wire load: a capacitance by fan-out."""

    cells: dict[str, StandardCell]
    volts: float
    wires: Table | None = None

    @property
    def has_delays(self) -> bool:
        return any(pin.arcs for cell in self.cells.values() for pin in cell.outputs.values())

    @property
    def has_energies(self) -> bool:
        outputs = (pin for cell in self.cells.values() for pin in cell.outputs.values())
        return self.volts > 0 and any(pin.energies for pin in outputs)

    @property
    def clock_gate_area(self) -> float:
        """Of its smallest clock gate. Without one, that of a latch and an AND gate."""
        if gate := self.smallest_of_kind("clock gate"):
            return self.cells[gate].area
        latch = self.smallest_of_kind("latch") or self.smallest_flip_flop
        has_and = any(cell.computes("A&B") for cell in self.cells.values())
        gates = ["A&B"] if has_and else ["!(A&B)", "!A"]
        return sum(self.cells[name].area for name in (latch, *map(self.smallest, gates)))

    @property
    def smallest_flip_flop(self) -> str:
        """Of those on the clock's rising edge, if it has any."""
        cells = self.cells.items()
        rising = (
            name for name, cell in cells if cell.kind == "flip-flop" and not cell.inverts_clock
        )
        return self._smallest(rising) or self.smallest_of_kind("flip-flop") or _lacking("flip-flop")

    def smallest_of_kind(self, kind: str) -> str | None:
        return self._smallest(name for name, cell in self.cells.items() if cell.kind == kind)

    def smallest(self, function: str) -> str:
        """The smallest gate for a function such as `A&B`."""
        names = (name for name, cell in self.cells.items() if cell.computes(function))
        return self._smallest(names) or _lacking(f"gate for {function}")

    def _smallest(self, names: Iterable[str]) -> str | None:
        sized = (name for name in names if self.cells[name].area)
        return min(sized, key=lambda name: self.cells[name].area, default=None)

    def wire_capacitance(self, fan_out: int) -> float:
        return self.wires.at(fan_out) if self.wires and fan_out else 0


def _lacking(what: str) -> NoReturn:
    raise StageError(f"the library has no {what}")
