"""A user's whole program, as a workload."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from cryptodse.interfaces.design import Primitive
from cryptodse.interfaces.memory_map import MOST_STACK_BYTES, STACK_BYTES
from cryptodse.interfaces.params import Parameter
from cryptodse.user.glue import Glue
from cryptodse.user.source_tree import SourceTree

STACK = Parameter(
    key="stack_bytes",
    help="",
    kind="size",
    default=STACK_BYTES,
    minimum=256,
    maximum=MOST_STACK_BYTES,
)


@dataclass(frozen=True)
class Expected:
    """The right output of one run. A config may give only its hash."""

    sha256: str
    output: bytes | None = None


@dataclass(frozen=True)
class Program:
    """A user's program. `expected` is for each of the first seeds.

    Of the algorithms that it `uses`, some may be only `guessed` from its text. `hiding` names its
    headers that stand where a glue's could.
    """

    name: str = field(repr=False)
    tree: SourceTree
    defines: tuple[tuple[str, str], ...]
    entry: str
    stack_bytes: int
    expected: tuple[Expected, ...]
    uses: tuple[str, ...]
    origin: str  # a hash of its files, and of what the config says about it
    glue: tuple[Glue, ...] = ()
    stand_ins: tuple[Glue, ...] = ()
    guessed: tuple[str, ...] = ()
    hiding: tuple[str, ...] = ()
    families: tuple[Primitive, ...] = ()  # of the algorithms that it uses
    is_own_build: bool = False
    own_build: "Program | None" = None  # the same program on the user's own software

    @property
    def advice_on_hiding(self) -> str:
        if not self.hiding:
            return ""
        return (
            f"; {self.hiding[0]} hides cryptodse's header of that name, "
            f"which `glue: {self.stand_ins[0].name}` would put in its place"
        )

    def advice_on(self, undefined: Sequence[str]) -> str:
        """What would define these symbols, as the end of a message."""
        ours = [name for name in undefined if re.fullmatch(r"cdse_(?!\w*driver_)\w+", name)]
        if ours:
            names = ", ".join(name.removeprefix("cdse_").replace("_", "-") for name in ours)
            return f"; add {names} to workload.program.algorithms"
        return self.advice_on_hiding if re.match("sha|aes", undefined[0]) else ""
