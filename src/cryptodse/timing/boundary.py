"""Put a register wherever a netlist ends, so that every path runs between two registers."""

from collections.abc import Iterator
from typing import NamedTuple

from cryptodse.synth.technology import SRAM
from cryptodse.synth.wiring import CLOCK, FIRST_NET, Instance, Pins, Wiring, nets_of

OUTSIDE = "outside"  # the part that these registers belong to


class FlipFlop(NamedTuple):
    """A technology's plain flip-flop, and its pins."""

    cell: str
    data: str
    output: str


def between_registers(wiring: Wiring, flip_flop: FlipFlop) -> list[Instance]:
    """Its cells, with a register on each port, and registers in place of each SRAM."""

    def registers(name: str, nets: list[int], *, drives: bool) -> Iterator[Instance]:
        for place, net in enumerate(nets):
            inputs: Pins = {} if drives else {flip_flop.data: [net]}
            outputs: Pins = {flip_flop.output: [net]} if drives else {}
            if net >= FIRST_NET:
                bit = f"{name}[{place}]" if len(nets) > 1 else name
                yield Instance(flip_flop.cell, inputs, outputs, OUTSIDE, bit)

    cells = [each for each in wiring.instances if each.cell != SRAM]
    for port, nets in wiring.inputs.items():
        if port.rpartition(".")[2] != CLOCK:
            cells += registers(f"port {port}", nets, drives=True)
    for port, nets in wiring.outputs.items():
        cells += registers(f"port {port}", nets, drives=False)
    for sram in (each for each in wiring.instances if each.cell == SRAM):
        clocked = {pin: nets for pin, nets in sram.inputs.items() if not pin.endswith("CLK")}
        for net in nets_of(sram.outputs):
            cells += registers(sram.name, [net], drives=True)
        for net in set(nets_of(clocked)):
            cells += registers(sram.name, [net], drives=False)
    return cells
