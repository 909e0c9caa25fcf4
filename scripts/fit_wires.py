"""Fit the wires of the ECP5's timing model to nextpnr, and try them on other designs.

Print the constants for `timing/fpga_delays.py`, and write `reports/ecp5_timing.csv`, which holds
each design's routed frequency beside the estimate that today's constants give.
"""

import csv
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product

from cryptodse.cli.progress import show_progress
from cryptodse.config.document import from_option
from cryptodse.config.load import load_points
from cryptodse.measure.netlists import netlists_of
from cryptodse.measure.routing import FMAX_MHZ, routes_cpu, routing_of
from cryptodse.registry import built_in
from cryptodse.stages.cache import Cache
from cryptodse.stages.scheduler import obtain
from cryptodse.synth.wiring import CPU, Wiring, joined, load_wiring, without_collector
from cryptodse.timing.fpga import fpga_graph
from cryptodse.timing.fpga_delays import ECP5_WIRES, FAMILIES, Wires
from cryptodse.timing.graph import longest_paths
from cryptodse.toolchain.machine import default_jobs
from cryptodse.toolchain.tools import ensure_toolchain
from scripts.figure_blocks import ECP5_TIMING

# Each is an algorithm, a coupling, and further settings.
FITTED = (
    "sha3-256 dma",
    "sha3-256 mmio core.fold=25",
    "sha-256 dma core.input_buffer=true",
    "sha-256 mmio core.rounds_per_cycle=2",
    "sha-512 coprocessor",
    "aes-128-ctr mmio core.datapath_bits=32",
    "aes-128-ecb dma core.sbox=composite",
    "aes-128-gcm dma",
    "sha-256 software synthesis.route_cpu=true",
    "sha-256 mmio synthesis.route_cpu=true",
)
HELD_OUT = (
    "sha3-512 dma core.fold=50",
    "sha-256 dma core.rounds_per_cycle=4 core.input_buffer=true",
    "hmac-sha-256 rocc",
    "sha-256 dma system.bus=axi",
    "aes-256-cbc coprocessor",
    "aes-128-ccm mmio core.datapath_bits=32 core.sbox=composite",
    "aes-128-xts dma core.encrypt_only=true",
    "aes-128-ecb tight synthesis.route_cpu=true",
    "sha-256 coprocessor synthesis.route_cpu=true",
    "aes-128-ctr dma core.datapath_bits=32 synthesis.route_cpu=true",
)
_STEPS_NS = (0.04, 0.01)


@dataclass(frozen=True)
class RoutedDesign:
    """A netlist as the estimate sees it, and the frequency that nextpnr reached."""

    wiring: Wiring
    routed_mhz: float

    def estimated_mhz(self, wires: Wires = ECP5_WIRES) -> float:
        with without_collector():
            path, _ = longest_paths(fpga_graph(self.wiring, replace(FAMILIES["ecp5"], wires=wires)))
        assert path
        return 1000 / path.period

    def error(self, wires: Wires) -> float:
        return math.log(self.estimated_mhz(wires) / self.routed_mhz)


def routed(cache: Cache, designs: Sequence[str]) -> dict[str, RoutedDesign]:
    plans = {}
    for design in designs:
        algorithm, coupling, *more = design.split()
        settings = {"workload.algorithm": algorithm, "workload.bytes": "32", "coupling": coupling}
        settings |= {"synthesis.target": "ecp5", "synthesis.place_and_route": "true"}
        settings |= dict(each.split("=") for each in more)
        options = {key: from_option(key, value, design) for key, value in settings.items()}
        (point,), _ = load_points(options, built_in())
        netlists = {k: v for k, v in netlists_of(point).items() if k != CPU or routes_cpu(point)}
        plans[design] = routing_of(point), netlists
    stages = [stage for route, netlists in plans.values() for stage in (route, *netlists.values())]
    with show_progress(default_jobs()) as observer:
        artifacts = dict(zip(stages, obtain(cache, stages, observer), strict=True))
    return {
        design: RoutedDesign(
            joined({part: load_wiring(artifacts[stage]) for part, stage in netlists.items()}),
            artifacts[route].facts[FMAX_MHZ.name],
        )
        for design, (route, netlists) in plans.items()
    }


def fit(designs: Sequence[RoutedDesign]) -> Wires:
    """Least squares of the errors, by a pattern search.

    A gradient would mislead, since another path becomes the longest as the constants move.
    """

    @lru_cache
    def squares(wires: Wires) -> float:
        return sum(each.error(wires) ** 2 for each in designs)

    def around(wires: Wires, step: float) -> list[Wires]:
        return [
            replace(
                wires,
                base=round(wires.base + base * step, 3),
                growth=round(wires.growth + growth * step / 2, 3),
            )
            for base, growth in product((0, -1, 1), repeat=2)
        ]

    wires = ECP5_WIRES
    for step in _STEPS_NS:
        while (best := min(around(wires, step), key=squares)) != wires:
            wires = best
    return wires


if __name__ == "__main__":
    found = routed(Cache(ensure_toolchain()), (*FITTED, *HELD_OUT))
    print(fit([found[name] for name in FITTED]))
    with ECP5_TIMING.open("w", newline="") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(["design", "use", "routed_mhz", "estimated_mhz"])
        for name, design in found.items():
            use = "fitted" if name in FITTED else "held out"
            table.writerow([name, use, design.routed_mhz, round(design.estimated_mhz(), 2)])
