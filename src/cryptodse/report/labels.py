"""Names for workloads and designs, and numbers as people read them."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePath

from cryptodse.cpus.choice import CPU, ISA
from cryptodse.cpus.memory import FETCH_WAIT_STATES, ICACHE_BYTES, MEMORY_LATENCY
from cryptodse.interfaces.system import BUS_LOAD, OS_INTERFACE, OS_KERNEL, OS_PREFIX
from cryptodse.interfaces.workload import ALGORITHM, BYTES, MESSAGES, PROGRAM_KEY, SEEDS, TRACE_KEY
from cryptodse.measure.technology import LIBERTY
from cryptodse.points.layout import CORE_NAME
from cryptodse.registry import METRICS
from cryptodse.results.groups import Group
from cryptodse.results.point import PointResult, Value
from cryptodse.results.settings import is_of_workload, value_text
from cryptodse.synth.targets import TARGET

Settings = Mapping[str, Value]
EXTRAPOLATED_SIGN = "~"
_NAMING = (ALGORITHM.key, PROGRAM_KEY, TRACE_KEY, BYTES.key)
_ALWAYS = ("coupling", CORE_NAME, "build", "core.pipelined", OS_INTERFACE.key)
_UNSAID_IF_ZERO = (BUS_LOAD.key, FETCH_WAIT_STATES.key, ICACHE_BYTES.key, MEMORY_LATENCY.key)
_SINGLE = ((MESSAGES.key, 1), (SEEDS.key, 1))


def workload_title(params: Settings) -> str:
    parts = [_workload_name(params)]
    if BYTES.key in params:
        parts.append(size_text(params[BYTES.key]))
    for key, value in params.items():
        if key.startswith("workload.") and key not in _NAMING and (key, value) not in _SINGLE:
            parts.append(setting_text(key, value))
    target = params.get(TARGET.key, "none")
    library = f" ({PurePath(str(path)).name})" if (path := params.get(LIBERTY.key)) else ""
    return ", ".join(parts) + ("" if target == "none" else f" on {target}{library}")


def group_title(group: Group) -> str:
    return workload_title(group.points[0].params)


def design_labels(all_params: Iterable[Settings]) -> list[str]:
    """For each point, its coupling and whatever else tells it from others of its algorithm."""
    designs = [
        (_workload_name(params), {k: params[k] for k in params if _labels(k)})
        for params in all_params
    ]
    seen: defaultdict[tuple[object, ...], set[str]] = defaultdict(set)
    systems: defaultdict[str, set[object]] = defaultdict(set)
    for algorithm, params in designs:
        if system := tuple((k, v) for k, v in params.items() if _is_modelled(k, params) and v):
            systems[algorithm].add(system)
        seen[_scope(algorithm, OS_KERNEL.key, params)].add(str(params.get(OS_KERNEL.key)))
        for key, value in params.items():
            seen[_scope(algorithm, key, params)].add(value_text(value))

    def label(algorithm: str, params: Settings) -> str:
        telling = [
            k
            for k in params
            if k.endswith(_ALWAYS) or k == "firmware" or len(seen[_scope(algorithm, k, params)]) > 1
        ]
        # What is off goes unsaid, and so do the details of an only operating system.
        said = [k for k in telling if params[k] is not False and (params[k] or not _is_optional(k))]
        own = [
            key for key in said if not (_is_modelled(key, params) and len(systems[algorithm]) == 1)
        ]
        words = [setting_text(key, params[key]) for key in own if not key.startswith("engines.")]
        if own != said:
            words.append("with OS")
        return " ".join([*_engines_text(params, own), *words])

    return [label(algorithm, params) for algorithm, params in designs]


def _is_modelled(key: str, params: Settings) -> bool:
    """Whether it describes an operating system that is not real."""
    return key.startswith(OS_PREFIX) and OS_KERNEL.key not in params


def _scope(algorithm: str, key: str, params: Settings) -> tuple[object, ...]:
    """Among which points a key's values are compared. A CPU's name tells of its only ISA."""
    return algorithm, key, params.get(CPU.key) if key == ISA.key else None


def labels_by_id(points: Sequence[PointResult]) -> dict[str, str]:
    return dict(zip((p.id for p in points), design_labels(p.params for p in points), strict=True))


def size_text(size: object) -> str:
    for unit, name in ((1 << 20, "MiB"), (1 << 10, "KiB")):
        if isinstance(size, int) and size and size % unit == 0:
            return f"{size // unit} {name}"
    return f"{size} B"


def number_text(value: float | None) -> str:
    """Counts in full, ratios to three significant digits."""
    if value is None:
        return "-"
    if isinstance(value, int) or value == 0:
        return f"{value:,.0f}"
    return f"{value:,.{max(0, 2 - math.floor(math.log10(abs(value))))}f}"


def marked(number: str, *, extrapolated: bool) -> str:
    return EXTRAPOLATED_SIGN + number if extrapolated else number


def cell_text(point: PointResult, metric: str) -> str:
    """For a table, whose heading gives the unit."""
    return marked(number_text(point.figure(metric)), extrapolated=metric in point.basis)


def figure_text(point: PointResult, metric: str) -> str:
    """As in `4,358 added LUTs`."""
    return METRICS[metric].phrase.format(cell_text(point, metric))


def _labels(key: str) -> bool:
    return not is_of_workload(key)


def coupling_of(params: Settings) -> str:
    """With several engines, the couplings of those that are not software."""
    all_of_them = dict.fromkeys(str(v) for k, v in params.items() if k.endswith("coupling"))
    return "+".join(sorted(each for each in all_of_them if each != "software")) or "software"


def _engines_text(params: Settings, said: Sequence[str]) -> list[str]:
    """Nothing for a single engine, whose keys have no prefix."""
    engines: defaultdict[str, list[str]] = defaultdict(list)
    for key in (key for key in said if key.startswith("engines.")):
        _, family, rest = key.split(".", 2)
        engines[family].append(setting_text(rest, params[key]))
    texts = [" ".join([name, *words]) for name, words in engines.items() if words != ["software"]]
    return [", ".join(texts) or "software"] if engines else []


def _workload_name(params: Settings) -> str:
    return str(params.get(ALGORITHM.key) or params.get(PROGRAM_KEY))


def _is_optional(key: str) -> bool:
    return key.startswith(OS_PREFIX) or key in _UNSAID_IF_ZERO


def setting_text(key: str, value: object) -> str:
    name = key.rpartition(".")[2]
    if key == "build":
        return f"({value} build)"
    if isinstance(value, str) and (key == CORE_NAME or not key.startswith("core.")):
        return value
    return name if value is True else f"{name}={value_text(value)}"
