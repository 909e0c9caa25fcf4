"""Expand settings into design points."""

import itertools
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from cryptodse.config import keys
from cryptodse.config.document import ConfigEntry, Section, Text
from cryptodse.config.possible_layouts import Impossible, PossibleLayouts
from cryptodse.config.values import axis
from cryptodse.couplings.dma.coupling import COMPLETION
from cryptodse.cpus.choice import keys_of
from cryptodse.cpus.memory import check_memory
from cryptodse.errors import UsageError, suggest
from cryptodse.interfaces.algorithm import CORE_ALGORITHMS, InputError, holds
from cryptodse.interfaces.design import BUS
from cryptodse.interfaces.params import Parameter, Params, Setting
from cryptodse.interfaces.queue import has_queue
from cryptodse.interfaces.system import (
    CLOCK_MHZ,
    ENTROPY,
    MAX_CLOCK,
    OPTIMISATION,
    OS_CHUNK_BYTES,
    OS_COPY,
    OS_INTERFACE,
    OS_PREFIX,
)
from cryptodse.interfaces.workload import BUILD, PROGRAM_KEY, SEEDS
from cryptodse.linux.rules import check_engines, check_use
from cryptodse.measure.clock import runs_at_max_clock
from cryptodse.measure.energy_keys import ENERGY
from cryptodse.measure.technology import FOR_FREQUENCY, has_frequency
from cryptodse.points.layout import Declared, Layout, Slot
from cryptodse.points.point import Point
from cryptodse.registry import Registry
from cryptodse.user.primitive import user_core_name


@dataclass(frozen=True)
class _Unknown:
    """A value that this primitive does not offer, though another may."""

    text: str


