"""The AES core: the mode logic with a cipher in its socket."""

from collections.abc import Callable
from typing import Any

from amaranth import Module, ResetInserter
from amaranth.lib import wiring

from cryptodse.gateware.logic import named
from cryptodse.interfaces.core import Core
from cryptodse.primitives.aes.modes import Modes
from cryptodse.primitives.aes.operations import WIPE, Contents


class AesCore(Core):
    """The mode logic around a block cipher.

    `cipher` has a `socket`, and takes at most `block_cycles` a block and `key_cycles` a key.

    No command reads a key back. A wipe resets everything, and the cipher then erases its keys.
    """

    def __init__(
        self,
        contents: Contents,
        cipher: Callable[[], Any],
        *,
        block_cycles: int,
        key_cycles: int,
        ghash_digit_bits: int,
    ) -> None:
        self._contents = contents
        self._cipher = cipher
        self._digit_bits = ghash_digit_bits
        hashing = 1 + 128 // ghash_digit_bits if "gcm" in contents.modes else 0
        # Up to three blocks are inside, and each may need the cipher twice, or GHASH.
        super().__init__(latency=key_cycles + 5 * block_cycles + 4 * hashing)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        contents = self._contents
        modes = Modes(contents, ghash_digit_bits=self._digit_bits)
        cipher = self._cipher()
        is_wipe = self.cmd.payload.operation == WIPE.code
        wipes = named(m, "wipes", self.cmd.valid & self.cmd.ready & is_wipe)
        m.submodules.modes = ResetInserter(wipes)(modes)
        m.submodules.cipher = ResetInserter(wipes)(cipher)
        wiring.connect(m, modes.cipher, cipher.socket)
        self.computing = [cipher.socket.start]
        self.resting = [cipher.socket.ready]
        if "gcm" in contents.modes:
            self.resting.append(modes.ghash_ready)
        for port in ("cmd", "i", "o"):
            wiring.connect(m, wiring.flipped(getattr(self, port)), getattr(modes, port))
        return m
