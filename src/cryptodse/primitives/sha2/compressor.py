"""SHA-2's compression function, and the gathering of its input."""

from collections.abc import Callable, Sequence
from typing import Any

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.fifo import SyncFIFO
from amaranth.lib.wiring import In, Out

from cryptodse.gateware.logic import lookup, named
from cryptodse.primitives.sha2.constants import ROUND_CONSTANTS, Family


def big_sigma(word: Value, amounts: Sequence[int]) -> Value:
    a, b, c = amounts
    return word.rotate_right(a) ^ word.rotate_right(b) ^ word.rotate_right(c)


def small_sigma(word: Value, amounts: Sequence[int]) -> Value:
    a, b, shift = amounts
    return word.rotate_right(a) ^ word.rotate_right(b) ^ word.shift_right(shift)


class Compressor(wiring.Component):
    """SHA-2's compression function, with its message schedule and chaining value.

    Takes a padded message as big-endian beats. A block takes its rounds plus one cycle, and the
    last block's result comes two cycles later.

    Without a buffer, each of the first 16 rounds runs as its word arrives. With one, the next block
    arrives during the rounds. If both word sizes are built, `wide` picks one, and 32-bit words
    travel in the upper half of the datapath. Once `settled`, `state` is the chaining value, and
    `shift` moves `word` into it, last word first.

    It is a pipeline of three stages, so that a round's adders are alone in their cycle. The
    schedule `advances` by a word, the word's constant is added to it, and its round `runs`. The
    schedule rests for a cycle after each block, and that gap is where the rounds are `adding` the
    block's result to the chaining value.
    """

    i: stream.Interface
    wide: Signal
    settled: Signal
    state: list[Signal]
    shift: Signal
    word: Signal

    def __init__(self, *, families: Sequence[Family], rounds_per_cycle: int, buffer: bool) -> None:
        # Rounds, and the cycle after the last.
        self.working = [Signal(name="runs"), Signal(name="adding")]
        self._families = families
        self._bits = families[-1].bits
        self._unrolled = rounds_per_cycle
        self._buffer = buffer
        super().__init__(
            {
                "i": In(stream.Signature(32)),
                "wide": In(1),
                "settled": Out(1),
                "state": Out(self._bits).array(8),
                "shift": In(1),
                "word": In(self._bits),
            }
        )

    def _by_family(self, value_for: Callable[[Family], Value]) -> Value:
        first, *others = map(value_for, self._families)
        return Mux(self.wide, others[0], first) if others else first

    def _on_word(self, word: Value, function: Callable[[Value, Family], Value]) -> Value:
        def for_family(family: Family) -> Value:
            unused = self._bits - family.bits
            return Cat(Const(0, unused), function(word[unused:], family))

        return self._by_family(for_family)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        bits, unrolled = self._bits, self._unrolled
        words, buffered = self._add_input(m)
        step = Signal(range(self._families[-1].rounds // unrolled))
        runs, adding = self.working
        advances = Signal()
        rests = Signal()
        advanced = Signal()
        rested = Signal()
        advanced_from = Signal.like(step)
        m.d.sync += [advanced.eq(advances), rested.eq(rests), advanced_from.eq(step)]
        m.d.sync += [runs.eq(advanced), adding.eq(rested)]
        takes_input = step < 16 // unrolled
        m.d.comb += [
            advances.eq(~rests & (words.valid | ~takes_input)),
            words.ready.eq(~rests & takes_input),
            self.settled.eq((step == 0) & ~(rests | rested | adding | buffered)),
        ]

        window = [Signal(bits, name=f"w{n}") for n in range(16 - unrolled)]
        upcoming = [Signal(bits, name=f"upcoming{n}") for n in range(unrolled)]
        current = [
            named(m, f"current{n}", Mux(takes_input, words.payload.word_select(n, bits), word))
            for n, word in enumerate(upcoming)
        ]
        # The schedule runs a step ahead, which keeps it off the rounds' path.
        w: list[Value] = [*window, *current]
        for n in range(unrolled):
            early = self._on_word(w[-15], lambda x, f: small_sigma(x, f.small_sigma0))
            late = self._on_word(w[-2], lambda x, f: small_sigma(x, f.small_sigma1))
            w.append(self._sum(m, f"scheduled{n}", w[-16], early, w[-7], late))

        last_step = self._by_family(lambda family: Const(family.rounds // unrolled - 1))
        is_last = step == last_step
        if len(self._families) > 1:
            # A new message may lower `wide` when an abandoned block is past the narrow last step.
            is_last |= step == self._families[-1].rounds // unrolled - 1
        m.d.sync += rests.eq(advances & is_last)
        with m.If(advances):
            m.d.sync += step.eq(Mux(is_last, 0, step + 1))
            m.d.sync += Cat(*window, *upcoming).eq(Cat(w[unrolled:]))

        work: list[Value] = [*self.state]
        for n, word in enumerate(window[-unrolled:]):
            table = [constant >> 64 - bits for constant in ROUND_CONSTANTS[n::unrolled]]
            table = table[: self._families[-1].rounds // unrolled]
            constant = self._on_word(lookup(m, f"k{n}", table, bits, advanced_from), lambda x, _: x)
            summand = Signal(bits, name=f"summand{n}")
            m.d.sync += summand.eq(word + constant)
            work = self._round(m, f"round{n}", work, summand)

        previous = [Signal(bits, name=f"previous{n}") for n in range(8)]
        is_first_round = Signal()
        m.d.sync += is_first_round.eq(advanced & (advanced_from == 0))
        with m.If(is_first_round):
            m.d.sync += Cat(previous).eq(Cat(self.state))
        with m.If(adding):
            m.d.sync += [now.eq(now + old) for now, old in zip(self.state, previous, strict=True)]
        with m.Elif(runs):
            m.d.sync += Cat(self.state).eq(Cat(work))
        with m.Elif(self.shift):
            m.d.sync += Cat(self.state).eq(Cat(self.word, *self.state[:-1]))
        return m

    def _sum(self, m: Module, name: str, *terms: Value) -> Value:
        total = terms[0]
        for index, term in enumerate(terms[1:]):
            total = named(m, f"{name}_{index}", (total + term)[: self._bits])
        return total

    def _round(self, m: Module, name: str, work: list[Value], summand: Value) -> list[Value]:
        """`summand` is the round's word plus its constant."""
        a, b, c, d, e, f, g, h = work
        sigma0 = self._on_word(a, lambda x, family: big_sigma(x, family.big_sigma0))
        sigma1 = self._on_word(e, lambda x, family: big_sigma(x, family.big_sigma1))
        first = self._sum(m, f"{name}_t", h, summand, e & f | ~e & g, sigma1)
        new_a = self._sum(m, f"{name}_a", sigma0, a & b | c & (a | b), first)
        return [new_a, a, b, c, self._sum(m, f"{name}_e", d, first), e, f, g]

    def _add_input(self, m: Module) -> tuple[stream.Interface, Value]:
        """The words of each step, and whether any are waiting in the buffer."""
        bits, unrolled = self._bits, self._unrolled
        gathered = stream.Signature(bits * unrolled).create()
        most = unrolled * bits // 32
        count = Signal(range(most))
        earlier = Signal(32 * (most - 1))
        beats = Cat(self.i.payload, earlier)  # the newest is lowest
        complete = count == self._by_family(lambda f: Const(unrolled * f.bits // 32 - 1))

        def words_of(family: Family) -> Value:
            newest_first = [beats.word_select(n, family.bits) for n in range(unrolled)]
            return Cat(Cat(Const(0, bits - family.bits), word) for word in reversed(newest_first))

        m.d.comb += [
            gathered.valid.eq(self.i.valid & complete),
            gathered.payload.eq(self._by_family(words_of)),
            self.i.ready.eq(gathered.ready | ~complete),
        ]
        with m.If(self.i.valid & self.i.ready):
            m.d.sync += [count.eq(Mux(complete, 0, count + 1)), earlier.eq(beats)]
        if not self._buffer:
            return gathered, Const(0)
        m.submodules.buffer = buffer = SyncFIFO(width=bits * unrolled, depth=16 // unrolled)
        fifo: Any = buffer
        wiring.connect(m, gathered, fifo.w_stream)
        return fifo.r_stream, buffer.r_rdy
