"""Name the place of a planted fault by the signals of the Amaranth source."""

import re
from collections import defaultdict, deque
from typing import Any

Bit = int | str  # a net's number in Yosys's JSON, or a constant

# What Yosys and Amaranth call a wire that the source does not name. Any edit renumbers these.
_UNNAMED = re.compile(r"_\d+_|\$.*|port\$.*")
_NUMBERING = re.compile(r"\$\d+|\[\d+\]")


class FaultSites:
    """A site is a kind of cell and the first named signal that it feeds, such as
    `mux into mover.reader.previous`. `module` is a flattened module in Yosys's JSON."""

    def __init__(self, module: dict[str, Any]) -> None:
        self._cells = module["cells"]
        self._reset = module["ports"]["rst"]["bits"]
        self._names: defaultdict[Bit, set[str]] = defaultdict(set)
        for escaped, net in module["netnames"].items():
            name = escaped.replace("\\", "")
            if not net["hide_name"] and not _UNNAMED.fullmatch(name.rpartition(".")[2]):
                for bit in net["bits"]:
                    self._names[bit].add(_NUMBERING.sub("", name))
        self._readers: defaultdict[Bit, list[Any]] = defaultdict(list)
        for cell in self._cells.values():
            for bit in _bits(cell, "input"):
                self._readers[bit].append(cell)

    def describe(self, command: str) -> dict[str, str]:
        """The `site` and the `change` of one of the commands that `mutate -list` writes."""
        words = command.split()[1:]
        option = dict(zip(words[::2], words[1::2], strict=False))
        cell = self._cells[option["-cell"]]
        scope = option["-cell"].replace("\\", "").removeprefix("$flatten").partition("$")[0]
        port, index = option["-port"], int(option["-portbit"])
        kind = cell["type"].removeprefix("$")
        if kind == "mux" and cell["connections"]["S"] == self._reset:
            kind = "reset"
        signal = self._first_named(_fed_by(cell, cell["connections"][port][index], port), scope)
        control = f" by bit {option['-ctrlbit']}" if "-ctrlbit" in option else ""
        return {
            "site": f"{kind} into {signal}",
            "change": f"{option['-mode']} {port}[{index}]{control}",
        }

    def _first_named(self, start: list[Bit], scope: str) -> str:
        """Of several names for one net, prefer one in the cell's own module."""
        waiting, seen = deque(start), set(start)
        while waiting:
            bit = waiting.popleft()
            if names := self._names[bit]:
                return min(names, key=lambda n: (n.rpartition(".")[0] != scope.rstrip("."), n))
            for cell in self._readers[bit]:
                fresh = [each for each in _fed_by(cell, bit) if each not in seen]
                seen.update(fresh)
                waiting += fresh
        return "nothing"


def _bits(cell: Any, direction: str) -> list[Bit]:
    ports = (port for port, way in cell.get("port_directions", {}).items() if way == direction)
    return [bit for port in ports for bit in cell["connections"][port]]


def _fed_by(cell: Any, bit: Bit, port: str | None = None) -> list[Bit]:
    """The cell's output bits, with the one in the position of `bit` first."""
    outputs = _bits(cell, "output")
    ports = [cell["connections"][port]] if port else cell["connections"].values()
    position = next(bits.index(bit) for bits in ports if bit in bits) % max(1, len(outputs))
    return outputs[position:] + outputs[:position]