class Expander:
    """Remembers which settings applied to some point, so that the rest can be refused."""

    def __init__(self, registry: Registry, own_axes: Section | None = None) -> None:
        self._registry, self._own_axes = registry, own_axes or {}
        self._used: set[ConfigEntry] = set()
        self._accepted: set[tuple[ConfigEntry, Text]] = set()
        self._refused: dict[tuple[ConfigEntry, Text], UsageError] = {}
        self._impossible: dict[object, tuple[str, UsageError]] = {}
        self._layouts = PossibleLayouts(registry)
        self._axis = cache(self._read_axis)
        self._kind_axis = cache(axis)

    @property
    def left_out(self) -> dict[str, int]:
        """How many combinations cannot exist, by reason."""
        return dict(Counter(reason for reason, _ in self._impossible.values()).most_common())

    def check_count(self, sections: Iterable[tuple[Section, str]]) -> None:
        """Only multiplies, so that a config of any size is refused at once."""
        count = 0
        for section, place in sections:
            has_lists = self._own_axes or any(given.values[1:] for given in section.values())
            for layout in self._layouts_in(section, place, Params()):
                declared = (
                    layout.declared.values() if has_lists and isinstance(layout, Layout) else ()
                )
                axes = (
                    self._given(each, section)
                    for each in declared
                    if each.parameter.kind not in ("set", "patterns")
                )
                count += math.prod(len(given.values) for given in axes if given)
                if count > keys.MAX_POINTS:
                    raise UsageError(
                        f"{place}: the config has more than {keys.MAX_POINTS:,} points"
                    )

    def expand(self, section: Section, place: str, fixed: Params | None = None) -> Iterator[Point]:
        """The product of the section's axes. A `fixed` value takes the place of the section's."""

        def leave_out(what: object, key: str, reason: object) -> None:
            refusal = UsageError(
                f"{section[key].place if key in section else place}: {key}: {reason}"
            )
            self._impossible[what] = f"{key}: {reason}", refusal

        fixed = fixed or Params()
        for layout in self._layouts_in(section, place, fixed):
            if isinstance(layout, Impossible):
                leave_out(layout, layout.key, layout.reason)
                continue
            givens = {key: self._given(each, section) for key, each in layout.declared.items()}
            axes = [
                [fixed[key]] if key in fixed else self._values(each.parameter, givens[key], place)
                for key, each in layout.declared.items()
            ]
            for combination in itertools.product(*axes):
                chosen = layout.fixed | dict(zip(givens, combination, strict=True))
                point = Point(_applying(chosen, layout), layout)
                self._used.update(given for key in point.params if (given := givens.get(key)))
                try:
                    _check(point)
                except InputError as error:
                    leave_out(point.params, error.key, error)
                else:
                    yield point

    def check_values(self, *, all_possible: bool) -> None:
        """Refuse a value that is valid nowhere and, if `all_possible`, an impossible point."""
        for value, refusal in self._refused.items():
            if all_possible or value not in self._accepted:
                raise refusal
        if all_possible and self._impossible:
            raise next(iter(self._impossible.values()))[1]

    def _layouts_in(
        self, section: Section, place: str, fixed: Params
    ) -> Iterator[Layout | Impossible]:
        def values(parameter: Parameter, spellings: Sequence[str]) -> Sequence[Any]:
            if parameter.key in fixed:
                return [fixed[parameter.key]]
            if given := next(filter(None, map(section.get, spellings)), None):
                self._used.add(given)
                return self._kind_axis(parameter, given)
            return self._values(parameter, None, place)

        return self._layouts.of(section, values)

    def _given(self, declared: Declared, section: Section) -> ConfigEntry | None:
        for spelling in declared.spellings:
            if spelling in section:
                return section[spelling]
        core = declared.slot and user_core_name(declared.slot.primitive)
        return self._own_axes.get(f"{core}.{declared.parameter.key}") if core else None

    def _values(self, parameter: Parameter, given: ConfigEntry | None, place: str) -> Sequence[Any]:
        if given:
            return self._axis(parameter, given)
        if parameter.default is None and parameter.kind not in ("file", "patterns"):
            choices = f" Choices: {', '.join(map(str, parameter.choices))}."
            hint = choices if parameter.choices else ""
            raise UsageError(f"{place}: {parameter.key} is missing ({parameter.help}).{hint}")
        return [parameter.default]

    def _read_axis(self, parameter: Parameter, given: ConfigEntry) -> Sequence[Setting | _Unknown]:
        if parameter.kind not in ("choice", "set"):
            return axis(parameter, given)
        values: list[Setting | _Unknown] = []
        offered: list[Text] = []
        for text in given.values:
            try:
                values += axis(parameter, replace(given, values=(text,)))
                self._accepted.add((given, text))
                offered.append(text)
            except UsageError as refusal:
                values.append(_Unknown(text.text))
                self._refused[given, text] = refusal
        if parameter.kind == "set":  # a core takes the members that are of its own family
            return axis(parameter, replace(given, values=(*offered,)))
        return list(dict.fromkeys(values))

    def check_known(self, settings: Iterable[ConfigEntry]) -> None:
        known = dict.fromkeys(each.key for each in keys.all_parameters(self._registry))
        for given in settings:
            key, choices = given.key, known
            if key.startswith("engines."):
                family, _, key = key.removeprefix("engines.").partition(".")
                if family not in (families := self._registry.families):
                    raise given.error(f"there is no engine '{family}'. {suggest(family, families)}")
                choices = dict.fromkeys(filter(keys.is_of_an_engine, known))
            if key not in choices:
                siblings = [
                    each for each in choices if each.startswith(key.partition(".")[0] + ".")
                ]
                last = key.rpartition(".")[2]
                misplaced = [each for each in choices if each.rpartition(".")[2] == last]
                raise given.error(f"unknown key. {suggest(key, misplaced or siblings or choices)}")

    def check_used(self, settings: Iterable[ConfigEntry]) -> None:
        for given in settings:
            if given not in self._used:
                raise given.error(f"applies to none of these designs. {self._uses_of(given.key)}")

    def _uses_of(self, key: str) -> str:
        users = dict.fromkeys(p.use for p in keys.SYNTHESIS if p.key == key and p.use)
        if key == OS_INTERFACE.key:
            users[OS_INTERFACE.use] = None
        elif key == OS_CHUNK_BYTES.key:
            users["an algorithm on a coupling that has a core"] = None
        elif key.startswith(OS_PREFIX):
            users["an algorithm on a coupling that has a core, with no real kernel"] = None
        if key == OPTIMISATION.key:
            users[PROGRAM_KEY] = None
        if key == SEEDS.key:
            users["a program, or an algorithm with more than one seed"] = None
        if key == ENTROPY.key:
            users[ENTROPY.use] = None
        if key == BUILD.key:
            users["a config with baseline.program"] = None
        for cpu in self._registry.cpus.values():
            for parameter in (each for each in keys_of(cpu) if each.key == key):
                users[parameter.use or cpu.name] = None
        for primitive, algorithm in self._registry.algorithms.values():
            if any(parameter.key == key for parameter in algorithm.parameters):
                users[algorithm.name] = None
            for coupling in filter(None, map(primitive.coupled, self._registry.couplings.values())):
                if any(p.key == key for p in coupling.parameters(primitive, algorithm)):
                    users[f"{primitive.name} {coupling.name}"] = None
        return f"It is for {', '.join(users)}." if users else "Remove it."


