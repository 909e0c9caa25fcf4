"""The modes over a block cipher that PyCryptodome does not have, from SP 800-38A to D."""

from collections.abc import Callable
from dataclasses import dataclass

from cryptodse.kinds.keyed.request import KeyedRequest

BlockFunction = Callable[[bytes, bytes], bytes]


def xor(a: bytes, b: bytes) -> bytes:
    return (int.from_bytes(a, "big") ^ int.from_bytes(b, "big")).to_bytes(len(a), "big")


def ghash_product(a: int, b: int) -> int:
    product = 0
    for bit in reversed(range(128)):
        product ^= b * (a >> bit & 1)
        b = b >> 1 ^ (0xE1 << 120) * (b & 1)
    return product


def _blocks(data: bytes) -> list[bytes]:
    return [data[start : start + 16] for start in range(0, len(data), 16)]


def _padded(data: bytes) -> bytes:
    return data + bytes(-len(data) % 16)


@dataclass(frozen=True)
class AnyCipher:
    """Each function takes a key and a block of 16 bytes."""

    encrypt: BlockFunction
    decrypt: BlockFunction | None = None

    def cipher(self, mode: str, key: bytes, iv: bytes, data: bytes, *, decrypt: bool) -> bytes:
        if mode == "ctr":
            return self._count(key, iv, data, bits=128)
        if mode == "cmac":
            return self._cmac(key, data)
        function = self.decrypt if decrypt else self.encrypt
        assert function
        output, chain = [], iv
        for block in _blocks(data):
            if mode == "ecb":
                output.append(function(key, block))
            elif decrypt:
                output.append(xor(function(key, block), chain))
                chain = block
            else:
                output.append(chain := function(key, xor(block, chain)))
        return b"".join(output)

    def aead(self, mode: str, request: KeyedRequest) -> bytes | None:
        key, size = request.key or b"", request.tag_bytes or 0
        text = request.data[:-size] if request.decrypt else request.data
        output, tag = (self._gcm if mode == "gcm" else self._ccm)(key, request, text)
        if not request.decrypt:
            return output + tag[:size]
        return output if request.data.endswith(tag[:size]) else None

    def _count(self, key: bytes, first: bytes, data: bytes, *, bits: int, skip: int = 0) -> bytes:
        high, low = divmod(int.from_bytes(first), 1 << bits)
        counters = (
            high << bits | (low + skip + n) % (1 << bits) for n in range(-(-len(data) // 16))
        )
        stream = b"".join(self.encrypt(key, counter.to_bytes(16)) for counter in counters)
        return xor(data, stream[: len(data)])

    def _chained(self, key: bytes, data: bytes) -> bytes:
        return self.cipher("cbc", key, bytes(16), data, decrypt=False)[-16:]

    def _cmac(self, key: bytes, data: bytes) -> bytes:
        is_whole = bool(data) and len(data) % 16 == 0
        subkey = int.from_bytes(self.encrypt(key, bytes(16)))
        for _ in range(1 if is_whole else 2):
            subkey = subkey << 1 ^ (1 << 128 | 0x87) * (subkey >> 127)
        data = data if is_whole else _padded(data + b"\x80")
        return self._chained(key, data[:-16] + xor(data[-16:], subkey.to_bytes(16)))

    def _gcm(self, key: bytes, request: KeyedRequest, text: bytes) -> tuple[bytes, bytes]:
        factor, iv = int.from_bytes(self.encrypt(key, bytes(16))), request.iv or b""

        def ghash(*parts: bytes) -> bytes:
            total, lengths = 0, b"".join((8 * len(part)).to_bytes(8) for part in parts)
            for block in _blocks(b"".join(map(_padded, parts)) + lengths):
                total = ghash_product(total ^ int.from_bytes(block), factor)
            return total.to_bytes(16)

        first = iv + (1).to_bytes(4) if len(iv) == 12 else ghash(b"", iv)
        output = self._count(key, first, text, bits=32, skip=1)
        hashed = ghash(request.aad or b"", text if request.decrypt else output)
        return output, xor(hashed, self.encrypt(key, first))

    def _ccm(self, key: bytes, request: KeyedRequest, text: bytes) -> tuple[bytes, bytes]:
        nonce, aad = request.iv or b"", request.aad or b""
        width = 15 - len(nonce)
        first = bytes([width - 1]) + nonce + bytes(width)
        output = self._count(key, first, text, bits=128, skip=1)
        flags = (64 if aad else 0) + 4 * ((request.tag_bytes or 0) - 2) + width - 1
        length = len(aad).to_bytes(2) if len(aad) < 0xFF00 else b"\xff\xfe" + len(aad).to_bytes(4)
        header = bytes([flags]) + nonce + len(text).to_bytes(width) + _padded(aad and length + aad)
        mac = self._chained(key, header + _padded(output if request.decrypt else text))
        return output, xor(mac, self.encrypt(key, first))
