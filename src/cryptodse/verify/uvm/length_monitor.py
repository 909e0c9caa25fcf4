"""A monitor of the registers that hold a command's lengths.

A fault in a length's upper bits shows at the ports only after megabytes. In the register it
shows at once.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from cocotb.handle import HierarchyObject
from cocotb.triggers import First

from cryptodse.interfaces.core import LENGTH_BITS, Command
from cryptodse.verify.uvm.context import Context


class LengthMonitor:
    """Each register holds the upper bits of a length: all of them, or those that count beats or
    blocks. It may take a length that a command declares, count down by one, or be cleared.

    `names` are the ends of the registers' paths, such as `beats.words`.
    """

    def __init__(self, context: Context, names: Sequence[str]) -> None:
        self._context = context
        self.registers = {
            path: signal
            for path, signal in _signals(context.dut, "")
            if any(path.endswith(f".{name}") for name in names)
        }

    async def watch(self, job: Sequence[Command]) -> None:
        """Runs until it is cancelled."""
        declared = {len(each.data) + each.unsent for each in job}
        declared |= {each.out_bytes + each.unread for each in job}
        before = self._values()
        while True:
            await First(*(signal.value_change for signal in self.registers.values()))
            now = self._values()
            for path, value in now.items():
                shift = LENGTH_BITS - len(self.registers[path])
                allowed = {0, before[path], before[path] - 1, *(n >> shift for n in declared)}
                if value not in allowed:
                    self._context.fail(
                        f"{path[1:]} went from {before[path]:#x} to {value:#x}, "
                        "which is neither one less nor a command's length"
                    )
            before = now

    def _values(self) -> dict[str, int]:
        return {path: int(signal.value) for path, signal in self.registers.items()}


def _signals(scope: Any, path: str) -> Iterator[tuple[str, Any]]:
    """What the model exposes. In a flattened design, a signal's own name holds its path."""
    for name, child in scope._items():
        inner = path + "." + name.strip("\\ ")
        if isinstance(child, HierarchyObject):
            yield from _signals(child, inner)
        else:
            yield inner, child
