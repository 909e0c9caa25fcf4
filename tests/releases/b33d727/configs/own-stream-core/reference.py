import zlib


def crc32(message: bytes) -> bytes:
    return zlib.crc32(message).to_bytes(4, "little")
