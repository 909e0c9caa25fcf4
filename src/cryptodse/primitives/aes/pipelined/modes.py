"""The commands of CTR and GCM, on a key stream that is always ready."""

from amaranth import Cat, Const, Module, Mux, ResetInserter, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from cryptodse.gateware.beats import BeatCounter
from cryptodse.gateware.logic import byte_mask, named
from cryptodse.interfaces.core import COMMAND, LENGTH_BITS, OPERATION_BITS, Operation
from cryptodse.primitives.aes import operations as ops
from cryptodse.primitives.aes.ghash import polynomial
from cryptodse.primitives.aes.operations import Contents
from cryptodse.primitives.aes.pipelined.counter_stream import CounterStream, big_endian
from cryptodse.primitives.aes.pipelined.keys import RoundKeys
from cryptodse.primitives.aes.pipelined.multiplier import field_product

_USUAL_IV_BYTES = 12


class _Ghash(wiring.Component):
    """GHASH with its key and the tag's mask. `total` has a block two cycles after `absorb`."""

    set_key: Signal
    set_mask: Signal
    encrypted: Signal
    clear: Signal
    absorb: Signal
    block: Signal
    total: Signal
    tag: Signal

    def __init__(self) -> None:
        strobes = dict.fromkeys(("set_key", "set_mask", "clear", "absorb"), In(1))
        blocks = {"encrypted": In(128), "block": In(128), "total": Out(128), "tag": Out(128)}
        super().__init__(strobes | blocks)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        key, mask, block, total = Signal(128), Signal(128), Signal(128), Signal(128)
        has_block = Signal()
        product = field_product(m, total ^ block, key)
        m.d.comb += [self.total.eq(polynomial(total)), self.tag.eq(self.total ^ mask)]
        m.d.sync += has_block.eq(self.absorb)
        with m.If(self.absorb):
            m.d.sync += block.eq(polynomial(self.block))
        with m.If(self.clear):
            m.d.sync += total.eq(0)
        with m.Elif(has_block):
            m.d.sync += total.eq(product)
        with m.If(self.set_key):
            m.d.sync += key.eq(polynomial(self.encrypted))
        with m.If(self.set_mask):
            m.d.sync += mask.eq(self.encrypted)
        return m


