"""Load a config file, or a single point from the command line."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from cryptodse.config import keys
from cryptodse.config.document import Document, Given, Section, Text
from cryptodse.config.expand import Expander
from cryptodse.config.goals import Goals, read_goals
from cryptodse.config.point import Point
from cryptodse.config.values import single
from cryptodse.errors import UsageError, suggest
from cryptodse.interfaces.params import Params
from cryptodse.interfaces.text_file import printable
from cryptodse.registry import Registry

_SHARED = ("workload", "system", "synthesis", "limits")
_TOP_LEVEL = ("name", *_SHARED, "designs", "baseline", "objectives", "constraints")
_RESHAPING = {"coupling", "workload.algorithm", "synthesis.target", "synthesis.place_and_route"}


@dataclass(frozen=True)
class Limits:
    cycles: int | None = None
    seconds: float | None = None


@dataclass(frozen=True)
class Config:
    """`baselines` gives, for each point's conditions, the points of which the fastest counts."""

    name: str
    listed: tuple[Point, ...]
    baselines: dict[Params, tuple[Point, ...]]
    limits: Limits
    goals: Goals = field(default_factory=Goals)

    @property
    def points(self) -> list[Point]:
        """The listed points, after any baseline that is not among them."""
        listed = set(self.listed)
        added = [p for group in self.baselines.values() for p in group if p not in listed]
        return [*added, *self.listed]


def load_config(path: Path, registry: Registry, overrides: Section | None = None) -> Config:
    overrides = overrides or {}
    document = Document(path)
    top, shared = _read_top_level(document)
    entries = _read_designs(document, top)
    expander = Expander(registry)
    written = [given for section in (shared, *entries.values()) for given in section.values()]
    expander.check_known([*written, *overrides.values()])

    points: dict[Point, None] = {}
    for node, entry in entries.items():
        points |= dict.fromkeys(expander.expand(shared | entry | overrides, document.place(node)))
    # An override may leave a key of the file idle; the file is not at fault for that.
    reshaped = _RESHAPING & set(overrides)
    shadowed = set(overrides) | {k for k in shared if all(k in e for e in entries.values())}
    to_check = [] if reshaped else [given for given in written if given.key not in shadowed]
    expander.check_used(g for g in (*to_check, *overrides.values()) if not _is_limit(g))

    listed = tuple(points)
    baselines = _baselines(document, top.get("baseline"), listed, registry)
    goals = read_goals(
        document, top.get("objectives"), top.get("constraints"), () if reshaped else listed
    )
    name = _name(document, top.get("name"))
    return Config(name, listed, baselines, _limits(shared | overrides), goals)


def config_of(settings: Section, registry: Registry) -> Config:
    """A sweep that options describe in full, named after its first point."""
    points, limits = load_points(settings, registry, axes=tuple(settings))
    listed = tuple(dict.fromkeys(points))
    return Config(listed[0].id, listed, _baselines(None, None, listed, registry), limits)


def load_points(
    settings: Section, registry: Registry, axes: tuple[str, ...] = ()
) -> tuple[list[Point], Limits]:
    """The points that a command's options describe. Only the keys in `axes` may be lists."""
    expander = Expander(registry)
    expander.check_known(settings.values())
    points = list(expander.expand(settings, "the command line"))
    for key, given in settings.items():
        if key not in axes and len({p.params[key] for p in points if key in p.params}) > 1:
            raise given.error("takes one value here; lists are for `cryptodse sweep`")
    expander.check_used(given for given in settings.values() if not _is_limit(given))
    return points, _limits(settings)


def _read_top_level(document: Document) -> tuple[dict[str, Node], Section]:
    top: dict[str, Node] = {}
    shared: Section = {}
    for name, key, value in document.items(document.root, "a config"):
        group = name.partition(".")[0]
        if group in _SHARED:
            if group == name and not isinstance(value, MappingNode):
                raise UsageError(f"{document.place(key)}: {name} must be `key: value` lines")
            document.add(shared, name, key, value)
        elif name not in _TOP_LEVEL:
            hint = suggest(name, _TOP_LEVEL)
            raise UsageError(f"{document.place(key)}: {name}: unknown key. {hint}")
        top[group] = value
    for name in ("workload", "designs"):
        if name not in top:
            raise UsageError(f"{document.place(document.root)}: {name} is missing")
    for key in ("workload.algorithm", "workload.bytes"):
        if key not in shared:
            raise UsageError(f"{document.place(top['workload'])}: {key} is missing")
    return top, shared


def _read_designs(document: Document, top: dict[str, Node]) -> dict[Node, Section]:
    designs = top["designs"]
    nodes = designs.value if isinstance(designs, SequenceNode) else [designs]
    if not nodes:
        raise UsageError(f"{document.place(designs)}: designs: the list is empty")
    entries = {node: document.section(node, "an entry of designs") for node in nodes}
    for entry in entries.values():
        _refuse(entry, ("workload.", "synthesis.", "limits."), "belongs at the top level")
    return entries


def _baselines(
    document: Document | None, node: Node | None, points: tuple[Point, ...], registry: Registry
) -> dict[Params, tuple[Point, ...]]:
    place = document.place(node or document.root) if document else "the command line"
    chosen = {"coupling": Given("coupling", place, (Text("software", place),))}
    if isinstance(node, ScalarNode):
        chosen["firmware"] = Given("baseline", place, (Text(node.value, place),))
    elif document and node is not None:
        chosen |= document.section(node, "baseline")
        Expander(registry).check_known(chosen.values())
        _refuse(chosen, tuple(f"{name}." for name in _SHARED), "comes from the point compared")

    expander = Expander(registry)
    candidates: dict[Params, dict[Point, None]] = {}
    for point in points:
        if point.conditions not in candidates:
            found = expander.expand(chosen, place, fixed=point.conditions)
            candidates[point.conditions] = dict.fromkeys(found)
        if node is None and not point.coupling.has_hardware:
            candidates[point.conditions][point] = None
    expander.check_used(chosen.values())
    return {conditions: tuple(group) for conditions, group in candidates.items()}


def _refuse(section: Section, prefixes: tuple[str, ...], reason: str) -> None:
    for given in section.values():
        if given.key.startswith(prefixes):
            raise given.error(reason)


def _name(document: Document, node: Node | None) -> str:
    if node is None:
        return printable(document.path.stem)
    name = printable(node.value.strip()) if isinstance(node, ScalarNode) else ""
    if not name.strip(".") or re.search(r"[/\x00-\x1f]", name) or len(name.encode()) > 200:
        raise UsageError(
            f"{document.place(node)}: name: must be short text with no '/', as it names a folder"
        )
    return name


def _is_limit(given: Given) -> bool:
    return given.key.startswith("limits.")


def _limits(settings: Section) -> Limits:
    found = {p.key: single(p, settings[p.key]) for p in keys.LIMITS if p.key in settings}
    limits = Params(found)
    return Limits(limits.get(keys.CYCLE_LIMIT.key), limits.get(keys.TIME_LIMIT.key))
