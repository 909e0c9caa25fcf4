"""Read a config's `objectives` and `constraints`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from ruamel.yaml.nodes import MappingNode, Node

from cryptodse.config.document import ConfigEntry, Document, Section, Text
from cryptodse.config.values import single
from cryptodse.errors import UsageError, suggest
from cryptodse.interfaces.metrics import Constraint
from cryptodse.interfaces.params import Parameter
from cryptodse.points.point import Point
from cryptodse.registry import METRICS

_SIGNS = {"<=": "max", "\N{LESS-THAN OR EQUAL TO}": "max", "at most": "max"} | {
    ">=": "min",
    "\N{GREATER-THAN OR EQUAL TO}": "min",
    "at least": "min",
}


@dataclass(frozen=True)
class Goals:
    """What makes one design better than another, and what rules one out."""

    objectives: tuple[str, ...] = ()
    constraints: tuple[Constraint, ...] = ()


def read_goals(
    document: Document, objectives: Node | None, constraints: Node | None, points: Iterable[Point]
) -> Goals:
    """Refuses a metric that none of `points` will have; with no points, any will do."""
    all_params = [point.params for point in points]

    def metric(given: ConfigEntry, name: Text) -> str:
        found = METRICS.get(name.text.lower().replace("-", "_"))
        if found is None:
            raise given.error(f"'{name.text}' is no metric. {suggest(name.text, METRICS)}", name)
        if all_params and not any(map(found.source.runs_for, all_params)):
            raise given.error(f"{found.name} needs {found.source.remedy}", name)
        return found.name

    ranked: Section = {}
    if isinstance(objectives, MappingNode):
        raise UsageError(
            f"{document.place(objectives)}: objectives: list metrics, the most important first, "
            "as in [luts, throughput_mbps]; each has its own better direction"
        )
    if objectives is not None:
        document.add(ranked, "objectives", objectives, objectives)
    names = [metric(given, name) for given in ranked.values() for name in given.values]

    limits = []
    for given in (document.section(constraints, "constraints") if constraints else {}).values():
        name, _, bound = given.key.partition(".")
        given = replace(given, key=f"constraints.{given.key}")
        limits.append(_constraint(metric(given, Text(name, given.place)), bound, given))
    return Goals(tuple(dict.fromkeys(names)), tuple(limits))


def _constraint(metric: str, bound: str, given: ConfigEntry) -> Constraint:
    text = given.values[0].text
    if not bound and (sign := re.match("|".join(_SIGNS), text)):
        bound, text = _SIGNS[sign[0]], text[sign.end() :].strip()
    if bound not in ("min", "max") or len(given.values) > 1:
        raise given.error(f"write {metric}: {{max: N}}, {{min: N}} or both")
    unit = METRICS[metric].unit
    is_size = unit == "bytes"
    number = Parameter(key=metric, help="", kind="size" if is_size else "number", maximum=10**18)
    plain = text if is_size else re.sub(rf"\s*{re.escape(unit)}$", "", text, flags=re.IGNORECASE)
    limit = single(number, replace(given, values=(Text(plain, given.place),)))
    assert isinstance(limit, int | float)
    return Constraint(metric, bound, limit)
