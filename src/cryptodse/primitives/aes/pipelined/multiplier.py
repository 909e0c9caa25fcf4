"""A product in GCM's field, in one cycle."""

from functools import reduce
from operator import xor

from amaranth import Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from cryptodse.gateware.logic import named
from cryptodse.interfaces.core import synthesis_boundary

_PLAIN_BITS = 16  # below this, Karatsuba's additions take more LUTs than it saves


class _Carryless(wiring.Component):
    """The product of two polynomials over GF(2).

    Karatsuba's method makes it of three products of half the length. Each is mapped on its own,
    since ABC takes very long over deep trees of XORs, and gains nothing on them.
    """

    a: Signal
    b: Signal
    product: Signal

    def __init__(self, bits: int) -> None:
        super().__init__({"a": In(bits), "b": In(bits), "product": Out(2 * bits - 1)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        synthesis_boundary(self.product)
        a, b, half = self.a, self.b, len(self.a) // 2
        if len(a) <= _PLAIN_BITS:
            rows = (Mux(bit, a, 0) << n for n, bit in enumerate(b))
            m.d.comb += self.product.eq(reduce(xor, rows))
            return m
        low = _product(m, "low", a[:half], b[:half])
        high = _product(m, "high", a[half:], b[half:])
        both = _product(m, "both", a[:half] ^ a[half:], b[:half] ^ b[half:])
        m.d.comb += self.product.eq(low ^ (low ^ high ^ both) << half ^ high << 2 * half)
        return m


def _product(m: Module, name: str, a: Value, b: Value) -> Signal:
    m.submodules[name] = multiplier = _Carryless(len(a))
    m.d.comb += [multiplier.a.eq(a), multiplier.b.eq(b)]
    return multiplier.product


def field_product(m: Module, a: Value, b: Value) -> Value:
    """Bit n is the coefficient of x^n. The modulus is x^128 + x^7 + x^2 + x + 1."""
    product: Value = _product(m, "multiplier", a, b)
    for name in ("folded_once", "folded_twice"):
        excess = product[128:]
        product = named(m, name, product[:128] ^ excess ^ excess << 1 ^ excess << 2 ^ excess << 7)
    return product[:128]
