"""A user's whole program, as a workload."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from cryptodse.interfaces.c_source import c_name
from cryptodse.interfaces.memory_map import MOST_STACK_BYTES, STACK_BYTES
from cryptodse.interfaces.params import Parameter
from cryptodse.own.glue import Glue
from cryptodse.own.source_tree import SourceTree

SEEDS = Parameter(
    key="workload.seeds",
    help="how many runs of a program, each with another seed",
    kind="integer",
    default=1,
    minimum=1,
    maximum=1000,
)
OPTIMISATION = Parameter(
    key="system.optimisation",
    help="how a program's own sources are compiled",
    choices=("O0", "O1", "O2", "O3", "Os", "Oz"),
    default="O2",
)
STACK = Parameter(
    key="stack_bytes",
    help="",
    kind="size",
    default=STACK_BYTES,
    minimum=256,
    maximum=MOST_STACK_BYTES,
)
_FIPS_202 = ("sha3-256", "sha3-384", "sha3-512", "shake128", "shake256")


@dataclass(frozen=True)
class Application:
    """`expected` holds the SHA-256 of the right output for each of the first seeds."""

    name: str = field(repr=False)
    tree: SourceTree
    defines: tuple[tuple[str, str], ...]
    entry: str
    stack_bytes: int
    expected: tuple[str, ...]
    uses: tuple[str, ...]
    origin: str  # a hash of its files, and of what the config says about it
    glue: tuple[Glue, ...] = ()
    is_own_build: bool = False

    def advice_on(self, undefined: Sequence[str]) -> str:
        return ""


def algorithms_named_in(tree: SourceTree, known: Iterable[str]) -> list[str]:
    text = re.sub(r"/\*.*?\*/|//[^\n]*", "", "\n".join(tree.texts), flags=re.DOTALL)
    words = set(re.findall(r"\bcdse_\w+", text))
    by_header = _FIPS_202 if re.search(r'include\s*["<]fips202\.h', text) else ()
    return [name for name in known if f"cdse_{c_name(name)}" in words or name in by_header]
