"""The mode logic: it runs a core's commands on any block cipher that fits the socket."""

from amaranth import Const, Module, Mux, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from cryptodse.gateware.logic import byte_mask, named
from cryptodse.interfaces.core import COMMAND, Operation
from cryptodse.primitives.aes import operations as ops
from cryptodse.primitives.aes.cipher_socket import SOCKET, SocketPort
from cryptodse.primitives.aes.mode_datapath import Datapath
from cryptodse.primitives.aes.operations import DECRYPT, ENCRYPT

_NEVER = Const(0)


def _both_ways(*modes: str) -> list[Operation]:
    return [table[mode] for mode in modes for table in (ENCRYPT, DECRYPT)]


class Modes(wiring.Component):
    """The control of every AES mode, as one state machine around a block cipher.

    A block enters the cipher in the cycle in which the one before leaves it.

    The streams run meanwhile, and so does GHASH. Only what `contents` needs is built.
    """

    cmd: stream.Interface
    i: stream.Interface
    o: stream.Interface
    cipher: SocketPort

    def __init__(self, contents: ops.Contents, *, ghash_digit_bits: int) -> None:
        self._built = contents.operations
        self._modes = contents.modes
        self._digit_bits = ghash_digit_bits
        self.ghash_ready = Signal()
        super().__init__(
            {
                "cmd": In(stream.Signature(COMMAND)),
                "i": In(stream.Signature(32)),
                "o": Out(stream.Signature(32)),
                "cipher": Out(SOCKET),
            }
        )

    def _has(self, *operations: Operation) -> bool:
        return any(operation in self._built for operation in operations)

    def _offered(self, *operations: Operation) -> Value:
        codes = [operation.code for operation in operations if operation in self._built]
        return self.cmd.payload.operation.matches(*codes) if codes else _NEVER

    def _running(self, *operations: Operation) -> Value:
        """Whether the command under way is one of these. Decoded once, as it is accepted."""
        built = tuple(dict.fromkeys(op for op in operations if op in self._built))
        if built and built not in self._flags:
            self._flags[built] = Signal(
                name=f"runs_{built[0].name}{len(self._flags)}".replace("-", "_")
            )
        return self._flags.get(built, _NEVER)

    def elaborate(self, platform: object) -> Module:
        self._m = m = Module()
        self._flags: dict[tuple[Operation, ...], Signal] = {}
        self._path = path = Datapath(m, self.cipher, self._modes, self._digit_bits)
        self._first = Signal(name="first")
        self._hashes_iv = Signal(name="hashes_iv") if path.ghash else _NEVER
        self._ghash_ready = self.ghash_ready if path.ghash else Const(1)
        if path.ghash:
            m.d.comb += self.ghash_ready.eq(path.ghash.ready)
        wiring.connect(m, wiring.flipped(self.i), path.reader.i)
        wiring.connect(m, path.writer.o, wiring.flipped(self.o))
        m.d.comb += [
            self.cipher.key.payload.eq(self.i.payload),
            self.cipher.slot.eq(self._running(ops.TWEAK)),
            self.cipher.decrypt.eq(self._running(*(DECRYPT[mode] for mode in ops.INVERSE_MODES))),
            path.pads.eq(self._running(ops.CMAC)),
            path.steals.eq(self._running(*_both_ways("xts"))),
            path.appends_one.eq(self._running(ops.GCM_IV)),
        ]
        with m.FSM():
            self._add_idle()
            self._add_key()
            self._add_iv()
            self._add_single_block()
            self._add_text()
            self._add_tag()
        with m.If(self.cmd.valid & self.cmd.ready):
            m.d.sync += [flag.eq(self._offered(*group)) for group, flag in self._flags.items()]
        path.connect()
        return m

    def _go(self, state: str, when: Value) -> None:
        if when is not _NEVER:
            with self._m.If(when):
                self._m.next = state

    def _add_idle(self) -> None:
        m, path, command = self._m, self._path, self.cmd.payload
        keys, checks = self._offered(ops.KEY, ops.TWEAK_KEY), self._offered(ops.CHECK)
        with m.State("idle"):
            m.d.comb += [
                self.cmd.ready.eq(self.cipher.ready & path.writer.free & self._ghash_ready),
                self.cipher.slot.eq(self._offered(ops.TWEAK_KEY)),
                self.cipher.key_words.eq(command.in_bytes[2:]),
                path.reader.length.eq(command.in_bytes),
                path.writer.length.eq(Mux(checks, command.in_bytes, command.out_bytes)),
            ]
            with m.If(self.cmd.valid & self.cmd.ready):
                m.d.comb += [
                    self.cipher.rekey.eq(keys),
                    path.reader.load.eq(~keys & ~checks),
                    path.writer.load.eq(1),
                    path.clear_held.eq(1),
                ]
                m.d.sync += self._first.eq(1)
                m.next = "text"
                self._go("key", keys)
                self._go("iv", self._offered(ops.IV, ops.CCM_IV, ops.GCM_IV))
                self._go("encrypt_one", self._offered(ops.TWEAK, ops.CMAC))
                self._go("tag", self._offered(ops.TAG, ops.CHECK))
                with m.If(self._offered(ops.IV, ops.CCM_IV, ops.GCM_IV)):
                    m.d.sync += [path.mac.eq(0), path.is_gcm.eq(self._offered(ops.GCM_IV))]
                m.d.sync += path.held_lanes.eq(0xFFFF)
                if path.ghash:
                    self._begin_gcm_command()

    def _begin_gcm_command(self) -> None:
        m, path, size = self._m, self._path, self.cmd.payload.in_bytes
        assert path.ghash
        hashes_iv = self._offered(ops.GCM_IV) & (size != 12)
        m.d.sync += self._hashes_iv.eq(hashes_iv)
        with m.If(self._offered(ops.GCM_IV)):
            m.d.comb += path.ghash.clear.eq(1)
            m.d.sync += path.aad_bytes.eq(0)
        with m.If(self._offered(ops.AAD)):
            m.d.sync += path.aad_bytes.eq(size)
        with m.If(self._offered(ops.GCM_IV, *_both_ways("gcm"))):
            m.d.sync += path.text_bytes.eq(size)
        self._go("text", hashes_iv)
        self._go("lengths", self._offered(ops.TAG, ops.CHECK) & path.is_gcm)

    def _add_key(self) -> None:
        m, key = self._m, self.cipher.key
        with m.State("key"):
            m.d.comb += [key.valid.eq(self.i.valid), self.i.ready.eq(key.ready)]
            with m.If(self.cipher.ready):
                m.next = "idle"
                self._go("encrypt_one", self._running(ops.KEY) if self._path.ghash else _NEVER)

    def _add_iv(self) -> None:
        m, path = self._m, self._path
        if self._has(ops.IV, ops.CCM_IV, ops.GCM_IV):
            with m.State("iv"), m.If(path.reader.valid):
                m.d.comb += path.reader.take.eq(1)
                path.next_chain.select("text")
                m.next = "idle"
                self._go("encrypt_one", self._running(ops.CCM_IV, ops.GCM_IV))
        if path.ghash:
            with m.State("lengths"), m.If(path.ghash.ready):
                path.to_authenticate.select("lengths")
                m.d.comb += path.ghash.absorb.eq(1)
                m.next = "tag"
                self._go("hashed_iv", self._hashes_iv)
            with m.State("hashed_iv"), m.If(path.ghash.ready):
                path.next_chain.select("ghash")
                m.d.comb += [path.ghash.clear.eq(1), path.clear_held.eq(1)]
                m.d.sync += path.held_lanes.eq(0xFFFF)
                m.next = "encrypt_one"

    def _add_single_block(self) -> None:
        """GHASH's key, a tag's mask, XTS's first tweak, or CMAC's first subkey."""
        if not self._has(ops.GCM_IV, ops.CCM_IV, ops.TWEAK, ops.CMAC):
            return
        m, path = self._m, self._path
        masks, tweaks = self._running(ops.GCM_IV, ops.CCM_IV), self._running(ops.TWEAK)
        with m.State("encrypt_one"), m.If(path.reader.valid | ~tweaks):
            m.d.comb += [self.cipher.start.eq(1), path.reader.take.eq(tweaks)]
            path.cipher_input.select("zero")
            path.cipher_input.select("text", tweaks)
            path.cipher_input.select("chain", masks)
            path.next_chain.select("incremented", masks)
            m.next = "encrypted_one"
        with m.State("encrypted_one"), m.If(self.cipher.ready):
            path.next_chain.select("result", self._running(ops.TWEAK, ops.CMAC))
            with m.If(masks):
                m.d.sync += [path.spare.eq(path.output), path.text_bytes.eq(0)]
            if path.ghash:
                m.d.comb += path.ghash.set_key.eq(self._running(ops.KEY))
            m.next = "idle"
            self._go("subkey", self._running(ops.CMAC))
        if self._has(ops.CMAC):
            with m.State("subkey"):
                path.next_chain.select("subkey")
                m.next = "text"

    def _add_text(self) -> None:
        """The blocks of a message or of associated data, in every mode: a pipeline of three stages.

        The reader gathers a block and has it `offered`. The block `issues` into the cipher, and is
        `pending` while it is there. It `retires` into the writer, and for GCM into GHASH. One
        block may issue in the cycle in which another retires.

        These flags travel with the pending block:

        - `emits`: it gives output. Associated data does not, nor do CMAC's blocks before its last.
        - `stealing`: it is XTS's last whole block, and a partial one follows. Its output waits in
          `spare`, lends its tail to that partial block, and is then `stolen`: it is written last.

        Two modes stall the pipeline. A block `prepares` for a cycle if `chain` needs one more
        doubling first. CCM puts each block through the cipher again for its MAC (`by_cipher`), and
        nothing issues from `mac_due` until that pass has ended.
        """
        m, path, reader, running = self._m, self._path, self._path.reader, self._running
        cmac, xts = running(ops.CMAC), running(*_both_ways("xts"))
        only_hashes = running(ops.AAD, ops.GCM_IV)
        hashes = running(ops.AAD, ops.GCM_IV, *_both_ways(*ops.AEAD_MODES))
        by_cipher = hashes & ~path.is_gcm if self._has(ops.CCM_IV) else _NEVER
        pending = Signal()
        emits = Signal()
        stealing = Signal()
        stolen = Signal()
        prepared = Signal()  # `chain` has had the extra doubling that this block needs
        mac_due = Signal()
        mac_running = Signal()

        with m.State("text"):
            offered = named(m, "offered", reader.valid | cmac & self._first & reader.empty)
            room = (path.writer.free | ~emits) & self._ghash_ready
            retires = named(m, "retires", pending & self.cipher.ready & room)
            # A partial last block takes CMAC's second subkey; XTS undoes its last two in turn.
            second_subkey = cmac & reader.final & ~reader.lanes[-1]
            swaps = running(DECRYPT["xts"]) & reader.before_partial
            prepares = named(m, "prepares", offered & (second_subkey | swaps) & ~prepared)
            clear = ~pending | retires & ~by_cipher & ~stealing
            issues = offered & ~prepares & clear & self.cipher.ready & ~mac_due

            with m.If(prepares):
                m.d.sync += prepared.eq(1)
                path.next_chain.select("subkey", cmac)
                path.next_chain.select("doubled", running(DECRYPT["xts"]))
            with m.If(retires):
                m.d.sync += [pending.eq(0), stealing.eq(0)]
                self._retire(emits, stealing if xts is not _NEVER else _NEVER, stolen)
                if hashes is not _NEVER:
                    with m.If(by_cipher):
                        m.d.sync += [path.mac.eq(path.mac ^ path.authenticated), mac_due.eq(1)]
                    if path.ghash:
                        m.d.comb += path.ghash.absorb.eq(hashes & path.is_gcm)
            with m.If(issues):
                steals = xts & reader.before_partial
                m.d.comb += [reader.take.eq(1), self.cipher.start.eq(~only_hashes)]
                m.d.sync += [pending.eq(1), prepared.eq(0), self._first.eq(0), stealing.eq(steals)]
                m.d.sync += emits.eq(~only_hashes & ~steals & (reader.final | ~cmac))
                with m.If(hashes):
                    m.d.sync += path.held_lanes.eq(reader.lanes)
                self._issue(prepared)
            if by_cipher is not _NEVER:
                with m.If(mac_due):
                    path.cipher_input.select("mac")
                    m.d.comb += self.cipher.start.eq(1)
                    m.d.sync += [mac_due.eq(0), mac_running.eq(1)]
                with m.If(mac_running & self.cipher.ready):
                    m.d.sync += [path.mac.eq(self.cipher.result), mac_running.eq(0)]

            with m.If(reader.empty & ~(offered | pending | mac_due | mac_running)):
                m.next = "idle"
                self._go("stolen", stolen if xts is not _NEVER else _NEVER)
                self._go("lengths", self._hashes_iv)

        if xts is not _NEVER:
            with m.State("stolen"), m.If(path.writer.free):
                path.to_write.select("spare")
                m.d.sync += stolen.eq(0)
                m.next = "idle"

    def _issue(self, prepared: Value) -> None:
        path, running = self._path, self._running
        counts = _both_ways("ctr", *ops.AEAD_MODES)
        xts, cbc_decrypt = _both_ways("xts"), DECRYPT["cbc"]

        def when(flag: Value, condition: Value) -> Value:
            return _NEVER if flag is _NEVER else flag & condition

        path.cipher_input.select("text", running(*_both_ways("ecb", "cbc"), *xts, ops.CMAC))
        path.cipher_input.select("chain", running(*counts, *xts))
        path.cipher_input.select("chain", when(running(ENCRYPT["cbc"]), self._first))
        path.cipher_input.select("chain", when(running(ops.CMAC), path.reader.final))
        path.cipher_input.select("result", when(running(ENCRYPT["cbc"], ops.CMAC), ~self._first))
        path.next_held.select("text", running(*counts, ops.AAD, ops.GCM_IV))
        path.next_held.select("chain", running(cbc_decrypt, *xts))
        path.next_chain.select("text", running(cbc_decrypt))
        path.next_chain.select("incremented", running(*counts))
        path.next_chain.select("doubled", when(running(*xts), ~prepared))
        path.next_chain.select("halved", when(running(DECRYPT["xts"]), prepared))

    def _retire(self, emits: Value, stealing: Value, stolen: Signal) -> None:
        m, path, running = self._m, self._path, self._running
        path.to_write.select("output", emits)
        # GCM authenticates the ciphertext, and CCM the plaintext.
        path.to_authenticate.select("output", running(ENCRYPT["gcm"], DECRYPT["ccm"]))
        path.to_authenticate.select(
            "held", running(DECRYPT["gcm"], ENCRYPT["ccm"], ops.AAD, ops.GCM_IV)
        )
        with m.If(stealing):
            m.d.sync += [path.spare.eq(path.output), stolen.eq(1)]

    def _add_tag(self) -> None:
        """To check a tag, the writer gives the right one to a comparator instead of the stream."""
        if not self._has(ops.TAG):
            return
        m, path, right = self._m, self._path, self._path.writer.o
        differs = Signal()
        with m.State("tag"), m.If(self._ghash_ready):
            path.to_write.select("spare")
            path.to_write.select("ghash", path.is_gcm if path.ghash else _NEVER)
            path.to_write.select("mac", ~path.is_gcm if self._has(ops.CCM_IV) else _NEVER)
            m.d.sync += differs.eq(0)
            m.next = "idle"
            self._go("compare", self._running(ops.CHECK))
        with m.State("compare"):
            m.d.comb += [
                self.o.valid.eq(0),
                right.ready.eq(self.i.valid),
                self.i.ready.eq(right.valid),
            ]
            wrong_bits = (right.payload ^ self.i.payload) & byte_mask(path.writer.lanes)
            with m.If(right.valid & self.i.valid & wrong_bits.any()):
                m.d.sync += differs.eq(1)
            self._go("verdict", ~right.valid)
        with m.State("verdict"):
            m.d.comb += [self.o.valid.eq(1), self.o.payload.eq(differs)]
            self._go("idle", self.o.ready)
