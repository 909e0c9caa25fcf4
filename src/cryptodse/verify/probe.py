"""A toy primitive for testing couplings: its core interleaves input and output word by word.

Its output depends on every bit of the command and the input, so nothing that a coupling garbles
goes unseen, and it is far quicker to build than a real core.
"""

import random
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from amaranth import Cat, Module, Mux, Signal

from cryptodse.gateware.beats import BeatCounter
from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.interfaces.calls import Buffer, Call, CallSequence, Exercise
from cryptodse.interfaces.core import LENGTH_BITS, OPERATION_BITS, Command, Core, Operation
from cryptodse.interfaces.core_model import CoreModel, Shape, random_bytes
from cryptodse.interfaces.design import Primitive, Sources
from cryptodse.interfaces.kind import Kind
from cryptodse.interfaces.params import Parameter, Params
from cryptodse.interfaces.request import Request
from cryptodse.interfaces.workload import BYTES
from cryptodse.kinds.lengths import class_of

MIX = Operation(name="mix", code=0b010101, window=4, step=4)
# With the opposite code, so that each bit of the field is seen both ways. It takes all its input
# first, so that pushes can follow each other and still count.
REMIX = Operation(name="remix", code=MIX.code ^ (1 << OPERATION_BITS) - 1)

# The core takes this one and does nothing, which a coupling must notice.
IGNORE = Operation(name="ignore", code=0)
_REMIX_PAUSE = 13

_DELAY = Parameter(
    key="core.delay", help="cycles of work per word", kind="integer", default=0, maximum=255
)
_LENGTHS = {"empty": range(1), "part of a word": range(1, 4), "words": range(4, 72)}
_C = """\
#include "engine.h"
int cdse_probe(const void *in, size_t in_bytes, void *out, size_t out_bytes)
{
    return engine_run(OP_MIX, 1, in, in_bytes, out, out_bytes);
}
"""


class ProbeCore(Core):
    """A toy core whose output depends on all that it is given.

    For each word: rotate the sum, XOR in the input if any is left, and give the sum out.

    `remix` pauses for as long as the latency allows, both before it is taken and after, to catch a
    coupling that is impatient or does not hold its command.
    """

    def __init__(self, delay: int) -> None:
        self._delay = delay
        super().__init__(latency=delay + _REMIX_PAUSE + 1)

    def extra_delay(self, word: Signal) -> Signal | int:
        return 0

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.inputs = inputs = BeatCounter()
        m.submodules.outputs = outputs = BeatCounter()
        total, word = Signal(32), Signal(32)
        owed, input_first = Signal(), Signal()
        resting = Signal(range(self.latency + 1))
        command = self.cmd.payload
        is_idle = inputs.empty & outputs.empty & ~owed
        kept_waiting = Signal(range(_REMIX_PAUSE + 1))
        wait = _REMIX_PAUSE - command.last  # odd or even, as a faulty bit may flip in each cycle
        hesitates = self.cmd.valid & (command.operation == REMIX.code) & (kept_waiting != wait)
        starts = self.cmd.valid & self.cmd.ready & (command.operation != IGNORE.code)
        taken = self.o.valid & self.o.ready
        may_step = (resting == 0) & (~owed | taken)
        still_owing = ~outputs.empty & (inputs.empty | ~input_first)
        steps = may_step & Mux(inputs.empty, still_owing, self.i.valid)
        masks = Cat(lane.replicate(8) for lane in inputs.lanes)
        m.d.comb += [
            self.cmd.ready.eq(is_idle & ~hesitates),
            inputs.load.eq(starts),
            inputs.length.eq(command.in_bytes),
            inputs.step.eq(steps),
            outputs.load.eq(starts),
            outputs.length.eq(command.out_bytes),
            outputs.step.eq(steps & still_owing),
            word.eq(self.i.payload & masks),
            self.i.ready.eq(may_step & ~inputs.empty),
            self.o.valid.eq(owed & (resting == 0)),
            self.o.payload.eq(total),
        ]
        with m.If(~self.cmd.valid | self.cmd.ready):
            m.d.sync += kept_waiting.eq(0)
        with m.Elif(hesitates):
            m.d.sync += kept_waiting.eq(kept_waiting + 1)
        with m.If(resting != 0):
            m.d.sync += resting.eq(resting - 1)
        with m.If(taken):
            m.d.sync += owed.eq(0)
        with m.If(steps):
            m.d.sync += [
                total.eq(total.rotate_left(1) ^ word),
                owed.eq(still_owing),
                resting.eq(self._delay + self.extra_delay(word)),
            ]
        with m.If(starts):
            bits = command.as_value()
            m.d.sync += total.eq(bits[:32] ^ bits[32:] << 3)
            m.d.sync += input_first.eq(command.operation == REMIX.code)
            with m.If(command.operation == REMIX.code):
                m.d.sync += resting.eq(_REMIX_PAUSE)
        return m


