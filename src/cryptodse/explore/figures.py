"""Work out a point's result from what its stages found."""

import shlex
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Any

from cryptodse.config.keys import CYCLE_LIMIT, EXTRAPOLATION, TIME_LIMIT
from cryptodse.config.load import Config
from cryptodse.config.point import Point
from cryptodse.errors import OutOfCyclesError, StageError, TimeLimitError
from cryptodse.interfaces.metrics import METRICS
from cryptodse.interfaces.params import Params
from cryptodse.interfaces.workload import BYTES, MESSAGES
from cryptodse.results.point import Metrics, PointResult, Routing
from cryptodse.stages.stage import Artifact, Facts, Outcome
from cryptodse.synth.targets import TARGETS
from cryptodse.verify.mismatch import with_advice


def failure_of(outcomes: Mapping[str, Outcome]) -> StageError | None:
    return next((each for each in outcomes.values() if isinstance(each, StageError)), None)


def result_of(
    point: Point, outcomes: Mapping[str, Outcome], config: Config, *, listed: bool
) -> PointResult:
    """`outcomes` is by role, as in `stages_of`."""
    facts = {role: each.facts for role, each in outcomes.items() if isinstance(each, Artifact)}
    if isinstance(outcomes.get("netlist"), StageError):  # its cells are not the design's
        facts = {role: each for role, each in facts.items() if role in ("run", "limit")}
    figures = {**facts.get("run", {}), **_area(point, facts)}
    figures["fmax_mhz"] = facts.get("route", {}).get("fmax_mhz")
    extrapolation, computing = (
        figures.pop("extrapolation", None),
        figures.pop("computing_cycles", 0),
    )
    profile, printed = figures.pop("profile", None), figures.pop("printed", None)
    checked_against = figures.pop("checked_against", None)
    figures |= _rates(point, figures) | _engine_use(point, figures, computing, facts.get("limit"))
    guessed = (n for n, m in METRICS.items() if m.from_cycles and figures.get(n) is not None)
    failure = failure_of(outcomes)
    return PointResult(
        id=point.id,
        status="failed" if failure else "ok",
        params=dict(point.params),
        metrics=Metrics(**figures),
        basis=dict.fromkeys(guessed, "extrapolated") if extrapolation else {},
        extrapolation=extrapolation,
        listed=listed,
        secret_indexed_tables=any(
            slot.coupling.indexes_by_secrets(point.engine_in(slot), algorithm)
            for slot in point.layout.slots
            for algorithm in slot.uses
        ),
        rtl=verilog.digest[:12]
        if isinstance(verilog := outcomes.get("verilog"), Artifact)
        else None,
        profile=profile,
        checked_against=checked_against,
        routing=_routing(point, facts["route"]) if "route" in facts else None,
        command=_command(point, config),
        error=with_advice(_error(failure, outcomes), point.design) if failure else None,
        log=f"logs/{point.id}.log" if printed or (failure and failure.log) else None,
    )


def _error(failure: StageError, outcomes: Mapping[str, Outcome]) -> str:
    message = str(failure)
    if isinstance(failure, OutOfCyclesError):
        message += f". If it is only slow, raise {CYCLE_LIMIT.key}"
    elif isinstance(failure, TimeLimitError) and failure is outcomes["run"]:
        message += f". If a simulation is only slow, raise {TIME_LIMIT.key}"
    if failure is outcomes.get("software"):
        return f"the software baseline, which checks its output, failed: {message}"
    return message


def add_speedup(result: PointResult, candidates: Sequence[PointResult | None]) -> None:
    """Without every candidate the fastest is unknown, and a slower one would flatter the point."""
    cycles = {each.id: each.metrics.cycles for each in candidates if each and each.metrics.cycles}
    if result.metrics.cycles and cycles and len(cycles) == len(candidates):
        result.baseline_id = fastest = min(cycles, key=cycles.__getitem__)
        result.metrics.speedup = cycles[fastest] / result.metrics.cycles
        spent = {each.id: each.metrics.primitive_cycles for each in candidates if each}[fastest]
        if spent and result.metrics.primitive_cycles:
            result.metrics.primitive_speedup = spent / result.metrics.primitive_cycles
        if any(each and "cycles" in each.basis for each in (result, *candidates)):
            result.basis["speedup"] = "extrapolated"


