"""What a program reported while it ran."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple


class Event(NamedTuple):
    """A line of `events.txt`. `kind` is a `Marker`, and `cycles` are those counted so far."""

    kind: int
    value: int
    cycles: int


def read_events(folder: Path, job: int) -> Iterator[Event]:
    path = folder / f"job{job}" / "events.txt"
    for line in path.read_text().splitlines() if path.exists() else ():
        yield Event(*map(int, line.split()))
