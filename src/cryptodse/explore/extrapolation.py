"""Work out a long run's cycles from shorter ones."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from cryptodse.explore.trial import PARTS
from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.interfaces.params import Params
from cryptodse.stages.stage import Facts

TOLERANCE = 0.005
_BURST_BYTES = 64  # of the loops that move data, and a multiple of every bus's width
_SMALLEST_PROBE_BYTES = 512
_WORTH_PROBING = 16  # times the smallest probe

Simulate = Callable[[Sequence[Params]], list[Facts]]


@dataclass(frozen=True)
class Growth:
    """A workload key along which cycles rise evenly with each `period`, from `first` periods on."""

    workload: Params
    key: str
    period: int
    first: int

    @property
    def periods(self) -> int:
        return self.workload[self.key] // self.period

    def at(self, periods: int) -> Params:
        size = self.workload[self.key] % self.period + periods * self.period
        return Params({**self.workload, self.key: size})


def growth_of(algorithm: Algorithm, workload: Params, chunk_bytes: int) -> Growth | None:
    """The key with the most to gain, if any has enough."""
    growths = [Growth(workload, "workload.messages", 1, 1)]
    if algorithm.period_bytes:
        period = math.lcm(algorithm.period_bytes, _BURST_BYTES, chunk_bytes or 1)
        # A single chunk takes another path through the API.
        first = max(-(-_SMALLEST_PROBE_BYTES // period), 2 * bool(chunk_bytes))
        sizes = ("workload.bytes", "workload.output_bytes", "workload.aad_bytes")
        growths += [Growth(workload, key, period, first) for key in sizes]
    large = (g for g in growths if g.key in workload and g.periods >= _WORTH_PROBING * g.first)
    return max(large, key=lambda growth: growth.periods / growth.first, default=None)


def extrapolate(growth: Growth, budget: int, simulate: Simulate) -> Facts | None:
    """`None` if the run is within the budget, or the line misses its check: then simulate it."""
    known: dict[int, Facts] = {}

    def probe(*counts: int) -> list[Facts]:
        if new := [count for count in counts if count not in known]:
            known.update(zip(new, simulate([*map(growth.at, new)]), strict=True))
        return [known[count] for count in counts]

    few, more = probe(growth.first, 2 * growth.first)
    slope = (more["cycles"] - few["cycles"]) / growth.first
    if slope <= 0 or few["cycles"] + slope * (growth.periods - growth.first) <= budget:
        return None
    # The three probes take 1 + 2 + 4 steps, and as much of the budget as they can.
    step = max(growth.first, min(int(budget / (7 * slope)), growth.periods // 8))
    one, two, four = probe(step, 2 * step, 4 * step)

    def on_line(name: str, periods: int) -> int:
        return max(0, round(one[name] + (two[name] - one[name]) * (periods - step) / step))

    # Held against the growth alone, since fixed costs would flatter the fit.
    miss = abs(on_line("cycles", 4 * step) - four["cycles"])
    if miss > TOLERANCE * (four["cycles"] - two["cycles"]):
        return None
    figures = four | {n: on_line(n, growth.periods) for n in four if n.endswith("cycles")}
    figures[max(PARTS, key=figures.__getitem__)] += figures["cycles"] - sum(
        figures[p] for p in PARTS
    )
    sizes = [growth.at(count * step)[growth.key] for count in (1, 2, 4)]
    method = {"key": growth.key, "fitted": sizes[:2], "checked": sizes[2]}
    return figures | {"extrapolation": method | {"error": miss / four["cycles"]}}
