"""The keys that describe a workload. Each algorithm says which of them it has."""

from dataclasses import replace

from cryptodse.interfaces.params import Parameter

MAX_PAYLOAD = 16 << 20
MAX_MESSAGES = 65_536
BATCH_MESSAGES = 64  # that a timed run gives a queue at a time


def _size(name: str, text: str, default: int | None, minimum: int = 0) -> Parameter[int]:
    return Parameter(
        key=f"workload.{name}",
        help=text,
        kind="size",
        default=default,
        minimum=minimum,
        maximum=MAX_PAYLOAD,
    )


# Its choices are the registry's.
ALGORITHM = Parameter[str](key="workload.algorithm", help="what to run")
PROGRAM_KEY = "workload.program"  # in a point that has a program, and then no algorithm
TRACE_KEY = "workload.trace"  # beside that, if the program is a recorded one
BYTES = _size("bytes", "the payload size", None)
OUTPUT_BYTES = _size("output_bytes", "an XOF's output length", 32, minimum=1)
IV_BYTES = _size("iv_bytes", "an AEAD's IV or nonce length", 12)
AAD_BYTES = _size("aad_bytes", "an AEAD's associated data", 0)
TAG_BYTES = _size("tag_bytes", "an AEAD's tag length", 16)
KEY_BYTES = _size("key_bytes", "an HMAC's key length", None)  # by default, its digest's
DIRECTION = Parameter(
    key="workload.direction",
    help="which way a cipher runs",
    choices=("encrypt", "decrypt"),
    default="encrypt",
)
# Its choices and its default are each algorithm's.
OPERATION = Parameter[str](key="workload.operation", help="what a public-key algorithm does")
MESSAGES = Parameter(
    key="workload.messages",
    help="how many messages follow one key load",
    kind="integer",
    default=1,
    minimum=1,
    maximum=MAX_MESSAGES,
)
SEEDS = Parameter(
    key="workload.seeds",
    help="how many runs, each with other inputs; the figures are the median's",
    kind="integer",
    default=1,
    minimum=1,
    maximum=1000,
)
ALGORITHM_SEEDS = replace(SEEDS, default=5)  # for one whose time varies
SEEDS_ON_REQUEST = replace(SEEDS, applies=lambda params: params[SEEDS] > 1)

OWN_BUILD = "own"
BUILD = Parameter(
    key="build",
    help="which build of a program runs: the workload's, or the one under `baseline.program`",
    choices=("workload", OWN_BUILD),
    default="workload",
)
