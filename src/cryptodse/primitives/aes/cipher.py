"""The AES block cipher, behind the socket."""

from collections.abc import Sequence

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In

from cryptodse.gateware.logic import named
from cryptodse.primitives.aes.cipher_socket import SOCKET, SocketPort
from cryptodse.primitives.aes.key_schedule import KeySchedule
from cryptodse.primitives.aes.sbox import add_sbox, before_inverse_mix, mix_column


def shift_rows(state: Value, direction: int) -> Value:
    places = (4 * ((column + direction * row) % 4) + row for column in range(4) for row in range(4))
    return Cat(state.word_select(place, 8) for place in places)


class AesCipher(wiring.Component):
    """The AES block cipher, a round or a column at a time.

    A block takes one cycle, then 128 / `datapath_bits` for each round.

    The first cycle adds the first round key. Each `part` of a round then goes through ShiftRows,
    the S-boxes, MixColumns and its key, and the state changes only when all parts are done. While
    no block runs, the key schedule borrows the first four S-boxes.
    """

    socket: SocketPort

    def __init__(
        self, *, key_words: Sequence[int], slots: int, decrypts: bool, datapath_bits: int, sbox: str
    ) -> None:
        self._key_words = key_words
        self._slots = slots
        self._decrypts = decrypts
        self._bits = datapath_bits
        self._sbox = sbox
        super().__init__({"socket": In(SOCKET)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        socket, bits = self.socket, self._bits
        m.submodules.keys = keys = KeySchedule(key_words=self._key_words, slots=self._slots)
        wiring.connect(m, wiring.flipped(socket.key), keys.key)

        state = socket.result
        running = Signal()
        slot = Signal()
        inverse = Signal() if self._decrypts else Const(0)
        number = Signal(4)  # of the round key in use
        is_last = Signal()
        part = Signal(range(128 // bits))
        decrypts = socket.decrypt & self._decrypts
        m.d.comb += [
            socket.ready.eq(~running & ~keys.busy),
            keys.rekey.eq(socket.rekey),
            keys.key_words.eq(socket.key_words),
            keys.slot.eq(Mux(socket.ready, socket.slot, slot)),
            keys.round.eq(Mux(running, number, Mux(decrypts, keys.rounds, 0))),
        ]

        shifted = Mux(inverse, shift_rows(state, -1), shift_rows(state, 1))
        selected = named(m, "shifted", shifted).word_select(part, bits)
        selected = named(m, "selected", selected)
        entering = named(m, "entering", Cat(Mux(running, selected[:32], keys.word), selected[32:]))
        direction = inverse if self._decrypts else None
        substituted = Cat(
            add_sbox(m, f"sbox{n}", entering.word_select(n, 8), self._sbox, direction)
            for n in range(bits // 8)
        )
        m.d.comb += keys.substituted.eq(substituted)
        round_key = named(m, "round_key", keys.round_key.word_select(part, bits))
        finished = Cat(
            self._finish_column(
                m, n, substituted.word_select(n, 32), round_key.word_select(n, 32), inverse, is_last
            )
            for n in range(bits // 32)
        )
        earlier = Signal(128 - bits)  # this round's columns so far
        columns = Cat(earlier, finished)

        with m.If(running):
            m.d.sync += [part.eq(part + 1), earlier.eq(columns[bits:])]
            with m.If(part.all()):
                following = Mux(inverse, number - 1, number + 1)[:4]
                m.d.sync += [state.eq(columns), number.eq(following), running.eq(~is_last)]
                m.d.sync += is_last.eq(following == Mux(inverse, 0, keys.rounds))
        with m.Elif(socket.start):
            m.d.sync += [state.eq(socket.block ^ keys.round_key), running.eq(1), is_last.eq(0)]
            m.d.sync += number.eq(Mux(decrypts, keys.rounds - 1, 1))
        with m.If(socket.ready):
            m.d.sync += slot.eq(socket.slot)
            if self._decrypts:
                m.d.sync += inverse.eq(socket.start & decrypts)
        return m

    def _finish_column(
        self, m: Module, n: int, column: Value, key: Value, inverse: Value, is_last: Value
    ) -> Value:
        """Encryption mixes and then adds the key; decryption does it the other way round."""
        keyed = named(m, f"keyed{n}", column ^ key)
        if not self._decrypts:
            return Mux(is_last, keyed, mix_column(m, f"mixed{n}", column) ^ key)
        unmixed = Mux(inverse, before_inverse_mix(m, f"spread{n}", keyed), column)
        mixed = mix_column(m, f"mixed{n}", named(m, f"unmixed{n}", unmixed))
        return Mux(is_last, keyed, mixed ^ Mux(inverse, 0, key))
