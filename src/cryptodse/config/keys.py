"""The config keys by section, those of a search, and the list of all keys."""

from dataclasses import replace

from cryptodse.cpus.choice import cpu_key, keys_of
from cryptodse.interfaces.params import Parameter
from cryptodse.interfaces.system import ENTROPY, OPTIMISATION, OS_INTERFACE, OS_KERNEL
from cryptodse.interfaces.workload import ALGORITHM, BUILD, BYTES, SEEDS
from cryptodse.measure.limits import LIMITS
from cryptodse.points.layout import OPERATING_SYSTEM, SYSTEM
from cryptodse.registry import BACKENDS, BUILT_IN, Registry

SYNTHESIS = tuple(parameter for backend in BACKENDS for parameter in backend.parameters)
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
    names = (BUILT_IN, *(core.label for core in registry.own))
    return Parameter(key="core.name", help="which core: one of the config's `cores`", choices=names)


def system_keys(registry: Registry) -> list[Parameter]:
    """Those of the chip around the engines. One that several CPUs have comes for each."""
    cpus = registry.cpus.values()
    return [
        cpu_key(cpus),
        *(key for cpu in cpus for key in keys_of(cpu)),
        *SYSTEM,
        ENTROPY,
        OS_KERNEL,
    ]


def all_parameters(registry: Registry) -> list[Parameter]:
    """A key comes several times if its choices depend on the algorithm."""
    parameters = [algorithm_key(registry), BYTES, coupling_key(registry)]
    parameters += [core_name_key(registry), SEEDS, OPTIMISATION, BUILD]
    parameters += [
        *system_keys(registry),
        OS_INTERFACE,
        *OPERATING_SYSTEM,
        *SYNTHESIS,
        *LIMITS,
        *SEARCH,
    ]
    for primitive in (*registry.primitives, *registry.own):
        for algorithm in primitive.algorithms:
            parameters += algorithm.parameters
            for coupling in filter(None, map(primitive.coupled, registry.couplings.values())):
                parameters += coupling.parameters(primitive, algorithm)
    return parameters


def is_of_an_engine(key: str) -> bool:
    return not key.startswith(("workload.", "system.", "synthesis.", "limits.", "search."))
