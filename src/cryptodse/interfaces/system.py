"""The keys that describe the chip and the software around an engine."""

from cryptodse.interfaces.params import Parameter
from cryptodse.interfaces.workload import MAX_PAYLOAD

WAIT_STATES = Parameter(
    key="system.wait_states",
    help="cycles by which each data-RAM grant is delayed",
    kind="integer",
    default=0,
    maximum=255,
)
BUS_LOAD = Parameter[float](
    key="system.bus_load",
    help="the percentage of the data port's cycles that a competing master takes",
    kind="number",
    default=0,
    maximum=90,
)
MAX_CLOCK = "max"
CLOCK_MHZ = Parameter[float | str](
    key="system.clock_mhz",
    help=f"the clock that a design must meet; with `{MAX_CLOCK}` each runs at its own frequency",
    kind="number",
    default=50,
    choices=(MAX_CLOCK,),
    minimum=0.001,
    maximum=100_000,
)
NO_ENTROPY = "A simulation shows no entropy: its noise is a seeded model."
ENTROPY = Parameter(
    key="system.entropy",
    help="the simulated noise source: a seeded model of jitter, or one with this fault",
    choices=("ideal", "stuck", "biased", "periodic"),  # in the order of `rtl/cdse_noise_model.v`
    default="ideal",
    use="a design with a trng",
)

OS_PREFIX = "system.os."
LINUX, AF_ALG, IOCTL = "linux", "af-alg", "ioctl"
# Only a point that has a kernel has the key.
OS_KERNEL = Parameter(
    key=f"{OS_PREFIX}kernel",
    help="the kernel of which the workload is a user process",
    choices=("none", LINUX),
    default="none",
)
OS_INTERFACE = Parameter(
    key=f"{OS_PREFIX}interface",
    help=f"how that process reaches the driver; by default {IOCTL} where {AF_ALG} cannot",
    choices=(AF_ALG, IOCTL),
    default=AF_ALG,
    use=f"a design with a core, and {OS_PREFIX}kernel: {LINUX}",
)
OS_CHUNK_BYTES = Parameter(
    key=f"{OS_PREFIX}chunk_bytes",
    help="the pieces in which a kernel hands a message to the core; 0 is whole",
    kind="size",
    default=0,
    maximum=MAX_PAYLOAD,
)
OS_COPY = Parameter(
    key=f"{OS_PREFIX}copy",
    help="whether the CPU copies input and output between user and kernel",
    choices=(False, True),
    default=False,
)


def _assumed_cycles(event: str) -> Parameter[int]:
    return Parameter(
        key=f"{OS_PREFIX}{event}_cycles",
        help=f"the cycles that you assume for each {event}",
        kind="integer",
        default=0,
        maximum=10**9,
    )


OS_CALL_CYCLES = _assumed_cycles("call")
OS_CHUNK_CYCLES = _assumed_cycles("chunk")

OPTIMISATION = Parameter(
    key="system.optimisation",
    help="how a program's own sources are compiled",
    choices=("O0", "O1", "O2", "O3", "Os", "Oz"),
    default="O2",
)
