"""A user's bare block cipher, in the socket under our mode logic."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from amaranth import Array, Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In

from cryptodse.gateware.byte_swap import swap_bytes
from cryptodse.interfaces.algorithm import Algorithm, built_in_algorithms
from cryptodse.interfaces.core import Core, Operation
from cryptodse.interfaces.core_model import CoreModel
from cryptodse.interfaces.design import Coupling, Sources
from cryptodse.interfaces.params import Parameter, Params
from cryptodse.primitives.aes.algorithms import ENCRYPT_ONLY, Aes
from cryptodse.primitives.aes.cipher_socket import SOCKET, SocketPort
from cryptodse.primitives.aes.core import AesCore
from cryptodse.primitives.aes.model import AesModel
from cryptodse.primitives.aes.primitive import DIGIT_BITS, contents_of, core_driver
from cryptodse.user.primitive import OwnPrimitive
from cryptodse.user.rtl import Role

_KEY_LENGTHS = {128: 0b00, 192: 0b01, 256: 0b10}


def cipher_roles(
    key_bits: int, key_position: Literal["low", "high"], *, holds_block: bool
) -> list[Role]:
    """A `key_length` of one bit gets the upper bit of the code, so it is high for 256 bits."""
    return [
        *(Role(name, "input") for name in ("clock", "reset", "start")),
        *(Role(name, "input", required=False) for name in ("decrypt", "key_load")),
        Role("key", "input", key_bits, widenable=True, aligned=key_position),
        Role("key_length", "input", 2, required=False, narrowable=True, aligned="high"),
        Role("block_in", "input", 128),
        Role("block_out", "output", 128),
        Role("done", "output", feeds=None if holds_block else "start"),
    ]


@dataclass(frozen=True)
class OwnBlockCipher(OwnPrimitive):
    """A user's block cipher, inside our mode logic."""

    key_bits: int
    latency: int
    big_endian: bool
    hold_block: bool

    takes_batches = True

    @property
    def _modes(self) -> list[Aes]:
        return [each for each in self.held if isinstance(each, Aes)]

    def coupled(self, coupling: Coupling) -> Coupling | None:
        return coupling if coupling.has_core else None

    def core_parameters(self, algorithm: Algorithm) -> tuple[Parameter, ...]:
        one_way = replace(ENCRYPT_ONLY, choices=(True,), default=True)
        direction = ENCRYPT_ONLY if self.rtl.has("decrypt") else one_way
        held = built_in_algorithms(self.held, default=[algorithm])
        return (*self.parameters, DIGIT_BITS, direction, held)

    def operations(self, params: Params) -> tuple[Operation, ...]:
        return contents_of(params).operations

    def core(self, params: Params) -> Core:
        contents = contents_of(params)
        return AesCore(
            contents,
            partial(_Adapter, self, contents.key_slots),
            block_cycles=(self.latency + 3) * (2 if self.rtl.has("key_load") else 1),
            key_cycles=self.key_bits // 32 + 2,
            ghash_digit_bits=params.get(DIGIT_BITS, 0),
        )

    def model(self, params: Params) -> CoreModel:
        return AesModel(contents_of(params), self._modes[0].own)

    def driver(self, params: Params) -> Sources:
        return self.public_header() | core_driver(self._modes, params)


class _Adapter(wiring.Component):
    """An adapter from the mode logic's socket to a user's cipher.

    Keeps the keys. It adds no cycle to a block, unless it has to hold that block too.
    """

    socket: SocketPort

    def __init__(self, core: OwnBlockCipher, slots: int) -> None:
        self._core, self._slots = core, slots
        super().__init__({"socket": In(SOCKET)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        core, socket = self._core, self.socket
        keys = Array(Signal(core.key_bits, name=f"key{n}") for n in range(self._slots))
        words_due = Signal(range(core.key_bits // 32 + 1))
        slot = Signal()
        decrypt = Signal()
        running = Signal()
        done = Signal()
        start = Signal()
        key_load = Signal()
        block = Signal(128)
        result = Signal(128)

        with m.If(socket.rekey | socket.start):
            m.d.sync += [slot.eq(socket.slot), decrypt.eq(socket.decrypt)]
        m.d.comb += socket.key.ready.eq(words_due != 0)
        with m.If(socket.rekey):
            m.d.sync += words_due.eq(core.key_bits // 32)
        with m.Elif(socket.key.valid & socket.key.ready):
            m.d.sync += words_due.eq(words_due - 1)
            for index, key in enumerate(keys):
                with m.If((slot == index) | (self._slots == 1)):
                    m.d.sync += key.eq(Cat(key[32:], socket.key.payload))
        with m.If(start | done):
            m.d.sync += running.eq(start)

        if core.hold_block or core.rtl.has("key_load"):
            waiting = self._hold(m, slot, block, start, key_load, done)
            slot_now, decrypt_now = slot, decrypt
        else:
            m.d.comb += [block.eq(socket.block), start.eq(socket.start)]
            waiting = Signal()
            slot_now, decrypt_now = (
                Mux(start, socket.slot, slot),
                Mux(start, socket.decrypt, decrypt),
            )

        def ordered(value: Value) -> Value:
            return swap_bytes(value) if core.big_endian else value

        key = Signal(core.key_bits)
        m.d.comb += key.eq(keys[slot_now] if self._slots > 1 else keys[0])
        alive = core.rtl.instantiate(
            m,
            start=start,
            decrypt=decrypt_now,
            key_load=key_load,
            key=ordered(key),
            key_length=Const(_KEY_LENGTHS[core.key_bits], 2),
            block_in=ordered(block),
            block_out=result,
            done=done,
        )
        m.d.comb += [
            socket.result.eq(ordered(result)),
            socket.ready.eq(alive & ~socket.key.ready & ~waiting & (~running | done)),
        ]
        return m

    def _hold(
        self, m: Module, slot: Signal, block: Signal, start: Signal, key_load: Signal, done: Signal
    ) -> Signal:
        """Start a cycle later, and only once the core has expanded the key that the block needs."""
        socket = self.socket
        waiting = Signal()
        expanding = Signal()
        expanded = Signal()
        expanded_slot = Signal()
        is_keyed = expanded & (expanded_slot == slot) if self._core.rtl.has("key_load") else 1
        with m.If(waiting & ~expanding):
            m.d.comb += [start.eq(is_keyed), key_load.eq(~start)]
        with m.If(socket.start):
            m.d.sync += block.eq(socket.block)
        with m.If(socket.start | start):
            m.d.sync += waiting.eq(socket.start)
        with m.If(key_load | done):
            m.d.sync += expanding.eq(key_load)
        with m.If(key_load | socket.rekey):
            m.d.sync += [expanded.eq(key_load), expanded_slot.eq(slot)]
        return waiting
