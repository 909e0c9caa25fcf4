"""The reference model of the TRNG's core, and the noise that its benches play."""

import itertools
import random
from collections.abc import Sequence
from dataclasses import replace

from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.interfaces.core import Command, Operation
from cryptodse.interfaces.core_model import CoreModel, Shape, random_bytes
from cryptodse.kinds.random import noise
from cryptodse.kinds.random.conditioners import HASH, Conditioned, unpacked
from cryptodse.kinds.random.health import (
    PATTERN,
    PROPORTION_CUTOFF,
    REPETITION_CUTOFF,
    WINDOW,
    Alarm,
    alarms_in,
)
from cryptodse.kinds.random.request import RandomRequest
from cryptodse.primitives.trng import operations as ops

_LENGTHS = {"empty": range(1), "part of a word": range(1, 4), "longer": range(4, 41)}
_HEALTHY = "healthy"
_ALARMS = (Alarm.REPETITION, Alarm.PROPORTION, Alarm.PERIOD)
_VERDICTS = (_HEALTHY, *(str(each.name).lower() for each in _ALARMS))
_SPARE_BITS = 0xF800_FF00  # of the word with the cut-offs
_NEVER = {"repetition": 255, "proportion": WINDOW}  # cut-offs that spare a test


class TrngModel(CoreModel):
    """A job begins with `start`, whose noise lies just at or just short of some test's cut-off."""

    def __init__(self, conditioner: str) -> None:
        self._conditioner = conditioner
        self._source: Conditioned | None = None
        self._cutoffs = (REPETITION_CUTOFF, PROPORTION_CUTOFF)
        self._is_started = False

    @property
    def shapes(self) -> list[Shape]:
        lengths = [(each.name, name) for each in (ops.READ, ops.RAW) for name in _LENGTHS]
        return [(ops.START.name, "a word"), *lengths, *((ops.STATUS.name, v) for v in _VERDICTS)]

    def predict(self, command: Command) -> tuple[Shape, bytes | None]:
        operation, size = command.operation, command.out_bytes
        if operation == ops.START:
            cutoffs = ops.CUTOFFS.from_bits(int.from_bytes(command.data, "little"))
            self._cutoffs = (cutoffs.repetition, cutoffs.proportion)
            self._source = Conditioned(self._conditioner, itertools.cycle(command.noise))
            self._is_started = True
            return (operation.name, "a word"), b""
        if operation == ops.STATUS:
            status = self._status()
            raised = [str(each.name).lower() for each in _ALARMS if each in status]
            return (operation.name, [*raised, _HEALTHY][0]), status.to_bytes(size, "little")
        length = next((name for name, sizes in _LENGTHS.items() if size in sizes), "longer")
        output = bytes(size)
        if operation == ops.RAW:
            self._is_started = False
            output = self._source.raw(size) if self._source else output
        elif self._source:
            output = self._read(self._source, size)
        return (operation.name, length), output

    def _read(self, source: Conditioned, size: int) -> bytes:
        """Each digest or word is held back if an alarm has been raised by then."""
        unit, output = 32 if self._conditioner == HASH else 4, b""
        while len(output) < size:
            part = source.read(unit)
            output += bytes(unit) if self._status() else part
        return output[:size]

    def _status(self) -> Alarm:
        status = Alarm(0) if self._is_started else Alarm.NOT_STARTED
        if self._source:
            status |= alarms_in(bytes(self._source.taken), *self._cutoffs)
        return status

    def commands(self, algorithm: Algorithm, request: RandomRequest) -> list[Command]:
        count = WINDOW * (2 + request.size // 32)
        samples = bytes(itertools.islice(noise.samples(), count))
        return [_start(samples), Command(ops.READ, out_bytes=request.size)]

    def job(self, shape: Shape, rng: random.Random) -> list[Command]:
        name, variant = shape
        status = Command(ops.STATUS, out_bytes=4)
        if name == ops.STATUS.name:
            return [self._edgy_start(variant, rng), self._any(ops.READ, rng, 4), status]
        job = [self._edgy_start(_HEALTHY, rng)]
        if name != ops.START.name:
            operation = ops.READ if name == ops.READ.name else ops.RAW
            job.append(Command(operation, out_bytes=rng.choice(_LENGTHS[variant])))
        if rng.randrange(3) == 2:
            job += [self._any(rng.choice((ops.READ, ops.RAW)), rng) for _ in range(2)]
        return [*job, status]

    def _any(self, operation: Operation, rng: random.Random, fewest: int = 0) -> Command:
        return Command(operation, out_bytes=rng.randrange(fewest, 9))

    def _edgy_start(self, verdict: str, rng: random.Random) -> Command:
        """With the automaton, a job sees only the start-up window whole."""
        windows = [bytearray(unpacked(random_bytes(rng, WINDOW // 8))) for _ in range(3)]
        planted = windows[rng.randrange(2) if self._conditioner == HASH else 0]
        trips = verdict != _HEALTHY
        test = verdict if trips else rng.choice(_VERDICTS[1:])
        cutoffs = dict(_NEVER)
        if test == "repetition":
            cutoffs[test] = rng.randrange(30, 250)
            _plant_run(planted, cutoffs[test] - 1 + trips, rng)
        elif test == "proportion":
            cutoffs[test] = rng.randrange(620, 820)
            _plant_majority(planted, cutoffs[test] - 1 + trips, rng)
        else:
            _plant_repeats(planted, rng, exact=trips)
        start = _start(b"".join(windows), **cutoffs)
        word = int.from_bytes(start.data, "little") | rng.getrandbits(32) & _SPARE_BITS
        return replace(start, data=word.to_bytes(4, "little"))

    def long_job(self, size: int, rng: random.Random) -> list[Command]:
        """Far fewer bytes than asked for, as each takes so many samples."""
        start = _start(unpacked(random_bytes(rng, 4 * WINDOW)))
        reads = (Command(each, out_bytes=min(size, 200)) for each in (ops.READ, ops.RAW))
        return [start, *reads, Command(ops.STATUS, out_bytes=4)]

    def overlong(self, size: int, rng: random.Random) -> list[Command]:
        return [
            _start(unpacked(random_bytes(rng, WINDOW // 4))),
            Command(ops.RAW, out_bytes=16, unread=size - 16),
        ]

    def jobs_after_reset(self, rng: random.Random) -> list[list[Command]]:
        return [[Command(ops.STATUS, out_bytes=4), self._any(ops.READ, rng, 4)]]

    def with_secrets(self, job: Sequence[Command], secret: random.Random) -> list[Command]:
        return [replace(c, noise=unpacked(secret.randbytes(len(c.noise) // 8))) for c in job]

    def input_sizes(self) -> dict[Operation, tuple[int, ...]]:
        return {each: (4 if each == ops.START else 0,) for each in ops.OPERATIONS}

    def unfinishable(self) -> Command:
        return Command(ops.STATUS, bytes(8))


def _start(
    samples: bytes, repetition: int = REPETITION_CUTOFF, proportion: int = PROPORTION_CUTOFF
) -> Command:
    word = ops.CUTOFFS.const({"repetition": repetition, "proportion": proportion}).as_bits()
    return Command(ops.START, word.to_bytes(4, "little"), noise=samples)


def _plant_run(window: bytearray, length: int, rng: random.Random) -> None:
    value, start = rng.randrange(2), rng.randrange(WINDOW - length - 1)
    window[start : start + length + 2] = [1 - value, *[value] * length, 1 - value]


def _plant_majority(window: bytearray, count: int, rng: random.Random) -> None:
    value = rng.randrange(2)
    window[:] = [value] * count + [1 - value] * (WINDOW - count)
    random.Random(rng.getrandbits(32)).shuffle(window)


def _plant_repeats(window: bytearray, rng: random.Random, *, exact: bool) -> None:
    """The window's first samples again and again, with one of them wrong each time."""
    starts = range(PATTERN + rng.randrange(PATTERN), WINDOW - PATTERN + 1, PATTERN)
    flips = random.Random(rng.getrandbits(32))
    spared = rng.choice(starts) if exact else None
    for start in starts:
        window[start : start + PATTERN] = window[:PATTERN]
        if start != spared:
            window[start + flips.randrange(PATTERN)] ^= 1
