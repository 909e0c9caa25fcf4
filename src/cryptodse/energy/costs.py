"""What a netlist's activity costs, by its library's tables, in pJ and by part of the chip."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean

from cryptodse.liberty.cells import Pin
from cryptodse.liberty.functions import variables_of
from cryptodse.synth.wiring import FIRST_NET, Instance
from cryptodse.timing.boundary import OUTSIDE
from cryptodse.timing.standard_cells import LoadedNetlist


class Costs:
    """The energy of one toggle of each pin, and of one cycle of each part's clock pins.

    An input pin costs the charge on it and on its share of the wire, C V^2 / 2, and what its table
    gives. An output costs what its tables give. `leakage` is in nW.
    """

    def __init__(self, netlist: LoadedNetlist) -> None:
        self._netlist = netlist
        self._toggles: list[tuple[str, int, float]] = []  # a part, a net and an energy
        self.clock: defaultdict[str, float] = defaultdict(float)
        self.leakage: defaultdict[str, float] = defaultdict(float)
        for cell in netlist.cells:
            if cell.part != OUTSIDE:
                self._toggles += ((cell.part, net, energy) for net, energy in self._data_pins(cell))
                self.clock[cell.part] += self._clock_pins(cell)
                self.leakage[cell.part] += netlist.type_of(cell).leakage

    def of_toggles(self, toggles: Sequence[float]) -> dict[str, float]:
        """`toggles` is by net."""
        total: defaultdict[str, float] = defaultdict(float)
        for part, net, energy in self._toggles:
            total[part] += energy * toggles[net]
        return dict(total)

    def _clocks_of(self, cell: Instance) -> Sequence[str]:
        storage = self._netlist.type_of(cell).storage
        return variables_of(storage.clock) if storage else ()

    def _clock_pins(self, cell: Instance) -> float:
        """A cycle has two edges."""
        pins = [self._netlist.type_of(cell).inputs[name] for name in self._clocks_of(cell)]
        return 2 * sum(self._charging(fmean(p.capacitance)) + self._internal(cell, p) for p in pins)

    def _data_pins(self, cell: Instance) -> Iterator[tuple[int, float]]:
        netlist, kind, clocks = self._netlist, self._netlist.type_of(cell), self._clocks_of(cell)
        for name, (net,) in cell.inputs.items():
            if net >= FIRST_NET and name not in clocks:
                pin, fan_out = kind.inputs[name], netlist.fan_out[net]
                wire = netlist.library.wire_capacitance(fan_out) / max(1, fan_out)
                yield net, self._charging(fmean(pin.capacitance) + wire) + self._internal(cell, pin)
        for name, (net,) in cell.outputs.items():
            yield net, self._internal(cell, kind.outputs[name], fmean(netlist.loads[net]))

    def _charging(self, capacitance: float) -> float:
        return capacitance * self._netlist.library.volts**2 / 2

    def _internal(self, cell: Instance, pin: Pin, load: float = 0) -> float:
        total = 0
        for energy in pin.energies:
            (net,) = cell.inputs.get(energy.slew_pin, [0])
            total += energy.weight * energy.table.at(fmean(self._netlist.slews[net]), load)
        return total
