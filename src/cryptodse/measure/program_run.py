"""What one run of a program reported: its output, its regions and its calls."""

from collections import defaultdict
from collections.abc import Sequence

from cryptodse.errors import StageError
from cryptodse.firmware.markers import Marker
from cryptodse.sim.events import Event

# The calls to trace, each with whether it begins a hash context or ends one.
CONTEXT_CALLS = {
    "cdse_hash_init": True,
    "cdse_hash_clone": True,
    "cdse_hash_final": False,
    "cdse_hash_release": False,
}


class ProgramRun:
    """One seed's events. Its output is what it gave to `cdse_output`, or else what it printed."""

    def __init__(self, events: Sequence[Event]) -> None:
        self._events = events
        text, given = (bytes(self._values_of(kind)) for kind in (Marker.PRINTS, Marker.OUTPUTS))
        self.printed, self.output = text.decode(errors="replace"), given or text
        self.output_is_printed = not given
        self.switches = len(self._values_of(Marker.SWITCH))
        self.heap_bytes = sum(self._values_of(Marker.HEAP_BYTES))
        self.aborted_before = next(iter(self._values_of(Marker.ABORTS)), None)
        self.api_calls: defaultdict[int, list[int]] = defaultdict(list)
        for event in events:
            if event.kind == Marker.API_CALL:
                self.api_calls[event.value].append(event.cycles)

    def _values_of(self, kind: Marker) -> list[int]:
        return [event.value for event in self._events if event.kind == kind]

    @property
    def last_words(self) -> str:
        lines = self.printed.strip().splitlines()
        return f"; it last printed: {lines[-1][:200]}" if lines else ""

    @property
    def open_contexts(self) -> dict[int, int]:
        """The hash contexts never ended, each with the return address of the call that began it."""
        begins, found = [*CONTEXT_CALLS.values()], dict[int, int]()
        for kind, context, return_address in self._events:
            if kind >= Marker.FIRST_TRACED and begins[kind - Marker.FIRST_TRACED]:
                found[context] = return_address
            elif kind >= Marker.FIRST_TRACED:
                found.pop(context, None)
        return found

    @property
    def regions(self) -> dict[str, list[int]]:
        """The cycles of each visit."""
        visits: dict[str, list[int]] = {}
        entered: list[tuple[str, int]] = []
        spelt = bytearray()
        for kind, value, cycles in self._events:
            if kind == Marker.NAMES:
                spelt.append(value)
            elif kind == Marker.REGION_BEGINS:
                name = spelt.decode(errors="replace")
                spelt.clear()
                visits.setdefault(name, [])
                entered.append((name, cycles))
            elif kind == Marker.REGION_ENDS:
                if not entered:
                    raise StageError("cdse_region_end was called outside any region")
                name, began = entered.pop()
                visits[name].append(cycles - began)
        if entered:
            raise StageError(f"the region '{entered[-1][0]}' never ends")
        return visits
