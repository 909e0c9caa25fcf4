"""Expand settings into design points."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence

from cryptodse.config import keys
from cryptodse.config.document import Given, Section
from cryptodse.config.point import Point, parameters_of
from cryptodse.config.values import axis
from cryptodse.errors import UsageError, suggest
from cryptodse.interfaces.algorithm import Algorithm, InputError
from cryptodse.interfaces.design import Coupling, Primitive
from cryptodse.interfaces.params import Parameter, Params, Setting
from cryptodse.registry import Registry

MAX_POINTS = 100_000


class Expander:
    """Remembers which settings applied to some point, so that the rest can be refused."""

    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        self._used: set[Given] = set()
        self._count = 0

    def expand(self, section: Section, place: str, fixed: Params | None = None) -> Iterator[Point]:
        """The product of the section's axes. A `fixed` value takes the place of the section's."""
        fixed = fixed or Params()

        def values(parameter: Parameter) -> Sequence[Setting | None]:
            if parameter.key in fixed:
                return [fixed[parameter.key]]
            if given := section.get(parameter.key):
                return axis(parameter, given)
            if parameter.kind == "file":
                return [None]
            if parameter.default is None:
                choices = f" Choices: {', '.join(map(str, parameter.choices))}."
                hint = choices if parameter.choices else ""
                raise UsageError(f"{place}: {parameter.key} is missing ({parameter.help}).{hint}")
            return [parameter.default]

        names = values(keys.algorithm_key(self._registry))
        for name, how in itertools.product(names, values(keys.coupling_key(self._registry))):
            primitive, algorithm = self._registry.algorithms[str(name)]
            coupling = self._registry.couplings[str(how)]
            axes: dict[str, Sequence[Setting | None]]
            axes = {"workload.algorithm": [name], "coupling": [how]}
            declared = parameters_of(primitive, algorithm, coupling)
            axes |= {parameter.key: values(parameter) for parameter in declared}
            self._count += math.prod(map(len, axes.values()))
            if self._count > MAX_POINTS:
                raise UsageError(f"{place}: the config has more than {MAX_POINTS:,} points")
            for combination in itertools.product(*axes.values()):
                chosen = dict(zip(axes, combination, strict=True))
                idle = {p.key for p in declared if p.applies and not p.applies(chosen)}
                params = Params(
                    {k: v for k, v in chosen.items() if v is not None and k not in idle}
                )
                self._used.update(section[key] for key in params if key in section)
                yield _checked(params, primitive, algorithm, coupling, section, place)

    def check_known(self, settings: Iterable[Given]) -> None:
        known = keys.all_keys(self._registry)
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
        for primitive, algorithm in self._registry.algorithms.values():
            if any(parameter.key == key for parameter in algorithm.parameters):
                users[algorithm.name] = None
            for coupling in self._registry.couplings.values():
                if any(p.key == key for p in coupling.parameters(primitive, algorithm)):
                    users[f"{primitive.name} {coupling.name}"] = None
        return f"It is for {', '.join(users)}." if users else "Remove it."


def _checked(
    params: Params,
    primitive: Primitive,
    algorithm: Algorithm,
    coupling: Coupling,
    section: Section,
    place: str,
) -> Point:
    point = Point(params, primitive, algorithm, coupling)
    try:
        algorithm.check(params)
        if algorithm.name not in params.get("core.algorithms", [algorithm.name]):
            raise InputError("core.algorithms", f"must include the workload's {algorithm.name}")
    except InputError as error:
        blamed = section.get(error.key)
        raise UsageError(f"{blamed.place if blamed else place}: {error.key}: {error}") from None
    return point
