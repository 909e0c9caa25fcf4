"""The environment, and the driver that takes items from its sequencer."""

import random
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from cocotb.triggers import Timer, select
from pyuvm import uvm_driver, uvm_env, uvm_sequence_item, uvm_sequencer, uvm_subscriber

from cryptodse.errors import UsageError
from cryptodse.interfaces.core import Command
from cryptodse.interfaces.queue import has_queue
from cryptodse.verify.unit_plan import UnitPlan
from cryptodse.verify.uvm.bench_clock import PERIOD_NS, BenchClock, SkippingClock
from cryptodse.verify.uvm.context import Context
from cryptodse.verify.uvm.core_host import CoreHost
from cryptodse.verify.uvm.dma_host import DmaHost
from cryptodse.verify.uvm.host import Host
from cryptodse.verify.uvm.length_monitor import LengthMonitor
from cryptodse.verify.uvm.mailbox_host import MailboxHost
from cryptodse.verify.uvm.noise_source import NoiseSource
from cryptodse.verify.uvm.push_pop_hosts import CoprocessorHost, MmioHost, TightHost
from cryptodse.verify.uvm.rocc_host import RoccHost
from cryptodse.verify.uvm.scoreboard import Coverage, Predictor, Scoreboard

_SLOW_LATENCY = 256
_HOSTS: dict[str, type[Host]] = {
    "mmio": MmioHost,
    "coprocessor": CoprocessorHost,
    "dma": DmaHost,
    "rocc": RoccHost,
    "mailbox": MailboxHost,
}


class Job(uvm_sequence_item):
    """Commands under one stall pattern. `seed` decides all of their timing and placement.

    With `reset_after`, reset strikes that many cycles in. With `fault`, that misuse gets the
    first command instead. Once it has run, `cycles` is how long it took.
    """

    def __init__(
        self,
        commands: Sequence[Command],
        pattern: str,
        seed: int,
        *,
        reset_after: int | None = None,
        fault: Callable[[Command], Awaitable[None]] | None = None,
    ) -> None:
        super().__init__("job")
        self.commands, self.pattern, self.seed = commands, pattern, seed
        self.reset_after, self.fault = reset_after, fault
        self.cycles = 0

    def __str__(self) -> str:
        reset = "" if self.reset_after is None else f", reset after {self.reset_after} cycles"
        return f"{'; '.join(map(str, self.commands))} [{self.pattern}{reset}]"


class JobDriver(uvm_driver):
    """Has the host run each job, within a limit of cycles and up to any reset."""

    def __init__(self, name: str, parent: "Environment") -> None:
        super().__init__(name, parent)
        self._env = parent

    async def run_phase(self) -> None:
        while True:
            job: Any = await self.seq_item_port.get_next_item()
            await self._drive(job)
            self.seq_item_port.item_done()

    async def _drive(self, job: Job) -> None:
        context, host = self._env.context, self._env.host
        context.pattern, context.rng = job.pattern, random.Random(job.seed)
        beats = sum(10 + (len(each.data) + each.out_bytes) // 4 for each in job.commands)
        if job.fault:
            beats += 100
        allowed = (10 + beats) * (context.latency + 40)
        cycles = job.reset_after or allowed
        work = job.fault(job.commands[0]) if job.fault else host.run(job.commands)
        # The limit falls between two edges, so that it never races with the work.
        limit = Timer(cycles * PERIOD_NS - PERIOD_NS // 2, "ns")
        endings = [work, context.failed.wait(), limit]
        is_overlong = any(command.unsent or command.unread for command in job.commands)
        if is_overlong and self._env.lengths.registers:
            endings.append(self._env.lengths.watch(job.commands))
        began = context.cycle
        first, _ = await select(*endings)
        job.cycles = context.cycle - began
        if job.reset_after:
            await self._env.reset(cycles=context.rng.randint(1, 2))
        elif first == 2:
            context.fail(f"hung: no end within {allowed} cycles")
        elif is_overlong:
            await self._env.reset()


class Environment(uvm_env):
    """A host for the design's ports, with the predictor and scoreboard that check it."""

    def __init__(self, name: str, parent: Any, dut: Any, plan: UnitPlan, label: str) -> None:
        super().__init__(name, parent)
        self.plan = plan
        is_slow = plan.latency > _SLOW_LATENCY
        clock = SkippingClock(dut, longest=plan.latency // 2) if is_slow else BenchClock(dut)
        self.context = Context(
            dut, plan.latency, plan.engine.bus_bits // 8, clock, plan.commit_delay
        )
        self.context.has_queue = has_queue(plan.engine.params)
        self._label = label

    def build_phase(self) -> None:
        self.sequencer = uvm_sequencer("sequencer", self)
        self.driver = JobDriver("driver", self)
        self.host = self._build_host()
        self.lengths = LengthMonitor(self.context, self.plan.length_registers())
        self.noise = NoiseSource(self.context.dut)
        self._to_noise = uvm_subscriber.uvm_AnalysisImp("to_noise", self, self.noise.hear)
        self.predictor = Predictor("predictor", self, self.plan)
        coverage = Coverage(self._label, self.predictor.model.shapes)
        self.scoreboard = Scoreboard("scoreboard", self, self.context, self.predictor, coverage)

    def _build_host(self) -> Host:
        engine = self.plan.engine
        if self.plan.host:
            return self.plan.host("host", self, self.context)
        if self.plan.bare:
            return CoreHost("host", self, self.context)
        if not engine.coupling.has_core:
            instructions = [*engine.primitive.instruction_models(engine.params)]
            return TightHost("host", self, self.context, instructions)
        if engine.coupling.name not in _HOSTS:
            raise UsageError(f"no bench drives the {engine.coupling.name} coupling")
        return _HOSTS[engine.coupling.name]("host", self, self.context)

    def connect_phase(self) -> None:
        self.driver.seq_item_port.connect(self.sequencer.seq_item_export)
        self.host.commands.connect(self.predictor.analysis_export)
        self.host.commands.connect(self._to_noise)
        self.host.outputs.connect(self.scoreboard.observed)
        self.predictor.predictions.connect(self.scoreboard.predicted)

    async def reset(self, cycles: int = 2) -> None:
        """Reset the design, and forget whatever was under way."""
        context = self.context
        await Timer(1, "ns")  # past the edge, so that every agent has had its turn
        context.resets += 1
        context.dut.rst.value = 1
        self.host.reset()
        self.noise.reset()
        self.predictor.reset()
        self.scoreboard.comparator.pending.clear()
        await context.clock.cycles(cycles)
        context.dut.rst.value = 0
        await context.edge

    async def drain(self) -> None:
        """Let the design idle, to see that it does, then close the protocol checkers."""
        await self.context.clock.cycles(self.context.patience)
        for agent in self.host.agents:
            agent.monitor.checker.finish()
