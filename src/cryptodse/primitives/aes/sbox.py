"""S-boxes and MixColumns as hardware."""

from functools import reduce
from operator import xor

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from cryptodse.gateware.logic import lookup, named
from cryptodse.interfaces.core import synthesis_boundary
from cryptodse.primitives.aes import circuit, field


class _Inversion(wiring.Component):
    """after[1 / x], mapped on its own so that the logic around it cannot multiply its size."""

    i: Signal
    o: Signal

    def __init__(self, after: field.Table, style: str) -> None:
        self._after = after
        self._style = style
        super().__init__({"i": In(8), "o": Out(8)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        synthesis_boundary(self.o)
        if self._style == "table":
            table = [self._after[inverse] for inverse in field.INVERSE]
            m.d.comb += self.o.eq(lookup(m, "table", table, 8, self.i))
            return m
        gates = circuit.inversion(after=self._after)
        signals: list[Value] = [*self.i, Const(1)]
        for kind, a, b in gates.gates:
            value = signals[a] & signals[b] if kind == "&" else signals[a] ^ signals[b]
            signals.append(named(m, f"gate{len(signals)}", value))
        m.d.comb += self.o.eq(Cat(signals[n] for n in gates.outputs))
        return m


def _apply_affine(table: field.Table, byte: Value) -> Value:
    columns = [byte[n].replicate(8) & (table[1 << n] ^ table[0]) for n in range(8)]
    return reduce(xor, columns, Const(table[0], 8))


def add_sbox(m: Module, name: str, byte: Value, style: str, inverse: Value | None) -> Value:
    """With an `inverse` signal, both directions share one inversion."""
    after = field.AFFINE if inverse is None else field.IDENTITY
    m.submodules[name] = inversion = _Inversion(after, style)
    if inverse is None:
        m.d.comb += inversion.i.eq(byte)
        return inversion.o
    m.d.comb += inversion.i.eq(Mux(inverse, _apply_affine(field.UNDO_AFFINE, byte), byte))
    forward = _apply_affine(field.AFFINE, inversion.o)
    return named(m, f"{name}_out", Mux(inverse, inversion.o, forward))


def double_bytes(word: Value) -> Value:
    """Each byte times x."""
    octets = (word.word_select(n, 8) for n in range(len(word) // 8))
    return Cat(Cat(Const(0, 1), b[:7]) ^ (b[7].replicate(8) & 0x1B) for b in octets)


def mix_column(m: Module, name: str, column: Value) -> Value:
    pairs = named(m, f"{name}_pairs", column ^ column.rotate_right(8))
    return named(m, name, double_bytes(pairs) ^ column.rotate_right(8) ^ pairs.rotate_right(16))


def before_inverse_mix(m: Module, name: str, column: Value) -> Value:
    """InvMixColumns is this, then MixColumns."""
    opposite = named(m, f"{name}_opposite", column[:16] ^ column[16:])
    doubled = named(m, f"{name}_doubled", double_bytes(opposite))
    return column ^ named(m, name, double_bytes(doubled)).replicate(2)
