"""A timing graph, and its longest path. The clock is ideal."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple, TypeVar

from cryptodse.errors import StageError
from cryptodse.synth.wiring import CPU, Instance

Node = Hashable
T = TypeVar("T", bound=Hashable)


class Endpoint(NamedTuple):
    """Where a register starts or ends paths, with its clock-to-output or setup `delay`."""

    node: Node
    delay: float
    register: Instance
    on_falling_edge: bool = False


@dataclass(frozen=True)
class Path:
    """A path between two registers, by their names, and the clock period that it needs."""

    period: float
    start: str
    end: str


@dataclass
class Graph:
    """`arcs` lists for each node the nodes before it, with the delay from each.

    Each node comes after those before it. If they were not added so, `sort` mends that.
    """

    launches: list[Endpoint] = field(default_factory=list)
    captures: list[Endpoint] = field(default_factory=list)
    arcs: defaultdict[Node, list[tuple[Node, float]]] = field(
        default_factory=lambda: defaultdict(list)
    )
    in_cpu: set[Node] = field(default_factory=set)

    def add_arcs(self, cell: Instance, node: Node, sources: Iterable[tuple[Node, float]]) -> None:
        self.arcs[node] += sources
        if cell.part == CPU:
            self.in_cpu.add(node)

    def sort(self) -> None:
        order = in_order({node: [source for source, _ in arcs] for node, arcs in self.arcs.items()})
        self.arcs = defaultdict(list, {node: self.arcs[node] for node in order})


class _Arrival(NamedTuple):
    time: float
    start: str


_NEVER = _Arrival(-math.inf, "")


def in_order(sources: Mapping[T, Iterable[T]]) -> list[T]:
    """Each after its sources."""
    try:
        return [*TopologicalSorter(sources).static_order()]
    except CycleError:
        raise StageError("the chip has a loop of logic, so it cannot be timed") from None


def longest_paths(graph: Graph) -> tuple[Path | None, Path | None]:
    """Of all paths, and of those that start or end in the CPU or pass through it.

    A path between the clock's two edges has half a cycle.
    """
    paths: list[Path] = []
    cpu_paths: list[Path] = []
    for edge in {launch.on_falling_edge for launch in graph.launches}:
        launches = [each for each in graph.launches if each.on_falling_edge == edge]
        latest, through_cpu = _arrivals(graph, launches)
        for capture in graph.captures:
            cycles = 1 if capture.on_falling_edge == edge else 0.5
            arrival = latest.get(capture.node, _NEVER)
            paths += _ending_at(capture, arrival, cycles)
            if capture.register.part != CPU:
                arrival = through_cpu.get(capture.node, _NEVER)
            cpu_paths += _ending_at(capture, arrival, cycles)
    return _longest(paths), _longest(cpu_paths)


def _arrivals(
    graph: Graph, launches: Iterable[Endpoint]
) -> tuple[dict[Node, _Arrival], dict[Node, _Arrival]]:
    """The latest at each node, and the latest by way of the CPU."""
    latest: dict[Node, _Arrival] = {}
    through_cpu: dict[Node, _Arrival] = {}
    for launch in launches:
        arrival = _Arrival(launch.delay, launch.register.name)
        latest[launch.node] = max(arrival, latest.get(launch.node, _NEVER))
        if launch.register.part == CPU:
            through_cpu[launch.node] = latest[launch.node]

    for node, arcs in graph.arcs.items():
        _carry(latest, node, arcs)
        if node not in graph.in_cpu:
            _carry(through_cpu, node, arcs)
        elif node in latest:
            through_cpu[node] = latest[node]
    return latest, through_cpu


def _carry(arrivals: dict[Node, _Arrival], node: Node, arcs: Iterable[tuple[Node, float]]) -> None:
    time, start = arrivals.get(node, _NEVER)
    for source, delay in arcs:
        before = arrivals.get(source, _NEVER)
        if before.time + delay > time:
            time, start = before.time + delay, before.start
    if time > _NEVER.time:
        arrivals[node] = _Arrival(time, start)


def _ending_at(capture: Endpoint, arrival: _Arrival, cycles: float) -> list[Path]:
    if arrival is _NEVER:  # a constant
        return []
    return [Path((arrival.time + capture.delay) / cycles, arrival.start, capture.register.name)]


def _longest(paths: Iterable[Path]) -> Path | None:
    return max(paths, key=lambda path: (path.period, path.start, path.end), default=None)
