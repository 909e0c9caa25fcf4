"""The stimulus. Every sequence stops at the first problem."""

import contextlib
import math
import random
from collections.abc import Iterator, Sequence

import hypothesis
import hypothesis.errors
from cocotb.task import bridge, resume
from hypothesis import strategies
from pyuvm import uvm_sequence

from cryptodse.interfaces.core import LENGTH_BITS, Command
from cryptodse.verify.uvm.context import SMOOTH, STALL_PATTERNS
from cryptodse.verify.uvm.env import Environment, Job

_FEWEST_DIRECTED_JOBS = 150
_SLOW_LATENCY = 50_000  # one such job has more cycles than a whole test of a hash core


class JobSequence(uvm_sequence):
    """Some jobs, played from reset."""

    def __init__(self, name: str, env: Environment) -> None:
        super().__init__(name)
        self.env = env
        self.model = env.plan.model()
        self.rng = random.Random(f"{env.plan.seed} {name}")

    def jobs(self) -> Iterator[Job]:
        return iter(())

    async def body(self) -> None:
        await self.play(self.jobs())

    async def play(self, jobs: Iterator[Job] | Sequence[Job]) -> None:
        context = self.env.context
        await self.env.reset()
        for job in jobs:
            if context.problem:
                return
            await self.start_item(job)
            await self.finish_item(job)
            if context.problem:
                context.problem += f"\n  in the job: {job}"
        await self.env.drain()

    def scaled(self, count: int) -> int:
        """A count of jobs, which is a quarter of itself for a very slow core."""
        return math.ceil(count / 4) if self.env.plan.latency > _SLOW_LATENCY else count

    def any_commands(self, rng: random.Random) -> list[Command]:
        return self.model.job(rng.choice(self.model.shapes), rng)

    def any_job(self, rng: random.Random) -> Job:
        pattern, seed = rng.choice(STALL_PATTERNS), rng.getrandbits(16)
        return Job(self.any_commands(rng), pattern, seed)


class PowerUp(JobSequence):
    """Just the first few jobs after the first reset."""

    def jobs(self) -> Iterator[Job]:
        return (self.any_job(self.rng) for _ in range(3))


class Directed(JobSequence):
    """Every operation at every class of length under every stall pattern."""

    def jobs(self) -> Iterator[Job]:
        bins = [(shape, pattern) for shape in self.model.shapes for pattern in STALL_PATTERNS]
        bins *= math.ceil(self.scaled(_FEWEST_DIRECTED_JOBS) / len(bins))
        self.rng.shuffle(bins)
        for shape, pattern in bins:
            yield Job(self.model.job(shape, self.rng), pattern, self.rng.getrandbits(32))


class BackToBack(JobSequence):
    """Jobs of different kinds with no pause, so that each command finds the design busy."""

    def jobs(self) -> Iterator[Job]:
        jobs = range(max(2, self.scaled(4)))
        for pattern in STALL_PATTERNS * self.scaled(2):
            commands = [command for _ in jobs for command in self.any_commands(self.rng)]
            yield Job(commands, pattern, self.rng.getrandbits(32))


class Long(JobSequence):
    """One long job, and the start of commands that need each bit of the lengths."""

    def jobs(self) -> Iterator[Job]:
        rng = self.rng
        yield self.any_job(rng)
        yield Job(self.model.long_job(32_767, rng), SMOOTH, rng.getrandbits(32))
        # A counter can miscount in ways that cancel out unless the pace is uneven.
        for pattern in STALL_PATTERNS:
            yield Job(
                self.model.long_job(rng.randrange(512, 2048), rng), pattern, rng.getrandbits(32)
            )
        powers = [1 << bit for bit in range(8, LENGTH_BITS)]
        mixed = [rng.randrange(256, 1 << LENGTH_BITS, 256) for _ in range(24)]
        for size in powers * 3 + mixed:
            if commands := self.model.overlong(size, rng):
                yield Job(commands, rng.choice(STALL_PATTERNS), rng.getrandbits(32))


