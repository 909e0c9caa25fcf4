"""Turn a `library` group into its cells, in our units."""

import re
import statistics
from collections import Counter
from collections.abc import Iterator
from typing import Literal

from cryptodse.errors import StageError
from cryptodse.liberty.cells import (
    FALL,
    RISE,
    Arc,
    InternalEnergy,
    Library,
    Pin,
    StandardCell,
    Storage,
    Table,
)
from cryptodse.liberty.functions import share_true
from cryptodse.liberty.syntax import Group

TEMPLATES = ("lu_table_template", "power_lut_template")
_PREFIXES = {"": 1, "m": 1e-3, "u": 1e-6, "n": 1e-9, "p": 1e-12, "f": 1e-15}
_EDGE_NAMES = {RISE: "rise", FALL: "fall"}
_SLEWS = ("input_net_transition", "input_transition_time", "constrained_pin_transition")


def read_library(library: Group, file: str) -> Library:
    try:
        reader = _Reader(library)
    except ValueError as error:
        raise StageError(f"{file}: library {library.name}: {error}") from None
    cells = {}
    for cell in library.within("cell"):
        try:
            cells[cell.name] = reader.cell(cell)
        except ValueError as error:
            raise StageError(f"{file}: cell {cell.name}: {error}") from None
    return Library(cells, reader.volts, reader.wires)


def units_of(library: Group) -> tuple[float, float]:
    """Its units of time in ns, and of capacitance in pF."""
    load = next(iter(library.lists("capacitive_load_unit")), ["1", "pf"])
    return _unit(library.text("time_unit", "1ns")) / 1e-9, _unit("".join(load)) / 1e-12


def _unit(text: str) -> float:
    """Such as `10ps`, in SI units."""
    if not (match := re.fullmatch(r"([\d.]+) ?([munpf]?)[sfvw]", text.lower())):
        raise ValueError(f"'{text}' is no unit")
    return float(match[1]) * _PREFIXES[match[2]]


def _numbers(group: Group, attribute: str) -> list[float]:
    words = next(iter(group.lists(attribute)), [])
    return [float(number) for word in words for number in re.findall(r"[^\s,\\]+", word)]


