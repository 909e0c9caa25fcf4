"""The health tests of raw samples, as the reference. `docs/random.md` has their cut-offs."""

from enum import IntFlag

WINDOW, PATTERN = 1024, 64  # samples
# SP 800-90B, 4.4: for half a bit of min-entropy in a sample, and false alarms at 2^-20.
REPETITION_CUTOFF, PROPORTION_CUTOFF = 41, 793


class Alarm(IntFlag):
    """Why a source gives no output."""

    NOT_STARTED = 1
    REPETITION = 2
    PROPORTION = 4
    PERIOD = 8


def alarms_in(
    samples: bytes, repetition: int = REPETITION_CUTOFF, proportion: int = PROPORTION_CUTOFF
) -> Alarm:
    """`samples` are all since the start, a byte for each."""
    alarms = Alarm(0)
    if bytes(repetition) in samples or b"\1" * repetition in samples:
        alarms |= Alarm.REPETITION
    for start in range(0, len(samples), WINDOW):
        window = samples[start : start + WINDOW]
        if max(window.count(0), window.count(1)) >= proportion:
            alarms |= Alarm.PROPORTION
        if len(window) > PATTERN and window[:PATTERN] in window[1:]:
            alarms |= Alarm.PERIOD
    return alarms
