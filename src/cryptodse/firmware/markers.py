"""The markers through which firmware talks to the simulation. C and the RTL get them from here."""

from enum import IntEnum

from cryptodse.interfaces.c_source import defines, header

MARKERS_HEADER = "cdse_markers.h"


class Marker(IntEnum):
    """The N of a hint instruction, `slti x0, x0, N`, which does nothing on a chip."""

    CALL_BEGINS = 1
    CALL_ENDS = 2
    HALT = 3
    STRAY_HANDLED = 4
    READY = 5  # a guest CPU has started, so the host may

    # From here on each is logged as an event, with the value of a0.
    REGION_BEGINS = 6  # after a NAMES for each byte of its name
    REGION_ENDS = 7
    PRINTS = 8
    OUTPUTS = 9
    SWITCH = 10  # a context is saved, or a key sent again
    # Only the simulation gives it. The value is the engine's slot plus one, and the cycles are the
    # call's own.
    API_CALL = 11
    NAMES = 12
    ABORTS = 13  # the value is the address that abort would have returned to
    HEAP_BYTES = 14
    PAUSE = 15  # for the next calls of a chip that stays alive; it is not logged

    # Plus its place in the job's `traced`: a call, with its first argument and its return address.
    FIRST_TRACED = 16


def markers_header() -> str:
    """For C and assembly."""
    return header(defines({each.name: str(each.value) for each in Marker}, "CDSE_MARKER_"))
