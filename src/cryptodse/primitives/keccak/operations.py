"""The commands of the Keccak core."""

from collections.abc import Collection

from cryptodse.interfaces.core import Operation
from cryptodse.primitives.keccak.constants import PERMUTATION, SPONGES, STATE_BYTES

START = {
    sponge.name: Operation(name=f"start-{sponge.name}", code=code)
    for code, sponge in enumerate(SPONGES)
}
PERMUTE = Operation(name="permute", code=7)
ABSORB = Operation(name="absorb", code=8)
SQUEEZE = Operation(name="squeeze", code=9)
SAVE = Operation(name="save", code=10)
RESTORE = Operation(name="restore", code=11)


def saved_bytes(word_bytes: int) -> int:
    return word_bytes + STATE_BYTES


def operations_for(algorithms: Collection[str]) -> tuple[Operation, ...]:
    starts = [start for name, start in START.items() if name in algorithms]
    sponge = (*starts, ABSORB, SQUEEZE, SAVE, RESTORE) if starts else ()
    return (*sponge, PERMUTE) if PERMUTATION in algorithms else sponge
