"""The commands of the AES core, and what a set of algorithms needs of it."""

from collections.abc import Collection
from dataclasses import dataclass

from cryptodse.interfaces.core import Operation

BLOCK = 16


def _text(name: str, code: int) -> Operation:
    """Two blocks may go in ahead, which overlaps transfer with work and lets XTS steal."""
    return Operation(name=name, code=code, window=2 * BLOCK, step=BLOCK)


KEY = Operation(name="key", code=0)
TWEAK_KEY = Operation(name="tweak-key", code=1)
WIPE = Operation(name="wipe", code=2)
IV = Operation(name="iv", code=4)
TWEAK = Operation(name="tweak", code=5)
GCM_IV = Operation(name="gcm-iv", code=6)
CCM_IV = Operation(name="ccm-iv", code=7)
AAD = Operation(name="aad", code=8)
TAG = Operation(name="tag", code=9)
CHECK = Operation(name="check", code=10)
CMAC = Operation(name="cmac", code=11)
CTR = _text("ctr", 12)
_TWO_WAY = ("ecb", "cbc", "xts", "gcm", "ccm")
ENCRYPT = {mode: _text(f"{mode}-encrypt", 16 + 2 * n) for n, mode in enumerate(_TWO_WAY)}
DECRYPT = {mode: _text(f"{mode}-decrypt", 17 + 2 * n) for n, mode in enumerate(_TWO_WAY)}
ENCRYPT |= {"ctr": CTR, "cmac": CMAC}
DECRYPT |= {"ctr": CTR}

BEGIN = {"cbc": IV, "ctr": IV, "xts": TWEAK, "gcm": GCM_IV, "ccm": CCM_IV}
AEAD_MODES = ("gcm", "ccm")
INVERSE_MODES = ("ecb", "cbc", "xts")  # those that decrypt with the inverse cipher


@dataclass(frozen=True)
class Contents:
    """Every mode works with every key size, as they cost nothing to combine."""

    key_sizes: tuple[int, ...]
    modes: tuple[str, ...]
    decrypts: bool

    @staticmethod
    def of(algorithms: Collection[str], *, encrypt_only: bool) -> "Contents":
        parts = [name.rsplit("-", 2) for name in algorithms]
        modes = tuple(dict.fromkeys(mode for _, _, mode in parts))
        decrypts = not encrypt_only and any(mode in INVERSE_MODES for mode in modes)
        return Contents(tuple(sorted({int(bits) // 8 for _, bits, _ in parts})), modes, decrypts)

    @property
    def key_slots(self) -> int:
        return 2 if "xts" in self.modes else 1

    def can_decrypt(self, mode: str) -> bool:
        return mode in DECRYPT and (self.decrypts or mode not in INVERSE_MODES)

    def operations_of(self, mode: str) -> list[Operation]:
        operations = []
        if mode == "xts":
            operations.append(TWEAK_KEY)
        if mode in BEGIN:
            operations.append(BEGIN[mode])
        operations.append(ENCRYPT[mode])
        if self.can_decrypt(mode):
            operations.append(DECRYPT[mode])
        if mode in AEAD_MODES:
            operations += [AAD, TAG, CHECK]
        return operations

    @property
    def operations(self) -> tuple[Operation, ...]:
        own = [operation for mode in self.modes for operation in self.operations_of(mode)]
        return tuple(dict.fromkeys([KEY, WIPE, *own]))
