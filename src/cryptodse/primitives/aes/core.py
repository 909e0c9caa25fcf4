"""The AES core: the mode logic with our cipher in its socket."""

from amaranth import Module, ResetInserter
from amaranth.lib import wiring

from cryptodse.interfaces.core import Core
from cryptodse.primitives.aes.cipher import AesCipher
from cryptodse.primitives.aes.modes import Modes
from cryptodse.primitives.aes.operations import WIPE, Contents
from cryptodse.primitives.logic import named

_KEY_CYCLES = 60


class AesCore(Core):
    """A block takes one cycle plus 128 / `datapath_bits` for each round; CCM takes two blocks.

    No command reads a key back. A wipe resets everything, and the cipher then erases its keys.
    """

    def __init__(
        self, contents: Contents, *, datapath_bits: int, sbox: str, ghash_digit_bits: int
    ) -> None:
        self._contents = contents
        self._datapath_bits = datapath_bits
        self._sbox = sbox
        self._digit_bits = ghash_digit_bits
        block = 2 + (6 + contents.key_sizes[-1] // 4) * 128 // datapath_bits
        hashing = 1 + 128 // ghash_digit_bits if "gcm" in contents.modes else 0
        # Up to three blocks are inside, and each may need the cipher twice, or GHASH.
        super().__init__(latency=_KEY_CYCLES + 5 * block + 4 * hashing)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        contents = self._contents
        modes = Modes(contents, ghash_digit_bits=self._digit_bits)
        cipher = AesCipher(
            key_words=[size // 4 for size in contents.key_sizes],
            slots=2 if "xts" in contents.modes else 1,
            decrypts=contents.decrypts,
            datapath_bits=self._datapath_bits,
            sbox=self._sbox,
        )
        is_wipe = self.cmd.payload.operation == WIPE.code
        wipes = named(m, "wipes", self.cmd.valid & self.cmd.ready & is_wipe)
        m.submodules.modes = ResetInserter(wipes)(modes)
        m.submodules.cipher = ResetInserter(wipes)(cipher)
        wiring.connect(m, modes.cipher, cipher.socket)
        self.computing = [cipher.socket.start]
        self.resting = [cipher.socket.ready, *[modes.ghash_ready] * ("gcm" in contents.modes)]
        for port in ("cmd", "i", "o"):
            wiring.connect(m, wiring.flipped(getattr(self, port)), getattr(modes, port))
        return m
