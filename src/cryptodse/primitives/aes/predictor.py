"""What each command of the AES core must give, according to PyCryptodome."""

from cryptodse.interfaces.core import Command
from cryptodse.kinds.keyed.request import KeyedRequest
from cryptodse.primitives.aes import operations as ops
from cryptodse.primitives.aes.any_cipher import AnyCipher, xor
from cryptodse.primitives.aes.operations import AEAD_MODES, BLOCK
from cryptodse.primitives.aes.reference import aead, cipher

AUTHENTIC, FORGED = bytes(4), (1).to_bytes(4, "little")


class Predictor:
    """Follows the core's key and chaining values, to say what each command must give."""

    def __init__(self, own: AnyCipher | None) -> None:
        self._own = own
        self._key = self._tweak_key = self._iv = self._plaintext = b""
        self._aad: list[bytes] = []
        self._is_gcm = False

    def output(self, command: Command) -> bytes:
        operation, data = command.operation, command.data
        if operation == ops.KEY:
            self._key = data
        elif operation == ops.TWEAK_KEY:
            self._tweak_key = data
        elif operation in ops.BEGIN.values():
            self._iv, self._aad, self._plaintext = data, [], b""
            self._is_gcm = operation == ops.GCM_IV
        elif operation == ops.AAD:
            self._aad.append(data)
        elif operation == ops.TAG:
            return self._tag()[: command.out_bytes]
        elif operation == ops.CHECK:
            return AUTHENTIC if self._tag().startswith(data) else FORGED
        else:
            return self._text(command)[: command.out_bytes]
        return b""

    def _text(self, command: Command) -> bytes:
        mode, _, direction = command.operation.name.partition("-")
        decrypt, data = direction == "decrypt", command.data
        if mode not in AEAD_MODES:
            key = self._key + self._tweak_key if mode == "xts" else self._key
            return cipher(mode, key, self._iv, data, decrypt=decrypt, own=self._own)
        if mode == "gcm":
            output = self._gcm(data)[:-BLOCK]
        else:
            output = self._ccm_stream(bytes(BLOCK) + data)[BLOCK:]
        self._plaintext = output if decrypt else data
        return output

    def _gcm(self, plaintext: bytes) -> bytes:
        aad = b"".join(self._aad)
        request = KeyedRequest(plaintext, key=self._key, iv=self._iv, aad=aad, tag_bytes=BLOCK)
        return aead("gcm", request, self._own) or b""

    def _ccm_stream(self, data: bytes) -> bytes:
        return cipher("ctr", self._key, self._iv, data, decrypt=False, own=self._own)

    def _tag(self) -> bytes:
        if self._is_gcm:
            return self._gcm(self._plaintext)[-BLOCK:]
        padded = b"".join(
            part + bytes(-len(part) % BLOCK) for part in (*self._aad, self._plaintext)
        )
        mac = cipher("cbc", self._key, bytes(BLOCK), padded, decrypt=False, own=self._own)[-BLOCK:]
        return xor(mac, self._ccm_stream(bytes(BLOCK)))
