"""The ChaCha20-Poly1305 core: the control that joins its two halves."""

from amaranth import Cat, Const, Module, Mux, ResetInserter, Signal, Value
from amaranth.lib import wiring

from cryptodse.gateware.beats import BeatCounter
from cryptodse.gateware.logic import byte_mask, named
from cryptodse.gateware.output_queue import OutputQueue
from cryptodse.interfaces.core import Core, Operation
from cryptodse.primitives.chacha import authenticator, key_stream
from cryptodse.primitives.chacha import operations as ops
from cryptodse.primitives.chacha.authenticator import Authenticator
from cryptodse.primitives.chacha.key_stream import KeyStream
from cryptodse.primitives.chacha.operations import Contents


class ChaChaCore(Core):
    """ChaCha20 and Poly1305, side by side on one stream of words.

    ```
    i -> XOR -> queue -> o
          ^  \\    ^
    key stream  authenticator
    ```

    A command passes through up to four phases:

    - `begins`, one cycle, in which the halves are stopped, cleared or erased;
    - `takes`, which moves a word of input in each cycle in which every half that needs it is ready,
      and then pads the authenticator's block;
    - `derives`, after a nonce: the first eight words of key stream become the authenticator's key;
    - `gives`, for a tag or a saved sum.

    `place` counts the words of a key, an IV, a block or an output. No command reads ChaCha20's key
    back, and loading either kind of key erases both halves first.
    """

    def __init__(self, contents: Contents, *, quarter_rounds: int, multiplier_bits: int) -> None:
        self._contents = contents
        self._quarter_rounds, self._multiplier_bits = quarter_rounds, multiplier_bits
        latency = 8
        if contents.has_cipher:
            latency += key_stream.block_cycles(quarter_rounds) + 8
        if contents.has_authenticator:  # one block is in the multiplier, and one waits
            latency += 2 * authenticator.block_cycles(multiplier_bits)
        super().__init__(latency=latency)
        self._operation = Signal(4, name="operation")
        self._begins, self._takes = Signal(name="begins"), Signal(name="takes")
        self._derives, self._gives = Signal(name="derives"), Signal(name="gives")
        self._place = Signal(3, name="place")

    def _runs(self, *operations: Operation) -> Value:
        codes = [each.code for each in operations if each in self._contents.operations]
        return self._operation.matches(*codes) if codes else Const(0)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        runs, place = self._runs, self._place
        begins, takes, derives, gives = self._begins, self._takes, self._derives, self._gives
        m.submodules.beats = beats = BeatCounter()
        m.submodules.queue = queue = OutputQueue(32, depth=ops.QUEUE_BYTES // 4)
        wiring.connect(m, queue.o, wiring.flipped(self.o))
        is_idle = named(m, "is_idle", ~Cat(begins, takes, derives, gives).any())
        m.d.comb += [
            self.cmd.ready.eq(is_idle & ~self.o.valid),
            beats.load.eq(self.cmd.valid & self.cmd.ready),
            beats.length.eq(self.cmd.payload.in_bytes),
        ]

        crypts = named(m, "crypts", runs(ops.CRYPT, ops.ENCRYPT, ops.DECRYPT))
        absorbs = named(m, "absorbs", runs(ops.AAD, ops.ENCRYPT, ops.DECRYPT, ops.TAG, ops.MAC))
        authenticates = named(m, "authenticates", absorbs | runs(ops.RESTORE))
        stream_word, has_stream = Signal(32), Signal()
        sum_word, has_sum, has_room = Signal(32), Signal(), Signal()
        can_crypt = ~crypts | has_stream & queue.i.ready
        m.d.comb += self.i.ready.eq(takes & ~beats.empty & can_crypt & (~authenticates | has_room))
        moves = named(m, "moves", self.i.valid & self.i.ready)
        # A word of padding ends a block that the input left with whole words missing.
        must_pad = named(m, "must_pad", takes & beats.empty & absorbs & (place != 0))
        pads = named(m, "pads", must_pad & has_room)
        ends_input = named(m, "ends_input", takes & beats.empty & ~must_pad)
        ends_block = named(m, "ends_block", absorbs & (~beats.full | (place == 3)))
        derives_word = named(m, "derives_word", derives & has_stream)
        gives_word = named(m, "gives_word", gives & has_sum & queue.i.ready)
        crypted = named(m, "crypted", self.i.payload ^ stream_word)
        m.d.comb += [
            beats.step.eq(moves),
            queue.i.valid.eq(moves & crypts | gives_word),
            queue.i.payload.eq(Mux(gives, sum_word, crypted & byte_mask(beats.lanes))),
        ]

        m.d.sync += begins.eq(beats.load)
        with m.If(beats.load):
            m.d.sync += self._operation.eq(self.cmd.payload.operation)
        with m.If(moves | pads | derives_word | gives_word):
            m.d.sync += place.eq(Mux(takes & ends_block, 0, place + 1))
        with m.If(begins):  # a nonce follows the counter's place in the IV
            m.d.sync += [takes.eq(1), place.eq(runs(ops.NONCE))]
        with m.If(ends_input):
            m.d.sync += [
                takes.eq(0),
                derives.eq(runs(ops.NONCE)),
                gives.eq(runs(ops.TAG, ops.MAC, ops.SAVE)),
                place.eq(0),
            ]
        with m.If(derives_word & (place == 7)):
            m.d.sync += derives.eq(0)
        with m.If(gives_word & (place == Mux(runs(ops.SAVE), 4, 3))):
            m.d.sync += gives.eq(0)

        erases = named(m, "erases", begins & runs(ops.WIPE, ops.KEY, ops.MAC_KEY))
        self.computing = []
        if self._contents.has_cipher:
            cipher = KeyStream(self._quarter_rounds)
            m.submodules.cipher = ResetInserter(erases)(cipher)
            self.computing.append(cipher.is_running)
            m.d.comb += [
                cipher.word.eq(self.i.payload),
                cipher.place.eq(place),
                cipher.writes_key.eq(moves & runs(ops.KEY)),
                cipher.writes_iv.eq(moves & runs(ops.IV, ops.NONCE)),
                cipher.stop.eq(begins & runs(ops.IV, ops.NONCE)),
                cipher.start.eq(ends_input & runs(ops.IV, ops.NONCE)),
                cipher.skip.eq(is_idle),
                cipher.o.ready.eq(moves & crypts | derives),
                stream_word.eq(cipher.o.payload),
                has_stream.eq(cipher.o.valid),
            ]

        if self._contents.has_authenticator:
            mac = Authenticator(self._multiplier_bits)
            m.submodules.mac = ResetInserter(erases)(mac)
            self.computing.append(mac.is_busy)
            text = Mux(runs(ops.ENCRYPT), crypted, self.i.payload) & byte_mask(beats.lanes)
            # Poly1305 alone ends a short block with the byte 1. The AEAD fills it with zeros.
            is_short = named(m, "is_short", runs(ops.MAC) & ~beats.full)
            marker = Cat(Cat(is_short & (beats.tail == lane), Const(0, 7)) for lane in range(4))
            given = mac.i.payload
            m.d.comb += [
                mac.word.eq(Mux(runs(ops.MAC_KEY), self.i.payload, stream_word)),
                mac.place.eq(place),
                mac.writes_key.eq(moves & runs(ops.MAC_KEY) | derives_word),
                mac.clears.eq(begins & runs(ops.NONCE, ops.MAC, ops.RESTORE)),
                mac.finishes.eq(gives),
                mac.adds_s.eq(~runs(ops.SAVE)),
                mac.i.valid.eq(moves & authenticates | must_pad),
                given.word.eq(text | marker),
                given.place.eq(place),
                given.ends.eq(ends_block | (place == 4)),
                given.is_whole.eq(absorbs & ~is_short),
                given.restores.eq(runs(ops.RESTORE)),
                has_room.eq(mac.i.ready),
                mac.o.ready.eq(queue.i.ready),
                sum_word.eq(mac.o.payload),
                has_sum.eq(mac.o.valid),
            ]
        return m
