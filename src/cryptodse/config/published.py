"""Read a config's `published` figures, and find the point that each stands beside."""

from collections.abc import Sequence
from dataclasses import dataclass

from ruamel.yaml.nodes import Node, ScalarNode, SequenceNode

from cryptodse.config.document import Document, Section
from cryptodse.config.values import axis, single
from cryptodse.errors import UsageError, suggest
from cryptodse.interfaces.params import Parameter
from cryptodse.measure.cycle_metrics import SHARES
from cryptodse.points.point import Point
from cryptodse.registry import METRICS

_KEYS = ("source", "differences", "figures", "throughput_bits", "baseline")
_NUMBER = Parameter(key="", help="", kind="number", maximum=10**15)


@dataclass(frozen=True)
class Row:
    """A paper's figures for what is one of our points."""

    label: str
    point_id: str
    figures: dict[str, float]
    baseline_id: str | None


@dataclass(frozen=True)
class Paper:
    """The published figures that a study stands beside.

    `throughput_bits` and the rows' baselines are its own definitions, if they are not ours.
    """

    source: str
    differences: str
    throughput_bits: float | None
    rows: list[Row]


def read_paper(
    document: Document, node: Node | None, points: Sequence[Point], *, strict: bool
) -> Paper | None:
    """Unless `strict`, a row whose point is not in the sweep is dropped."""
    if node is None:
        return None
    parts: dict[str, Node] = {}
    for name, key, value in document.items(node, "published"):
        parts[name] = value
        if name not in _KEYS:
            raise UsageError(f"{document.place(key)}: {name}: unknown key. {suggest(name, _KEYS)}")
    for name, kind in (
        ("source", ScalarNode),
        ("differences", ScalarNode),
        ("figures", SequenceNode),
    ):
        if not isinstance(parts.get(name), kind):
            wanted = "text" if kind is ScalarNode else "a list"
            raise UsageError(
                f"{document.place(parts.get(name, node))}: published needs {name}, as {wanted}"
            )
    bits: Section = {}
    if given := parts.get("throughput_bits"):
        document.add(bits, "throughput_bits", given, given)
    baseline = document.section(parts["baseline"], "baseline") if "baseline" in parts else None

    rows = []
    for entry in parts["figures"].value:
        section, place = document.section(entry, "an entry of figures"), document.place(entry)
        wanted = {k.removeprefix("point."): section.pop(k) for k in [*section] if "point." in k}
        label = section.pop("label").values[0].text if "label" in section else ""
        figures = _numbers(section, [*METRICS, *SHARES])
        found = [point for point in points if _matches(point, wanted)]
        peers = (p for p in points if found and p.conditions == found[0].conditions)
        against = [point.id for point in peers if baseline and _matches(point, baseline)]
        if len(found) == 1 and len(against) == bool(baseline):
            rows.append(Row(label, found[0].id, figures, against[0] if against else None))
        elif strict:
            what, count = ("point", len(found)) if len(found) != 1 else ("baseline", len(against))
            raise UsageError(
                f"{place}: its {what} must match one design point, but matches {count}"
            )
    source, differences = (
        " ".join(parts[name].value.split()) for name in ("source", "differences")
    )
    return Paper(source, differences, _numbers(bits, _KEYS).get("throughput_bits"), rows)


def _numbers(section: Section, known: Sequence[str]) -> dict[str, float]:
    numbers = {}
    for name, given in section.items():
        if name not in known:
            raise given.error(f"is no metric. {suggest(name, known)}")
        numbers[name] = single(_NUMBER, given)
    return numbers


def _matches(point: Point, wanted: Section) -> bool:
    declared = {key: each.parameter for key, each in point.layout.declared.items()}
    for key, given in wanted.items():
        if key not in point.params:
            return False
        own = Parameter(key=key, help="", choices=(point.params[key],))
        try:
            if point.params[key] not in axis(declared.get(key, own), given):
                return False
        except UsageError:  # a value for another algorithm or coupling
            return False
    return True
