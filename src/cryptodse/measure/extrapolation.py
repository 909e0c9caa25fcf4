"""Work out a long run's cycles from shorter ones."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from cryptodse.cpus.cpu import Cpu
from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.interfaces.metrics import Metric
from cryptodse.interfaces.params import Parameter, Params
from cryptodse.interfaces.workload import AAD_BYTES, BATCH_MESSAGES, BYTES, MESSAGES, OUTPUT_BYTES
from cryptodse.measure.backend import Figures, as_facts
from cryptodse.measure.cycle_metrics import CYCLES, LINUX_ONLY, LINUX_PARTS, PARTS, USER_CYCLES
from cryptodse.stages.stage import Facts

TOLERANCE = 0.005
_BURST_BYTES = 64  # of the loops that move data, and a multiple of every bus's width
_SMALLEST_PROBE_BYTES = 512
_PAGE = 4096
_WORTH_PROBING = 16  # times the smallest probe
_FAR_LARGER = 8  # times a cache, of which a warm run then finds next to nothing

EXTRAPOLATION_FACT = "extrapolation"

Simulate = Callable[[Sequence[Params]], list[Figures]]


@dataclass(frozen=True)
class Growth:
    """A workload key along which cycles rise evenly with each `period`, from `first` periods on."""

    workload: Params
    size: Parameter[int]
    period: int
    first: int

    @property
    def periods(self) -> int:
        return self.workload[self.size] // self.period

    def at(self, periods: int) -> Params:
        size = self.workload[self.size] % self.period + periods * self.period
        return self.workload.updated({self.size: size})


def growth_of(
    algorithm: Algorithm, workload: Params, chunk_bytes: int, *, in_batches: bool = False
) -> Growth | None:
    """The key with the most to gain, if any has enough."""
    growths = [Growth(workload, MESSAGES, BATCH_MESSAGES if in_batches else 1, 1)]
    if algorithm.period_bytes:
        period = math.lcm(algorithm.period_bytes, _BURST_BYTES, chunk_bytes or 1)
        # A single chunk takes another path through the API.
        first = max(-(-_SMALLEST_PROBE_BYTES // period), 2 if chunk_bytes else 0)
        sizes = (BYTES, OUTPUT_BYTES, AAD_BYTES)
        growths += [Growth(workload, key, period, first) for key in sizes]
    large = (g for g in growths if g.size in workload and g.periods >= _WORTH_PROBING * g.first)
    return max(large, key=lambda growth: growth.periods / growth.first, default=None)


def growth_under_linux(algorithm: Algorithm, workload: Params, *, has_core: bool) -> Growth | None:
    """The kernel's cost for a page varies with where the page lies, which short runs do not show.

    Beside an engine that can be a tenth of the cycles, so such a run is never extrapolated. Beside
    software it is slight, and a period of about a page will do.
    """
    growth = None if has_core else growth_of(algorithm, workload, 0)
    if not growth or growth.size is MESSAGES:
        return growth
    growth = replace(growth, period=math.ceil(_PAGE / growth.period) * growth.period, first=1)
    return growth if growth.periods >= _WORTH_PROBING else None


def past_the_cache(growth: Growth, payload_bytes: int, cpu: Cpu) -> Growth | None:
    """A data cache bends the line, so only a payload far larger than it is extrapolated.

    All such data misses, as a small payload's does when it is cold, so run the probes cold.
    A write-back cache also evicts once it is full, so there the probes overflow it.
    """
    if payload_bytes < _FAR_LARGER * cpu.data_cache_bytes:
        return None
    if not cpu.writes_back:
        return growth
    first = math.ceil(2 * cpu.data_cache_bytes * growth.periods / payload_bytes)
    growth = replace(growth, first=max(growth.first, first))
    return growth if growth.periods >= _WORTH_PROBING * growth.first else None


def extrapolate(growth: Growth, budget: int, simulate: Simulate) -> Facts | None:
    """`None` if the run is within the budget, or the line misses its check: then simulate it."""
    known: dict[int, Figures] = {}

    def probe(*counts: int) -> list[Figures]:
        if new := [count for count in counts if count not in known]:
            known.update(zip(new, simulate([*map(growth.at, new)]), strict=True))
        return [known[count] for count in counts]

    few, more = probe(growth.first, 2 * growth.first)
    slope = (more[CYCLES] - few[CYCLES]) / growth.first
    if slope <= 0 or few[CYCLES] + slope * (growth.periods - growth.first) <= budget:
        return None
    # The three probes take 1 + 2 + 4 steps, and as much of the budget as they can.
    step = max(growth.first, min(int(budget / (7 * slope)), growth.periods // 8))
    one, two, four = probe(step, 2 * step, 4 * step)

    def on_line(metric: Metric, periods: int) -> int:
        return max(0, round(one[metric] + (two[metric] - one[metric]) * (periods - step) / step))

    # Held against the growth alone, since fixed costs would flatter the fit.
    miss = abs(on_line(CYCLES, 4 * step) - four[CYCLES])
    if miss > TOLERANCE * (four[CYCLES] - two[CYCLES]):
        return None
    figures = {
        metric: on_line(metric, growth.periods) if metric.scaling == "linear" else value
        for metric, value in four.items()
    }
    # The largest part takes up the rounding, so that the parts still sum to the whole.
    largest = max(PARTS, key=lambda part: figures[part])
    figures[largest] += figures[CYCLES] - sum(figures[part] for part in PARTS)
    if USER_CYCLES in figures:
        largest = max(LINUX_ONLY, key=lambda part: figures[part])
        figures[largest] += figures[CYCLES] - sum(figures[part] for part in LINUX_PARTS)
    sizes = [growth.at(count * step)[growth.size] for count in (1, 2, 4)]
    method = {
        "key": growth.size.key,
        "fitted": sizes[:2],
        "checked": sizes[2],
        "error": miss / four[CYCLES],
    }
    return as_facts(figures) | {EXTRAPOLATION_FACT: method}
