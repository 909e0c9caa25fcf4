"""The host of the CPU's adapter: it plays CV32E40X on one side and a coprocessor on the other."""

from collections import deque
from dataclasses import dataclass
from typing import Any

from pyuvm import uvm_agent

from cryptodse.cpus.cv32e40x.adapter import CPU_XIF
from cryptodse.interfaces.design import InstructionModels
from cryptodse.verify.protocol.xif import IDS, XifChecker
from cryptodse.verify.uvm.context import SMOOTH, Context
from cryptodse.verify.uvm.ports import PortDriver, PortMonitor, Sample
from cryptodse.verify.uvm.push_pop_hosts import InstructionHost
from cryptodse.verify.uvm.xif_agent import SIGNALS, Offer

_MOST_AWAITED = 3  # the CPU's pipeline holds no more


@dataclass(frozen=True)
class _Issued:
    """An instruction as the coprocessor took it. One that it rejected has no `result`."""

    offer: Offer
    id: int
    writeback: int
    result: int | None


class AdapterAgent(uvm_agent):
    """Drives both ports, since a coprocessor answers an offer within its cycle.

    Except in the smooth pattern, the CPU mixes in words that are rejected, offers that it
    withdraws, and accepted instructions that it kills or drops without a verdict.
    """

    def __init__(self, name: str, parent: Any, context: Context, models: InstructionModels) -> None:
        super().__init__(name, parent)
        self._context = context
        self._models = models
        self._cpu = PortDriver(context, "cpu", CPU_XIF.members)
        self._coprocessor = PortDriver(context, "coprocessor", SIGNALS)
        self.monitor = PortMonitor(context, "coprocessor", SIGNALS, XifChecker)
        self.monitor.add_callback(self._step)
        self.reset()

    def reset(self) -> None:
        self._queue: deque[Offer] = deque()
        self._offer: Offer | None = None
        self._uncommitted: Offer | None = None  # the CPU has yet to commit it
        self._awaited: deque[Offer] = deque()
        self._undecided: _Issued | None = None  # the coprocessor has yet to hear its verdict
        self._results: deque[_Issued] = deque()
        self._issued = self._gap = self._waited = 0
        self._cpu.drive(issue_valid=0, commit_valid=0, result_ready=0)
        self._coprocessor.drive(issue_ready=0, register_ready=0, result_valid=0)

    def post(self, word: int, rs1: int, rs2: int) -> Offer:
        rng = self._context.rng
        while self._context.pattern != SMOOTH and rng.random() < 0.4:
            decoy = rng.choice((word, rng.getrandbits(32)))
            self._queue.append(Offer(decoy, rng.getrandbits(32), rng.getrandbits(32), doomed=True))
        self._queue.append(Offer(word, rs1, rs2))
        return self._queue[-1]

    def _result_of(self, word: int, rs1: int, rs2: int) -> int | None:
        for instruction, model in self._models.items():
            if word & instruction.mask == instruction.match:
                return model(word, rs1, rs2)
        return None

    def _step(self, now: Sample) -> None:
        """Check what this edge transfers, then set up the next cycle."""
        cpu = Sample(self._cpu.pins)
        self._check_result(cpu, now)
        self._check_verdict(cpu, now)
        self._check_issue(cpu, now)
        self._drive_cpu(cpu)
        self._drive_coprocessor(now)

    def _check_result(self, cpu: Sample, now: Sample) -> None:
        expect = self._context.expect
        expect("the CPU's result_valid", cpu.result_valid, now.result_valid)
        if now.result_valid:
            expect("the coprocessor's result_ready", now.result_ready, cpu.result_ready)
        if now.result_valid and cpu.result_ready:
            self._results.popleft()
            offer = self._awaited.popleft()
            offer.data = cpu.result_data
            offer.answered.set()

    def _check_verdict(self, cpu: Sample, now: Sample) -> None:
        """A commit passes at once. A kill comes with the next offer. A rejection needs no CPU."""
        issued, due = self._undecided, None
        if issued and (issued.result is None or (cpu.commit_valid and not cpu.commit_kill)):
            due = (issued.id, "commit")
        elif issued and cpu.issue_valid:
            due = (issued.id, "kill")
        given = (now.commit_id, "kill" if now.commit_kill else "commit")
        self._context.expect("the verdict", given if now.commit_valid else None, due)
        if issued and due:
            self._undecided = None
            if issued.result is not None and not issued.offer.doomed:
                self._results.append(issued)

    def _check_issue(self, cpu: Sample, now: Sample) -> None:
        """An offer passes at once, except in the cycle of a kill. Ids count up from zero."""
        expect, offer = self._context.expect, self._offer
        passes = offer is not None and not (now.commit_valid and now.commit_kill)
        expect("the coprocessor's issue_valid", now.issue_valid, int(passes))
        if offer is None:
            return
        expect("the CPU's issue_ready", cpu.issue_ready, int(passes and now.issue_ready))
        if not cpu.issue_ready:
            return
        expect("the id", now.issue_id, self._issued % IDS)
        expect("the instruction", now.issue_instr, offer.word)
        expect("accept", cpu.accept, now.issue_accept)
        expect("writeback", cpu.writeback, now.issue_writeback)
        result = self._result_of(offer.word, now.register_rs1, now.register_rs2)
        self._undecided = _Issued(offer, now.issue_id, now.issue_writeback, result)
        self._issued += 1
        if not offer.doomed:
            self._uncommitted = offer

    def _drive_cpu(self, cpu: Sample) -> None:
        context, driver = self._context, self._cpu
        if self._offer and cpu.issue_ready:
            self._offer, self._gap = None, context.gap()
        elif self._offer and self._offer.doomed and context.rng.random() < 0.2:
            self._offer, self._gap = None, 1 + context.gap()
        if self._gap:
            self._gap -= 1
        elif not self._offer and self._queue and len(self._awaited) < _MOST_AWAITED:
            self._offer = self._queue.popleft()
        if offer := self._offer:
            driver.drive(issue_valid=1, instr=offer.word, rs1=offer.rs1, rs2=offer.rs2)
        else:
            driver.drive(issue_valid=0)
            driver.drive_garbage("instr", "rs1", "rs2")
        self._drive_verdict()
        self._waited = self._waited + 1 if self._awaited and not cpu.result_valid else 0
        stalled = bool(cpu.result_valid and not cpu.result_ready)
        driver.drive(result_ready=context.is_ready(seen_valid=stalled, waited=self._waited))

    def _drive_verdict(self) -> None:
        """A survivor is committed by the cycle in which the next instruction is offered."""
        rng, driver = self._context.rng, self._cpu
        if self._uncommitted and (self._offer or rng.random() < 0.5):
            self._awaited.append(self._uncommitted)
            self._uncommitted = None
            driver.drive(commit_valid=1, commit_kill=0)
        elif self._uncommitted:
            driver.drive(commit_valid=0)
            driver.drive_garbage("commit_kill")
        elif self._undecided and self._undecided.result is not None:  # doomed: a kill, or nothing
            driver.drive(commit_valid=(kills := rng.randrange(2)))
            driver.drive(commit_kill=kills or rng.randrange(2))
        else:  # verdicts on instructions that the CPU runs itself
            driver.drive_garbage("commit_valid", "commit_kill")

    def _drive_coprocessor(self, now: Sample) -> None:
        context, driver = self._context, self._coprocessor
        ready = context.delay() == 0
        driver.drive(issue_ready=ready, register_ready=ready)
        driver.drive_garbage("issue_accept", "issue_writeback", "issue_register_read")
        if self._offer and ready:
            driver.drive(issue_accept=self._result_of(self._offer.word, 0, 0) is not None)
        if now.result_valid and not now.result_ready:
            return
        if self._results and context.delay() == 0:
            issued = self._results[0]
            driver.drive(result_valid=1, result_id=issued.id, result_we=issued.writeback)
            driver.drive(result_rd=issued.offer.word >> 7 & 31, result_data=issued.result or 0)
        else:
            driver.drive(result_valid=0)
            driver.drive_garbage("result_id", "result_we", "result_rd", "result_data")


class AdapterHost(InstructionHost):
    def __init__(self, name: str, parent: Any, context: Context) -> None:
        super().__init__(name, parent, context)
        engine = parent.plan.engine
        models = engine.primitive.instruction_models(engine.params)
        self._agent = AdapterAgent("xif", self, context, models)
        self.agents = [self._agent]

    def post(self, word: int, rs1: int, rs2: int) -> Offer:
        return self._agent.post(word, rs1, rs2)
