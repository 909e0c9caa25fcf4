"""ChaCha20's key stream, a word at a time."""

from collections.abc import Sequence

from amaranth import Array, Cat, Const, Module, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from cryptodse.gateware.logic import choose, named

ROUNDS = 20
CONSTANT = b"expand 32-byte k"
ROTATIONS = (16, 12, 8, 7)


def block_cycles(quarter_rounds: int) -> int:
    """The rounds, a cycle to load the state, and one to hand it over."""
    return ROUNDS * 4 // quarter_rounds + 2


class KeyStream(wiring.Component):
    """The block function, with a buffer from which one block is read while the next is made.

    The state is four rows of four words. Each cycle puts its first `quarter_rounds` columns through
    the quarter-round, and turns every row by as many words, so no multiplexer picks a column. At a
    round's end row r turns r words further, which stands the diagonals up as columns; at the next
    round's end it turns back.

    The block's input is added to each word as that leaves the buffer, so one adder serves all 16.

    `word` is written at `place` of the key or of the IV, whose place 0 is the block counter. `stop`
    ends the stream and zeroes the counter, `start` begins it, and `skip` drops what is left of a
    block that has been begun.
    """

    word: Signal
    place: Signal
    writes_key: Signal
    writes_iv: Signal
    stop: Signal
    start: Signal
    skip: Signal
    o: stream.Interface

    def __init__(self, quarter_rounds: int) -> None:
        self._quarter_rounds = quarter_rounds
        self.is_running = Signal()
        strobes = dict.fromkeys(("writes_key", "writes_iv", "stop", "start", "skip"), In(1))
        super().__init__(
            {"word": In(32), "place": In(3), **strobes, "o": Out(stream.Signature(32))}
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        key = [Signal(32, name=f"key{n}") for n in range(8)]
        iv = [Signal(32, name=f"iv{n}") for n in range(4)]
        for words, writes in ((key, self.writes_key), (iv, self.writes_iv)):
            for place, word in enumerate(words):
                with m.If(writes & (self.place == place)):
                    m.d.sync += word.eq(self.word)
        constant = Const(int.from_bytes(CONSTANT, "little"), 128)
        fixed: list[Value] = [*(constant.word_select(n, 32) for n in range(4)), *key]
        counter, nonce = iv[0], iv[1:]

        loads, is_done = Signal(), Signal()
        state = self._add_rounds(m, [*fixed, *iv], loads, is_done)

        buffer = [Signal(32, name=f"buffer{n}") for n in range(16)]
        buffered_counter, position = Signal(32), Signal(4)
        m.d.sync += loads.eq(self.start)
        with m.If(is_done & ~self.o.valid):
            m.d.sync += [
                Cat(buffer).eq(Cat(state)),
                buffered_counter.eq(counter),
                counter.eq(counter + 1),
                self.o.valid.eq(1),
                is_done.eq(0),
                loads.eq(1),
            ]

        block_input = Array([*fixed, buffered_counter, *nonce])
        m.d.comb += self.o.payload.eq(Array(buffer)[position] + block_input[position])
        with m.If(self.o.valid & self.o.ready):
            m.d.sync += position.eq(position + 1)
            with m.If(position == 15):
                m.d.sync += self.o.valid.eq(0)
        with m.If(self.stop | self.skip & (position != 0)):
            m.d.sync += [position.eq(0), self.o.valid.eq(0)]
        with m.If(self.stop):
            m.d.sync += [counter.eq(0), loads.eq(0), self.is_running.eq(0), is_done.eq(0)]
        return m

    def _add_rounds(
        self, m: Module, block_input: Sequence[Value], loads: Signal, is_done: Signal
    ) -> list[Signal]:
        count = self._quarter_rounds
        state = [Signal(32, name=f"state{n}") for n in range(16)]
        columns: list[Sequence[Value]] = [state[n::4] for n in range(4)]
        for n in range(count):
            columns[n] = _quarter_round(m, f"column{n}", *columns[n])

        steps_in_round = 4 // count
        step = Signal(range(ROUNDS * steps_in_round))
        within = step[: steps_in_round.bit_length() - 1]
        ends_round, is_diagonal = within == steps_in_round - 1, step[len(within)]
        # Which of the four values below a row takes.
        source = named(m, "source", Cat(ends_round & is_diagonal | loads, ends_round & ~loads))

        for row in range(4):
            words = Cat(column[row] for column in columns)
            plain, forward, back = (
                words.rotate_right(32 * (count + extra)) for extra in (0, row, -row)
            )
            loaded = Cat(block_input[4 * row : 4 * row + 4])
            following = choose(m, f"row{row}", source, [plain, loaded, forward, back])
            with m.If(loads | self.is_running):
                m.d.sync += Cat(state[4 * row : 4 * row + 4]).eq(following)

        with m.If(loads):
            m.d.sync += [step.eq(0), self.is_running.eq(1)]
        with m.Elif(self.is_running):
            m.d.sync += step.eq(step + 1)
            with m.If(step == ROUNDS * steps_in_round - 1):
                m.d.sync += [self.is_running.eq(0), is_done.eq(1)]
        return state


def _quarter_round(m: Module, name: str, a: Value, b: Value, c: Value, d: Value) -> list[Value]:
    for half in range(2):
        first, second = ROTATIONS[2 * half : 2 * half + 2]
        a = named(m, f"{name}_a{half}", (a + b)[:32])
        d = named(m, f"{name}_d{half}", (d ^ a).rotate_left(first))
        c = named(m, f"{name}_c{half}", (c + d)[:32])
        b = named(m, f"{name}_b{half}", (b ^ c).rotate_left(second))
    return [a, b, c, d]
