"""The registers between AES's streams and its cipher. `modes.py` decides what moves when."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from amaranth import Cat, Const, Module, Mux, Signal, Value

from cryptodse.gateware.byte_swap import swap_bytes
from cryptodse.gateware.logic import byte_mask, named, xor_selected
from cryptodse.interfaces.core import LENGTH_BITS
from cryptodse.primitives.aes.blocks import BlockReader, BlockWriter
from cryptodse.primitives.aes.cipher_socket import SocketPort
from cryptodse.primitives.aes.ghash import Ghash
from cryptodse.primitives.aes.operations import AEAD_MODES

_REDUCTION = 0x87


@dataclass
class Choice:
    """A 128-bit value made of whichever sources the control logic has used and now selects."""

    m: Module
    name: str
    sources: dict[str, Callable[[], Value]]
    _selects: dict[str, Signal] = field(default_factory=dict)

    def select(self, source: str, condition: Value | int = 1) -> None:
        if isinstance(condition, Const) and not condition.value:
            return
        if source not in self._selects:
            self._selects[source] = Signal(name=f"{self.name}_from_{source}")
        with self.m.If(condition):
            self.m.d.comb += self._selects[source].eq(1)

    @property
    def is_selected(self) -> Value:
        return Cat(self._selects.values()).any()

    def value(self) -> Value:
        choices = [(select, self.sources[name]()) for name, select in self._selects.items()]
        return choices[0][1] if len(choices) == 1 else xor_selected(self.m, self.name, choices)


def _double(value: Value) -> Value:
    return Cat(Const(0, 1), value[:127]) ^ Mux(value[127], _REDUCTION, 0)


def _halve(value: Value) -> Value:
    return Cat((value ^ Mux(value[0], _REDUCTION, 0))[1:], value[0])


class Datapath:
    """As a block enters the cipher, `held` takes what its result will be XORed with.

    `chain` is the IV, the counter, XTS's tweak or CMAC's subkey. `spare` is an AEAD's mask for
    its tag, or the block that XTS steals from. `mac` is CCM's CBC-MAC.
    """

    def __init__(
        self, m: Module, cipher: SocketPort, modes: Collection[str], digit_bits: int
    ) -> None:
        self._m, self._cipher, self._modes = m, cipher, modes
        m.submodules.reader = self.reader = reader = BlockReader()
        m.submodules.writer = self.writer = BlockWriter()
        self.ghash = Ghash(digit_bits=digit_bits) if "gcm" in modes else None

        self.chain, self.held = Signal(128, name="chain"), Signal(128, name="held")
        self.spare, self.mac = Signal(128, name="spare"), Signal(128, name="mac")
        self.held_lanes = Signal(16, name="held_lanes")
        self.aad_bytes = Signal(LENGTH_BITS, name="aad_bytes")
        self.text_bytes = Signal(LENGTH_BITS, name="text_bytes")
        self.is_gcm = Signal(name="is_gcm")  # the message that was last begun
        self.appends_one = Signal(name="appends_one")  # to a 96-bit IV
        self.clear_held = Signal(name="clear_held")
        self.authenticated = Signal(128, name="authenticated")

        output = cipher.result ^ self.held
        if any(mode in AEAD_MODES for mode in modes):
            output &= byte_mask(self.held_lanes)
        self.output = named(m, "output", output)

        def choice(name: str, **sources: Callable[[], Value]) -> Choice:
            return Choice(m, name, sources)

        self.cipher_input = choice(
            "cipher_input",
            text=self._completed_text,
            chain=lambda: self.chain,
            result=lambda: cipher.result,
            mac=lambda: self.mac,
            zero=lambda: Const(0, 1),
        )
        self.next_chain = choice(
            "next_chain",
            text=lambda: reader.block | self.appends_one << 120,
            result=lambda: cipher.result,
            incremented=self._incremented,
            doubled=lambda: _double(self.chain),
            halved=lambda: _halve(self.chain),
            subkey=lambda: swap_bytes(named(m, "subkey", _double(swap_bytes(self.chain)))),
            ghash=self._ghash_total,
        )
        self.next_held = choice("next_held", text=lambda: reader.block, chain=lambda: self.chain)
        self.to_authenticate = choice(
            "to_authenticate",
            held=lambda: self.held,
            output=lambda: self.output,
            lengths=lambda: Cat(map(_big_endian_bits, (self.aad_bytes, self.text_bytes))),
        )
        self.to_write = choice(
            "to_write",
            output=lambda: self.output,
            spare=lambda: self.spare,
            ghash=self._ghash_total,
            mac=lambda: self.mac,
        )
        self.pads = Signal(name="pads")
        self.steals = Signal(name="steals")

    def connect(self) -> None:
        """Call this last, once the control logic has made its selections."""
        m = self._m
        m.d.comb += [
            self._cipher.block.eq(self.cipher_input.value()),
            self.writer.put.eq(self.to_write.is_selected),
            self.writer.block.eq(self.to_write.value()),
            self.authenticated.eq(self.to_authenticate.value()),
        ]
        next_chain, next_held = self.next_chain.value(), self.next_held.value()
        with m.If(self.next_chain.is_selected):
            m.d.sync += self.chain.eq(next_chain)
        with m.If(self.clear_held):
            m.d.sync += self.held.eq(0)
        with m.Elif(self.next_held.is_selected):
            m.d.sync += self.held.eq(next_held)
        if self.ghash:
            m.submodules.ghash = ghash = self.ghash
            m.d.comb += [ghash.key.eq(self._cipher.result), ghash.block.eq(self.authenticated)]

    def _ghash_total(self) -> Value:
        assert self.ghash
        return self.ghash.total

    def _completed_text(self) -> Value:
        """A partial block gets CMAC's padding, or the bytes that XTS steals."""
        text: Value = self.reader.block
        missing = ~self.reader.lanes
        if "cmac" in self._modes:
            first_missing = missing & Cat(Const(1), self.reader.lanes) & self.pads.replicate(16)
            text |= Cat(Cat(Const(0, 7), first_missing[n]) for n in range(16))
        if "xts" in self._modes:
            stolen = named(self._m, "stolen_lanes", missing & self.steals.replicate(16))
            text |= self.spare & byte_mask(stolen)
        return text

    def _incremented(self) -> Value:
        """GCM counts in 32 bits, and the others in all 128."""
        counter = swap_bytes(self.chain)
        low = named(self._m, "counter_low", counter[:32] + 1)
        carries = "ctr" in self._modes or "ccm" in self._modes
        high = counter[32:] + (low[32] & ~self.is_gcm) if carries else counter[32:]
        return swap_bytes(named(self._m, "incremented", Cat(low[:32], high[:96])))


def _big_endian_bits(length: Value) -> Value:
    return swap_bytes(Cat(Const(0, 3), length, Const(0, 61 - len(length))))
