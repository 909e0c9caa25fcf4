"""Counter mode's key stream, from a cipher with a stage for each round."""

from collections.abc import Sequence

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from cryptodse.gateware.logic import named
from cryptodse.primitives.aes.cipher import shift_rows
from cryptodse.primitives.aes.pipelined.keys import rounds_of
from cryptodse.primitives.aes.sbox import add_sbox, mix_column


def big_endian(block: Value) -> Value:
    return Cat(block.word_select(n, 8) for n in reversed(range(len(block) // 8)))


class CounterStream(wiring.Component):
    """Encrypts one counter block after another, from `first`, which `start` loads.

    It runs ahead until a block waits at `o`, and from then on all stages move together, once for
    each block that is taken. With `wraps_early` only the counter's low 32 bits count, as in GCM. A
    shorter key than the longest skips the first stages; `size` is its place in `key_sizes`.
    """

    start: Signal
    first: Signal
    wraps_early: Signal
    size: Signal
    keys: list[Signal]
    o: stream.Interface

    def __init__(self, key_sizes: Sequence[int], sbox: str) -> None:
        self._key_sizes, self._sbox = key_sizes, sbox
        self.advances = Signal()
        super().__init__(
            {
                "start": In(1),
                "first": In(128),
                "wraps_early": In(1),
                "size": In(range(len(key_sizes))),
                "keys": In(128).array(rounds_of(key_sizes[-1]) + 1),
                "o": Out(stream.Signature(128)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        rounds = len(self.keys) - 1
        entries = {rounds - rounds_of(size): n for n, size in enumerate(self._key_sizes)}
        stages = [Signal(128, name=f"stage{n}") for n in range(rounds + 1)]
        valid, counter, is_running = Signal(len(stages)), Signal(128), Signal()
        m.d.comb += [
            self.advances.eq(is_running & (~self.o.valid | self.o.ready)),
            self.o.valid.eq(valid[-1]),
            self.o.payload.eq(stages[-1]),
        ]

        for n, (stage, key) in enumerate(zip(stages, self.keys, strict=True)):
            block, is_valid = big_endian(counter), is_running
            if n > 0:
                following = self._round(m, n, stages[n - 1], is_last=n == rounds)
                if n in entries:
                    enters = self.size == entries[n]
                    block, is_valid = Mux(enters, block, following), enters | valid[n - 1]
                else:
                    block, is_valid = following, valid[n - 1]
            with m.If(self.advances):
                m.d.sync += [stage.eq(block ^ key), valid[n].eq(is_valid)]

        low, high = counter[:32], counter[32:]
        with m.If(self.advances):
            m.d.sync += [low.eq(low + 1), high.eq(high + (low.all() & ~self.wraps_early))]
        with m.If(self.start):
            m.d.sync += [counter.eq(big_endian(self.first)), valid.eq(0), is_running.eq(1)]
        return m

    def _round(self, m: Module, number: int, state: Value, *, is_last: bool) -> Value:
        """All but the adding of its key."""
        shifted = shift_rows(state, 1)
        columns = []
        for column in range(4):
            name, places = f"round{number}_column{column}", range(4 * column, 4 * column + 4)
            substituted = Cat(
                add_sbox(m, f"round{number}_sbox{n}", shifted.word_select(n, 8), self._sbox, None)
                for n in places
            )
            word = named(m, name, substituted)
            columns.append(word if is_last else mix_column(m, f"{name}_mixed", word))
        return Cat(columns)
