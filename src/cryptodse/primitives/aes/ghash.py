"""GHASH (SP 800-38D section 6.4), a digit at a time."""

from amaranth import Cat, Const, Module, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from cryptodse.gateware.logic import named, xor_selected


def polynomial(block: Value) -> Value:
    """Bit n becomes the coefficient of x^n. This is its own inverse."""
    return Cat(block.word_select(n, 8)[::-1] for n in range(16))


class Ghash(wiring.Component):
    """GCM's multiplier, with its key and its running total.

    While `ready`, `absorb` takes `block` and is busy for 128 / `digit_bits` cycles.
    """

    set_key: Signal
    key: Signal
    clear: Signal
    absorb: Signal
    block: Signal
    ready: Signal
    total: Signal

    def __init__(self, *, digit_bits: int) -> None:
        self._bits = digit_bits
        strobes = dict.fromkeys(("set_key", "clear", "absorb"), In(1))
        data = {"key": In(128), "block": In(128), "ready": Out(1), "total": Out(128)}
        super().__init__(strobes | data)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        bits = self._bits
        key = Signal(128)
        factor = Signal(128)
        total = Signal(128)
        left = Signal(range(128 // bits + 1))
        m.d.comb += [self.ready.eq(left == 0), self.total.eq(polynomial(total))]

        # Horner's rule, from the highest digit down.
        digit = factor[-bits:]
        rows = [(digit[n], Cat(Const(0, n), key)) for n in range(bits)]
        product = named(m, "product", xor_selected(m, "row", rows) ^ Cat(Const(0, bits), total))
        overflow = product[128:]
        reduced = product[:128] ^ overflow ^ overflow << 1 ^ overflow << 2 ^ overflow << 7

        with m.If(self.set_key):
            m.d.sync += key.eq(polynomial(self.key))
        with m.If(self.absorb):
            m.d.sync += [factor.eq(total ^ polynomial(self.block)), left.eq(128 // bits)]
        with m.Elif(~self.ready):
            m.d.sync += [factor.eq(factor << bits), left.eq(left - 1)]
        with m.If(self.absorb | self.clear):
            m.d.sync += total.eq(0)
        with m.Elif(~self.ready):
            m.d.sync += total.eq(reduced)
        return m
