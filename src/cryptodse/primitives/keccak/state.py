"""The Keccak state: a ring of words that can also run the permutation."""

from collections.abc import Sequence

from amaranth import Array, Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from cryptodse.interfaces.core import synthesis_boundary
from cryptodse.primitives.keccak.constants import ROUND_CONSTANTS, ROUNDS
from cryptodse.primitives.keccak.round import add_round


class _Enables(wiring.Component):
    """The clock enable of each stretch of the ring, mapped on its own: one LUT each.

    Left to see that one stretch moves whenever the next does, the mapper chains them.
    """

    busy: Signal
    shift: Signal
    in_ring: Signal
    moves: Signal

    def __init__(self, stretches: int) -> None:
        super().__init__(
            {"busy": In(1), "shift": In(1), "in_ring": In(stretches), "moves": Out(stretches)}
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        synthesis_boundary(self.moves)
        m.d.comb += self.moves.eq(Cat(self.busy | self.shift & each for each in self.in_ring))
        return m


class RingState(wiring.Component):
    """Keccak's whole state in flip-flops, with its rounds.

    The first words of the state shift as a ring, which costs far less than addressing them.

    `ring` picks, one-hot, which of `ring_words` is its length. At each `shift`, word 0 leaves
    through `head` and re-enters at the far end XORed with `data`; after a whole turn, every word is
    back in place. `permute` starts the rounds with the next cycle, and `busy` covers them. With
    `block_words`, `merge` XORs `block` into the first words, all at once.
    """

    ring: Signal
    clear: Signal
    shift: Signal
    data: Signal
    head: Signal
    permute: Signal
    busy: Signal
    merge: Signal
    block: Signal

    def __init__(
        self, *, ring_words: Sequence[int], rounds_per_cycle: int, word_bits: int, block_words: int
    ) -> None:
        self._bits, self._block_words = word_bits, block_words
        self._ring_words = ring_words
        self._rounds_per_cycle = rounds_per_cycle
        super().__init__(
            {
                "ring": In(len(ring_words)),
                "clear": In(1),
                "shift": In(1),
                "data": In(word_bits),
                "head": Out(word_bits),
                "permute": In(1),
                "busy": Out(1),
                "merge": In(1),
                "block": In(block_words * word_bits),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        bits, per_lane = self._bits, 64 // self._bits
        words = [Signal(bits, name=f"word{n}") for n in range(25 * per_lane)]
        lanes: list[Value] = [Cat(words[n : n + per_lane]) for n in range(0, len(words), per_lane)]
        permuted = self._add_rounds(m, lanes)

        feed = Signal(bits)
        m.d.comb += [self.head.eq(words[0]), feed.eq(words[0] ^ self.data)]
        m.submodules.enables = enables = _Enables(len(self.ring))
        m.d.comb += [
            enables.busy.eq(self.busy),
            enables.shift.eq(self.shift),
            enables.in_ring.eq(Cat(self.ring[index:].any() for index in range(len(self.ring)))),
        ]
        first = 0
        for index, end in enumerate(self._ring_words):
            moves = enables.moves[index]
            beyond = Mux(self.ring[index], feed, words[end]) if end < len(words) else feed
            for n in range(first, end):
                shifted = words[n + 1] if n + 1 < end else beyond
                if merges := n < self._block_words:
                    shifted = Mux(self.merge, words[n] ^ self.block.word_select(n, bits), shifted)
                result = permuted[n // per_lane].word_select(n % per_lane, bits)
                with m.If(self.clear):
                    m.d.sync += words[n].eq(0)
                with m.Elif(moves | self.merge if merges else moves):
                    m.d.sync += words[n].eq(Mux(self.busy, result, shifted))
            first = end
        return m

    def _add_rounds(self, m: Module, lanes: list[Value]) -> list[Value]:
        unrolled = self._rounds_per_cycle
        step = Signal(range(ROUNDS // unrolled))
        with m.If(~self.busy):
            m.d.sync += self.busy.eq(self.permute)
        with m.Elif(step == ROUNDS // unrolled - 1):
            m.d.sync += [self.busy.eq(0), step.eq(0)]
        with m.Else():
            m.d.sync += step.eq(step + 1)

        for offset in range(unrolled):
            constant = Signal(64, name=f"constant{offset}")
            table = Array(Const(value, 64) for value in ROUND_CONSTANTS[offset::unrolled])
            m.d.comb += constant.eq(table[step])
            lanes = add_round(m, f"round{offset}", lanes, constant)
        return lanes