def add_break_even(results: Mapping[Point, PointResult]) -> None:
    """The smallest size from which a design beats all software, at every size that was swept."""
    software: defaultdict[Params, list[PointResult]] = defaultdict(list)
    curves: defaultdict[Params, list[Point]] = defaultdict(list)
    for point, result in results.items():
        if point.design.has_hardware:
            curves[Params({k: v for k, v in point.params.items() if k != BYTES.key})].append(point)
        else:
            software[point.conditions].append(result)
    for curve in (points for points in curves.values() if len(points) > 1):
        size, decisive = None, list[PointResult]()
        for point in sorted(curve, key=lambda each: -each.params[BYTES]):
            contest = [results[point], *software[point.conditions]]
            own, *rivals = (each.metrics.cycles or 0 for each in contest)
            decisive = [*decisive[-len(contest) :], *contest]
            if not (own and rivals and all(rivals)):
                size = None  # what was not measured might have won
                break
            if own >= min(rivals):
                break
            size = point.params[BYTES]
        for point in curve if size is not None else ():
            results[point].metrics.break_even_bytes = size
            if any("cycles" in each.basis for each in decisive):
                results[point].basis["break_even_bytes"] = "extrapolated"


def _engine_use(
    point: Point, figures: Mapping[str, Any], computing: int, limit: Facts | None
) -> dict[str, float]:
    if not (cycles := figures.get("cycles")) or not point.design.has_core:
        return {}
    use = {"utilisation_percent": 100 * computing / cycles}
    if limit:
        fewest = sum(slope * point.params[key] for key, slope in limit.items())
        use["limit_percent"] = 100 * fewest * point.params[MESSAGES] / cycles
    return use


def _area(point: Point, facts: Mapping[str, Facts]) -> dict[str, Any]:
    """A netlist's facts leave out what it has none of."""
    cores = [each for role, each in facts.items() if role.startswith("core ")]
    if not point.design.has_hardware:
        facts = {**facts, "added": {}, "core": {}, "coupling": {}}
    elif len(cores) == sum(engine.coupling.has_hardware for engine in point.design.engines):
        facts = {**facts, "core": reduce(_plus, cores)}
    area = TARGETS[point.target or "xcup"].area
    sizes = [area.added, *["cell_area"] * ("synthesis.liberty" in point.params)]
    blocks = ["inverters", "brams", "dsps"] if area.added == "luts" else []
    if "guest" in facts:
        facts = {
            role: _plus(each, facts["guest"]) if role in ("added", "coupling") else each
            for role, each in facts.items()
        }
    elif point.design.guest:  # without its CPU the area would be too small
        facts = {role: each for role, each in facts.items() if role == "core"}
    figures = {}
    if "added" in facts:
        figures = {n: facts["added"].get(n, 0) for n in (*sizes, *blocks, "ffs", "logic_depth")}
        if "cpu" in facts:
            figures |= {f"system_{n}": figures[n] + facts["cpu"][n] for n in sizes}
    for part in ("core", "coupling"):
        if part in facts:
            figures[area.of(part)] = facts[part].get(area.added, 0)
    return {n: round(v, 3) if "cell_area" in n else round(v) for n, v in figures.items()}


def _plus(one: Facts, other: Facts) -> Facts:
    total = {name: one.get(name, 0) + other.get(name, 0) for name in one | other}
    return total | {"logic_depth": max(one["logic_depth"], other["logic_depth"])}


def _rates(point: Point, figures: Mapping[str, Any]) -> dict[str, Any]:
    if not (cycles := figures.get("cycles")) or point.program:
        return {}
    bits, clock = point.algorithm.payload_bits(point.workload), point.params["system.clock_mhz"]
    rates = {
        "throughput_mbps": (mbps := bits * clock / cycles),
        "messages_per_second": point.params[MESSAGES] * 1e6 * clock / cycles,
    }
    if bits:
        rates["cycles_per_byte"] = 8 * cycles / bits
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
        with_cpu=point.routes_cpu,
        overflow=found.get("overflow"),
    )


def _command(point: Point, config: Config) -> str:
    """A sweep of this point alone. It needs the config only for the user's own definitions."""
    words, limits = ["cryptodse", "sweep"], config.limits
    words += ["--config", config.path or ""] * bool(point.origins)
    for key, value in (item for item in point.chosen.items() if item[0] != "workload.program"):
        text = ",".join(value) if isinstance(value, tuple) else value
        words += ["--set", f"{key}={str(text).lower() if isinstance(text, bool) else text}"]
    if limits.extrapolate_above is None:
        words.append("--exact")
    elif limits.extrapolate_above != EXTRAPOLATION.default:
        words += ["--set", f"{EXTRAPOLATION.key}={limits.extrapolate_above}"]
    return shlex.join(words)
