"""The samples that `rtl/cdse_noise_model.v` gives in a simulation. They have no entropy.

Four oscillators each have a phase of 15 bits. Between two samples a phase moves by its own step,
plus a jitter of up to half a period from a seeded xorshift. A sample is the XOR of their levels.
"""

import itertools
from collections.abc import Iterator

from cryptodse.interfaces.system import ENTROPY

_SEED = 0x9E37_79B9_7F4A_7C15
_STEPS = 0x0D2B_16A1_2317_3B59
_JITTER, _PHASES, _LEVELS = 0x3FFF_3FFF_3FFF_3FFF, 0x7FFF_7FFF_7FFF_7FFF, 0x4000_4000_4000_4000
_LOCKED = (1, 1, 0, 1, 0, 0, 0, 1, 1, 1, 0, 0, 1)  # as rings that follow an injected clock
_WORD = (1 << 64) - 1


def samples(fault: str = str(ENTROPY.default)) -> Iterator[int]:
    """`fault` is a value of `system.entropy`."""
    if fault == "stuck":
        return itertools.repeat(0)
    if fault == "periodic":
        return itertools.cycle(_LOCKED)
    if fault == "biased":  # seven in eight are ones
        return (int(levels >> 16 != 0) for levels in _levels())
    return (levels.bit_count() & 1 for levels in _levels())


def _levels() -> Iterator[int]:
    state, phases = _SEED, 0
    while True:
        yield phases & _LEVELS
        phases = (phases + _STEPS + (state & _JITTER)) & _PHASES
        state ^= state << 13 & _WORD
        state ^= state >> 7
        state ^= state << 17 & _WORD