def _as_seen_by(slot: Slot | None, params: Params) -> Params:
    if not (slot and slot.prefix):
        return params
    return Params({key.removeprefix(slot.prefix): value for key, value in params.items()})


def _applying(chosen: dict[str, Any], layout: Layout) -> Params:
    params = Params(chosen)
    idle = {
        key
        for key, each in layout.declared.items()
        if each.parameter.applies and not each.parameter.applies(_as_seen_by(each.slot, params))
    }
    return Params({k: v for k, v in chosen.items() if v is not None and k not in idle})


def _check(point: Point) -> None:
    for key, value in point.params.items():
        if isinstance(value, _Unknown):
            is_of_cpu = any(each.key == key for each in point.layout.system)
            owner = point.layout.cpu.title if is_of_cpu else point.layout.workload.name
            raise InputError(key, f"{owner} does not offer {value.text}")
    check_memory(point.params)
    if point.params[OS_CHUNK_BYTES] % 16:
        raise InputError(OS_CHUNK_BYTES, "must be a multiple of 16")
    if runs_at_max_clock(point.params) and not has_frequency(point.params):
        raise InputError(CLOCK_MHZ.key, f"{MAX_CLOCK} needs {FOR_FREQUENCY}")
    if point.params[BUS] == "apb" and not point.design.windows:
        raise InputError(BUS, "APB is for registers, and rocc has none; choose ahb or axi")
    for slot in point.layout.slots:
        params = _as_seen_by(slot, point.params)
        if params[COMPLETION] == "interrupt" and not point.layout.cpu.has_interrupts:
            blamed = slot.key_of(COMPLETION.key)
            raise InputError(blamed, f"{point.layout.cpu.title} is given no interrupt")
        for cutting in (OS_COPY, OS_CHUNK_BYTES):
            if slot.uses and has_queue(params) and params[cutting]:
                raise InputError(cutting, "a queue works on the caller's own buffers, whole")
        for algorithm in (*slot.uses, *slot.helps):
            if not point.program and algorithm in slot.uses:
                algorithm.check(params)
            slot.coupling.check(params, algorithm)
            slot.primitive.check(params, algorithm)
            if not holds(params, algorithm):
                blamed = slot.key_of(CORE_ALGORITHMS.key)
                raise InputError(blamed, f"must include the workload's {algorithm.runs_on}")
    if point.layout.runs_linux:
        _check_under_linux(point)


def _check_under_linux(point: Point) -> None:
    if point.params[ENERGY]:
        raise InputError(ENERGY, "energy is not measured under Linux")
    check_engines(point.design.engines)
    for slot in point.layout.slots:
        for algorithm in slot.uses:
            check_use(point.engine_in(slot), algorithm, point.params)
