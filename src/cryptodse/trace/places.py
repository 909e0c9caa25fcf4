"""The few contexts or key handles that a chip has, shared among all that an application keeps."""

from collections.abc import Callable

from cryptodse.interfaces.calls import Argument

# From a type of the C API and a number, the memory for one of that type.
Allocate = Callable[[str, int], Argument]


class Places:
    """When all are taken, the one that has rested longest goes to the next holder."""

    def __init__(self, c_type: str, count: int, allocate: Allocate) -> None:
        self._free = [allocate(c_type, number) for number in reversed(range(count))]
        self._held: dict[int, Argument] = {}

    def __contains__(self, holder: int) -> bool:
        return holder in self._held

    def take(self, holder: int) -> Argument:
        """The holder's own place, if it still has one."""
        if holder not in self._held and not self._free:
            self.give_up(next(iter(self._held)))
        self._held[holder] = self._held.pop(holder) if holder in self._held else self._free.pop()
        return self._held[holder]

    def give_up(self, holder: int) -> Argument:
        self._free.append(self._held.pop(holder))
        return self._free[-1]
