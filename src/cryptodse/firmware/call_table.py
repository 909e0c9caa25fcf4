"""The table of calls that the bench writes into RAM, and that `c/start.S` works through.

Its words are as wide as the CPU's registers. After the `HEADER` comes a `CALL` for each call, and
then one whose function is 0.
"""

import struct
from enum import IntEnum

from cryptodse.interfaces.c_source import defines, header

TABLE_HEADER = "call_table.h"
MOST_ARGUMENTS = 8  # those that travel in registers
HEADER = ("outcome", "trap_cause", "trap_pc")
CALL = ("function", *(f"argument_{n}" for n in range(MOST_ARGUMENTS)), "returned")


class Ending(IntEnum):
    """The `outcome`: how the firmware says that a job ended."""

    OUT_OF_CYCLES = 0
    FINISHED = 1
    TRAPPED = 2


def formats(xlen: int) -> tuple[struct.Struct, struct.Struct]:
    """Those of the header and of a call. Only what a call returned has a sign."""
    word = "I" if xlen == 32 else "Q"
    call = f"<{len(CALL) - 1}{word}{word.lower()}"
    return struct.Struct(f"<{len(HEADER)}{word}"), struct.Struct(call)


def table_header() -> str:
    """The offsets for assembly, which defines `WORD` as the bytes of a register."""
    places = {name: n for fields in (HEADER, CALL) for n, name in enumerate(fields)}
    places |= {"first_call": len(HEADER), "call_bytes": len(CALL)}
    offsets = {name: f"({place} * WORD)" for name, place in places.items()}
    return header(defines(offsets), defines({each.name: str(each.value) for each in Ending}))
