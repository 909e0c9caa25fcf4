"""Poly1305: a polynomial in r modulo 2^130 - 5, to which s is added."""

from amaranth import Cat, Const, Module, Mux, ResetInserter, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from cryptodse.gateware.logic import named

PRIME_BITS = 130
CLAMP = 0x0FFFFFFC_0FFFFFFC_0FFFFFFC_0FFFFFFF  # the bits of r that count
# The unsigned factors that fit a DSP block of Xilinx's.
_SLICE_BITS, _DIGIT_PART_BITS = 26, 16

# A word for `place` of the next block. The word that `ends` a block says whether 2^128 is added to
# it, and whether it is a saved sum, which has a fifth word and is multiplied by 1.
BLOCK_WORD = data.StructLayout({"word": 32, "place": 3, "ends": 1, "is_whole": 1, "restores": 1})


def block_cycles(multiplier_bits: int) -> int:
    """A cycle for each digit of r, two through the pipeline, and one to add the next block."""
    return 128 // multiplier_bits + 3


class _Polynomial(wiring.Component):
    """sum = (sum + block) * r, for each block of `i`.

    The product is by Horner's rule over the digits of r, highest first: the accumulator is shifted
    by a digit, and `factor` times that digit is added. Since 2^130 is 5, *folding* the accumulator
    adds five times its bits from 130 up to the rest. A folded value is below twice the prime.

    A digit passes three stages: the DSP blocks' products, their sum, and the accumulator. So a
    block can start only once the one before has left them. Its words gather in `block`.

    While `finishes` is high the sum is reduced in two steps, after which `has_sum` rises. The first
    adds 5, which reaches 2^130 just if the prime must be taken off. The second adds 5 again if so,
    and else nothing. The accumulator is left as it was, so the message may go on.
    """

    i: stream.Interface
    r: Signal
    finishes: Signal
    has_sum: Signal
    sum: Signal
    is_busy: Signal

    def __init__(self, digit_bits: int) -> None:
        self._digit_bits = digit_bits
        super().__init__(
            {
                "i": In(stream.Signature(BLOCK_WORD)),
                "r": In(128),
                "finishes": In(1),
                "has_sum": Out(1),
                "sum": Out(PRIME_BITS),
                "is_busy": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        bits, given = self._digit_bits, self.i.payload
        block, has_block, block_restores = Signal(PRIME_BITS), Signal(), Signal()
        m.d.comb += self.i.ready.eq(~has_block)
        with m.If(self.i.valid & self.i.ready):
            for place in range(5):
                with m.If(given.place == place):
                    m.d.sync += block[32 * place :][:32].eq(given.word)
            with m.If(given.ends & given.is_whole):
                m.d.sync += block[128].eq(1)
            m.d.sync += [has_block.eq(given.ends), block_restores.eq(given.restores)]

        accumulator, factor = Signal(PRIME_BITS + 2 + bits), Signal(PRIME_BITS + 1)
        excess = accumulator[PRIME_BITS:]
        folded = Signal(PRIME_BITS + 1)
        m.d.comb += folded.eq(accumulator[:PRIME_BITS] + (excess + (excess << 2)))

        multiplies, has_products, has_product = Signal(), Signal(), Signal()
        place, by_one = Signal(range(128 // bits)), Signal()
        digit = Signal(bits)
        m.d.sync += [has_products.eq(multiplies), has_product.eq(has_products)]
        with m.If(multiplies):
            m.d.sync += [place.eq(place - 1), multiplies.eq(place != 0)]
        product = _pipelined_product(m, factor, digit)
        with m.If(has_product):
            m.d.sync += accumulator.eq((folded << bits) + product)

        tried = Signal()
        starts = named(m, "starts", has_block & ~self.is_busy)
        reduces = named(m, "reduces", self.finishes & ~has_block & ~self.is_busy & ~self.has_sum)
        adds_five = reduces & (~tried | factor[PRIME_BITS])
        with m.If(starts | reduces):  # `block` is zero between blocks
            m.d.sync += factor.eq(folded + (block | Mux(adds_five, 5, 0)))
        with m.If(reduces):
            m.d.sync += [tried.eq(1), self.has_sum.eq(tried)]
        with m.If(~self.finishes):
            m.d.sync += [tried.eq(0), self.has_sum.eq(0)]
        with m.If(starts):
            m.d.sync += [
                block.eq(0),
                has_block.eq(0),
                by_one.eq(block_restores),
                accumulator.eq(0),
                place.eq(-1),
                multiplies.eq(1),
            ]

        # The digit is fetched a cycle early, so that it comes from a register.
        next_place = named(m, "next_place", (place - 1)[: len(place)])
        with m.If(~multiplies):
            m.d.sync += digit.eq(Mux(block_restores, 0, self.r[-bits:]))
        with m.Else():
            m.d.sync += digit.eq(Mux(by_one, next_place == 0, self.r.word_select(next_place, bits)))
        m.d.comb += [self.is_busy.eq(multiplies | has_products | has_product), self.sum.eq(factor)]
        return m


def _pipelined_product(m: Module, factor: Value, digit: Value) -> Signal:
    """It comes two cycles later.

    The products of every other slice of the factor do not overlap, so they make up one addend.
    """
    addends = []
    for offset in range(0, len(digit), _DIGIT_PART_BITS):
        part = digit[offset:][:_DIGIT_PART_BITS]
        for first in (0, _SLICE_BITS):
            addend: Value = Const(0)
            for start in range(first, len(factor), 2 * _SLICE_BITS):
                piece = factor[start:][:_SLICE_BITS]
                partial = Signal(len(piece) + len(part), name=f"partial{offset}_{start}")
                m.d.sync += partial.eq(piece * part)
                addend |= partial << start + offset
            addends.append(addend)
    product = Signal(len(factor) + len(digit))
    m.d.sync += product.eq(sum(addends[1:], addends[0]))
    return product


class Authenticator(wiring.Component):
    """The polynomial with its one-time key.

    `word` is written at `place` of the key, which is r and then s. `clears` begins a message. Once
    `finishes` is high, `o` gives the sum's words in order, with s added if `adds_s`.
    """

    word: Signal
    place: Signal
    writes_key: Signal
    clears: Signal
    finishes: Signal
    adds_s: Signal
    i: stream.Interface
    o: stream.Interface

    def __init__(self, multiplier_bits: int) -> None:
        self._multiplier_bits = multiplier_bits
        self.is_busy = Signal()
        strobes = dict.fromkeys(("writes_key", "clears", "finishes", "adds_s"), In(1))
        streams = {"i": In(stream.Signature(BLOCK_WORD)), "o": Out(stream.Signature(32))}
        super().__init__({"word": In(32), "place": In(3), **strobes, **streams})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        polynomial = _Polynomial(self._multiplier_bits)
        m.submodules.polynomial = ResetInserter(self.clears)(polynomial)
        wiring.connect(m, wiring.flipped(self.i), polynomial.i)

        r, s = Signal(128), Signal(128)
        for place in range(8):
            with m.If(self.writes_key & (self.place == place)):
                m.d.sync += Cat(r, s).word_select(place, 32).eq(self.word)

        carry = Signal()
        addend = Mux(self.adds_s, s.word_select(self.place[:2], 32), 0)
        total = named(m, "total", polynomial.sum.word_select(self.place, 32) + addend + carry)
        with m.If(self.o.valid & self.o.ready):
            m.d.sync += carry.eq(total[32])
        with m.If(~self.finishes):
            m.d.sync += carry.eq(0)
        m.d.comb += [
            polynomial.r.eq(r & CLAMP),
            polynomial.finishes.eq(self.finishes),
            self.o.valid.eq(polynomial.has_sum & self.finishes),
            self.o.payload.eq(total),
            self.is_busy.eq(polynomial.is_busy),
        ]
        return m
