"""The TRNG's core: a sequencer around the sampler, the health tests and a conditioner."""

from dataclasses import dataclass

from amaranth import Cat, Module, Mux, ResetInserter, Signal, Value

from cryptodse.gateware.beats import BeatCounter
from cryptodse.interfaces.core import Command, Core
from cryptodse.kinds.random.conditioners import FIRST_STATE, RULE_150_CELLS
from cryptodse.kinds.random.health import WINDOW
from cryptodse.primitives.trng import operations as ops
from cryptodse.primitives.trng.health import HealthTests
from cryptodse.primitives.trng.sampler import Sampler

_WORD = 32


@dataclass(frozen=True)
class HashConditioner:
    """A hash's core, and its command that digests one window of samples."""

    core: Core
    command: Command


class TrngCore(Core):
    """A TRNG on the stream contract. Without a hash, its conditioner is the cellular automaton.

    It samples only for a command, so which samples make an output does not depend on timing.

    `start` turns the oscillators on, and tests one window whose samples are in no output. `read`
    gives zeros unless that has happened and no alarm has been raised since. `raw` gives samples
    whatever the tests say, and `read` then needs another `start`. So no sample is both shown and
    conditioned, and each digest is of exactly one window, which has been judged whole.
    """

    def __init__(self, *, sample_cycles: int, hash_conditioner: HashConditioner | None) -> None:
        self._sample_cycles, self._hash = sample_cycles, hash_conditioner
        latency = WINDOW * sample_cycles + 8
        if hash_conditioner:
            hash_conditioner.core._MustUse__silence = True  # pyright: ignore  # as this one may be
            latency += 3 * WINDOW // _WORD + 2 * hash_conditioner.core.latency
        super().__init__(latency=latency)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        restarts = Signal()
        health = HealthTests()
        m.submodules.health = ResetInserter(restarts)(health)
        m.submodules.sampler = sampler = Sampler(period=self._sample_cycles)
        m.submodules.beats = beats = BeatCounter()
        is_started = Signal()
        operation = Signal(2)
        status = Cat(~is_started, health.alarms)
        samples = health.history[-_WORD:]
        has_sampled = sampler.done & health.settled
        m.d.comb += [
            health.strobe.eq(sampler.strobe),
            health.sample.eq(sampler.sample),
            beats.length.eq(self.cmd.payload.out_bytes),
            beats.step.eq(self.o.valid & self.o.ready),
        ]

        def sample(count: int) -> None:
            m.d.comb += [sampler.begin.eq(1), sampler.count.eq(count)]

        if self._hash:
            conditioned = self._hash.core.o.payload
        else:
            conditioned = _add_automaton(m, sampler, restarts)
        with m.Switch(operation):
            with m.Case(ops.READ.code):
                m.d.comb += self.o.payload.eq(Mux(status.any(), 0, conditioned))
            with m.Case(ops.RAW.code):
                m.d.comb += self.o.payload.eq(samples)
            with m.Default():
                m.d.comb += self.o.payload.eq(status)

        with m.FSM():
            with m.State("idle"):
                m.d.comb += [self.cmd.ready.eq(1), beats.load.eq(self.cmd.valid)]
                with m.If(self.cmd.valid):
                    m.d.sync += operation.eq(self.cmd.payload.operation)
                    m.next = "next"
            with m.State("next"):
                with m.If(operation == ops.RAW.code):
                    m.d.sync += is_started.eq(0)
                with m.If(operation == ops.START.code):
                    m.d.sync += sampler.enable.eq(0)
                    m.next = "configure"
                with m.Elif(beats.empty):
                    m.next = "idle"
                with m.Elif(operation == ops.RAW.code):
                    sample(_WORD)
                    m.next = "give"
                with m.Elif(operation == ops.STATUS.code):
                    m.next = "give"
                with m.Else():
                    if self._hash:
                        m.next = "begin digest"
                    else:
                        sample(1)
                        m.next = "give"
            with m.State("configure"):
                m.d.comb += [self.i.ready.eq(1), restarts.eq(1)]
                with m.If(self.i.valid):
                    m.d.sync += [
                        health.cutoffs.eq(self.i.payload),
                        sampler.enable.eq(1),
                        is_started.eq(1),
                    ]
                    sample(WINDOW)
                    m.next = "start-up"
            with m.State("start-up"), m.If(has_sampled):
                m.next = "idle"
            with m.State("give"):
                m.d.comb += self.o.valid.eq(has_sampled)
                with m.If(has_sampled & self.o.ready):
                    m.next = "next"
            if self._hash:
                self._add_digest(m, self._hash, sampler, samples, beats)
        if self._hash:
            m.submodules.conditioner = self._hash.core
        return m

    def _add_digest(
        self,
        m: Module,
        conditioner: HashConditioner,
        sampler: Sampler,
        samples: Value,
        beats: BeatCounter,
    ) -> None:
        """The states that hash one window. What is left of the digest is dropped."""
        core, command = conditioner.core, conditioner.command
        words_in = Signal(range(WINDOW // _WORD))
        words_out = Signal(range(command.out_bytes // 4))
        m.d.comb += [core.cmd.payload.eq(command.encode()), core.i.payload.eq(samples)]
        with m.State("begin digest"):
            m.d.comb += core.cmd.valid.eq(1)
            with m.If(core.cmd.ready):
                m.d.comb += [sampler.begin.eq(1), sampler.count.eq(_WORD)]
                m.next = "absorb"
        with m.State("absorb"):
            m.d.comb += core.i.valid.eq(sampler.done)
            with m.If(sampler.done & core.i.ready):
                m.d.sync += words_in.eq(words_in + 1)
                with m.If(words_in.all()):
                    m.next = "give digest"
                with m.Else():
                    m.d.comb += [sampler.begin.eq(1), sampler.count.eq(_WORD)]
        with m.State("give digest"):
            m.d.comb += [
                self.o.valid.eq(core.o.valid & ~beats.empty),
                core.o.ready.eq(self.o.ready | beats.empty),
            ]
            with m.If(core.o.valid & core.o.ready):
                m.d.sync += words_out.eq(words_out + 1)
                with m.If(words_out.all()):
                    m.next = "next"


def _add_automaton(m: Module, sampler: Sampler, restarts: Value) -> Signal:
    """Each cell becomes the XOR of its neighbours (rule 90), or of those and itself (rule 150)."""
    cells = Signal(_WORD, init=FIRST_STATE)
    with m.If(restarts):
        m.d.sync += cells.eq(FIRST_STATE)
    with m.Elif(sampler.strobe):
        m.d.sync += cells.eq(Cat(sampler.sample, cells[:-1]) ^ cells[1:] ^ cells & RULE_150_CELLS)
    return cells
