"""The loads, slews and delays of a netlist of standard cells, from its library's tables.

A net's load is its pins and the library's default wire load. Its slew is the worst of those that
its driver's arcs give. The clock and any asynchronous reset are ideal: they take no time.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator

from cryptodse.liberty.cells import EDGES, Arc, Library, StandardCell
from cryptodse.liberty.functions import variables_of
from cryptodse.synth.wiring import FIRST_NET, Instance, Wiring, nets_of
from cryptodse.timing.boundary import OUTSIDE, FlipFlop, between_registers
from cryptodse.timing.graph import Endpoint, Graph, in_order


class LoadedNetlist:
    """A netlist between registers. `loads` and `slews` are by net, then by edge.

    In `cells`, logic comes after whatever drives it.
    """

    def __init__(self, wiring: Wiring, library: Library) -> None:
        self.library = library
        cells = between_registers(wiring, _plain_flip_flop(library))
        drivers = {net: index for index, cell in enumerate(cells) for net in nets_of(cell.outputs)}
        self.drivers = {net: cells[index] for net, index in drivers.items()}
        sources = {
            index: [drivers[net] for net in nets_of(cell.inputs) if net in drivers]
            if self.type_of(cell).kind == "logic"
            else []
            for index, cell in enumerate(cells)
        }
        self.cells = [cells[index] for index in in_order(sources)]
        self.fan_out: Counter[int] = Counter()
        self.loads: defaultdict[int, list[float]] = defaultdict(lambda: [0, 0])
        self.slews: defaultdict[int, list[float]] = defaultdict(lambda: [0, 0])
        self._add_loads()
        self._add_slews()

    def type_of(self, cell: Instance) -> StandardCell:
        return self.library.cells[cell.cell]

    def _add_loads(self) -> None:
        for cell in self.cells:
            kind = self.type_of(cell)
            for name, (net,) in cell.inputs.items():
                if kind.kind == "logic" or kind.inputs[name].setups:
                    self.fan_out[net] += 1
                    for edge in EDGES:
                        self.loads[net][edge] += kind.inputs[name].capacitance[edge]
        for net, fan_out in self.fan_out.items():
            for edge in EDGES:
                self.loads[net][edge] += self.library.wire_capacitance(fan_out)

    def _add_slews(self) -> None:
        for cell in self.cells:
            for arc, net, _, slew in self.arcs_of(cell):
                given = arc.slew.at(slew, self.loads[net][arc.edge])
                self.slews[net][arc.edge] = max(self.slews[net][arc.edge], given)

    def arcs_of(self, cell: Instance) -> Iterator[tuple[Arc, int, tuple[int, int] | None, float]]:
        """Each with its output's net, its cause as a net and an edge, and the slew of that cause.

        An arc from the clock has no cause.
        """
        outputs = self.type_of(cell).outputs
        for name, (net,) in cell.outputs.items():
            for arc in outputs[name].arcs:
                if not arc.causes:
                    yield arc, net, None, 0
                elif (source := cell.inputs.get(arc.pin, [0])[0]) >= FIRST_NET:
                    for edge in arc.causes:
                        yield arc, net, (source, edge), self.slews[source][edge]

    def is_on_falling_edge(self, cell: Instance) -> bool:
        """By its own type, or through an inverter before its clock pin."""
        storage = self.type_of(cell).storage
        if not storage or cell.part == OUTSIDE or len(pins := variables_of(storage.clock)) != 1:
            return False
        driver = self.drivers.get(cell.inputs.get(pins[0], [0])[0])
        is_inverted = bool(driver and self.type_of(driver).computes("!A"))
        return is_inverted != self.type_of(cell).inverts_clock


def _plain_flip_flop(library: Library) -> FlipFlop:
    name = library.smallest_flip_flop
    cell = library.cells[name]
    assert cell.storage
    return FlipFlop(name, variables_of(cell.storage.next_state)[0], next(iter(cell.outputs)))


def standard_cell_graph(netlist: LoadedNetlist) -> Graph:
    """A node is one edge of a net."""
    graph = Graph()
    for cell in netlist.cells:
        kind, falling = netlist.type_of(cell), netlist.is_on_falling_edge(cell)
        for arc, net, cause, slew in netlist.arcs_of(cell):
            delay = arc.delay.at(slew, netlist.loads[net][arc.edge])
            if cause is None:
                graph.launches.append(Endpoint((net, arc.edge), delay, cell, falling))
            elif kind.kind == "logic":
                graph.add_arcs(cell, (net, arc.edge), [(cause, delay)])
        for name, (net,) in cell.inputs.items():
            for edge, setup in kind.inputs[name].setups.items():
                time = setup.at(netlist.slews[net][edge])
                graph.captures.append(Endpoint((net, edge), time, cell, falling))
    return graph
