"""Expand settings into design points."""

import itertools
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from cryptodse.config import keys
from cryptodse.config.document import Given, Section, Text
from cryptodse.config.point import Point, parameters_of
from cryptodse.config.values import axis
from cryptodse.errors import UsageError, suggest
from cryptodse.interfaces.algorithm import InputError
from cryptodse.interfaces.params import Parameter, Params, Setting
from cryptodse.registry import Registry


@dataclass(frozen=True)
class _Unknown:
    """A value that this primitive does not offer, though another may."""

    text: str


class Expander:
    """Remembers which settings applied to some point, so that the rest can be refused."""

    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        self._used: set[Given] = set()
        self._accepted: set[tuple[Given, Text]] = set()
        self._refused: dict[tuple[Given, Text], UsageError] = {}
        self._impossible: dict[Params, tuple[str, UsageError]] = {}
        self._kinds = keys.algorithm_key(registry), keys.coupling_key(registry)
        self._axis = cache(self._read_axis)
        self._declared = cache(self._parameters_of)

    @property
    def left_out(self) -> dict[str, int]:
        """How many combinations cannot exist, by reason."""
        return dict(Counter(reason for reason, _ in self._impossible.values()).most_common())

    def check_count(self, sections: Iterable[tuple[Section, str]]) -> None:
        """Only multiplies, so that a config of any size is refused at once."""
        count = 0
        for section, place in sections:
            lists = [(key, len(given.values)) for key, given in section.items() if given.values[1:]]
            for name, how in self._kinds_in(section, place, Params()):
                declared = self._declared(name, how)
                axes = (n for key, n in lists if key in declared and declared[key].kind != "set")
                if (count := count + math.prod(axes)) > keys.MAX_POINTS:
                    raise UsageError(
                        f"{place}: the config has more than {keys.MAX_POINTS:,} points"
                    )

    def expand(self, section: Section, place: str, fixed: Params | None = None) -> Iterator[Point]:
        """The product of the section's axes. A `fixed` value takes the place of the section's."""
        fixed = fixed or Params()
        for name, how in self._kinds_in(section, place, fixed):
            primitive, algorithm = self._registry.algorithms[name]
            declared = self._declared(name, how).values()
            axes = {p.key: self._values(p, section, place, fixed) for p in declared}
            for combination in itertools.product(*axes.values()):
                chosen = {"workload.algorithm": name, "coupling": how}
                chosen |= zip(axes, combination, strict=True)
                idle = {p.key for p in declared if p.applies and not p.applies(chosen)}
                params = Params(
                    {k: v for k, v in chosen.items() if v is not None and k not in idle}
                )
                self._used.update(section[key] for key in params if key in section)
                point = Point(params, primitive, algorithm, self._registry.couplings[how])
                try:
                    _check(point)
                except InputError as error:
                    blamed = section[error.key].place if error.key in section else place
                    refusal = UsageError(f"{blamed}: {error.key}: {error}")
                    self._impossible[params] = f"{error.key}: {error}", refusal
                else:
                    yield point

    def check_values(self, *, all_possible: bool) -> None:
        """Refuse a value that is valid nowhere and, if `all_possible`, an impossible point."""
        for value, refusal in self._refused.items():
            if all_possible or value not in self._accepted:
                raise refusal
        if all_possible and self._impossible:
            raise next(iter(self._impossible.values()))[1]

    def _kinds_in(self, section: Section, place: str, fixed: Params) -> Iterable[tuple[str, str]]:
        names, couplings = (self._values(key, section, place, fixed) for key in self._kinds)
        return itertools.product(map(str, names), map(str, couplings))

    def _parameters_of(self, name: str, how: str) -> dict[str, Parameter]:
        declared = parameters_of(*self._registry.algorithms[name], self._registry.couplings[how])
        return {parameter.key: parameter for parameter in declared}

    def _values(
        self, parameter: Parameter, section: Section, place: str, fixed: Params
    ) -> Sequence[Any]:
        if parameter.key in fixed:
            return [fixed[parameter.key]]
        if given := section.get(parameter.key):
            return self._axis(parameter, given)
        if parameter.default is None and parameter.kind != "file":
            choices = f" Choices: {', '.join(map(str, parameter.choices))}."
            hint = choices if parameter.choices else ""
            raise UsageError(f"{place}: {parameter.key} is missing ({parameter.help}).{hint}")
        return [parameter.default]

    def _read_axis(self, parameter: Parameter, given: Given) -> Sequence[Setting | _Unknown]:
        if parameter.kind != "choice" or parameter in self._kinds:
            return axis(parameter, given)
        values: list[Setting | _Unknown] = []
        for text in given.values:
            try:
                values += axis(parameter, replace(given, values=(text,)))
                self._accepted.add((given, text))
            except UsageError as refusal:
                values.append(_Unknown(text.text))
                self._refused[given, text] = refusal
        return list(dict.fromkeys(values))

    def check_known(self, settings: Iterable[Given]) -> None:
        known = dict.fromkeys(each.key for each in keys.all_parameters(self._registry))
        for given in settings:
            if given.key not in known:
                group = given.key.partition(".")[0]
                siblings = [key for key in known if key.startswith(f"{group}.")]
                last = given.key.rpartition(".")[2]
                misplaced = [key for key in known if key.rpartition(".")[2] == last]
                raise given.error(
                    f"unknown key. {suggest(given.key, misplaced or siblings or known)}"
                )

    def check_used(self, settings: Iterable[Given]) -> None:
        for given in settings:
            if given not in self._used:
                raise given.error(f"applies to none of these designs. {self._uses_of(given.key)}")

    def _uses_of(self, key: str) -> str:
        users = dict.fromkeys(p.use for p in keys.SYNTHESIS if p.key == key and p.use)
        if key.startswith("system.os."):
            users["the couplings that have a core"] = None
        for primitive, algorithm in self._registry.algorithms.values():
            if any(parameter.key == key for parameter in algorithm.parameters):
                users[algorithm.name] = None
            for coupling in self._registry.couplings.values():
                if any(p.key == key for p in coupling.parameters(primitive, algorithm)):
                    users[f"{primitive.name} {coupling.name}"] = None
        return f"It is for {', '.join(users)}." if users else "Remove it."


def _check(point: Point) -> None:
    params, name = point.params, point.algorithm.name
    for key, value in params.items():
        if isinstance(value, _Unknown):
            raise InputError(key, f"{name} does not offer {value.text}")
    point.algorithm.check(params)
    point.coupling.check(params, point.algorithm)
    if params.get("system.os.chunk_bytes", 0) % 16:
        raise InputError("system.os.chunk_bytes", "must be a multiple of 16")
    if name not in params.get("core.algorithms", [name]):
        raise InputError("core.algorithms", f"must include the workload's {name}")
