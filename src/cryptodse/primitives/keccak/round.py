"""One round of Keccak-f[1600], as combinational logic."""

from collections.abc import Sequence
from functools import reduce
from operator import xor

from amaranth import Module, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from cryptodse.interfaces.core import synthesis_boundary
from cryptodse.primitives.keccak.constants import PI_SOURCES, ROTATIONS


class _LaneXor(wiring.Component):
    """The XOR of some lanes, mapped on its own: one LUT per bit.

    Left to see the whole round, the mapper duplicates theta's XORs to save a level of logic.
    """

    i: list[Signal]
    o: Signal

    def __init__(self, lanes: int) -> None:
        super().__init__({"i": In(64).array(lanes), "o": Out(64)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        synthesis_boundary(self.o)
        m.d.comb += self.o.eq(reduce(xor, self.i))
        return m


def add_round(m: Module, name: str, lanes: Sequence[Value], constant: Value) -> list[Value]:
    """Add a round to `m`, and return its output lanes."""

    def xor_of(label: str, *inputs: Value) -> Value:
        m.submodules[f"{name}_{label}"] = gate = _LaneXor(len(inputs))
        m.d.comb += [port.eq(value) for port, value in zip(gate.i, inputs, strict=True)]
        return gate.o

    def named(label: str, value: Value) -> Value:
        signal = Signal(64, name=f"{name}_{label}")
        m.d.comb += signal.eq(value)
        return signal

    parity = [xor_of(f"parity{x}", *lanes[x::5]) for x in range(5)]
    theta = [
        xor_of(f"theta{n}", lane, parity[(n - 1) % 5], parity[(n + 1) % 5].rotate_left(1))
        for n, lane in enumerate(lanes)
    ]
    moved = [named(f"pi{n}", theta[s].rotate_left(ROTATIONS[s])) for n, s in enumerate(PI_SOURCES)]
    rows = [moved[start : start + 5] for start in range(0, 25, 5)]
    chi = [row[x] ^ (~row[(x + 1) % 5] & row[(x + 2) % 5]) for row in rows for x in range(5)]
    chi[0] ^= constant
    return [named(f"chi{n}", lane) for n, lane in enumerate(chi)]
