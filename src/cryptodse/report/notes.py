"""What a reader must know about a figure, in the same words wherever it is shown."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from cryptodse.cpus.choice import CPU, CPUS, ISA
from cryptodse.cpus.memory import CACHES, FETCH_WAIT_STATES, ICACHE_BYTES, MEMORY_LATENCY
from cryptodse.interfaces.algorithm import CORE_ALGORITHMS
from cryptodse.interfaces.design import BUS
from cryptodse.interfaces.metrics import Constraint, Metric
from cryptodse.interfaces.system import (
    BUS_LOAD,
    CLOCK_MHZ,
    ENTROPY,
    MAX_CLOCK,
    NO_ENTROPY,
    OS_CALL_CYCLES,
    OS_CHUNK_CYCLES,
    OS_KERNEL,
    WAIT_STATES,
)
from cryptodse.interfaces.workload import SEEDS
from cryptodse.measure.cycle_metrics import CYCLES
from cryptodse.measure.throughput import OPERATIONS_PER_SECOND, THROUGHPUT_MBPS
from cryptodse.registry import METRICS
from cryptodse.report.clock import clock_texts, estimates_note, path_texts
from cryptodse.report.energy import energy_note, energy_texts, sram_note
from cryptodse.report.labels import EXTRAPOLATED_SIGN
from cryptodse.results.choice import Choice
from cryptodse.results.groups import Group
from cryptodse.results.model import Results
from cryptodse.results.point import PointResult
from cryptodse.results.settings import value_text


@dataclass(frozen=True)
class Mark:
    """A `symbol` beside a design's name in text, or a `word` on the page."""

    symbol: str
    word: str
    meaning: str
    is_warning: bool = True


FRONT = Mark(
    "*",
    "Pareto",
    "On the Pareto front of speed and added area, any BRAMs and DSPs included.",
    is_warning=False,
)
SECRET_TABLES = Mark(
    "!",
    "secret tables",
    "Indexes tables by secret data, which leaks through timing on a CPU with a cache.",
)
EXTRAPOLATED = Mark(
    EXTRAPOLATED_SIGN, "extrapolated", "Extrapolated from shorter runs, and checked on another."
)
ASSUMED = Mark(
    "+", "assumed OS cost", "Includes fixed OS cycles, which are the config's assumption."
)
UNCHECKED = Mark(
    "?", "unchecked", "Its output was held against nothing, for some seed: give `expected`."
)
OUT_OF_LIMITS = Mark("OUT", "breaks a constraint", "It breaks one of the config's constraints.")
FAILED = Mark("FAILED", "failed", "A stage failed, so the figures from it are missing.")
UNEVEN_AREA = Mark(
    "^",
    "area caveat",
    "Uses BRAM or DSP, or the designs hold different algorithms: "
    "throughput per area does not compare as it stands.",
)
_RIGHT_OUTPUTS = {
    "expected": "the expected one",
    "reference": "the reference's",
    "software": "the software point's",
    "own build": "that of your own build",
}
_REASONS = 10
_CLOCK_MARKS = {
    "doubtful": Mark(
        "SLOW?", "doubtful clock", "Its estimated fmax is within the method's error of the clock."
    ),
    "misses clock": Mark(
        "SLOW",
        "misses clock",
        "It misses the clock: when routed, or by more than the estimate's error.",
    ),
    "does not fit": Mark("BIG", "does not fit", "It does not fit the device."),
}


def marks_by_id(group: Group, choice: Choice | None = None) -> dict[str, list[Mark]]:
    """Without a `choice`, constraints mark nothing."""
    front = {point.id for point in group.front()}

    def marks(point: PointResult) -> list[Mark]:
        applies = {
            SECRET_TABLES: point.secret_indexed_tables,
            UNEVEN_AREA: area_caveats(group, point),
            EXTRAPOLATED: CYCLES.name in point.basis,
            ASSUMED: point.metrics.assumed_cycles,
            UNCHECKED: _unchecked_seeds(point) > 0,
            FRONT: point.id in front,
            OUT_OF_LIMITS: choice and choice.broken_by(point),
        }
        found = [mark for mark, condition in applies.items() if condition]
        if point.clock_verdict in _CLOCK_MARKS:
            found.append(_CLOCK_MARKS[point.clock_verdict])
        if point.status == "failed":
            found.append(FAILED)
        return found

    return {point.id: marks(point) for point in group.points}


