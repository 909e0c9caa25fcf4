"""One of OpenSSL's contexts for ECB, CBC, CTR, XTS or ChaCha20, as operations.

Each update is a whole message to the C API. The chaining, the padding and the framing of a TLS
record happen here, and cost no cycles.
"""

import secrets

from cryptodse.interfaces.workload import MAX_PAYLOAD
from cryptodse.kinds.keyed.algorithm import Keyed
from cryptodse.kinds.keyed.rules import COUNTED_BLOCK, COUNTER_END
from cryptodse.openssl.chips import Chips
from cryptodse.openssl.keyed import KeyedContext, Output
from cryptodse.openssl.wire import RefusedError, number
from cryptodse.trace.operations import Operation
from cryptodse.trace.planner import Inputs

_BLOCK = 16
_SSL_3, _TLS_1_0 = 0x300, 0x301  # whose records have no IV of their own


class Cipher(KeyedContext):
    """`_pending` is input that is short of a block or, in a stream, the used part of one."""

    def __init__(self, chips: Chips, algorithm: Keyed) -> None:
        super().__init__(chips, algorithm)
        self._mode = algorithm.name.rpartition("-")[2]
        self._first_iv = self._iv = bytes(algorithm.rules.usual_iv_bytes)
        self._pending, self._pads = b"", True
        self._tls_version = self._mac_bytes = 0

    @property
    def _has_blocks(self) -> bool:
        return self._mode in ("ecb", "cbc")

    def start(self, encrypts: bool, secret: bytes, iv: bytes) -> None:
        super().start(encrypts, secret, iv)
        self._pending = b""
        if iv and self._mode != "ecb":
            self._first_iv = self._iv = iv
        elif self._mode == "cbc":
            self._iv = self._first_iv

    def set(self, parameters: dict[str, bytes]) -> None:
        numbers = {name: number(value) for name, value in parameters.items()}
        self._pads = bool(numbers.get("padding", self._pads))
        self._tls_version = numbers.get("tls-version", self._tls_version)
        self._mac_bytes = numbers.get("tls-mac-size", self._mac_bytes)

    def get(self, name: str, room: int) -> bytes:
        if name != "updated-iv":
            raise RefusedError(f"{self._algorithm.name} has no {name}")
        is_begun = self._pending and not self._has_blocks
        return self._advanced(1) if is_begun else self._iv

    def update(self, data: bytes | None, *, has_output: bool) -> Output:
        if not self._has_blocks:
            return self.crypt(data, has_output=has_output)
        if self._tls_version:
            return self._tls_record(data or b"")
        text = self._pending + (data or b"")
        kept = len(text) % _BLOCK
        if text and not kept and self._pads and not self._encrypts:
            kept = _BLOCK  # it may be the padding
        whole, self._pending = text[: len(text) - kept], text[len(text) - kept :]
        return self.crypt(whole, has_output=True)

    def crypt(self, data: bytes | None, *, has_output: bool) -> Output:
        if not data:
            return Output.of(b"")
        rules = self._algorithm.rules
        if len(data) % rules.multiple_bytes or len(data) < rules.min_bytes:
            raise RefusedError(f"{self._algorithm.name} cannot take {len(data)} bytes")
        if self._mode == "xts":
            return Output.of(self._perform(data))
        if not self._has_blocks:
            return Output.of(self._stream(data))
        pieces = (data[start : start + MAX_PAYLOAD] for start in range(0, len(data), MAX_PAYLOAD))
        return Output.of(b"".join(map(self._blocks, pieces)))

    def finish(self) -> Output:
        if not self._has_blocks:
            return Output.of(b"")
        last, self._pending = self._pending, b""
        if self._pads and self._encrypts:
            count = _BLOCK - len(last)
            last += bytes([count]) * count
        text = self.crypt(last, has_output=True).written
        if self._encrypts or not self._pads:
            return Output.of(text)
        count = text[-1] if text else 0
        if not 0 < count <= _BLOCK or not text.endswith(bytes([count]) * count):
            raise RefusedError("the padding is wrong")
        return Output.of(text[:-count])

    def _perform(self, text: bytes) -> bytes:
        verb = "encrypt" if self._encrypts else "decrypt"
        operation = Operation(verb, self._algorithm, key=self._loaded(), bytes=len(text))
        return self._chips.perform(operation, Inputs(text, iv=self._iv))

    def _blocks(self, text: bytes) -> bytes:
        output = self._perform(text)
        if self._mode == "cbc":
            self._iv = (output if self._encrypts else text)[-_BLOCK:]
        return output

    def _stream(self, data: bytes) -> bytes:
        """A block that was begun is begun again."""
        is_chacha = self._algorithm.rules.short_counter
        block = COUNTED_BLOCK if is_chacha else _BLOCK
        used, text, output = len(self._pending), self._pending + data, b""
        while len(output) < len(text):
            blocks_left = (
                COUNTER_END - int.from_bytes(self._iv[:4], "little") if is_chacha else COUNTER_END
            )
            piece = self._perform(text[len(output) :][: min(MAX_PAYLOAD, block * blocks_left)])
            self._iv, output = self._advanced(len(piece) // block), output + piece
        self._pending = bytes(len(text) % block)
        return output[used:]

    def _advanced(self, blocks: int) -> bytes:
        """OpenSSL's ChaCha20 carries into the nonce's first word."""
        if not self._algorithm.rules.short_counter:
            return ((int.from_bytes(self._iv) + blocks) % (1 << 128)).to_bytes(_BLOCK)
        count = (int.from_bytes(self._iv[:8], "little") + blocks) % (1 << 64)
        return count.to_bytes(8, "little") + self._iv[8:]

    def _tls_record(self, record: bytes) -> Output:
        if self._encrypts:
            count = _BLOCK - len(record) % _BLOCK
            return self.crypt(record + bytes([count - 1]) * count, has_output=True)
        text = self.crypt(record, has_output=True).written
        body = text if self._tls_version in (_SSL_3, _TLS_1_0) else text[_BLOCK:]
        count = body[-1] + 1 if body else 1
        is_padded = count + self._mac_bytes <= len(body) and body.endswith(
            bytes([count - 1]) * count
        )
        if not is_padded and not 0 < self._mac_bytes < len(body):
            raise RefusedError("the record's padding is wrong")
        if not is_padded:  # it must fail as a wrong MAC does
            return Output(text, len(body) - self._mac_bytes, secrets.token_bytes(self._mac_bytes))
        if self._mac_bytes:  # OpenSSL checks it in constant time, with a hash of its own
            self._chips.count_on_host(
                "HMAC of a record that is MACed before it is encrypted", len(body)
            )
        size = len(body) - count - self._mac_bytes
        return Output(text, size, body[size : size + self._mac_bytes])
