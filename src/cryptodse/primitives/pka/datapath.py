"""The part of the core that holds the numbers, and multiplies and adds their words."""

from typing import Any

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data, memory, wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import ceil_log2

from cryptodse.gateware.logic import lookup, named
from cryptodse.primitives.pka.assembler import Microcode
from cryptodse.primitives.pka.passes import Addend, Digit, Factor, Seed, Sink

# The pieces of the two factors whose product fits one DSP, at each width of a word.
_TILES = {16: (16, 16), 32: (16, 16), 64: (22, 16)}


def address_bits(microcode: Microcode) -> int:
    return ceil_log2(max(microcode.memory_bits // microcode.word_bits, len(microcode.constants)))


def _slot_layout(microcode: Microcode) -> data.StructLayout:
    """One cycle's work. All zeros do nothing."""
    return data.StructLayout(
        {
            **dict.fromkeys(("opens", "starts_column", "doubles", "inverts", "folds"), 1),
            "seed": range(len(Seed)),
            "factor": range(len(Factor)),
            "addend": range(len(Addend)),
            "sink": range(len(Sink)),
            "digit": range(len(Digit)),
            "address": address_bits(microcode),
        }
    )


def slot_signature(microcode: Microcode) -> wiring.Signature:
    """A slot's `digit` comes back four cycles later, with its `carry`."""
    address = Out(address_bits(microcode))
    return wiring.Signature(
        {
            "slot": Out(_slot_layout(microcode)),
            **dict.fromkeys(("first_address", "second_address", "modulus_address"), address),
            "digit": In(range(len(Digit))),
            "carry": In(1),
        }
    )


class SlotPort(wiring.PureInterface):
    """The members of `slot_signature`, for type checkers."""

    slot: Any
    first_address: Signal
    second_address: Signal
    modulus_address: Signal
    digit: Signal
    carry: Signal


class Datapath(wiring.Component):
    """A pipeline that takes one slot in each cycle, and never stalls.

    After the cycle that gives the addresses, a slot is `multiplying`, as one partial product for
    each DSP; `summing` those; `accumulating`; and `writing` the accumulator's low word.

    The modulus is the memory's first number. A second memory keeps a copy, which saves a port.
    `input_word` counts in the cycle of its slot. `has_output` follows four cycles after one.
    """

    work: SlotPort
    input_word: Signal
    output_word: Signal
    has_output: Signal
    is_outputting: Signal

    def __init__(self, microcode: Microcode) -> None:
        self._microcode, self._bits = microcode, microcode.word_bits
        super().__init__(
            {
                "work": In(slot_signature(microcode)),
                "input_word": In(self._bits),
                "output_word": Out(self._bits),
                "has_output": Out(1),
                "is_outputting": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        work, bits = self.work, self._bits
        names = ("multiplying", "summing", "accumulating", "writing")
        stages: list[Any] = [Signal(_slot_layout(self._microcode), name=name) for name in names]
        multiplying, summing, accumulating, writing = stages
        m.d.sync += Cat(stages).eq(Cat(work.slot, *stages[:-1]))
        first, second, modulus = self._add_memories(m, writing)

        product = self._product(m, multiplying, summing, first, second, modulus)
        addend = self._addend(m, multiplying, second, modulus)
        column_bits = ceil_log2(self._microcode.modulus_bits // bits) + 1
        accumulator = Signal(2 * bits + column_bits, reset_less=True)

        # When a pass opens, the last slot of the one before is writing.
        carry = accumulator[bits]
        was_negative = named(m, "was_negative", carry == writing.inverts)
        is_negative = Signal()
        with m.If(accumulating.opens):
            top = accumulator[bits - 1 : bits + 6]
            seed = Signal(12)
            with m.Switch(accumulating.seed):
                with m.Case(Seed.ONE):
                    m.d.comb += seed.eq(1)
                with m.Case(Seed.NEGATIVE):
                    m.d.comb += seed.eq(was_negative)
                with m.Case(Seed.FOLDED):
                    m.d.comb += seed.eq((top << 4) + (top << 1) + top)
            m.d.sync += [accumulator.eq(seed << bits), is_negative.eq(was_negative)]
        with m.Else():
            kept = Mux(accumulating.starts_column, accumulator[bits:], accumulator)
            is_left_out = (accumulating.addend == Addend.MODULUS_IF_NEGATIVE) & ~is_negative
            m.d.sync += accumulator.eq(kept + product + Mux(is_left_out, 0, addend))

        word = accumulator[:bits] ^ writing.inverts.replicate(bits)
        m.d.comb += [
            self.output_word.eq(Cat(word[:-1], word[-1] & ~writing.folds)),
            self.has_output.eq(writing.sink == Sink.OUTPUT),
            self.is_outputting.eq(Cat(each.sink == Sink.OUTPUT for each in stages).any()),
            work.digit.eq(writing.digit),
            work.carry.eq(carry),
        ]
        return m

    def _add_memories(self, m: Module, writing: Any) -> tuple[Value, Value, Value]:
        work, bits, code = self.work, self._bits, self._microcode
        numbers = memory.Memory(shape=bits, depth=code.memory_bits // bits, init=[])
        copy = memory.Memory(shape=bits, depth=code.modulus_bits // bits, init=[])
        m.submodules.numbers, m.submodules.modulus = numbers, copy
        for each, is_there in ((numbers, 1), (copy, writing.address < copy.depth)):
            port = each.write_port()
            m.d.comb += [
                port.en.eq((writing.sink == Sink.MEMORY) & is_there),
                port.addr.eq(writing.address),
                port.data.eq(self.output_word),
            ]
        first, second, modulus = numbers.read_port(), numbers.read_port(), copy.read_port()
        m.d.comb += [
            first.addr.eq(work.first_address),
            second.addr.eq(work.second_address),
            modulus.addr.eq(work.modulus_address),
        ]
        return first.data, second.data, modulus.data

    def _product(
        self, m: Module, multiplying: Any, summing: Any, first: Value, second: Value, modulus: Value
    ) -> Value:
        """It arrives as its slot is accumulating."""
        bits, factor = self._bits, Signal(self._bits)
        factors = {Factor.SECOND: second, Factor.MODULUS: modulus, Factor.THIRTY_EIGHT: 38}
        with m.Switch(multiplying.factor):
            for choice, value in factors.items():
                with m.Case(choice):
                    m.d.comb += factor.eq(value)
            with m.Default():
                m.d.comb += factor.eq(1)

        total: Value = Const(0)
        first_bits, factor_bits = _TILES[bits]
        for low in range(0, bits, first_bits):
            for other in range(0, bits, factor_bits):
                tile = first[low : low + first_bits] * factor[other : other + factor_bits]
                partial = Signal(len(tile), name=f"partial_{low}_{other}", reset_less=True)
                # A factor of zero would not do: a memory that was never written is unknown.
                m.d.sync += partial.eq(Mux(multiplying.factor == Factor.ZERO, 0, tile))
                total += partial << low + other
        whole = named(m, "whole", total[: 2 * bits])
        product = Signal(2 * bits + 1, reset_less=True)
        m.d.sync += product.eq(Mux(summing.doubles, whole << 1, whole))
        return product

    def _addend(self, m: Module, multiplying: Any, second: Value, modulus: Value) -> Value:
        """It arrives with the product."""
        bits, constants = self._bits, self._microcode.constants
        constant_address = Signal(range(len(constants)), reset_less=True)
        taken, main, negated = (
            Signal(bits, name=name, reset_less=True) for name in ("taken", "main", "negated")
        )
        m.d.sync += [constant_address.eq(self.work.first_address), taken.eq(self.input_word)]
        choices = {
            Addend.SECOND: second,
            Addend.NOT_SECOND: ~second,
            Addend.SECOND_AND_NOT_MODULUS: second,
            Addend.MODULUS_IF_NEGATIVE: modulus,
            Addend.CONSTANT: lookup(m, "constant", constants, bits, constant_address),
            Addend.INPUT: taken,
        }
        with m.Switch(multiplying.addend):
            for choice, value in choices.items():
                with m.Case(choice):
                    m.d.sync += main.eq(value)
            with m.Default():
                m.d.sync += main.eq(0)
        subtracts = multiplying.addend == Addend.SECOND_AND_NOT_MODULUS
        addend = Signal(bits + 1, reset_less=True)
        m.d.sync += [negated.eq(Mux(subtracts, ~modulus, 0)), addend.eq(main + negated)]
        return addend