class StreamModes(wiring.Component):
    """The iterative core's commands for CTR and GCM, at a beat a cycle.

    | Command | States after `begin` |
    |---|---|
    | key | `expand`, then for GCM `first`, which takes the hash key |
    | CTR's IV | `iv` |
    | GCM's IV of 12 bytes | `iv`, then `first`, which takes the tag's mask |
    | any other IV of GCM's | `stream`, `lengths`, `hash`, `hashed`, `first` |
    | associated data, text | `stream` |
    | tag | `lengths`, `hash`, `hashed` |
    | check | the same, then `verdict` |

    A key or a wipe first resets all that holds secrets. `o` is written without a wait, so its
    `valid` depends on its `ready`: a queue must follow.
    """

    cmd: stream.Interface
    i: stream.Interface
    o: stream.Interface

    def __init__(self, contents: Contents, sbox: str) -> None:
        self._contents = contents
        self._keys = RoundKeys(contents.key_sizes, sbox)
        self._cipher = CounterStream(contents.key_sizes, sbox)
        self.computing = [self._cipher.advances, self._keys.is_busy]
        self._operation = Signal(OPERATION_BITS, name="operation")
        blocks = stream.Signature(128)
        super().__init__({"cmd": In(stream.Signature(COMMAND)), "i": In(blocks), "o": Out(blocks)})

    def _runs(self, *operations: Operation) -> Value:
        codes = [each.code for each in operations if each in self._contents.operations]
        return self._operation.matches(*codes) if codes else Const(0)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        runs, keys, cipher, i, o = self._runs, self._keys, self._cipher, self.i, self.o
        sizes, has_gcm = self._contents.key_sizes, "gcm" in self._contents.modes
        encrypt, decrypt = ops.ENCRYPT["gcm"], ops.DECRYPT["gcm"]
        erases = Signal()
        m.submodules.beats = beats = BeatCounter(128)
        m.submodules.keys = ResetInserter(erases)(keys)
        m.submodules.cipher = ResetInserter(erases)(cipher)
        ghash = _Ghash()
        if has_gcm:
            m.submodules.ghash = ResetInserter(erases)(ghash)
        else:
            ghash._MustUse__silence = True  # pyright: ignore  # its ports stay unconnected

        in_bytes = Signal(LENGTH_BITS)
        aad_bytes, text_bytes = Signal(LENGTH_BITS), Signal(LENGTH_BITS)
        lengths = Cat(
            big_endian(Cat(Const(0, 3), n, Const(0, 36))) for n in (aad_bytes, text_bytes)
        )
        lanes, is_forged = named(m, "lanes", byte_mask(beats.lanes)), Signal()
        crypted = named(m, "crypted", i.payload ^ cipher.o.payload)
        m.d.comb += [
            beats.load.eq(self.cmd.valid & self.cmd.ready),
            beats.length.eq(self.cmd.payload.in_bytes),
            beats.step.eq(i.valid & i.ready),
            keys.i.valid.eq(i.valid),
            keys.i.payload.eq(i.payload),
            cipher.size.eq(keys.size),
            Cat(cipher.keys).eq(Cat(keys.keys)),
            ghash.encrypted.eq(cipher.o.payload),
            ghash.block.eq(Mux(runs(encrypt), crypted, i.payload) & lanes),
            o.payload.eq(crypted & lanes),
        ]

        with m.FSM():
            with m.State("idle"):
                m.d.comb += self.cmd.ready.eq(1)
                with m.If(self.cmd.valid):
                    m.d.sync += [
                        self._operation.eq(self.cmd.payload.operation),
                        in_bytes.eq(self.cmd.payload.in_bytes),
                    ]
                    m.next = "begin"

            with m.State("begin"):
                m.next = "stream"
                with m.If(runs(ops.WIPE, ops.KEY)):
                    m.d.comb += erases.eq(1)
                    m.d.sync += [aad_bytes.eq(0), text_bytes.eq(0), keys.size.eq(0)]
                    m.next = "idle"
                with m.If(runs(ops.KEY)):
                    for place, size in enumerate(sizes):
                        with m.If(in_bytes[3:6] == size // 8):
                            m.d.sync += keys.size.eq(place)
                    m.next = "start"
                with m.If(runs(ops.AAD)):
                    m.d.sync += aad_bytes.eq(in_bytes)
                with m.If(runs(encrypt, decrypt, ops.GCM_IV)):
                    m.d.sync += text_bytes.eq(in_bytes)
                with m.If(runs(ops.IV, ops.GCM_IV)):
                    m.d.comb += ghash.clear.eq(1)
                    m.d.sync += [aad_bytes.eq(0), cipher.wraps_early.eq(runs(ops.GCM_IV))]
                    with m.If(runs(ops.IV) | (in_bytes == _USUAL_IV_BYTES)):
                        m.next = "iv"
                with m.If(runs(ops.TAG, ops.CHECK)):
                    m.next = "lengths"

            with m.State("start"):
                m.d.comb += keys.start.eq(1)
                m.next = "expand"

            with m.State("expand"):
                m.d.comb += i.ready.eq(keys.i.ready)
                with m.If(~keys.is_busy):
                    m.d.comb += cipher.start.eq(has_gcm)  # from the block of zeros
                    m.next = "first" if has_gcm else "idle"

            with m.State("iv"):
                count_of_one = Cat(i.payload[:96], Const(1 << 24, 32))
                m.d.comb += [
                    i.ready.eq(1),
                    cipher.start.eq(i.valid),
                    cipher.first.eq(Mux(runs(ops.GCM_IV), count_of_one, i.payload)),
                ]
                with m.If(i.valid & runs(ops.GCM_IV)):
                    m.next = "first"
                with m.Elif(i.valid):
                    m.next = "idle"

            with m.State("first"):
                m.d.comb += [
                    cipher.o.ready.eq(1),
                    ghash.set_key.eq(runs(ops.KEY)),
                    ghash.set_mask.eq(runs(ops.GCM_IV)),
                    ghash.clear.eq(1),
                ]
                m.d.sync += text_bytes.eq(0)
                with m.If(cipher.o.valid):
                    m.next = "idle"

            with m.State("stream"):
                crypts = named(m, "crypts", runs(ops.CTR, encrypt, decrypt))
                m.d.comb += [
                    i.ready.eq(~beats.empty & (~crypts | cipher.o.valid & o.ready)),
                    cipher.o.ready.eq(beats.step & crypts),
                    o.valid.eq(beats.step & crypts),
                    ghash.absorb.eq(beats.step & ~runs(ops.CTR)),
                ]
                with m.If(beats.empty & runs(ops.GCM_IV)):
                    m.next = "lengths"
                with m.Elif(beats.empty):
                    m.next = "idle"

            with m.State("lengths"):
                m.d.comb += [ghash.block.eq(lengths), ghash.absorb.eq(1)]
                m.next = "hash"

            with m.State("hash"):
                m.next = "hashed"

            with m.State("hashed"):
                with m.If(runs(ops.GCM_IV)):
                    m.d.comb += [cipher.start.eq(1), cipher.first.eq(ghash.total)]
                    m.next = "first"
                with m.Elif(runs(ops.CHECK)):
                    m.d.comb += i.ready.eq(1)
                    m.d.sync += is_forged.eq(((i.payload ^ ghash.tag) & lanes).any())
                    with m.If(i.valid):
                        m.next = "verdict"
                with m.Else():
                    m.d.comb += [o.valid.eq(1), o.payload.eq(ghash.tag)]
                    with m.If(o.ready):
                        m.next = "idle"

            with m.State("verdict"):
                m.d.comb += [o.valid.eq(1), o.payload.eq(is_forged)]
                with m.If(o.ready):
                    m.next = "idle"
        return m
