"""The part of the core that turns each step into one slot of work for each cycle."""

from dataclasses import asdict

from amaranth import Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from cryptodse.gateware.logic import lookup, named
from cryptodse.primitives.pka.assembler import UNIT_BITS, Microcode
from cryptodse.primitives.pka.datapath import SlotPort, address_bits, slot_signature
from cryptodse.primitives.pka.fetcher import step_layout
from cryptodse.primitives.pka.passes import Addend, Digit, Factor, Place, Scan, Seed, Sink

_PASS = data.StructLayout(
    {
        "scan": range(len(Scan)),
        **dict.fromkeys(("first", "second", "target"), range(len(Place))),
        "factor": range(len(Factor)),
        "addend": range(len(Addend)),
        "seed": range(len(Seed)),
        "sink": range(len(Sink)),
        "digit": range(len(Digit)),
        **dict.fromkeys(("inverts", "folds", "is_last"), 1),
    }
)


class Sequencer(wiring.Component):
    """Runs through the passes of each step, and through the pairs of words in each pass.

    A pass is `opening` for one cycle, in which its numbers' addresses are worked out, and is then
    `scanning`. Word `i` of the first number meets word `j` of the second, in `column` i + j. Only
    a pass that reads the input or writes the output can wait.

    The digit is kept as `digit_offset`: the words from a table's start to its entry. It reaches
    only addresses, so it cannot change the time.
    """

    steps: stream.Interface
    work: SlotPort
    wants_input: Signal
    has_input: Signal
    may_output: Signal
    is_idle: Signal

    def __init__(self, microcode: Microcode) -> None:
        self._microcode = microcode
        super().__init__(
            {
                "steps": In(stream.Signature(step_layout(microcode))),
                "work": Out(slot_signature(microcode)),
                "wants_input": Out(1),
                "has_input": In(1),
                "may_output": In(1),
                "is_idle": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        code, work, bits = self._microcode, self.work, address_bits(self._microcode)
        step = Signal(step_layout(code))
        pass_number = Signal(range(len(code.passes)))
        table = [_PASS.const({**asdict(p), "is_last": last}).as_bits() for p, last in code.passes]
        now = _PASS(lookup(m, "passes", table, _PASS.size, pass_number))
        opening, scanning = Signal(), Signal()
        words, last = Signal(range(max(code.lengths) + 1)), Signal(range(max(code.lengths)))
        first, second, target = (Signal(bits, name=name) for name in ("first", "second", "target"))
        i, j, column = (Signal(len(words), name=name) for name in ("i", "j", "column"))
        starts_column, is_high, is_top = Signal(), Signal(), Signal()
        digit_offset = self._digit_offset(m, words)

        with m.If(opening):
            m.d.sync += [
                opening.eq(0),
                scanning.eq(1),
                starts_column.eq(1),
                is_high.eq(0),
                is_top.eq(0),
            ]
            start = Mux(now.scan == Scan.HIGH, last - 1, 0)
            m.d.sync += [i.eq(0), j.eq(start), column.eq(start)]
            for address, field in ((first, "first"), (second, "second"), (target, "target")):
                used = {getattr(each, field) for each, _ in code.passes}
                with m.Switch(now[field]):
                    for place, value in self._places(step, words, digit_offset).items():
                        if place in used:
                            with m.Case(place):
                                m.d.sync += address.eq(value)

        is_linear = now.scan == Scan.WORDS
        is_halfway = named(m, "is_halfway", (i == j) | (i + 1 == j))
        is_at_edge = Mux(now.scan == Scan.SQUARE, is_halfway, (i == last) | (j == 0))
        ends_column = named(m, "ends_column", is_linear | is_top | is_at_edge)
        is_short = is_linear | (now.scan == Scan.LOW)
        ends_pass = named(m, "ends_pass", Mux(is_short, i == last, is_top))
        has_word = ends_column & (is_high | (now.scan != Scan.HIGH))
        reads_input, writes_output = now.addend == Addend.INPUT, now.sink == Sink.OUTPUT
        waits = reads_input & ~self.has_input | writes_output & ~self.may_output
        advances = named(m, "advances", scanning & ~waits)

        m.d.comb += [
            self.wants_input.eq(scanning & reads_input),
            self.is_idle.eq(~opening & ~scanning),
            work.first_address.eq(first + i),
            work.second_address.eq(second + Mux(now.scan == Scan.HIGH, column, j)),
            work.modulus_address.eq(j),
            work.slot.opens.eq(opening),
            work.slot.seed.eq(now.seed),
            work.slot.inverts.eq(now.inverts),
            work.slot.address.eq(target),
        ]
        with m.If(advances):
            m.d.comb += [
                work.slot.starts_column.eq(starts_column),
                work.slot.factor.eq(Mux(is_top, Factor.ZERO, now.factor)),
                work.slot.doubles.eq((now.scan == Scan.SQUARE) & (i != j)),
                work.slot.addend.eq(Mux(starts_column, now.addend, Addend.NOTHING)),
                work.slot.sink.eq(Mux(has_word, now.sink, Sink.NOWHERE)),
                work.slot.folds.eq(ends_pass & now.folds),
                work.slot.digit.eq(Mux(ends_pass, now.digit, Digit.NOTHING)),
            ]
            m.d.sync += [starts_column.eq(ends_column), target.eq(target + has_word)]
            with m.If(~ends_column):
                m.d.sync += [i.eq(i + 1), j.eq(j - 1)]
            with m.Else():
                m.d.sync += column.eq(column + 1)
                with m.If(is_linear):
                    m.d.sync += [i.eq(i + 1), j.eq(j + 1)]
                with m.Elif(is_high | (column == last)):
                    m.d.sync += [i.eq(column + 1 - last), j.eq(last), is_high.eq(1)]
                    m.d.sync += is_top.eq(column == last << 1)
                with m.Else():
                    m.d.sync += [i.eq(0), j.eq(column + 1)]
            with m.If(ends_pass):
                m.d.sync += [
                    scanning.eq(0),
                    opening.eq(~now.is_last),
                    pass_number.eq(pass_number + 1),
                ]

        m.d.comb += self.steps.ready.eq(self.is_idle | advances & ends_pass & now.is_last)
        with m.If(self.steps.valid & self.steps.ready):
            given = self.steps.payload
            m.d.sync += [opening.eq(1), step.eq(given), pass_number.eq(given.first_pass)]
            with m.Switch(given.length):
                for index, length in enumerate(code.lengths):
                    with m.Case(index):
                        m.d.sync += [words.eq(length), last.eq(length - 1)]
        return m

    def _places(self, step: data.View, words: Value, digit_offset: Value) -> dict[Place, Value]:
        shift = exact_log2(UNIT_BITS // self._microcode.word_bits)
        return {
            Place.A: step.a << shift,
            Place.B: step.b << shift,
            Place.RESULT: step.result << shift,
            Place.A_AT_DIGIT: (step.a << shift) + digit_offset,
            Place.INVERSE: words,
            Place.QUOTIENT: words << 1,
            Place.PRODUCT: words << 2,
            Place.PRODUCT_HIGH: (words << 2) + words,
        }

    def _digit_offset(self, m: Module, words: Value) -> Value:
        digit_offset, previous_bit = Signal(address_bits(self._microcode)), Signal()
        bit, action = self.work.carry, self.work.digit
        with m.If(action != Digit.NOTHING):
            counts = Mux(action == Digit.CHANGED, bit ^ previous_bit, bit)
            earlier = Mux(action == Digit.NEXT, digit_offset << 1, 0)
            m.d.sync += [digit_offset.eq(earlier + Mux(counts, words, 0)), previous_bit.eq(bit)]
        return digit_offset