class _Reader:
    """Holds a library's units and templates, which all its cells share."""

    def __init__(self, library: Group) -> None:
        self._library = library
        self._templates = {(each.kind, each.name): each for each in library.within(*TEMPLATES)}
        self._ns, self._pf = units_of(library)
        volt = _unit(library.text("voltage_unit", "1V"))
        self._pj = self._pf * volt**2
        self._nw = _unit(library.text("leakage_power_unit", "1nW")) / 1e-9
        conditions = self._default("operating_conditions") or Group("")
        self.volts = volt * conditions.number("voltage", library.number("nom_voltage"))
        self.wires = self._wires()

    def _default(self, kind: str) -> Group | None:
        name = self._library.text(f"default_{kind}")
        return next((each for each in self._library.within(kind) if each.name == name), None)

    def _wires(self) -> Table | None:
        model = self._default("wire_load")
        if not model or not model.lists("fanout_length"):
            return None
        lengths = {float(load): float(length) for load, length, *_ in model.lists("fanout_length")}
        lengths[max(lengths) + 1] = lengths[max(lengths)] + model.number("slope")
        each = model.number("capacitance") * self._pf
        return Table(sorted(lengths), [0, 1], [[lengths[n] * each] * 2 for n in sorted(lengths)])

    def cell(self, cell: Group) -> StandardCell:
        pins: dict[str, dict[str, Pin]] = {"input": {}, "output": {}}
        for pin in cell.within("pin"):
            if (direction := pin.text("direction")) in pins:
                pins[direction] |= {name: self._pin(name, pin) for name in pin.names}
        storage = None
        for ff in cell.within("ff"):
            state, inverse, *_ = *ff.names, "", ""
            storage = Storage(state, inverse, ff.text("clocked_on"), ff.text("next_state"))
        area, leakage = cell.number("area"), self._leakage(cell) * self._nw
        return StandardCell(_kind_of(cell), area, leakage, pins["input"], pins["output"], storage)

    def _leakage(self, cell: Group) -> float:
        """The cell's own figure, or else the mean over its states, summed over its supplies."""
        if "cell_leakage_power" in cell.simple or not cell.within("leakage_power"):
            usual = self._library.number("default_cell_leakage_power")
            return cell.number("cell_leakage_power", usual)
        by_supply: dict[str, list[float]] = {}
        for each in cell.within("leakage_power"):
            by_supply.setdefault(each.text("related_pg_pin"), []).append(each.number("value"))
        return sum(map(statistics.mean, by_supply.values()))

    def _pin(self, name: str, pin: Group) -> Pin:
        either = pin.number("capacitance", self._library.number("default_input_pin_cap"))
        rise, fall = (pin.number(f"{edge}_capacitance", either) for edge in _EDGE_NAMES.values())
        timings = pin.within("timing")
        setups = {
            edge: self._table(table, self._ns)
            for timing in timings
            if timing.text("timing_type").startswith("setup")
            for edge, edge_name in _EDGE_NAMES.items()
            for table in timing.within(f"{edge_name}_constraint")
        }
        return Pin(
            capacitance=(rise * self._pf, fall * self._pf),
            function=pin.text("function"),
            arcs=[arc for timing in timings for arc in self._arcs(timing)],
            setups=setups,
            energies=[*self._energies(name, pin)],
        )

    def _arcs(self, timing: Group) -> Iterator[Arc]:
        """Those of logic and of clocks. An asynchronous set or reset is not timed."""
        kind = timing.text("timing_type", "combinational")
        if not kind.startswith(("combinational", "rising_edge", "falling_edge")):
            return
        for edge, name in _EDGE_NAMES.items():
            senses = {"positive_unate": [edge], "negative_unate": [1 - edge]}
            causes = senses.get(timing.text("timing_sense"), [RISE, FALL])
            tables = timing.within(f"cell_{name}"), timing.within(f"{name}_transition")
            for delay, slew in zip(*tables, strict=False):
                for pin in timing.text("related_pin").split():
                    yield Arc(
                        pin,
                        [] if kind.endswith("edge") else causes,
                        edge,
                        self._table(delay, self._ns),
                        self._table(slew, self._ns),
                    )

    def _energies(self, name: str, pin: Group) -> Iterator[InternalEnergy]:
        """Half of a pin's toggles are of each edge.

        An output's tables, one for each cause, share its toggles evenly. An input's count as often
        as their conditions hold. Those for different supplies add up.
        """
        groups = pin.within("internal_power")
        per_supply = Counter(each.text("related_pg_pin") for each in groups)
        has_conditions = any(each.text("when") for each in groups)
        for group in groups:
            if pin.text("direction") == "output":
                weight = 1 / per_supply[group.text("related_pg_pin")]
            elif has_conditions:
                weight = share_true(group.text("when") or "0")
            else:
                weight = 1
            slew_pin = next(iter(group.text("related_pin").split()), name)
            for table in group.within("rise_power", "fall_power", "power"):
                share = weight if table.kind == "power" else weight / 2
                yield InternalEnergy(slew_pin, share, self._table(table, self._pj))

    def _table(self, table: Group, unit: float) -> Table:
        kind = "power_lut_template" if table.kind.endswith("power") else "lu_table_template"
        template = self._templates.get((kind, table.name), Group(kind))
        values = _numbers(table, "values")
        # Each axis, with the distance between its neighbours in `values`.
        slews, loads, stride = ([0.0], 0), ([0.0], 0), 1
        for number in (3, 2, 1):
            variable = template.text(f"variable_{number}")
            points = _numbers(table, f"index_{number}") or _numbers(template, f"index_{number}")
            if not (variable and points):
                continue
            if sorted(set(points)) != points:
                raise ValueError(f"index_{number} of a {table.kind} table does not rise")
            scale = self._pf if variable.endswith("capacitance") else self._ns
            if variable in _SLEWS:
                slews = [each * scale for each in points], stride
            else:
                loads = [each * scale for each in points], stride
            stride *= len(points)
        if len(values) != stride:
            raise ValueError(f"a {table.kind} table has {len(values)} values for {stride} points")
        rows, columns = _offsets(*slews), _offsets(*loads)
        grid = [[unit * values[row + at] for at in columns.values()] for row in rows.values()]
        return Table([*rows], [*columns], grid)


def _offsets(points: list[float], stride: int) -> dict[float, int]:
    """Where each point's values lie. A single point gets a twin, so that the table is flat."""
    if len(points) == 1:
        return {points[0]: 0, points[0] + 1: 0}
    return {point: place * stride for place, point in enumerate(points)}


def _kind_of(cell: Group) -> Literal["logic", "flip-flop", "latch", "clock gate"]:
    if cell.text("clock_gating_integrated_cell"):
        return "clock gate"
    if cell.within("ff"):
        return "flip-flop"
    return "latch" if cell.within("latch") else "logic"
