"""The keys that describe the memory around a CPU."""

from cryptodse.interfaces.algorithm import InputError
from cryptodse.interfaces.params import Parameter, Params

_WITHOUT_CACHES = "a CPU that has no caches of its own"
_SMALLEST_ICACHE = 64

FETCH_WAIT_STATES = Parameter(
    key="system.fetch_wait_states",
    help="cycles before each read of code or constants from flash; 0 keeps them in RAM",
    kind="integer",
    default=0,
    maximum=255,
    use=_WITHOUT_CACHES,
)
ICACHE_BYTES = Parameter(
    key="system.icache_bytes",
    help="the size of an instruction cache before that flash; 0 is none",
    kind="size",
    default=0,
    maximum=1 << 16,
    use=f"{_WITHOUT_CACHES}, and a port for fetches",
)
MEMORY_LATENCY = Parameter(
    key="system.memory_latency",
    help="cycles before the first word of each burst that is read from main memory",
    kind="integer",
    default=0,
    maximum=1000,
    use="a CPU with caches",
)
CACHES = Parameter(
    key="system.caches",
    help="whether the workload has run once before it is timed",
    choices=("warm", "cold"),
    default="warm",
    applies=lambda params: MEMORY_LATENCY in params or bool(params[ICACHE_BYTES]),
    use=f"a design with caches, or with {ICACHE_BYTES.key}",
)
KEYS_WITH_CACHES = (MEMORY_LATENCY, CACHES)


def is_warm(params: Params) -> bool:
    return params.get(CACHES) == "warm"


def check_memory(params: Params) -> None:
    size = params[ICACHE_BYTES]
    if size and (size < _SMALLEST_ICACHE or size.bit_count() != 1):
        raise InputError(ICACHE_BYTES, f"must be 0, or a power of two from {_SMALLEST_ICACHE} up")
