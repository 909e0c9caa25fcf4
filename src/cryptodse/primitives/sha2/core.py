"""The SHA-2 core: a sequencer around the compressor."""

from collections.abc import Callable
from typing import Any

from amaranth import Array, Cat, Const, Module, Mux, ResetInserter, Signal, Value
from amaranth.lib.memory import Memory

from cryptodse.gateware.beats import BeatCounter
from cryptodse.gateware.byte_swap import swap_bytes
from cryptodse.gateware.logic import byte_mask, lookup, named
from cryptodse.interfaces.core import Core
from cryptodse.primitives.sha2 import operations as ops
from cryptodse.primitives.sha2.compressor import Compressor
from cryptodse.primitives.sha2.constants import VARIANTS, WIDE, Variant
from cryptodse.primitives.sha2.microcode import Action, Microcode


class Sha2Core(Core):
    """The SHA-2 hashes and HMAC, on the stream contract.

    A block takes its rounds over `rounds_per_cycle`, plus one cycle.

    Without `input_buffer`, the first 16 rounds also wait for the block's beats. HMAC keeps the two
    keyed states in a memory that nothing can read out, and erases it after any reset.

    Each operation is a short routine in `microcode.py`. `address` is the step that runs, and
    `index` counts the beats within it. A step feeds the compressor with input, padding or a digest,
    or moves a chaining value between it, the streams and the key memory. `count` is the message's
    length so far, for the padding.
    """

    def __init__(
        self, contents: ops.Contents, *, rounds_per_cycle: int = 1, input_buffer: bool = False
    ) -> None:
        self._contents = contents
        self._rounds_per_cycle = rounds_per_cycle
        self._input_buffer = input_buffer
        self._state_beats = contents.word_bits // 4
        block = contents.families[-1].rounds // rounds_per_cycle + 2 * self._state_beats
        # The longest silence: a running and a buffered block, two of padding, HMAC's outer one.
        super().__init__(latency=5 * block + 3 * self._state_beats)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        contents, state_beats = self._contents, self._state_beats
        code = Microcode(contents)
        m.submodules.compressor = compressor = Compressor(
            families=contents.families,
            rounds_per_cycle=self._rounds_per_cycle,
            buffer=self._input_buffer,
        )
        self.computing = compressor.working
        m.submodules.beats = beats = BeatCounter()

        address = Signal(range(len(code.steps)), init=code.at_reset)
        index = Signal(range(4 * state_beats if contents.keyed else 2 * state_beats))
        count = Signal(ops.COUNT_BITS)
        variant = Signal(ops.VARIANT_BITS)
        pads = Signal()
        marked = Signal()  # the 1 bit that begins the padding has gone in
        fits = Signal()  # the length goes at the end of this block

        def of_variant(value_for: Callable[[Variant], int]) -> Value:
            value: Value = Const(value_for(contents.variants[0]))
            for other in contents.variants[1:]:
                value = Mux(variant == VARIANTS.index(other), value_for(other), value)
            return value

        wide = named(m, "wide", of_variant(lambda each: each.family == WIDE))
        block_beats = named(m, "block_beats", Mux(wide, 32, 16))
        digest_beats = named(m, "digest_beats", of_variant(lambda each: each.digest_bytes // 4))
        block_end = named(m, "block_end", index[:4].all() & (~wide | index[4:5].all()))

        # Beats of state are numbered in loading order: the last word first, upper half first.
        halves = state_beats // 8
        in_digest_order = Signal()
        digest_place = Mux(wide, index, index * halves) ^ 7 * halves
        place = named(m, "place", Mux(in_digest_order, digest_place, index)[: 2 + halves])
        by_place = [
            word.word_select(half, 32)
            for word in reversed(compressor.state)
            for half in reversed(range(halves))
        ]
        state_beat = Signal(32)
        m.d.comb += [compressor.wide.eq(wide), state_beat.eq(Array(by_place)[place])]
        # Every other beat, in or out, is in the message's byte order.
        arriving = swap_bytes(self.i.payload)
        message = named(m, "message", swap_bytes(self.i.payload & byte_mask(beats.lanes)))
        leaving = Signal(32)
        m.d.comb += self.o.payload.eq(swap_bytes(leaving))

        moved = Signal()  # a beat has moved
        ends = Signal()  # the step's last one has

        def feed(beat: Value, valid: Value | int = 1) -> None:
            m.d.comb += [compressor.i.payload.eq(beat), compressor.i.valid.eq(valid)]
            m.d.comb += moved.eq(compressor.i.valid & compressor.i.ready)

        def give(beat: Value, total: Value | int) -> None:
            m.d.comb += [leaving.eq(beat), self.o.valid.eq(compressor.settled)]
            m.d.comb += [
                moved.eq(self.o.valid & self.o.ready),
                ends.eq(moved & (index == total - 1)),
            ]

        loaded = Signal(32)
        upper_half = Signal(32)
        m.d.comb += compressor.word.eq(Cat(loaded, upper_half))

        def load(beat: Value, valid: Value | int = 1) -> None:
            m.d.comb += [loaded.eq(beat), moved.eq(compressor.settled & valid)]
            m.d.comb += compressor.shift.eq(moved & (index[0] | (halves == 1)))
            m.d.comb += ends.eq(moved & (index == state_beats - 1))
            with m.If(moved):
                m.d.sync += upper_half.eq(beat)

        initial = self._initial_beat(m, variant, place)
        stored, store = self._add_key_memory(m, code, address, index, place)
        length = Cat(Const(0, 3), beats.tail, count)
        saved_count = Cat(count, variant, Const(0, 2))
        advances = Signal()

        def does(action: Action) -> Value:
            return address.matches(*code.addresses_of(action))

        with m.If(moved):
            m.d.sync += index.eq(Mux(block_end & ~does(Action.ERASE), 0, index + 1))
        with m.If(ends):
            m.d.sync += index.eq(0)
        with m.If(ends | advances):
            m.d.sync += address.eq(Array(code.following)[address])
        with m.If(moved & (does(Action.ABSORB) | does(Action.FEED_DIGEST))):
            m.d.sync += count.eq(count + 1)

        command = self.cmd.payload
        m.d.comb += beats.length.eq(command.in_bytes)
        with m.If(does(Action.IDLE)):
            m.d.comb += [self.cmd.ready.eq(1), beats.load.eq(self.cmd.valid)]
            with m.If(self.cmd.valid):
                m.d.sync += pads.eq(command.last)
                with m.Switch(command.operation):
                    for operation, entry in code.entries.items():
                        with m.Case(operation):
                            m.d.sync += address.eq(entry)
                            self._note_variant(m, operation, variant, pads)

        with m.If(does(Action.LOAD_INITIAL)):
            load(initial)
            m.d.sync += count.eq(0)

        with m.If(does(Action.ABSORB)):
            feed(message, self.i.valid & beats.full)
            m.d.comb += [self.i.ready.eq(compressor.i.ready & beats.full), beats.step.eq(moved)]
            m.d.comb += advances.eq(~beats.full)
            with m.If(~beats.full & ~pads):
                m.d.sync += address.eq(0)

        with m.If(does(Action.PAD)):
            with m.If(~marked):
                marker = Const(0x8000_0000) >> Cat(Const(0, 3), beats.tail)
                feed(message | marker, self.i.valid | beats.empty)
                m.d.comb += self.i.ready.eq(compressor.i.ready & ~beats.empty)
                with m.If(moved):
                    m.d.sync += [marked.eq(1), fits.eq(block_end | (index < Mux(wide, 28, 14)))]
            with m.Else():
                is_length = fits & ((index | 1) == block_beats - 1)
                feed(Mux(is_length, Mux(index[0], length[:32], length[32:]), 0))
                with m.If(moved & block_end):
                    m.d.sync += [fits.eq(1), marked.eq(~fits)]
                    m.d.comb += [ends.eq(fits), beats.step.eq(fits)]

        with m.If(does(Action.OUTPUT)):
            m.d.comb += in_digest_order.eq(1)
            give(state_beat, digest_beats)
        with m.If(does(Action.SAVE_STATE)):
            give(state_beat, state_beats)
        with m.If(does(Action.SAVE_COUNT)):
            give(saved_count.word_select(index[0], 32), 2)
        with m.If(does(Action.RESTORE_STATE)):
            load(arriving, self.i.valid)
            m.d.comb += self.i.ready.eq(compressor.settled)
        with m.If(does(Action.RESTORE_COUNT)):
            m.d.comb += [self.i.ready.eq(1), moved.eq(self.i.valid), ends.eq(moved & index[0])]
            with m.If(index[0]):
                m.d.sync += Cat(count[32:], variant).eq(arriving)
            with m.Else():
                m.d.sync += count[:32].eq(arriving)

        if not contents.keyed:
            return m

        with m.If(does(Action.ERASE)):
            m.d.comb += [moved.eq(1), store.en.eq(1), ends.eq(index.all())]
        with m.If(does(Action.COPY_KEY)):
            m.d.comb += [self.i.ready.eq(~beats.empty), moved.eq(self.i.valid | beats.empty)]
            m.d.comb += [store.en.eq(1), store.data.eq(message), beats.step.eq(moved)]
            m.d.comb += ends.eq(moved & block_end)
        with m.If(does(Action.FEED_KEY)):
            feed(stored ^ Array(step.xor * 0x0101_0101 for step in code.steps)[address])
            m.d.comb += ends.eq(moved & block_end)
        with m.If(does(Action.STASH)):
            m.d.comb += [moved.eq(compressor.settled), store.en.eq(1), store.data.eq(state_beat)]
            m.d.comb += ends.eq(moved & (index == state_beats - 1))
        with m.If(does(Action.LOAD_STASHED)):
            load(stored)
            m.d.sync += count.eq(block_beats)
        with m.If(does(Action.FEED_DIGEST)):
            feed(stored)
            m.d.comb += [in_digest_order.eq(1), advances.eq(moved & (index == digest_beats - 1))]

        wipes = self.cmd.valid & self.cmd.ready & (command.operation == ops.WIPE.code)
        return ResetInserter(named(m, "wipes", wipes))(m)

    def _note_variant(self, m: Module, operation: int, variant: Signal, pads: Signal) -> None:
        if operation not in (ops.ABSORB.code, ops.SAVE.code, ops.RESTORE.code):
            m.d.sync += variant.eq(operation % (1 << ops.VARIANT_BITS))
        if operation in (mac.code for mac in ops.MAC.values()):
            m.d.sync += pads.eq(1)  # stopping short would leave a keyed state to be saved

    def _initial_beat(self, m: Module, variant: Signal, place: Signal) -> Value:
        bits = self._contents.word_bits
        value = None
        for each in self._contents.variants:
            words = [word << bits - each.family.bits for word in reversed(each.initial)]
            beats = [word >> n & 0xFFFF_FFFF for word in words for n in range(bits - 32, -1, -32)]
            own = lookup(m, f"initial_{VARIANTS.index(each)}", beats, 32, place)
            value = own if value is None else Mux(variant == VARIANTS.index(each), own, value)
        assert value is not None
        return value

    def _add_key_memory(
        self, m: Module, code: Microcode, address: Signal, index: Signal, place: Signal
    ) -> tuple[Value, Any]:
        """The word at the current step's place, and the port that writes it."""
        if not self._contents.keyed:
            return Const(0, 32), None
        m.submodules.keys = keys = Memory(shape=32, depth=4 * self._state_beats, init=[])
        read, write = keys.read_port(domain="comb"), keys.write_port()
        base = Array(step.area.value * self._state_beats for step in code.steps)[address]
        by_place = address.matches(*code.addresses_of(Action.FEED_DIGEST))
        m.d.comb += [write.addr.eq(base | Mux(by_place, place, index)), read.addr.eq(write.addr)]
        return read.data, write
