"""The timing graph of an FPGA netlist: a fixed delay for each cell, and a wire's by its fan-out."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from typing import TypeVar

from cryptodse.errors import StageError
from cryptodse.synth.wiring import CPU, FIRST_NET, GUEST, Instance, Wiring, nets_of
from cryptodse.timing.boundary import between_registers
from cryptodse.timing.fpga_delays import CellDelays, Family, MultiplierDelays
from cryptodse.timing.graph import Endpoint, Graph, Node

T = TypeVar("T")
Sources = list[tuple[Node, float]]


def fpga_graph(wiring: Wiring, family: Family) -> Graph:
    cells = between_registers(wiring, family.flip_flop)
    builder = _Builder(cells, family)
    for cell in cells:
        delays = _first_match(family.cells, cell.cell)
        if isinstance(delays, CellDelays):
            builder.add_cell(cell, delays)
        elif isinstance(delays, MultiplierDelays):
            builder.add_multiplier(cell, delays)
        else:
            raise StageError(f"synthesis left a cell of unknown delay: {cell.cell}")
    builder.graph.sort()
    return builder.graph


@cache
def _matches(pattern: str, name: str) -> bool:
    return bool(re.fullmatch(pattern, name))


def _first_match(table: Mapping[str, T], name: str) -> T | None:
    return next((value for pattern, value in table.items() if _matches(pattern, name)), None)


def _through(delays: CellDelays, pin: str, output: str) -> float | None:
    for (inputs, outputs), delay in delays.through.items():
        if _matches(inputs, pin) and _matches(outputs, output):
            return delay
    return None


def _is_on_falling_edge(cell: Instance) -> bool:
    return _matches("FD.*_1|SB_DFFN.*", cell.cell) or cell.parameters.get("CLKMUX") == "INV"


class _Builder:
    """A node is a net, as it leaves its driver. So an arc is a wire and then a cell."""

    def __init__(self, cells: Iterable[Instance], family: Family) -> None:
        self.graph = Graph()
        self._family = family
        self._fan_out = Counter(net for cell in cells for net in nets_of(cell.inputs))
        self._drivers: dict[Node, Instance] = {
            net: cell for cell in cells for net in nets_of(cell.outputs)
        }

    def _wires_to(self, cell: Instance, pin: str, direct: str = "") -> Sources:
        """Each net on that pin, with the delay of its wire."""
        wires, is_direct = self._family.wires, _matches(direct, pin)
        is_data = pin == self._family.flip_flop.data

        def delay(net: int) -> float:
            driver = self._drivers.get(net)
            if is_direct:
                return 0
            if is_data and self._fan_out[net] == 1 and driver and not driver.name:
                return wires.packed
            return wires.delay(self._fan_out[net])

        return [(net, delay(net)) for net in cell.inputs[pin] if net >= FIRST_NET]

    def _merges(self, net: Node, cell: Instance) -> bool:
        """A CPU is mapped apart. In one netlist, the two LUTs at its port would be one."""
        driver = self._drivers.get(net)
        if not driver or "LUT" not in driver.cell or "LUT" not in cell.cell:
            return False
        return driver.part != cell.part and bool({driver.part, cell.part} & {CPU, GUEST})

    def add_cell(self, cell: Instance, delays: CellDelays) -> None:
        graph, falling = self.graph, _is_on_falling_edge(cell)
        for pin in cell.inputs:
            wires = self._wires_to(cell, pin, delays.direct)
            if (setup := _first_match(delays.setup, pin)) is not None:
                graph.captures += [Endpoint(n, wire + setup, cell, falling) for n, wire in wires]
            for output, nets in cell.outputs.items() if wires else ():
                if (delay := _through(delays, pin, output)) is not None:
                    for net in nets:
                        arcs = [(n, 0 if self._merges(n, cell) else w + delay) for n, w in wires]
                        graph.add_arcs(cell, net, arcs)
        if (delay := delays.clock_to_output) is not None:
            graph.launches += [Endpoint(net, delay, cell, falling) for net in nets_of(cell.outputs)]

    def add_multiplier(self, cell: Instance, delays: MultiplierDelays) -> None:
        graph = self.graph

        def step(name: str, sources: Sources, delay: float = 0) -> Sources:
            """A node within the block, and the register after it if there is one."""
            node = id(cell), name
            graph.add_arcs(cell, node, [(source, before + delay) for source, before in sources])
            if int(cell.parameters.get(delays.registers.get(name, ""), "0"), 2) not in (1, 2):
                return [(node, 0)]
            graph.captures.append(Endpoint(node, delays.setup, cell))
            graph.launches.append(Endpoint((node, "held"), delays.clock_to_output, cell))
            return [((node, "held"), 0)]

        def entering(pins: str) -> Sources:
            named = (pin for pin in cell.inputs if _matches(pins, pin))
            return [each for pin in named for each in step(pin, self._wires_to(cell, pin, "PCIN"))]

        product = step("product", entering(delays.operands), delays.multiply)
        total = step("sum", product + entering(delays.addends), delays.add)
        for net in nets_of(cell.outputs):
            graph.add_arcs(cell, net, total)