def mix(command: Command) -> bytes:
    bits = command.encode()
    total = (bits ^ bits >> 32 << 3) & 0xFFFF_FFFF
    output = bytearray()
    silent = -(-len(command.data) // 4) * 4 if command.operation == REMIX else 0
    for start in range(0, silent + command.out_bytes, 4):
        word = int.from_bytes(command.data[start : start + 4], "little")
        total = (total << 1 & 0xFFFF_FFFF | total >> 31) ^ word
        output += total.to_bytes(4, "little")
    return bytes(output[silent:][: command.out_bytes])


class ProbeModel(CoreModel):
    """The model of the probe's core."""

    def __init__(self) -> None:
        self._sizes_due_as_output: set[int] = set()

    @property
    def shapes(self) -> list[Shape]:
        lengths = [f"{given} in, {taken} out" for given in _LENGTHS for taken in _LENGTHS]
        return [(operation.name, length) for operation in (MIX, REMIX) for length in lengths]

    def job(self, shape: Shape, rng: random.Random) -> list[Command]:
        given, taken = shape[1].removesuffix(" out").split(" in, ")
        data = random_bytes(rng, rng.choice(_LENGTHS[given]))
        operation = MIX if shape[0] == MIX.name else REMIX
        return [Command(operation, data, rng.choice(_LENGTHS[taken]), bool(rng.randrange(2)))]

    def commands(self, algorithm: Algorithm, request: Request) -> list[Command]:
        return [Command(MIX, request.data, len(request.data), last=True)]

    def long_job(self, size: int, rng: random.Random) -> list[Command]:
        return [Command(MIX, random_bytes(rng, size), size)]

    def overlong(self, size: int, rng: random.Random) -> list[Command]:
        """Each size is the input's and the output's in turn: chance would leave some untried."""
        other = rng.randrange(256, 1 << LENGTH_BITS)
        totals = (other, size) if size in self._sizes_due_as_output else (size, other)
        self._sizes_due_as_output ^= {size}
        unsent, unread = (total - 24 for total in totals)
        return [Command(MIX, random_bytes(rng, 24), 24, unsent=unsent, unread=unread)]

    def unfinishable(self) -> Command:
        return Command(IGNORE, bytes(40), 8)

    def predict(self, command: Command) -> tuple[Shape, bytes]:
        given, taken = (class_of(size, _LENGTHS) for size in (len(command.data), command.out_bytes))
        return (command.operation.name, f"{given} in, {taken} out"), mix(command)


@dataclass(frozen=True)
class Mix(Algorithm[Request]):
    """The probe's algorithm."""

    kind = Kind(name="probe")

    def request(self, workload: Params, rng: random.Random) -> Request:
        return Request(rng.randbytes(workload[BYTES]))

    def request_from(self, data: bytes, options: Mapping[str, Any], settings: Params) -> Request:
        return Request(data)

    def check(self, params: Params) -> None:
        """Any length will do."""

    def reference(self, request: Request) -> bytes:
        return mix(Command(MIX, request.data, len(request.data), last=True))

    def call_sequence(self, request: Request) -> CallSequence:
        source = Buffer.holding("input", request.data)
        return _call(source, Buffer("output", source.size))

    def exercises(self, rng: random.Random, params: Params) -> list[Exercise]:
        sizes = [(n, n) for n in (*range(10), 63, 64, 65, 200)] + [(0, 9), (9, 0), (70, 6), (6, 70)]
        exercises = []
        for given, taken in sizes:
            data = rng.randbytes(given)
            expected = mix(Command(MIX, data, taken, last=True))
            source = Buffer.holding("input", data, rng.randrange(4))
            target = Buffer("output", taken, misalign=rng.randrange(4))
            exercises.append(Exercise(f"{given} in, {taken} out", _call(source, target), expected))
            if given == taken:
                both = Buffer("data", given, data, misalign=rng.randrange(4))
                exercises.append(Exercise(f"{given} in place", _call(both, both), expected))
        return exercises


def _call(source: Buffer, target: Buffer) -> CallSequence:
    return CallSequence(
        (Call("cdse_probe", (source, source.size, target, target.size)),), (target,)
    )


class Probe(Primitive):
    """The probe as a primitive. It has a core and a driver, and no software."""

    name = "probe"
    algorithms = (Mix("mix"),)

    def core_parameters(self, algorithm: Algorithm) -> tuple[Parameter, ...]:
        return (_DELAY,)

    def operations(self, params: Params) -> tuple[Operation, ...]:
        return MIX, REMIX

    def core(self, params: Params) -> Core:
        return ProbeCore(params[_DELAY])

    def model(self, params: Params) -> CoreModel:
        return ProbeModel()

    def state_bits(self, params: Params) -> int:
        return 32

    def driver(self, params: Params) -> Sources:
        return {"probe.c": _C}
