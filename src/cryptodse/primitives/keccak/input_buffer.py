"""A block of input that gathers while the state is busy."""

from collections.abc import Sequence

from amaranth import Cat, Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out


class InputBuffer(wiring.Component):
    """The next block, gathered while the rounds run.

    `write` puts `word` at `position`. `close` sets the last bit of the block, whose length
    `rate` picks, one-hot, from `rate_words`. `clear` zeroes it all.
    """

    write: Signal
    position: Signal
    word: Signal
    close: Signal
    rate: Signal
    clear: Signal
    block: Signal

    def __init__(self, *, rate_words: Sequence[int], word_bits: int) -> None:
        self._rate_words = rate_words
        super().__init__(
            {
                "write": In(1),
                "position": In(range(max(rate_words))),
                "word": In(word_bits),
                "close": In(1),
                "rate": In(len(rate_words)),
                "clear": In(1),
                "block": Out(max(rate_words) * word_bits),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        words = [Signal.like(self.word, name=f"word{n}") for n in range(max(self._rate_words))]
        m.d.comb += self.block.eq(Cat(words))
        for position, word in enumerate(words):
            with m.If(self.write & (self.position == position)):
                m.d.sync += word.eq(self.word)
        for index, count in enumerate(self._rate_words):
            with m.If(self.close & self.rate[index]):
                m.d.sync += words[count - 1][-1].eq(1)
        with m.If(self.clear):
            m.d.sync += [word.eq(0) for word in words]
        return m