def verification(point: PointResult) -> str:
    """What the point's output was held against."""
    if point.metrics.cycles is None:
        return "Not verified: the simulation did not give a correct output."
    if point.extrapolation:
        return "Passed at smaller sizes: the simulated outputs equal the reference's."
    if not point.profile:
        return "Passed: the simulated output equals the reference's."
    if point.checked_against is None:
        return "These results do not record what the output was held against."
    if not point.checked_against:
        return (
            "Not checked: the config gives no `expected`, so the output was held against nothing."
        )
    seeds = point.params.get(SEEDS.key, 1)
    matches = [
        _RIGHT_OUTPUTS.get(name, name)
        + ("" if count == seeds else f" for {count} of {seeds} seeds")
        for name, count in point.checked_against.items()
    ]
    verdict = "Partly checked" if _unchecked_seeds(point) else "Passed"
    return f"{verdict}: the output equals {', and '.join(matches)}."


def _unchecked_seeds(point: PointResult) -> int:
    seeds = point.params.get(SEEDS.key)
    if point.checked_against is None or not isinstance(seeds, int):
        return 0
    return seeds - max(point.checked_against.values(), default=0)


def area_caveats(group: Group, point: PointResult) -> list[str]:
    """Why the point's throughput per area does not compare with the others' as it stands."""
    blocks = {"BRAM": point.metrics.brams, "DSP": point.metrics.dsps}
    used = " and ".join(f"{count} {name}" for name, count in blocks.items() if count)
    caveats = [f"also uses {used}"] if used else []
    lists = [value for key, value in point.params.items() if key.endswith(CORE_ALGORITHMS.key)]
    if lists and group.holds_different_algorithms:
        held = (name for each in lists for name in value_text(each).split("+"))
        caveats.append(f"holds {', '.join(held)}")
    return caveats


def remarks(group: Group, point: PointResult) -> list[str]:
    """The particulars behind a point's marks."""
    said = [*area_caveats(group, point), *clock_texts(point), *path_texts(point)]
    said += energy_texts(point)
    if fit := point.extrapolation:
        sizes = " and ".join(f"{size:,}" for size in fit.fitted)
        said.append(
            f"is extrapolated from {fit.key} = {sizes}; at {fit.checked:,} that line was "
            f"{fit.error:.3%} off. Only those sizes were simulated and verified"
        )
    return [f"It {text}." for text in said]


def main_metrics(groups: Sequence[Group], *, brief: bool = True) -> list[str]:
    """The columns of a table when nobody chooses them."""
    places = ("always",) if brief else ("always", "page")

    def is_telling(metric: Metric, group: Group) -> bool:
        if metric.source.depends_on_target and group.unit is None:
            return False
        figures = ((point.params, point.figure(metric.name)) for point in group.points)
        return any(metric.shown_if(params, value) for params, value in figures if value is not None)

    shown = [
        name
        for name, metric in METRICS.items()
        if metric.shown in places and any(is_telling(metric, group) for group in groups)
    ]
    return shown or [CYCLES.name]


def present_metrics(points: Sequence[PointResult]) -> list[str]:
    return [name for name in METRICS if any(point.figure(name) is not None for point in points)]


_OF_THE_MEMORY = {
    FETCH_WAIT_STATES.key: "Flash wait states: {}.",
    ICACHE_BYTES.key: "Instruction cache: {} B.",
    MEMORY_LATENCY.key: "Main memory's latency: {} cycles.",
    CACHES.key: "Caches are {}.",
}


