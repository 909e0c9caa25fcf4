"""Load a config file, or a single point from the command line."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ruamel.yaml.nodes import Node, ScalarNode

from cryptodse.config.document import ConfigEntry, Document, Section, Text
from cryptodse.config.expand import Expander
from cryptodse.config.goals import Goals, read_goals
from cryptodse.config.keys import system_keys
from cryptodse.config.published import Paper, read_paper
from cryptodse.config.settings import Search, read_limits, read_search, steers_the_sweep
from cryptodse.config.top_level import SHARED, TopLevel, defines, refuse
from cryptodse.cpus.choice import CPU
from cryptodse.cpus.memory import CACHES
from cryptodse.errors import UsageError
from cryptodse.files import printable
from cryptodse.interfaces.algorithm import CORE_ALGORITHMS
from cryptodse.interfaces.params import Params
from cryptodse.interfaces.system import OS_KERNEL
from cryptodse.interfaces.workload import ALGORITHM, BUILD, OWN_BUILD
from cryptodse.linux.rules import KERNELS_SOFTWARE
from cryptodse.measure.limits import Limits
from cryptodse.measure.technology import LIBERTY
from cryptodse.points.layout import CORE_NAME
from cryptodse.points.point import Point
from cryptodse.registry import Registry
from cryptodse.synth.targets import TARGET

_COMMAND_LINE = "the command line"
_MOST_BASELINES = 16
_RESHAPING = (
    *("coupling", CORE_NAME, CPU.key, OS_KERNEL.key, ALGORITHM.key),
    *(TARGET.key, "place_and_route", ".energy"),
)


@dataclass(frozen=True)
class Config:
    """A checked config: its points, and how to sweep and judge them.

    `baselines` gives, for each point's conditions, the points of which the fastest counts.
    """

    name: str
    listed: tuple[Point, ...]
    baselines: dict[Params, tuple[Point, ...]]
    limits: Limits
    search: Search
    left_out: dict[str, int]
    goals: Goals = field(default_factory=Goals)
    paper: Paper | None = None
    has_yardstick: bool = False
    path: str | None = None  # of the file that defines its own cores or program
    home: Path = field(default_factory=Path.cwd)  # where that path, and any other, starts

    @cached_property
    def points(self) -> list[Point]:
        """The listed points, after any baseline that is not among them."""
        listed = set(self.listed)
        added = [p for group in self.baselines.values() for p in group if p not in listed]
        return [*added, *self.listed]


def load_config(path: Path, known: Registry, overrides: Section | None = None) -> Config:
    top = TopLevel(path, known, overrides)
    overrides = {key: given for key, given in (overrides or {}).items() if not defines(key)}
    document, shared, registry, entries = top.document, top.shared, top.registry, top.entries()
    expander = Expander(registry, top.own_axes)
    workloads = [*top.workloads.values()] or [{}]
    written = [given for part in (shared, *workloads, *entries.values()) for given in part.values()]
    expander.check_known([*written, *overrides.values()])
    sections = [
        (shared | workload | entry | overrides, document.place(node))
        for workload in workloads
        for node, entry in entries.items()
    ]
    listed = _possible_points(expander, sections)

    # An override may leave a key of the file idle; the file is not at fault for that.
    reshaped = any(key.endswith(_RESHAPING) for key in overrides)
    shadowed = set(overrides) | {k for k in shared if all(k in e for e in entries.values())}
    to_check = [] if reshaped else [given for given in written if given.key not in shadowed]
    expander.check_used(g for g in (*to_check, *overrides.values()) if not steers_the_sweep(g))
    return Config(
        top.name,
        listed,
        _baselines(document, top.nodes.get("baseline"), listed, registry),
        read_limits(shared | overrides),
        read_search(shared | overrides, _workloads(listed)),
        expander.left_out,
        read_goals(
            document,
            top.nodes.get("objectives"),
            top.nodes.get("constraints"),
            () if reshaped else listed,
        ),
        read_paper(document, top.nodes.get("published"), listed, strict=not overrides),
        top.has_yardstick(),
        printable(str(path)),
    )


def config_of(settings: Section, registry: Registry, path: Path | None = None) -> Config:
    """A sweep that options describe in full, named after its first point."""
    expander = Expander(registry)
    expander.check_known(settings.values())
    listed = _possible_points(expander, [(settings, _COMMAND_LINE)])
    expander.check_used(given for given in settings.values() if not steers_the_sweep(given))
    baselines = _baselines(None, None, listed, registry)
    search = read_search(settings, _workloads(listed))
    return Config(
        listed[0].id,
        listed,
        baselines,
        read_limits(settings),
        search,
        expander.left_out,
        path=path and printable(str(path)),
    )


def load_points(
    settings: Section, registry: Registry, axes: tuple[str, ...] = ()
) -> tuple[list[Point], Limits]:
    """The points that a command's options describe. Only the keys in `axes` may be lists."""
    expander = Expander(registry)
    expander.check_known(settings.values())
    points = list(_possible_points(expander, [(settings, _COMMAND_LINE)]))
    expander.check_values(all_possible=True)
    for key, given in settings.items():
        if key not in axes and len({p.params[key] for p in points if key in p.params}) > 1:
            raise given.error("takes one value here; lists are for `cryptodse sweep`")
    expander.check_used(given for given in settings.values() if not steers_the_sweep(given))
    return points, read_limits(settings)


