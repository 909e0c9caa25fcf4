"""Small helpers for writing datapaths."""

from collections.abc import Sequence
from functools import reduce
from operator import xor

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from cryptodse.interfaces.core import synthesis_boundary


def named(m: Module, name: str, value: Value) -> Signal:
    """Amaranth expressions are trees, so one used twice is generated twice unless it is bound."""
    signal = Signal(len(value), name=name)
    m.d.comb += signal.eq(value)
    return signal


def lookup(m: Module, name: str, table: Sequence[int], bits: int, index: Value) -> Value:
    """A combinational table, which gives 0 beyond its end.

    Each bit of the result is picked from a constant. A memory would hold the table in an `initial`
    block, which ASIC synthesis drops.
    """
    entry = Signal(bits, name=name)
    for bit in range(bits):
        column = sum((value >> bit & 1) << place for place, value in enumerate(table))
        m.d.comb += entry[bit].eq(Const(column, 1 << len(index)).bit_select(index, 1))
    return entry


def byte_mask(lanes: Value) -> Value:
    """Eight bits for each bit of `lanes`."""
    return Cat(lane.replicate(8) for lane in lanes)


class _ThreeSelected(wiring.Component):
    """Three values and their selects fill one six-input LUT per bit, if it is mapped alone."""

    selects: Signal
    values: list[Signal]
    o: Signal

    def __init__(self, widths: Sequence[int]) -> None:
        ports = {f"value{n}": In(width) for n, width in enumerate(widths)}
        super().__init__(ports | {"selects": In(len(widths)), "o": Out(max(widths))})
        self.values = [getattr(self, name) for name in ports]

    def elaborate(self, platform: object) -> Module:
        m = Module()
        synthesis_boundary(self.o)
        terms = (Mux(self.selects[n], value, 0) for n, value in enumerate(self.values))
        m.d.comb += self.o.eq(reduce(xor, terms))
        return m


def xor_selected(m: Module, name: str, choices: Sequence[tuple[Value, Value]]) -> Value:
    """The XOR of the values whose selects are high; with one-hot selects, a multiplexer."""
    total: Value = Const(0)
    for start in range(0, len(choices), 3):
        selects, values = zip(*choices[start : start + 3], strict=True)
        m.submodules[f"{name}{start // 3}"] = group = _ThreeSelected([*map(len, values)])
        m.d.comb += [group.selects.eq(Cat(selects)), Cat(group.values).eq(Cat(values))]
        total ^= group.o
    return total


class _Chosen(wiring.Component):
    """Four values and two selects fill one six-input LUT per bit, if it is mapped alone."""

    index: Signal
    values: list[Signal]
    o: Signal

    def __init__(self, width: int, ways: int) -> None:
        super().__init__(
            {"index": In(range(ways)), "values": In(width).array(ways), "o": Out(width)}
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        synthesis_boundary(self.o)
        ways: list[Value] = [*self.values]
        for bit in self.index:
            ways = [Mux(bit, odd, even) for even, odd in zip(ways[::2], ways[1::2], strict=True)]
        m.d.comb += self.o.eq(ways[0])
        return m


def choose(m: Module, name: str, index: Value, values: Sequence[Value]) -> Value:
    """One of two or four values."""
    m.submodules[name] = chosen = _Chosen(len(values[0]), len(values))
    m.d.comb += [chosen.index.eq(index), Cat(chosen.values).eq(Cat(values))]
    return chosen.o
