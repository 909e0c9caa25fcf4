"""AES's key expansion, into a memory of round keys."""

from collections.abc import Sequence

from amaranth import Array, Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out

from cryptodse.gateware.logic import named
from cryptodse.primitives.aes.sbox import double_bytes


class KeySchedule(wiring.Component):
    """The key expansion, with the memory of round keys.

    Expands a word a cycle, and erases its memory after reset. `busy` covers both.

    It borrows four S-boxes: `substituted` must be those of `word`. `round_key` is that of `round`
    in `slot`, and `rounds` that slot's count.
    """

    rekey: Signal
    key_words: Signal
    key: stream.Interface
    busy: Signal
    word: Signal
    substituted: Signal
    slot: Signal
    round: Signal
    rounds: Signal
    round_key: Signal

    def __init__(self, *, key_words: Sequence[int], slots: int) -> None:
        self._sizes = key_words
        self._slots = slots
        super().__init__(
            {
                "rekey": In(1),
                "key_words": In(4),
                "key": In(stream.Signature(32)),
                "busy": Out(1),
                "word": Out(32),
                "substituted": In(32),
                "slot": In(1),
                "round": In(4),
                "rounds": Out(4),
                "round_key": Out(128),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        sizes, slots = self._sizes, self._slots
        slot = self.slot if slots > 1 else Const(0, 0)
        chosen = Array(Signal(range(len(sizes)), name=f"size{n}") for n in range(slots))

        def by_size(values: Sequence[Value | int]) -> Value:
            return Value.cast(Array(values)[Value.cast(chosen[slot])])

        erasing = Signal(init=1)
        expanding = Signal()
        copying = Signal()  # the first words are the key itself
        index = Signal(6)
        phase = Signal(3)  # the index modulo the key's words
        constant = Signal(8)
        recent = [self.word, *(Signal(32, name=f"recent{n}") for n in range(1, sizes[-1]))]

        rotated = self.substituted.rotate_right(8) ^ constant
        midway = (phase == 4) & by_size([size == 8 for size in sizes])
        mixed = Mux(phase == 0, rotated, Mux(midway, self.substituted, self.word))
        expanded = by_size([recent[size - 1] for size in sizes]) ^ mixed
        new = named(m, "new", Mux(copying, self.key.payload, expanded))
        steps = named(m, "steps", expanding & (self.key.valid | ~copying))
        m.d.comb += [
            self.busy.eq(erasing | expanding),
            self.key.ready.eq(copying),
            self.rounds.eq(by_size([size + 6 for size in sizes])),
        ]

        with m.If(erasing):
            m.d.sync += index.eq(index + 1)
            with m.If(index == 16 * slots - 1):
                m.d.sync += erasing.eq(0)
        with m.Elif(self.rekey):
            m.d.sync += [expanding.eq(1), copying.eq(1), index.eq(0), phase.eq(0), constant.eq(1)]
            m.d.sync += chosen[slot].eq(0)
            for number, size in enumerate(sizes):
                with m.If(self.key_words == size):
                    m.d.sync += chosen[slot].eq(number)
        with m.Elif(steps):
            m.d.sync += [
                Cat(recent).eq(Cat(new, *recent)),
                index.eq(index + 1),
                phase.eq(phase + 1),
            ]
            with m.If(phase == by_size([size - 1 for size in sizes])):
                m.d.sync += [phase.eq(0), copying.eq(0)]
            with m.If((phase == 0) & ~copying):
                m.d.sync += constant.eq(double_bytes(constant))
            with m.If(index == Cat(Const(3, 2), self.rounds)):
                m.d.sync += expanding.eq(0)

        # Reset clears `recent`, so while erasing `new` is the same whatever the key was.
        for column in range(4):
            m.submodules[f"column{column}"] = memory = Memory(shape=32, depth=16 * slots, init=[])
            write, read = memory.write_port(), memory.read_port(domain="comb")
            m.d.comb += [
                write.addr.eq(Mux(erasing, index, Cat(index[2:], slot))),
                write.data.eq(new),
                write.en.eq(erasing | steps & (index[:2] == column)),
                read.addr.eq(Cat(self.round, slot)),
                self.round_key.word_select(column, 32).eq(read.data),
            ]
        return m