def _possible_points(expander: Expander, sections: list[tuple[Section, str]]) -> tuple[Point, ...]:
    expander.check_count(sections)
    points = dict.fromkeys(point for each in sections for point in expander.expand(*each))
    expander.check_values(all_possible=not points)
    return tuple(points)


def _workloads(points: tuple[Point, ...]) -> int:
    return len({(p.workload, p.target, p.params.get(LIBERTY)) for p in points})


def _baselines(
    document: Document | None, node: Node | None, points: tuple[Point, ...], registry: Registry
) -> dict[Params, tuple[Point, ...]]:
    place = document.place(node or document.root) if document else _COMMAND_LINE
    chosen = {"coupling": ConfigEntry("coupling", place, (Text("software", place),))}
    if isinstance(node, ScalarNode):
        chosen["firmware"] = ConfigEntry("baseline", place, (Text(node.value, place),))
    elif document and node is not None:
        named = document.section(node, "baseline")
        chosen |= {key: given for key, given in named.items() if not key.startswith("program.")}
        if registry.program and registry.program.own_build:
            chosen[BUILD.key] = ConfigEntry(BUILD.key, place, (Text(OWN_BUILD, place),))
        elif any(name == "program" for name, _, _ in document.items(node, "baseline")):
            raise UsageError(f"{place}: baseline.program: needs keys, such as `glue: none`")
        Expander(registry).check_known(chosen.values())
        shared = (
            *(f"{name}." for name in SHARED if name != "system"),
            *(p.key for p in system_keys(registry)),
        )
        refuse(chosen, shared, "comes from the point compared")

    expander = Expander(registry)
    variants = math.prod(len(g.values) for g in chosen.values() if g.key != CORE_ALGORITHMS.key)
    if variants > _MOST_BASELINES:
        raise UsageError(f"{place}: baseline: names more than {_MOST_BASELINES} designs")
    candidates: dict[Params, dict[Point, None]] = {}
    for point in points:
        if point.conditions not in candidates:
            found = expander.expand(chosen, place, fixed=point.conditions)
            candidates[point.conditions] = dict.fromkeys(found)
            if node is None and _fetches_may_wait(point):
                candidates[point.conditions] |= _with_firmware(
                    "portable", point, chosen, place, registry
                )
            if node is None and point.layout.runs_linux and not point.program:
                candidates[point.conditions] |= _with_firmware(
                    KERNELS_SOFTWARE, point, chosen, place, registry
                )
        if node is None and not point.design.has_hardware:
            candidates[point.conditions][point] = None
    expander.check_values(all_possible=node is not None)  # a user's algorithm has no software
    expander.check_used(chosen.values())
    return {conditions: tuple(group) for conditions, group in candidates.items()}


def _fetches_may_wait(point: Point) -> bool:
    """Then the unrolled code of `tuned` may well be the slower."""
    return point.design.host.has_flash or CACHES in point.params


def _with_firmware(
    firmware: str, point: Point, software: Section, place: str, registry: Registry
) -> dict[Point, None]:
    """Empty if that firmware cannot do the point's workload."""
    section = software | {"firmware": ConfigEntry("firmware", place, (Text(firmware, place),))}
    return dict.fromkeys(Expander(registry).expand(section, place, fixed=point.conditions))
