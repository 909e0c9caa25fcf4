"""Every round key at once, in registers."""

from collections.abc import Sequence

from amaranth import Array, Cat, Module, Mux, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from cryptodse.gateware.logic import named
from cryptodse.primitives.aes.sbox import add_sbox, double_bytes


def rounds_of(key_bytes: int) -> int:
    return key_bytes // 4 + 6


class RoundKeys(wiring.Component):
    """The key schedule, a word a cycle, into one long shift register.

    `start` begins it, just after a reset. The key's words come from `i`, and the rest from the
    words before them. So whatever the key's size, the last round key ends up last in `keys`, and a
    shorter key leaves the first ones zero. `size` is the key's place in `key_sizes`.
    """

    start: Signal
    size: Signal
    i: stream.Interface
    is_busy: Signal
    keys: list[Signal]

    def __init__(self, key_sizes: Sequence[int], sbox: str) -> None:
        self._key_sizes, self._sbox = key_sizes, sbox
        super().__init__(
            {
                "start": In(1),
                "size": In(range(len(key_sizes))),
                "i": In(stream.Signature(128)),
                "is_busy": Out(1),
                "keys": Out(128).array(rounds_of(key_sizes[-1]) + 1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        sizes, schedule = self._key_sizes, Cat(self.keys)
        words = [schedule.word_select(n, 32) for n in range(len(schedule) // 32)]
        last_column = Array(size // 4 - 1 for size in sizes)[self.size]
        last_word = Array(4 * rounds_of(size) + 3 for size in sizes)[self.size]
        earlier = Array(words[-size // 4] for size in sizes)[self.size]

        count, column = Signal(range(len(words))), Signal(3)
        is_expanding, round_constant = Signal(), Signal(8, init=1)
        ends_key = named(m, "ends_key", column == last_column)
        substituted = Cat(
            add_sbox(m, f"sbox{n}", words[-1].word_select(n, 8), self._sbox, None) for n in range(4)
        )
        mixed = Signal(32)
        with m.If(column == 0):
            m.d.comb += mixed.eq(substituted.rotate_right(8) ^ round_constant)
        with m.Elif((column == 4) & (last_column == 7)):
            m.d.comb += mixed.eq(substituted)
        with m.Else():
            m.d.comb += mixed.eq(words[-1])

        is_taking = self.is_busy & ~is_expanding
        m.d.comb += self.i.ready.eq(is_taking & (ends_key | (column[:2] == 3)))
        with m.If(self.start):
            m.d.sync += self.is_busy.eq(1)
        with m.If(self.is_busy & (is_expanding | self.i.valid)):
            word = Mux(is_expanding, earlier ^ mixed, self.i.payload.word_select(column[:2], 32))
            m.d.sync += [
                schedule.eq(Cat(schedule[32:], word)),
                count.eq(count + 1),
                column.eq(Mux(ends_key, 0, column + 1)),
                self.is_busy.eq(count != last_word),
            ]
            with m.If(ends_key):
                m.d.sync += is_expanding.eq(1)
            with m.If(is_expanding & (column == 0)):
                m.d.sync += round_constant.eq(double_bytes(round_constant))
        return m
