"""The config keys that belong to no primitive or coupling, and the list of all keys."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from cryptodse.interfaces.params import Parameter
from cryptodse.interfaces.workload import ALGORITHM, BYTES, MAX_PAYLOAD
from cryptodse.own.program import BUILD, OPTIMISATION, SEEDS
from cryptodse.registry import BUILT_IN, Registry
from cryptodse.soc.cpu import ISAS
from cryptodse.synth.library import liberty_fault
from cryptodse.synth.targets import ROUTED_DEVICES, ROUTED_TARGET, TARGETS

NO_SYNTHESIS = "none"

SYSTEM = (
    Parameter(
        key="system.isa", help="the CPU's instruction set", choices=(*ISAS,), default="rv32imc"
    ),
    Parameter(
        key="system.wait_states",
        help="cycles by which each data-RAM grant is delayed",
        kind="integer",
        default=0,
        maximum=255,
    ),
    Parameter(
        key="system.bus_load",
        help="the percentage of the data port's cycles that a competing master takes",
        kind="number",
        default=0,
        maximum=90,
    ),
    Parameter(
        key="system.clock_mhz",
        help="the clock assumed for throughput",
        kind="number",
        default=50,
        minimum=0.001,
        maximum=100_000,
    ),
)
OPERATING_SYSTEM = (
    Parameter(
        key="system.os.chunk_bytes",
        help="the pieces in which a kernel hands a message to the core; 0 is whole",
        kind="size",
        default=0,
        maximum=MAX_PAYLOAD,
    ),
    Parameter(
        key="system.os.copy",
        help="whether the CPU copies input and output between user and kernel",
        choices=(False, True),
        default=False,
    ),
    *(
        Parameter(
            key=f"system.os.{each}_cycles",
            help=f"the cycles that you assume for each {each}",
            kind="integer",
            default=0,
            maximum=10**9,
        )
        for each in ("call", "chunk")
    ),
)


def _on(target: str) -> Callable[[Mapping[str, Any]], bool]:
    return lambda chosen: chosen["synthesis.target"] == target


def _is_routed(chosen: Mapping[str, Any]) -> bool:
    return _on(ROUTED_TARGET)(chosen) and chosen["synthesis.place_and_route"] is not False


_WHEN_ROUTED = f"synthesis.place_and_route on {ROUTED_TARGET}"
SYNTHESIS = (
    Parameter(
        key="synthesis.target",
        help="the technology; `none` skips synthesis",
        choices=(*TARGETS, NO_SYNTHESIS),
        default="xcup",
    ),
    Parameter(
        key="synthesis.liberty",
        help="the standard cells to map to",
        kind="file",
        applies=_on("asic"),
        use="synthesis.target asic",
        fault=liberty_fault,
    ),
    Parameter(
        key="synthesis.place_and_route",
        help="route for fmax; `pareto` routes only the front over cycles, LUTs and logic depth",
        choices=(False, True, "pareto"),
        default=False,
        applies=_on(ROUTED_TARGET),
        use=f"synthesis.target {ROUTED_TARGET}",
    ),
    Parameter(
        key="synthesis.route_cpu",
        help="route the CPU together with what the design adds",
        choices=(False, True),
        default=False,
        applies=_is_routed,
        use=_WHEN_ROUTED,
    ),
    Parameter(
        key="synthesis.device",
        help="the size of the device",
        choices=ROUTED_DEVICES,
        default="45k",
        applies=_is_routed,
        use=_WHEN_ROUTED,
    ),
    Parameter(
        key="synthesis.seed",
        help="the placer's seed",
        kind="integer",
        default=1,
        minimum=1,
        maximum=2**31 - 1,
        applies=_is_routed,
        use=_WHEN_ROUTED,
    ),
)
CYCLE_LIMIT = Parameter(
    key="limits.cycles",
    help="cycles after which a simulation counts as hung (default: grows with the payload)",
    kind="integer",
    minimum=1,
    maximum=10**15,
)
TIME_LIMIT = Parameter(
    key="limits.seconds",
    help="seconds after which a simulation is stopped (default: grows with the cycle limit)",
    kind="number",
    minimum=0.001,
    maximum=10**6,
)
USUAL_CYCLE_BUDGET = 2_000_000
EXTRAPOLATION = Parameter(
    key="limits.extrapolate_above",
    help="cycles beyond which a run is extrapolated from shorter ones",
    kind="integer",
    default=USUAL_CYCLE_BUDGET,
    minimum=1,
    maximum=10**15,
)
LIMITS = (CYCLE_LIMIT, TIME_LIMIT, EXTRAPOLATION)
MAX_POINTS = 100_000
SEARCH = (
    Parameter(
        key="search.strategy",
        help="which points to measure (default: all, or nsga2 if there is a budget)",
        choices=("grid", "random", "nsga2"),
    ),
    Parameter(
        key="search.budget",
        help="how many points a search measures",
        kind="integer",
        minimum=1,
        maximum=MAX_POINTS,
    ),
    Parameter(
        key="search.seed", help="the search's seed", kind="integer", default=0, maximum=2**32 - 1
    ),
)


def algorithm_key(registry: Registry) -> Parameter:
    return replace(ALGORITHM, choices=(*registry.algorithms,))


def coupling_key(registry: Registry) -> Parameter:
    return Parameter(key="coupling", help="how it is attached", choices=(*registry.couplings,))


def core_name_key(registry: Registry) -> Parameter:
    names = (BUILT_IN, *(core.own_name or "" for core in registry.own))
    return Parameter(key="core.name", help="which core: one of the config's `cores`", choices=names)


def all_parameters(registry: Registry) -> list[Parameter]:
    """A key comes several times if its choices depend on the algorithm."""
    parameters = [algorithm_key(registry), BYTES, coupling_key(registry)]
    parameters += [core_name_key(registry), SEEDS, OPTIMISATION, BUILD]
    parameters += [*SYSTEM, *OPERATING_SYSTEM, *SYNTHESIS, *LIMITS, *SEARCH]
    for primitive in (*registry.primitives, *registry.own):
        for algorithm in primitive.algorithms:
            parameters += algorithm.parameters
            for coupling in filter(None, map(primitive.coupled, registry.couplings.values())):
                parameters += coupling.parameters(primitive, algorithm)
    return parameters


def is_of_an_engine(key: str) -> bool:
    return not key.startswith(("workload.", "system.", "synthesis.", "limits.", "search."))