class Reset(JobSequence):
    """A reset anywhere in a job, after which the next job must be right.

    Each job first runs to its end, which tells how long it is. Its repeat is then cut short.
    """

    _PARTS = 20  # of a job's length; one reset falls in each
    _EARLY = 6  # more resets, while the first command is being taken

    def jobs(self) -> Iterator[Job]:
        rng, count = self.rng, self.scaled(self._PARTS)
        parts = [*range(count), *[None] * self.scaled(self._EARLY)]
        rng.shuffle(parts)
        for index, part in enumerate(parts):
            yield (whole := self.any_job(rng))
            if part is None:
                moment = rng.randrange(12)
            else:
                moment = int(whole.cycles * (part + rng.random()) / count)
            yield Job(whole.commands, whole.pattern, whole.seed, reset_after=1 + moment)
            if index % 4 == 0:
                for commands in self.model.jobs_after_reset(rng):
                    yield Job(commands, rng.choice(STALL_PATTERNS), rng.getrandbits(32))
        yield self.any_job(rng)


class Faults(JobSequence):
    """Each misuse that the host knows, then a job that must be right. Some are repeated and cut
    short by a reset, which must clear what they leave."""

    def jobs(self) -> Iterator[Job]:
        rng = self.rng
        yield self.any_job(rng)
        for pattern in STALL_PATTERNS:
            for fault in self.env.host.faults(self.model):
                yield (
                    whole := Job(
                        [self._command_with_input()], pattern, rng.getrandbits(32), fault=fault
                    )
                )
                if rng.random() < 0.3:
                    moment = 1 + rng.randrange(1 + whole.cycles)
                    yield Job(whole.commands, pattern, whole.seed, reset_after=moment, fault=fault)
                yield self.any_job(rng)

    def _command_with_input(self) -> Command:
        """The first of a job: with two words or more, if the core has such."""
        firsts = (self.any_commands(self.rng)[0] for _ in range(200))
        usual = next((each for each in firsts if len(each.data) >= 8), None)
        return usual or self.any_commands(self.rng)[0]


class Shrinking(JobSequence):
    """Hypothesis makes up the jobs, and shrinks a failure to a minimal one."""

    async def body(self) -> None:
        context = self.env.context
        smallest: list[Job] = []

        @hypothesis.seed(self.env.plan.seed)
        @hypothesis.settings(
            max_examples=self.scaled(25),
            deadline=None,
            database=None,
            report_multiple_bugs=False,
            verbosity=hypothesis.Verbosity.quiet,
            suppress_health_check=[*hypothesis.HealthCheck.__members__.values()],
            phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
        )
        @hypothesis.given(strategies.lists(self._jobs(), min_size=1, max_size=3))
        def all_jobs_pass(jobs: list[Job]) -> None:
            context.forgive()
            resume(self.play)(jobs)
            if context.problem:
                smallest[:] = jobs
                raise _Failed

        def search() -> None:
            # Hypothesis replays its smallest failure last.
            with contextlib.suppress(_Failed, hypothesis.errors.Flaky):
                all_jobs_pass()

        await bridge(search)()
        if not smallest:
            return
        problem = context.problem
        # Hypothesis cannot drop a job without changing the ones after it.
        for attempt in (*([job] for job in smallest), smallest):
            context.forgive()
            await self.play(attempt)
            if context.problem:
                context.problem += "".join(f"\n  among: {job}" for job in attempt if attempt[1:])
                return
        context.fail(f"a failure that does not repeat: {problem}")

    def _jobs(self) -> strategies.SearchStrategy[Job]:
        return strategies.randoms(use_true_random=False).map(self.any_job)


class _Failed(Exception):
    pass


SEQUENCES: dict[str, type[JobSequence]] = {
    "power-up": PowerUp,
    "directed": Directed,
    "back-to-back": BackToBack,
    "long": Long,
    "reset": Reset,
    "faults": Faults,
    "hypothesis": Shrinking,
}
