"""The config keys that belong to no primitive or coupling, and the list of all keys."""

from cryptodse.interfaces.algorithm import MAX_PAYLOAD
from cryptodse.interfaces.params import Parameter
from cryptodse.registry import Registry
from cryptodse.soc.cpu import ISAS
from cryptodse.synth.cells import TARGETS

NO_SYNTHESIS = "none"

BYTES = Parameter(key="workload.bytes", help="the payload size", kind="size", maximum=MAX_PAYLOAD)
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
        key="system.clock_mhz",
        help="the clock assumed for throughput",
        kind="number",
        default=50,
        minimum=0.001,
        maximum=100_000,
    ),
    Parameter(
        key="synthesis.target",
        help="the FPGA family; `none` skips synthesis",
        choices=(*TARGETS, NO_SYNTHESIS),
        default="xcup",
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
LIMITS = (CYCLE_LIMIT, TIME_LIMIT)


def algorithm_key(registry: Registry) -> Parameter:
    return Parameter(key="workload.algorithm", help="what to run", choices=(*registry.algorithms,))


def coupling_key(registry: Registry) -> Parameter:
    return Parameter(key="coupling", help="how it is attached", choices=(*registry.couplings,))


def all_keys(registry: Registry) -> list[str]:
    parameters = [algorithm_key(registry), BYTES, coupling_key(registry), *SYSTEM, *LIMITS]
    for primitive, algorithm in registry.algorithms.values():
        parameters += algorithm.parameters
        for coupling in registry.couplings.values():
            parameters += coupling.parameters(primitive, algorithm)
    return list(dict.fromkeys(parameter.key for parameter in parameters))
