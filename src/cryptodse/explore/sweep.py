"""Run every point of a config, and gather the results."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from cryptodse.config.load import Config
from cryptodse.config.point import Point
from cryptodse.errors import StageError
from cryptodse.explore.measure import stages_of
from cryptodse.firmware.compile import FLAGS
from cryptodse.results.model import Metrics, PointResult, Results
from cryptodse.sim.model import VERILATOR_FLAGS
from cryptodse.soc.cpu import FIX
from cryptodse.stages.cache import Cache
from cryptodse.stages.scheduler import Observer, Outcome, Scheduler
from cryptodse.stages.stage import Artifact
from cryptodse.synth.cells import TARGETS, Area
from cryptodse.toolchain.tools import Toolchain


@dataclass(frozen=True)
class Sweep:
    """`logs` finds, in the cache, each log that a failed point names."""

    results: Results
    logs: dict[str, Path]


def run_sweep(config: Config, tools: Toolchain, *, jobs: int, observer: Observer) -> Sweep:
    plans = {point: stages_of(point, config.limits) for point in config.points}
    goals = (stage for plan in plans.values() for stage in plan.values())
    scheduler = Scheduler(Cache(tools), goals, observer)
    scheduler.run(jobs)

    listed = set(config.listed)
    results: dict[Point, PointResult] = {}
    logs: dict[str, Path] = {}
    for point, plan in plans.items():
        outcomes = {role: scheduler.outcomes[stage] for role, stage in plan.items()}
        failure = next((o for o in outcomes.values() if isinstance(o, StageError)), None)
        log = None
        if failure and failure.log:
            log = f"logs/{point.id}.log"
            logs[log] = failure.log
        results[point] = PointResult(
            id=point.id,
            status="failed" if failure else "ok",
            params=dict(point.params),
            metrics=_metrics(point, outcomes),
            secret_indexed_tables=point.coupling.indexes_by_secrets(
                point.design.engines[0], point.algorithm
            ),
            listed=point in listed,
            error=str(failure) if failure else None,
            log=log,
        )
    for point, result in results.items():
        _add_speedup(result, [results[other] for other in config.baselines[point.conditions]])

    flags = {"clang": " ".join(FLAGS), "verilator": " ".join(VERILATOR_FLAGS)}
    flags |= {f"yosys {p.target}": TARGETS[p.target].command for p in plans if p.target}
    flags["cpu fix"] = FIX
    points = list(results.values())
    return Sweep(
        Results(name=config.name, tools=tools.versions(), flags=flags, points=points), logs
    )


def _metrics(point: Point, outcomes: Mapping[str, Outcome]) -> Metrics:
    facts = {role: o.facts for role, o in outcomes.items() if isinstance(o, Artifact)}
    added = facts.get("added", {}) if point.design.has_hardware else asdict(Area())
    area = {name: value for name, value in added.items() if name in Metrics.model_fields}
    metrics = Metrics(**facts.get("run", {}), **area)
    if metrics.luts is not None and "cpu" in facts:
        metrics.system_luts = metrics.luts + facts["cpu"]["luts"]
    if metrics.cycles:
        bits = point.algorithm.payload_bits(point.workload)
        metrics.throughput_mbps = mbps = bits * point.params["system.clock_mhz"] / metrics.cycles
        messages = point.params.get("workload.messages", 1)
        metrics.messages_per_second = (
            messages * 1e6 * point.params["system.clock_mhz"] / metrics.cycles
        )
        if metrics.luts:
            metrics.kbps_per_lut = 1000 * mbps / metrics.luts
        if metrics.system_luts:
            metrics.kbps_per_system_lut = 1000 * mbps / metrics.system_luts
    return metrics


def _add_speedup(result: PointResult, candidates: list[PointResult]) -> None:
    """If a candidate failed, the fastest is unknown, and a slower one would flatter the point."""
    cycles = {each.id: each.metrics.cycles for each in candidates if each.metrics.cycles}
    if result.metrics.cycles and len(cycles) == len(candidates):
        result.baseline_id = fastest = min(cycles, key=cycles.__getitem__)
        result.metrics.speedup = cycles[fastest] / result.metrics.cycles
