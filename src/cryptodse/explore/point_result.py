"""A measured point, as `results.json` stores it."""

import shlex
from collections.abc import Mapping

from cryptodse.config.load import Config
from cryptodse.errors import OutOfCyclesError, StageError, TimeLimitError
from cryptodse.interfaces.system import CLOCK_MHZ
from cryptodse.interfaces.workload import PROGRAM_KEY
from cryptodse.measure.algorithm import CYCLES_BY_SEED
from cryptodse.measure.area import VERILOG
from cryptodse.measure.backend import Measured, as_facts
from cryptodse.measure.clock import ROUTE, TIMING, clock_limits, error_of_estimate, verdict_on
from cryptodse.measure.energy import ENERGY_PJ, GATES
from cryptodse.measure.extrapolation import EXTRAPOLATION_FACT
from cryptodse.measure.limits import CYCLE_LIMIT, EXTRAPOLATION, TIME_LIMIT
from cryptodse.measure.routing import DEVICE, FMAX_MHZ, SEED, routes_cpu
from cryptodse.measure.simulation import RUN, SOFTWARE
from cryptodse.points.point import Point
from cryptodse.registry import METRICS
from cryptodse.results.point import CriticalPath, EnergyRun, Metrics, PointResult, Routing, Timing
from cryptodse.stages.stage import Artifact, Outcome
from cryptodse.synth.targets import TARGET
from cryptodse.timing.stage import ADDED_PATH, SYSTEM_PATH
from cryptodse.verify.mismatch import with_advice


def failure_of(outcomes: Mapping[str, Outcome]) -> StageError | None:
    return next((each for each in outcomes.values() if isinstance(each, StageError)), None)


def result_of(
    point: Point,
    measured: Measured,
    outcomes: Mapping[str, Outcome],
    config: Config,
    *,
    listed: bool,
) -> PointResult:
    """`outcomes` are those of its stages, by role."""
    run, verilog = measured.facts.get(RUN, {}), outcomes.get(VERILOG)
    failure = failure_of(outcomes)
    has_log = run.get("printed") or (failure and failure.log)
    extrapolated = (name for name, metric in METRICS.items() if metric in measured.extrapolated)
    return PointResult(
        id=point.id,
        status="failed" if failure else "ok",
        params=dict(point.params),
        metrics=Metrics(**as_facts(measured.figures)),
        basis=dict.fromkeys(extrapolated, "extrapolated"),
        extrapolation=run.get(EXTRAPOLATION_FACT),
        baseline_id=measured.baseline_id,
        listed=listed,
        secret_indexed_tables=any(
            slot.coupling.indexes_by_secrets(point.engine_in(slot), algorithm)
            for slot in point.layout.slots
            for algorithm in slot.uses
        ),
        rtl=verilog.digest[:12] if isinstance(verilog, Artifact) else None,
        profile=run.get("profile"),
        cycles_by_seed=run.get(CYCLES_BY_SEED),
        checked_against=run.get("checked_against"),
        routing=_routing(measured),
        timing=_timing(measured),
        energy=_energy_run(measured),
        command=_command(point, config),
        error=with_advice(_error(failure, outcomes), point.design) if failure else None,
        log=f"logs/{point.id}.log" if has_log else None,
    )


def _error(failure: StageError, outcomes: Mapping[str, Outcome]) -> str:
    message = str(failure)
    if isinstance(failure, OutOfCyclesError):
        message += f". If it is only slow, raise {CYCLE_LIMIT.key}"
    elif isinstance(failure, TimeLimitError) and failure is outcomes[RUN]:
        message += f". If a simulation is only slow, raise {TIME_LIMIT.key}"
    if failure is outcomes.get(SOFTWARE):
        return f"the software baseline, which checks its output, failed: {message}"
    return message


def _routing(measured: Measured) -> Routing | None:
    point, fmax_mhz = measured.point, measured.figures.get(FMAX_MHZ)
    overflow = measured.facts.get(ROUTE, {}).get("overflow")
    if overflow:
        verdict = "does not fit"
    elif fmax_mhz is None:
        return None
    else:
        clock = point.params[CLOCK_MHZ]
        verdict = "met" if isinstance(clock, str) or fmax_mhz >= clock else "misses clock"
    return Routing(
        verdict=verdict,
        seed=point.params[SEED],
        device=point.params[DEVICE],
        with_cpu=routes_cpu(point),
        overflow=overflow,
    )


def _timing(measured: Measured) -> Timing | None:
    facts, params = measured.facts.get(TIMING, {}), measured.point.params
    if SYSTEM_PATH not in facts or measured.has_wrong_netlist:
        return None
    paths = {name: CriticalPath(start=v["start"], end=v["end"]) for name, v in facts.items()}
    timing = Timing(path=paths[SYSTEM_PATH], added_path=paths.get(ADDED_PATH))
    if limits := clock_limits(measured):
        timing.error = error_of_estimate(params[TARGET])
        if not isinstance(clock := params[CLOCK_MHZ], str):
            timing.verdict = verdict_on(limits, clock)
    return timing


def _energy_run(measured: Measured) -> EnergyRun | None:
    if ENERGY_PJ not in measured.figures:
        return None
    run = measured.facts[GATES]
    return EnergyRun(cycles=run["cycles"], sampled_cycles=run["sampled_cycles"])


def _command(point: Point, config: Config) -> str:
    """A sweep of this point alone. It needs the config only for the user's own definitions."""
    words, limits = ["cryptodse", "sweep"], config.limits
    if point.origins and config.path:
        words += ["--config", config.path]
    for key, value in (item for item in point.chosen.items() if item[0] != PROGRAM_KEY):
        text = ",".join(value) if isinstance(value, tuple) else value
        words += ["--set", f"{key}={str(text).lower() if isinstance(text, bool) else text}"]
    if limits.extrapolate_above is None:
        words.append("--exact")
    elif limits.extrapolate_above != EXTRAPOLATION.default:
        words += ["--set", f"{EXTRAPOLATION.key}={limits.extrapolate_above}"]
    return shlex.join(words)
