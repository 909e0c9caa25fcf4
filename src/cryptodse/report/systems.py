"""The best design for each system, where a sweep has several CPUs or memories."""

from collections.abc import Iterator, Sequence

from cryptodse.cpus.choice import CPU, CPUS, ISA
from cryptodse.cpus.memory import CACHES
from cryptodse.interfaces.system import BUS_LOAD, OS_KERNEL, WAIT_STATES
from cryptodse.measure.cycle_metrics import CYCLES, UPKEEP_CYCLES
from cryptodse.measure.frequency import ESTIMATED_FMAX_MHZ
from cryptodse.measure.speedup import SPEEDUP
from cryptodse.registry import METRICS
from cryptodse.report.extra_table import ExtraTable
from cryptodse.report.labels import cell_text, design_labels, group_title, setting_text
from cryptodse.results.choice import choose
from cryptodse.results.groups import Group, group_points
from cryptodse.results.model import Results
from cryptodse.results.point import PointResult

# A sweep over any of these has several systems. The others only tell such systems apart further.
_DEFINING = (CPU.key, OS_KERNEL.key, *dict.fromkeys(each.key for cpu in CPUS for each in cpu.keys))
_OF_A_SYSTEM = (CPU.key, ISA.key, *_DEFINING[1:], WAIT_STATES.key, BUS_LOAD.key)
_NOTE = (
    "Each row is the best of that system's designs, by the config's goals. Its speed-up is against "
    "the fastest software on the same system."
)


def best_by_system(results: Results) -> ExtraTable | None:
    if len(_split(results.points, _DEFINING)) < 2:
        return None
    groups = group_points(results.points)
    wanted = [CYCLES, UPKEEP_CYCLES, SPEEDUP]
    wanted += [
        each for group in groups if group.unit for each in (group.area.added, group.area.system)
    ]
    metrics = [
        each.name
        for each in dict.fromkeys([*wanted, ESTIMATED_FMAX_MHZ])
        if any(point.figure(each.name) for point in results.points)
    ]
    rows = [row for group in groups for row in _rows(group, results, metrics)]
    headings = ["Workload", "System", "Best design", *(METRICS[name].heading for name in metrics)]
    return ExtraTable("The best design for each system", _NOTE, headings, rows, 3, leads=True)


def _split(points: Sequence[PointResult], keys: Sequence[str]) -> list[list[PointResult]]:
    """In the order of each system's last point, since a baseline that was added stands first."""
    systems: dict[tuple[object, ...], list[PointResult]] = {}
    for point in points:
        system = tuple(map(point.params.get, keys))
        systems[system] = systems.pop(system, [])
        systems[system].append(point)
    return [*systems.values()]


def _rows(group: Group, results: Results, metrics: Sequence[str]) -> Iterator[list[str]]:
    title = group_title(group)
    for points in _split(group.points, _OF_A_SYSTEM):
        system = _system_text(points[0], group)
        if choice := choose(Group(points), results):
            label = design_labels(p.params for p in points)[points.index(choice.point)]
            label += "" if choice.meets else " (nearest miss)"
            yield [title, system, label, *(cell_text(choice.point, name) for name in metrics)]
        else:
            yield [title, system, "every design failed", *("-" for _ in metrics)]
        title = ""


def _system_text(point: PointResult, group: Group) -> str:
    """A setting of 0 goes unsaid, and so does an only instruction set."""
    params = point.params
    isas = {
        str(p.params[ISA.key]) for p in group.points if p.params.get(CPU.key) == params.get(CPU.key)
    }
    said = (key for key in _OF_A_SYSTEM if params.get(key) and (key != ISA.key or len(isas) > 1))
    return " ".join(setting_text(key, params[key]) for key in sorted(said, key=CACHES.key.__eq__))
