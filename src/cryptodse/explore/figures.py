"""Work out a point's result from what its stages found."""

import shlex
from collections.abc import Mapping, Sequence
from typing import Any

from cryptodse.config.point import Point
from cryptodse.errors import StageError
from cryptodse.results.model import Metrics, PointResult, Routing
from cryptodse.stages.stage import Artifact, Facts, Outcome
from cryptodse.synth.targets import TARGETS


def failure_of(outcomes: Mapping[str, Outcome]) -> StageError | None:
    return next((each for each in outcomes.values() if isinstance(each, StageError)), None)


def result_of(point: Point, outcomes: Mapping[str, Outcome], *, listed: bool) -> PointResult:
    """`outcomes` is by role, as in `stages_of`."""
    facts = {role: each.facts for role, each in outcomes.items() if isinstance(each, Artifact)}
    figures = {**facts.get("run", {}), **_area(point, facts)}
    figures["fmax_mhz"] = facts.get("route", {}).get("fmax_mhz")
    failure = failure_of(outcomes)
    return PointResult(
        id=point.id,
        status="failed" if failure else "ok",
        params=dict(point.params),
        metrics=Metrics(**figures, **_rates(point, figures)),
        listed=listed,
        secret_indexed_tables=point.coupling.indexes_by_secrets(
            point.design.engines[0], point.algorithm
        ),
        routing=_routing(point, facts["route"]) if "route" in facts else None,
        command=_command(point),
        error=str(failure) if failure else None,
        log=f"logs/{point.id}.log" if failure and failure.log else None,
    )


def add_speedup(result: PointResult, candidates: Sequence[PointResult | None]) -> None:
    """Without every candidate the fastest is unknown, and a slower one would flatter the point."""
    cycles = {each.id: each.metrics.cycles for each in candidates if each and each.metrics.cycles}
    if result.metrics.cycles and len(cycles) == len(candidates):
        result.baseline_id = fastest = min(cycles, key=cycles.__getitem__)
        result.metrics.speedup = cycles[fastest] / result.metrics.cycles


def _area(point: Point, facts: Mapping[str, Facts]) -> dict[str, Any]:
    """A netlist's facts leave out what it has none of."""
    if not point.design.has_hardware:
        facts = {**facts, "added": {}, "core": {}, "coupling": {}}
    area = TARGETS[point.target or "xcup"].area
    sizes = [area.added, *["cell_area"] * ("synthesis.liberty" in point.params)]
    blocks = ["inverters", "brams", "dsps"] if area.added == "luts" else []
    figures = {}
    if "added" in facts:
        figures = {n: facts["added"].get(n, 0) for n in (*sizes, *blocks, "ffs", "logic_depth")}
        if "cpu" in facts:
            figures |= {f"system_{n}": figures[n] + facts["cpu"][n] for n in sizes}
    for part in ("core", "coupling"):
        if part in facts:
            figures[area.of(part)] = facts[part].get(area.added, 0)
    return {n: round(v, 3) if "cell_area" in n else round(v) for n, v in figures.items()}


def _rates(point: Point, figures: Mapping[str, Any]) -> dict[str, Any]:
    if not (cycles := figures.get("cycles")):
        return {}
    bits, clock = point.algorithm.payload_bits(point.workload), point.params["system.clock_mhz"]
    rates = {
        "throughput_mbps": (mbps := bits * clock / cycles),
        "messages_per_second": point.params.get("workload.messages", 1) * 1e6 * clock / cycles,
    }
    if figures["fmax_mhz"]:
        rates["routed_throughput_mbps"] = bits * figures["fmax_mhz"] / cycles
    area = TARGETS[point.target or "xcup"].area
    for rate, size in ((area.per_added, area.added), (area.per_system, area.of("system"))):
        if figures.get(size):
            rates[rate] = 1000 * mbps / figures[size]
    return rates


def _routing(point: Point, found: Facts) -> Routing:
    if "overflow" in found:
        verdict = "does not fit"
    else:
        verdict = "met" if found["fmax_mhz"] >= point.params["system.clock_mhz"] else "misses clock"
    return Routing(
        verdict=verdict,
        seed=point.params["synthesis.seed"],
        device=point.params["synthesis.device"],
        with_cpu=point.params["synthesis.route_cpu"],
        overflow=found.get("overflow"),
    )


def _command(point: Point) -> str:
    """A sweep of this point alone, which needs no config."""
    words = ["cryptodse", "sweep"]
    for key, value in point.chosen.items():
        text = ",".join(value) if isinstance(value, tuple) else value
        words += ["--set", f"{key}={str(text).lower() if isinstance(text, bool) else text}"]
    return shlex.join(words)
