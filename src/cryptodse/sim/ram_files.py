"""The files from which the bench loads its RAM."""

from array import array


def swap_words(data: bytes) -> bytes:
    """Between memory's byte order and that of the RAM model's files."""
    words = array("I", data + bytes(-len(data) % 4))
    words.byteswap()
    return words.tobytes()
