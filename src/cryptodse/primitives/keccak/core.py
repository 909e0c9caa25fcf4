"""The Keccak core: a sponge, the bare permutation, or both."""

from collections.abc import Collection
from typing import Any

from amaranth import Cat, Const, Module, Mux, Signal, Value

from cryptodse.gateware.beats import BeatCounter
from cryptodse.interfaces.core import Core
from cryptodse.primitives.keccak.constants import PERMUTATION, ROUNDS, SPONGES, STATE_BYTES
from cryptodse.primitives.keccak.folded import FoldedState, permutation_cycles
from cryptodse.primitives.keccak.input_buffer import InputBuffer
from cryptodse.primitives.keccak.operations import PERMUTE, RESTORE, SAVE, START
from cryptodse.primitives.keccak.state import RingState


class KeccakCore(Core):
    """The Keccak sponges and the bare permutation, on the stream contract.

    Moves one word a cycle, and takes 24 / `rounds_per_cycle` cycles for each permutation.

    So a block costs its words plus those cycles. Padding shifts out the rest of the last block at
    one word a cycle. A full block is permuted at once; a drained one only when more output is
    wanted. The bare permutation is a sponge whose rate is the whole state.

    With `input_buffer`, a block gathers during the permutation before it, and takes one cycle to
    enter. Its padding takes none. With a `fold`, the state is a `FoldedState`.

    A command goes from `idle` to `absorb`, through `pad` if its message ends within a block, and to
    `squeeze`. `position` is the word of the rate that is due. A save or a restore is the same walk
    over the whole state, with a header word for `mode`, `position` and `drained` before it.
    """

    def __init__(
        self,
        *,
        algorithms: Collection[str],
        rounds_per_cycle: int = 1,
        width: int = 32,
        input_buffer: bool = False,
        fold: int = 1,
    ) -> None:
        if rounds_per_cycle < 1 or ROUNDS % rounds_per_cycle:
            raise ValueError(f"rounds_per_cycle must divide {ROUNDS}, not be {rounds_per_cycle}")
        self._sponges = [sponge for sponge in SPONGES if sponge.name in algorithms]
        self._rounds_per_cycle = rounds_per_cycle
        self._buffered = input_buffer and bool(self._sponges)
        self._words = words = 8 * STATE_BYTES // width
        # The code of each operation that begins from a zero state, with its rate in words.
        self._rates = {START[each.name].code: 8 * each.rate // width for each in self._sponges}
        self._sponge_words = sorted(set(self._rates.values()))
        if PERMUTATION in algorithms:
            self._rates[PERMUTE.code] = words
        # The longest silence: a full block's permutation, a block of padding, its permutation.
        self._fold = fold
        permutation = permutation_cycles(fold) + fold if fold > 1 else ROUNDS // rounds_per_cycle
        latency = (3 if self._buffered else 2) * permutation + words
        super().__init__(latency=latency, width=width)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        bits, ring_words = self.width, sorted({*self._rates.values(), self._words})
        state: Any
        if self._fold > 1:
            state = FoldedState(fold=self._fold)
        else:
            state = RingState(
                ring_words=ring_words,
                rounds_per_cycle=self._rounds_per_cycle,
                word_bits=bits,
                block_words=self._sponge_words[-1] if self._buffered else 0,
            )
        m.submodules.state = state
        m.submodules.beats = beats = BeatCounter(bits)
        self.computing = [state.busy, state.merge] if self._buffered else [state.busy]
        has_sponge = Const(bool(self._sponges))

        mode = Signal(3)  # the operation that began this message
        position = Signal(range(self._words))  # how far the ring has turned, or the buffer filled
        drained = Signal()  # this block has been squeezed out
        header = Cat(mode, position, drained)
        copying = Signal()  # save or restore: the whole state turns, and `position` stands still
        pads = Signal()
        out_bytes = Signal.like(beats.length)

        def has_rate(words: int) -> Value:
            if not self._sponges:
                return Const(1)
            return mode.matches(*(code for code, rate in self._rates.items() if rate == words))

        block_end = Signal()
        if self._fold > 1:
            m.d.comb += [state.position.eq(position), state.copying.eq(copying)]
        else:
            whole = 1 << len(ring_words) - 1
            m.d.comb += state.ring.eq(Mux(copying, whole, Cat(map(has_rate, ring_words))))
        m.d.comb += [
            block_end.eq(Cat(has_rate(n) & (position == n - 1) for n in ring_words).any()),
            self.o.payload.eq(state.head),
        ]
        with m.If(state.shift & ~copying):
            m.d.sync += position.eq(Mux(block_end, 0, position + 1))

        message = Signal(bits)
        suffix = Signal(8)
        for sponge in self._sponges:
            with m.If(mode == START[sponge.name].code):
                m.d.comb += suffix.eq(sponge.suffix)
        for lane in range(bits // 8):
            padding = Mux(beats.tail == lane, suffix, 0)
            used = beats.lanes[lane] | ~has_sponge
            byte = Mux(used, self.i.payload.word_select(lane, 8), padding)
            m.d.comb += message.word_select(lane, 8).eq(byte)
        final_bit = Cat(Const(0, bits - 1), block_end & has_sponge)

        def begin_output() -> None:
            m.d.comb += beats.load.eq(1)
            m.next = "squeeze"

        busy: Value = state.busy
        if self._buffered:
            m.submodules.buffer = buffer = InputBuffer(
                rate_words=self._sponge_words, word_bits=bits
            )
            full = Signal()
            busy = state.busy | full
            m.d.comb += [
                buffer.position.eq(position),
                buffer.word.eq(message),
                buffer.rate.eq(Cat(map(has_rate, self._sponge_words))),
                buffer.clear.eq(state.merge | state.clear),
                state.block.eq(buffer.block),
            ]
            with m.If(full & ~state.busy):
                m.d.comb += [state.merge.eq(1), state.permute.eq(1)]
                m.d.sync += full.eq(0)

            def gather() -> None:
                m.d.comb += self.i.ready.eq(~full & ~beats.empty)
                with m.If(~full & (self.i.valid | beats.empty)):
                    m.d.comb += [buffer.write.eq(1), buffer.close.eq(~beats.full), beats.step.eq(1)]
                    ends = block_end | ~beats.full
                    m.d.sync += [position.eq(Mux(ends, 0, position + 1)), full.eq(ends)]
                    with m.If(~beats.full):
                        begin_output()
        else:
            gather = None  # pyright: ignore[reportAssignmentType]

        m.d.comb += beats.length.eq(out_bytes)
        with m.FSM():
            with m.State("idle"):
                command = self.cmd.payload
                saves = (command.operation == SAVE.code) & has_sponge
                restores = (command.operation == RESTORE.code) & has_sponge
                m.d.comb += [self.cmd.ready.eq(~busy), beats.length.eq(command.in_bytes)]
                with m.If(self.cmd.valid & self.cmd.ready):
                    m.d.comb += beats.load.eq(1)
                    m.d.sync += [
                        out_bytes.eq(command.out_bytes),
                        pads.eq(command.last & has_sponge),
                        copying.eq(saves | restores),
                    ]
                    m.next = "absorb"
                    if self._buffered:  # what has gathered so far is saved as part of the state
                        m.d.comb += state.merge.eq(saves)
                    with m.If(command.operation.matches(*self._rates)):
                        m.d.comb += state.clear.eq(1)
                        m.d.sync += header.eq(command.operation[: len(mode)])
                    if self._sponges:
                        with m.Elif(restores):
                            m.d.comb += state.clear.eq(1)
                            m.next = "restore_header"

            with m.State("absorb"):
                with m.If(~beats.full & ~pads):
                    begin_output()
                    if self._sponges:
                        with m.If(copying):
                            m.next = "save_header"
                if gather:
                    with m.Elif(~copying & (mode != PERMUTE.code)):
                        gather()
                with m.Elif(~state.busy):
                    m.d.comb += [
                        self.i.ready.eq(~beats.empty),
                        state.data.eq(message | Mux(beats.full, 0, final_bit)),
                    ]
                    with m.If(self.i.valid | beats.empty):
                        m.d.comb += [
                            state.shift.eq(1),
                            beats.step.eq(1),
                            state.permute.eq(block_end & ~copying),
                        ]
                        if self._sponges:
                            with m.If(~beats.full & block_end):
                                begin_output()
                            with m.Elif(~beats.full):
                                m.next = "pad"

            with m.State("squeeze"):
                with m.If(beats.empty):
                    m.next = "idle"
                with m.Elif(drained & ~copying):
                    m.d.comb += state.permute.eq(1)
                    m.d.sync += drained.eq(0)
                with m.Elif(~busy):
                    m.d.comb += self.o.valid.eq(1)
                    with m.If(self.o.ready):
                        m.d.comb += [state.shift.eq(1), beats.step.eq(1)]
                        with m.If(block_end & ~copying & has_sponge):
                            m.d.sync += drained.eq(1)

            if self._sponges:
                with m.State("pad"):
                    m.d.comb += [state.shift.eq(1), state.data.eq(final_bit)]
                    with m.If(block_end):
                        m.d.comb += state.permute.eq(1)
                        begin_output()

                with m.State("restore_header"):
                    m.d.comb += self.i.ready.eq(1)
                    with m.If(self.i.valid):
                        m.d.comb += beats.step.eq(1)
                        m.d.sync += header.eq(self.i.payload)
                        m.next = "absorb"

                with m.State("save_header"):
                    # The header's spare bits repeat the state's: masking them would cost LUTs.
                    m.d.comb += self.o.payload[: len(header)].eq(header)
                    offers, is_taken = ~beats.empty, self.o.ready
                    if self._fold > 1:  # a short restore gets here while the state is cleared
                        offers, is_taken = offers & ~state.busy, is_taken & ~state.busy
                    m.d.comb += self.o.valid.eq(offers)
                    with m.If(is_taken | beats.empty):
                        m.d.comb += beats.step.eq(1)
                        m.next = "squeeze"
        return m
