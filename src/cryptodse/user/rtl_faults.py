"""Find what makes RTL simulate as one circuit and synthesise as another.

Verilator reads an undriven wire as zero, while Yosys deletes the logic that depends on it. Several
drivers, loops and clocks that never tick do similar harm. Only logic that an output depends on is
looked at, since real cores have spare wires and debug logic that nothing reads.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from graphlib import CycleError, TopologicalSorter

from cryptodse.user.bit_netlist import BitNetlist, Cell, Node, is_clocked, is_latch, pins, reach
from cryptodse.user.rtl import Port
from cryptodse.user.rtl_places import Line, Places
from cryptodse.user.rtl_wrapper import INSTANCE, ONE_CLOCK

# Reads at a computed index. A table may have entries that nothing drives and nothing selects.
LOOK_UPS = ("$bmux", "$shiftx", "$shift")
_MULTIPLEXERS = ("$buf", "$mux", "$pmux", "$_MUX_")
_NO_LATCHES = "Assign it in every branch, or make it a register with an enable."


class Faults:
    """Each method gives a message about the first fault of its kind, or `None`.

    `netlist` is the user's core inside our wrapper. `top` is the line of the user's module.
    """

    def __init__(self, netlist: BitNetlist, places: Places, top: Line | None, place: str) -> None:
        self._netlist, self._places, self._top, self._fallback = netlist, places, top, place

    def several_drivers(self) -> str | None:
        netlist, inputs = self._netlist, self._netlist.inputs
        for bit in (node for node in netlist.live if isinstance(node, int)):
            if len(netlist.drivers.get(bit, ())) + (bit in inputs) < 2:
                continue
            origins = self._origins(bit, set())
            cells = [netlist.cells[name] for each in origins for name in self._makers(each)]
            is_bus = len(cells) >= len(origins) and all(c["type"] == "$tribuf" for c in cells)
            if max(len(origins), len(cells) + (bit in inputs)) > 1 and not is_bus:
                lines = sorted(set(filter(None, map(self._places.of, cells))))
                name, place = self._signal(bit, *lines)
                where = f" (see {' and '.join(map(str, lines))})" if lines else ""
                return f"{place}: {name} has several drivers{where}. Drive it in one place."
        return None

    def _origins(self, bit: int | str, seen: set[int | str]) -> set[int | str]:
        """The constants, inputs and cells' outputs that plain assignments copy to it."""
        if isinstance(bit, str) or bit in seen:
            return set() if bit in seen or bit == "z" else {bit}
        seen.add(bit)
        origins: set[int | str] = set()
        if self._makers(bit) or bit in self._netlist.inputs:
            origins.add(bit)
        for name, position in self._netlist.drivers.get(bit, ()):
            if (cell := self._netlist.cells[name])["type"] == "$buf":
                origins |= self._origins(cell["connections"]["A"][position], seen)
        return origins

    def _makers(self, bit: int | str) -> list[str]:
        """The cells that drive it, other than plain assignments."""
        names = self._netlist.cells_at(bit) if isinstance(bit, int) else []
        return [name for name in names if self._netlist.cells[name]["type"] != "$buf"]

    @cached_property
    def fillers(self) -> set[str]:
        """The cells with which slang gives X to variables that nothing assigns.

        It makes them last, which tells them from a don't-care that the user wrote.
        """
        cells = self._netlist.cells
        numbered = {int(m[1]): name for name in cells if (m := re.search(r"\.\$(\d+)$", name))}
        fillers = set()
        for name in (numbered[number] for number in sorted(numbered, reverse=True)):
            constant = cells[name]["connections"].get("A", ())
            if cells[name]["type"] != "$buf" or any(isinstance(bit, int) for bit in constant):
                break
            if set(constant) == {"x"}:
                fillers.add(name)
        return fillers

    @cached_property
    def floating(self) -> list[int]:
        """The bits that are used but not driven."""
        netlist, inputs = self._netlist, self._netlist.inputs
        bits = (node for node in netlist.live if isinstance(node, int) and node not in inputs)
        return [bit for bit in bits if self.fillers.issuperset(netlist.cells_at(bit))]

    @property
    def floating_names(self) -> set[str]:
        bits = set(self.floating)
        return {
            name for name, net in self._netlist.nets.items() if not bits.isdisjoint(net["bits"])
        }

    def undriven(self, declared: Iterable[str] = ()) -> str | None:
        """Of a net's names, one of the `declared` is preferred."""
        netlist, floating = self._netlist, set(self.floating)
        if not floating:
            return None
        readers: dict[int, Cell] = {bit: {} for bit in netlist.outputs}
        for cell in netlist.live_cells.values():
            for port, bits in pins(cell, "input").items():
                is_table = cell["type"] in LOOK_UPS and port == "A"
                if not is_table or floating.issuperset(bits):
                    readers |= dict.fromkeys(floating.intersection(bits), cell)
        for bit in (bit for bit in self.floating if bit in readers):
            reader = self._places.of(readers[bit])
            name, place = self._signal(bit, reader, preferred=declared, among=floating)
            use = f"{reader} reads it" if reader else "it is used"
            return (
                f"{place}: nothing drives {name}, but {use}. Simulation would read zeros where "
                "synthesis deletes logic: drive it, or connect it to a constant."
            )
        return None

    def empty_memory(self) -> str | None:
        for cell in self._netlist.live_cells.values():
            memory = cell["parameters"].get("MEMID")
            if memory and memory not in self._netlist.writers:
                name = memory.lstrip("\\").removeprefix(f"{INSTANCE}.")
                reader = self._places.of(cell)
                place = self._places.declaration(name, {}, reader, self._top) or reader
                return (
                    f"{place or self._fallback}: nothing writes or initialises the memory {name}, "
                    "but it is read. Is its `$readmemh` hidden from synthesis?"
                )
        return None

    def second_clock(self, others: Sequence[str]) -> str | None:
        """`others` are the inputs of the user's module that clock something and are not `clock`.

        A gated, divided or inverted copy of the clock simulates as it is written, so it passes.
        """
        clocked = (cell for cell in self._netlist.live_cells.values() if is_clocked(cell))
        for clock, cell in {cell["connections"]["CLK"][0]: cell for cell in clocked}.items():
            if "clock" not in self._netlist.clock_inputs([clock]):
                line = self._places.of(cell)
                state = cell["connections"].get("Q")
                name = self._signal(state[0], line)[0] if state else "a memory"
                source = " or ".join(others) or "a constant"
                return (
                    f"{line or self._fallback}: {name} is clocked by {source}, which is a second "
                    f"clock. {ONE_CLOCK}"
                )
        return None

    def loop(self) -> str | None:
        if not self._cycle or self._cycle_only_holds:
            return None
        name, place = self._on_cycle()
        return (
            f"{place}: {name} depends on itself, in a combinational loop. "
            "Break the loop with a register."
        )

    def loop_through_ours(self, ports: Sequence[Port]) -> str | None:
        netlist, names = self._netlist, {port.role.name: port.name for port in ports}
        for port in (port for port in ports if port.role.feeds):
            fed = str(port.role.feeds)
            (output,), (fed_bit,) = (netlist.ports[n]["bits"] for n in (port.role.name, fed))
            if fed_bit in reach([output], netlist.logic_sources):
                place = self._places.declaration(port.name, {}, self._top) or self._fallback
                return (
                    f"{place}: {port.name} follows {names[fed]} within a cycle, and the next "
                    f"{names[fed]} follows {port.name}: a combinational loop. Set "
                    f"`hold_block: true`, which takes {names[fed]} from a register."
                )
        return None

    def latch(self) -> str | None:
        for cell in filter(is_latch, self._netlist.live_cells.values()):
            if isinstance(cell["connections"]["EN"][0], int):
                line = self._places.of(cell)
                name, declared = self._signal(cell["connections"]["Q"][0], line)
                return f"{line or declared}: {name} is a latch, which has no area. {_NO_LATCHES}"
        if self._cycle and self._cycle_only_holds:
            name, place = self._on_cycle()
            return f"{place}: {name} is a latch, which has no area. {_NO_LATCHES}"
        return None

    @cached_property
    def _cycle(self) -> list[Node]:
        netlist = self._netlist
        try:
            TopologicalSorter(
                {node: netlist.logic_sources(node) for node in netlist.live}
            ).prepare()
        except CycleError as error:
            return error.args[1]
        return []

    @property
    def _cycle_cells(self) -> list[Cell]:
        netlist = self._netlist
        return [netlist.cells[name] for node in self._cycle for name in netlist.cells_at(node)]

    @property
    def _cycle_only_holds(self) -> bool:
        """An `always_comb` that leaves a variable unassigned feeds it back through multiplexers."""
        cells = self._cycle_cells
        selects = {bit for cell in cells for bit in cell["connections"].get("S", ())}
        return all(c["type"] in _MULTIPLEXERS for c in cells) and selects.isdisjoint(self._cycle)

    def _on_cycle(self) -> tuple[str, Line | str]:
        line = next(filter(None, map(self._places.of, self._cycle_cells)), None)
        bit = next((node for node in self._cycle if self._netlist.names_of(node)), self._cycle[0])
        name, declared = self._signal(bit, line)
        return name, line or declared

    def _signal(
        self,
        bit: Node,
        *near: Line | None,
        preferred: Iterable[str] = (),
        among: set[int] | None = None,
    ) -> tuple[str, Line | str]:
        """Its name in the user's core, and where it is declared.

        If only part of its vector is `among` the faulty bits, the name says which part.
        """
        names = [n for n in self._netlist.names_of(bit) if n.startswith(f"{INSTANCE}.")]
        fallback = next(filter(None, (*near, self._top)), self._fallback)
        if not names:
            return "a signal", fallback
        full = next((each for each in names if each in preferred), names[0])
        name, net = full.removeprefix(f"{INSTANCE}."), self._netlist.nets[full]
        modules = (*near, self._top) if "." in name else (self._top,)
        place = self._places.declaration(name, net, *modules) or fallback
        if among and not among.issuperset(net["bits"]):
            bits = net["bits"][::-1] if net.get("upto") else net["bits"]
            low = high = bits.index(bit)
            while low and bits[low - 1] in among:
                low -= 1
            while high + 1 < len(bits) and bits[high + 1] in among:
                high += 1
            first = net.get("offset", 0)
            name += f"[{first + high}:{first + low}]" if high > low else f"[{first + low}]"
        return name, place
