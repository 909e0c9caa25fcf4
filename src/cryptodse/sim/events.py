"""What a program reported while it ran."""

from collections.abc import Iterator
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple


class Kind(IntEnum):
    """What firmware or the simulation reports in an event.

    `rtl/cdse_system.sv` and the firmware have the same numbers.
    """

    REGION_BEGINS = 6  # after a NAMES for each byte of its name
    REGION_ENDS = 7
    PRINTS = 8
    OUTPUTS = 9
    SWITCH = 10
    API_CALL = 11  # the value is the engine's slot plus one, and `cycles` the call's own
    NAMES = 12
    ABORTS = 13  # the value is the address that abort would have returned to
    HEAP_BYTES = 14
    # Plus its place in the job's `traced`: a call, with its first argument and its return address.
    FIRST_TRACED = 16


class Event(NamedTuple):
    kind: int
    value: int
    cycles: int


def read_events(folder: Path, job: int) -> Iterator[Event]:
    path = folder / f"job{job}" / "events.txt"
    for line in path.read_text().splitlines() if path.exists() else ():
        yield Event(*map(int, line.split()))