def conditions_note(points: Sequence[PointResult]) -> str:
    """What the figures of these points rest on, as far as the points agree on it."""

    @cache
    def shared(key: str) -> str | None:
        values = {value_text(p.params[key]) for p in points if key in p.params}
        return values.pop() if len(values) == 1 else None

    notes = []
    names = {str(point.params.get(CPU.key, CPU.default)) for point in points}
    if len(names) == 1 and (isa := shared(ISA.key)) is not None:
        (name,) = names
        notes.append(f"{next((each.title for each in CPUS if each.name == name), name)}, {isa}.")
    for key, text in _OF_THE_MEMORY.items():
        if (value := shared(key)) not in (None, "0"):
            notes.append(text.format(value))
    if (waits := shared(WAIT_STATES.key)) is not None:
        notes.append(f"Wait states: {waits}.")
    if (bus := shared(BUS.key)) not in (None, "obi"):
        notes.append(f"Engines with a bus port are on {bus.upper()}.")
    if (load := shared(BUS_LOAD.key)) not in (None, "0"):
        notes.append(f"Another master takes {load}% of the bus.")
    for call, chunk in dict.fromkeys(
        (p.params.get(OS_CALL_CYCLES.key), p.params.get(OS_CHUNK_CYCLES.key)) for p in points
    ):
        if call or chunk:
            notes.append(f"OS: an assumed {call} cycles a call and {chunk} a chunk.")
    if any(OS_KERNEL.key in point.params for point in points):
        notes.append(
            "Under Linux the cycles are a process's with all of the kernel's, but no timer's tick. "
            "Code and RAM leave the kernel out."
        )
    if (seeds := shared(SEEDS.key)) not in (None, "1"):
        notes.append(f"Cycles are the median of {seeds} seeds.")
    if any(ENTROPY.key in point.params for point in points):
        notes.append(NO_ENTROPY)
    clock = shared(CLOCK_MHZ.key)
    for rate in (THROUGHPUT_MBPS, OPERATIONS_PER_SECOND):
        if any(point.figure(rate.name) is not None for point in points):
            notes.append(f"{rate.unit} at {_clock_text(clock)}.")
    notes += [*estimates_note(points), *energy_note(points), *sram_note(points)]
    if (held := shared(CORE_ALGORITHMS.key)) is not None:
        notes.append(f"Cores hold {held.replace('+', ', ')}.")
    routings = sorted({(r.device, r.with_cpu, r.seed) for p in points if (r := p.routing)})
    for device, with_cpu in dict.fromkeys(each[:2] for each in routings):
        seeds = ", ".join(str(each[2]) for each in routings if each[:2] == (device, with_cpu))
        notes.append(
            f"Routed {'with' if with_cpu else 'without'} the CPU ({device}, seed {seeds})."
        )
    return " ".join(notes)


def _clock_text(clock: str | None) -> str:
    if clock == MAX_CLOCK:
        return "each design's own clock, which is an estimate unless it was routed"
    return f"an assumed {f'{clock} MHz' if clock else 'clock'}"


def coverage_notes(results: Results) -> list[str]:
    """What the config describes, but the results do not hold."""
    notes = []
    if not results.complete:
        notes.append("The sweep was stopped, so it holds only the points that had ended.")
    if search := results.search:
        measured = sum(point.listed for point in results.points)
        caveat = ", so a better one may exist" if measured < search.space else ""
        notes.append(
            f"A search ({search.strategy}, seed {search.seed}) measured {measured:,} of "
            f"{search.space:,} points{caveat}."
        )
    return notes + left_out_notes(results.left_out)


def left_out_notes(left_out: Mapping[str, int]) -> list[str]:
    notes = [f"Left out, {count:,}: {reason}." for reason, count in left_out.items()]
    if others := sum([*left_out.values()][_REASONS:]):
        notes[_REASONS:] = [f"Left out, {others:,}: for {len(notes) - _REASONS} more reasons."]
    return notes


def provenance(results: Results) -> list[str]:
    tools = ", ".join(f"{name} {version}" for name, version in results.tools.items())
    flags = (f"{name.replace('cpu', 'CPU')}: {text}" for name, text in results.flags.items())
    return [*coverage_notes(results), f"Tools: {tools}.", *flags]


def constraint_text(constraint: Constraint) -> str:
    bound = "at most" if constraint.bound == "max" else "at least"
    limit = f"{constraint.limit:,}"
    metric = METRICS.get(constraint.metric)
    return f"{bound} {metric.phrase.format(limit) if metric else f'{limit} {constraint.metric}'}"
