"""What the conditioners make of raw samples, as the reference."""

import hashlib
import itertools
from collections.abc import Iterator

from cryptodse.kinds.random.health import WINDOW

HASH, AUTOMATON = CONDITIONERS = ("sha-256", "automaton")
# The cells that follow rule 150, and not 90. With these, the automaton passes through every state
# but zero.
RULE_150_CELLS = 0xA6CE_CC1B
FIRST_STATE = 1
_CELLS = (1 << 32) - 1


def packed(samples: bytes) -> bytes:
    """Eight to a byte, the first in bit 0."""
    import numpy  # late, since every command imports this module

    return numpy.packbits(numpy.frombuffer(samples, numpy.uint8), bitorder="little").tobytes()


def unpacked(data: bytes) -> bytes:
    import numpy

    return numpy.unpackbits(numpy.frombuffer(data, numpy.uint8), bitorder="little").tobytes()


def next_state(cells: int, sample: int) -> int:
    return (cells << 1 ^ cells >> 1 ^ cells & RULE_150_CELLS ^ sample) & _CELLS


class Conditioned:
    """A source's output from its start on, with no health test. `taken` has its samples so far."""

    def __init__(self, conditioner: str, samples: Iterator[int]) -> None:
        self._conditioner, self._samples = conditioner, samples
        self.taken = bytearray()
        self._cells = FIRST_STATE
        self.restart()

    def restart(self) -> None:
        """The start-up test's window is in no output, but it stirs the automaton."""
        self.taken.clear()
        self._cells = FIRST_STATE
        for sample in self._take(WINDOW):
            self._cells = next_state(self._cells, sample)

    def read(self, size: int) -> bytes:
        """The rest of the last word or digest is dropped."""
        output = bytearray()
        while len(output) < size:
            if self._conditioner == HASH:
                output += hashlib.sha256(packed(self._take(WINDOW))).digest()
            else:
                self._cells = next_state(self._cells, *self._take(1))
                output += self._cells.to_bytes(4, "little")
        return bytes(output[:size])

    def raw(self, size: int) -> bytes:
        return packed(self._take(32 * -(-size // 4)))[:size]

    def _take(self, count: int) -> bytes:
        samples = bytes(itertools.islice(self._samples, count))
        self.taken += samples
        return samples
