"""A flat module from Yosys, as a graph that tells what each bit depends on."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

Cell = dict[str, Any]
# A net's bit is a number. A cell's name stands for all its inputs, where any output needs them all.
Node = int | str

# Cells in which bit n of the output takes only bit n of each word on these ports.
_BITWISE = {
    **dict.fromkeys(("$buf", "$not", "$tribuf", "$bmux"), ("A",)),
    **dict.fromkeys(("$and", "$or", "$xor", "$xnor", "$mux", "$pmux"), ("A", "B")),
    "$bwmux": ("A", "B", "S"),
    **dict.fromkeys(("$dff", "$dffe", "$adff", "$aldff", "$dlatch"), ("D", "AD")),
}


class Driver(NamedTuple):
    """Bit `position` of a cell's output."""

    cell: str
    position: int


def is_clocked(cell: Cell) -> bool:
    return "CLK" in cell["connections"] and "1" in cell["parameters"].get("CLK_ENABLE", "1")


def is_latch(cell: Cell) -> bool:
    return "dlatch" in cell["type"]


class BitNetlist:
    """A flattened module in Yosys's JSON, followed bit by bit."""

    def __init__(self, path: Path) -> None:
        # Yosys writes a byte above 127 as an escape that JSON does not have.
        raw = re.sub(rb"\\uFFFFFF(..)", lambda m: bytes([int(m[1], 16)]), path.read_bytes())
        (self.module,) = json.loads(os.fsdecode(raw))["modules"].values()
        self.ports: dict[str, Any] = self.module["ports"]
        self.nets: dict[str, Any] = self.module["netnames"]
        self.cells: dict[str, Cell] = self.module["cells"]
        self.inputs, self.outputs = self._port_bits("input"), self._port_bits("output")

    def _port_bits(self, direction: str) -> dict[int, str]:
        ports = (
            (name, port) for name, port in self.ports.items() if port["direction"] == direction
        )
        return {bit: name for name, port in ports for bit in _nets(port["bits"])}

    @cached_property
    def drivers(self) -> dict[int, list[Driver]]:
        drivers = defaultdict(list)
        for name, cell in self.cells.items():
            for bits in pins(cell, "output").values():
                for position, bit in enumerate(bits):
                    drivers[bit].append(Driver(name, position))
        return dict(drivers)

    @cached_property
    def writers(self) -> dict[str, list[str]]:
        """The cells that write or initialise each memory."""
        writers = defaultdict(list)
        for name, cell in self.cells.items():
            if cell["type"].startswith(("$memwr", "$meminit")):
                writers[cell["parameters"]["MEMID"]].append(name)
        return dict(writers)

    @cached_property
    def live(self) -> dict[Node, Node | None]:
        """All that the outputs depend on, each with one node that reads it."""
        return reach(self.outputs, self.sources)

    @cached_property
    def live_cells(self) -> dict[str, Cell]:
        return {name: self.cells[name] for node in self.live for name in self.cells_at(node)}

    def cells_at(self, node: Node) -> list[str]:
        return [node] if isinstance(node, str) else [d.cell for d in self.drivers.get(node, ())]

    def sources(self, node: Node) -> Iterator[Node]:
        """What it depends on directly, in this cycle or an earlier one."""
        if isinstance(node, str):
            cell = self.cells[node]
            for bits in pins(cell, "input").values():
                yield from _nets(bits)
            if cell["type"].startswith("$memrd"):
                yield from self.writers.get(cell["parameters"]["MEMID"], ())
            return
        for name, position in self.drivers.get(node, ()):
            cell = self.cells[name]
            if (words := _BITWISE.get(cell["type"])) is None:
                yield name
                continue
            (output,) = pins(cell, "output").values()
            for port, bits in pins(cell, "input").items():
                is_whole_words = port in words and len(bits) % len(output) == 0
                yield from _nets(bits[position :: len(output)] if is_whole_words else bits)

    def logic_sources(self, node: Node) -> Iterable[Node]:
        """What it depends on directly within a cycle."""
        cells = [self.cells[name] for name in self.cells_at(node)]
        return () if any(is_clocked(c) or is_latch(c) for c in cells) else self.sources(node)

    def clock_inputs(self, clocks: Iterable[int | str]) -> set[str]:
        """The input ports that these clock pins derive from, through gates and dividers."""

        def earlier(node: Node) -> Iterable[Node]:
            for cell in (self.cells[name] for name in self.cells_at(node)):
                if is_clocked(cell):
                    return _nets(cell["connections"]["CLK"])
            return self.sources(node)

        return {self.inputs[node] for node in reach(_nets(clocks), earlier) if node in self.inputs}

    def names_of(self, bit: Node) -> list[str]:
        """The named nets that hold it, the outermost first."""
        names = (n for n, net in self.nets.items() if not net["hide_name"] and bit in net["bits"])
        return sorted(names, key=lambda name: (name.count("."), name))


def pins(cell: Cell, direction: str) -> dict[str, list[Any]]:
    directions = cell["port_directions"]
    return {
        port: bits for port, bits in cell["connections"].items() if directions[port] == direction
    }


def reach(
    starts: Iterable[Node], sources: Callable[[Node], Iterable[Node]]
) -> dict[Node, Node | None]:
    """Every node that can be reached, with the one from which it first was."""
    reached: dict[Node, Node | None] = dict.fromkeys(starts)
    waiting = list(reached)
    while waiting:
        node = waiting.pop()
        for source in sources(node):
            if source not in reached:
                reached[source] = node
                waiting.append(source)
    return reached


def _nets(bits: Iterable[int | str]) -> Iterator[int]:
    """Leaves out the constants, which are strings."""
    return (bit for bit in bits if isinstance(bit, int))
