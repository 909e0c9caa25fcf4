"""An agent that plays every CPU that CV-X-IF 1.0 allows, not just ours."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from cocotb.triggers import Event
from pyuvm import uvm_agent

from cryptodse.interfaces import xif
from cryptodse.interfaces.attachment import Instruction
from cryptodse.verify.protocol.xif import IDS, XifChecker
from cryptodse.verify.uvm.context import SMOOTH, Context
from cryptodse.verify.uvm.ports import PortDriver, PortMonitor, Sample

SIGNALS = tuple(xif.SIGNATURE.members)
_ID_SPAN = IDS // 2 - 2


@dataclass(eq=False)
class Offer:
    """A `doomed` instruction is killed or withdrawn, and must leave no trace."""

    word: int
    rs1: int
    rs2: int
    doomed: bool = False
    id: int = 0
    flagged: int = 0
    data: int = 0
    cycles_since_commit: int = 0
    answered: Event = field(default_factory=Event)

    async def result(self) -> int:
        await self.answered.wait()
        return self.data


class XifAgent(uvm_agent):
    """Plays the CPU's side of CV-X-IF.

    Except in the smooth pattern, it mixes killed, withdrawn and rejected instructions in, flags
    operands late, skips ids, and gives verdicts early, late, in batches and twice.
    """

    def __init__(
        self, name: str, parent: Any, context: Context, instructions: Sequence[Instruction]
    ) -> None:
        super().__init__(name, parent)
        self._context = context
        self._instructions = instructions
        self._near_misses: list[tuple[Instruction, int]] = []
        self.driver = PortDriver(context, name, SIGNALS)
        self.monitor = PortMonitor(context, name, SIGNALS, XifChecker)
        self.monitor.add_callback(self._step)
        self.reset()

    def reset(self) -> None:
        self._queue: deque[Offer] = deque()
        self._offer: Offer | None = None
        self._undecided: list[Offer] = []
        self._awaited: dict[int, Offer] = {}
        self._last_id = self._gap = self._waited = 0
        self._last_commit: int | None = None
        self._answer_is_due = False
        self.driver.drive(issue_valid=0, register_valid=0, commit_valid=0, result_ready=0)

    def post(self, word: int, rs1: int, rs2: int) -> Offer:
        rng = self._context.rng
        while self._context.pattern != SMOOTH and rng.random() < 0.25:
            self._queue.append(self._decoy())
        self._queue.append(Offer(word, rs1, rs2))
        return self._queue[-1]

    def _decoy(self) -> Offer:
        """One of the design's own instructions, doomed, or a word one bit away from one."""
        rng = self._context.rng
        if rng.random() < 0.6:
            model, flipped = self._next_near_miss()
        else:
            model, flipped = rng.choice(self._instructions), 0
        word = (rng.getrandbits(32) & ~model.mask | model.match) ^ flipped
        doomed = self._decode(word) is not None or rng.random() < 0.3
        return Offer(word, rng.getrandbits(32), rng.getrandbits(32), doomed)

    def _next_near_miss(self) -> tuple[Instruction, int]:
        """Every bit of every encoding has its turn: chance would leave some untried."""
        if not self._near_misses:
            self._near_misses = [
                (each, 1 << bit)
                for each in self._instructions
                for bit in range(32)
                if each.mask >> bit & 1
            ]
            self._context.rng.shuffle(self._near_misses)
        return self._near_misses.pop()

    def _decode(self, word: int) -> Instruction | None:
        return next((each for each in self._instructions if word & each.mask == each.match), None)

    def _step(self, now: Sample) -> None:
        """Note what this edge transfers, then set up the next cycle."""
        context = self._context
        if now.result_valid and now.result_ready:
            self._take_result(now)
        self._check_pace(now)
        if (offer := self._offer) and now.issue_ready:
            self._check_decode(offer, now)
            self._offer = None
        elif offer and offer.doomed and context.rng.random() < 0.2:
            self._undecided = [each for each in self._undecided if each is not offer]
            self._offer = None
        self._drive_offer()
        self._drive_verdict()
        self._waited = self._waited + 1 if self._awaited and not now.result_valid else 0
        stalled = bool(now.result_valid and not now.result_ready)
        self.driver.drive(result_ready=context.is_ready(seen_valid=stalled, waited=self._waited))

    def _take_result(self, now: Sample) -> None:
        if offer := self._awaited.pop(now.result_id, None):
            self._context.expect("result_rd", now.result_rd, offer.word >> 7 & 31)
            offer.data = now.result_data
            offer.answered.set()

    def _check_pace(self, now: Sample) -> None:
        """The protocol would let these two wait for a busy unit, but the CPU would wait too: a
        rejection, and the result of an instruction that writes no register."""
        expect = self._context.expect
        if self._offer and not now.issue_ready:
            is_known = self._decode(self._offer.word) is not None
            expect("whether the instruction that is kept waiting is known", is_known, True)
        if self._answer_is_due:
            expect("result_valid after a commit that writes no register", now.result_valid, 1)
        oldest = next(iter(self._awaited.values()), None)
        has_room = not now.result_valid or now.result_ready
        self._answer_is_due = False
        if oldest and oldest not in self._undecided:
            oldest.cycles_since_commit += 1
        if oldest and has_room and oldest.cycles_since_commit > self._context.commit_delay:
            declared = self._decode(oldest.word)
            self._answer_is_due = declared is not None and not declared.writes

    def _check_decode(self, offer: Offer, now: Sample) -> None:
        declared, expect = self._decode(offer.word), self._context.expect
        expect(f"accept of {offer.word:#010x}", now.issue_accept, int(declared is not None))
        if declared:
            expect(f"writeback of {declared.name}", now.issue_writeback, int(declared.writes))
            reads = (1 << declared.sources) - 1
            expect(f"register_read of {declared.name}", now.issue_register_read, reads)
            if not offer.doomed:
                self._awaited[offer.id] = offer

    def _drive_offer(self) -> None:
        context, driver = self._context, self.driver
        rough = context.pattern != SMOOTH
        if self._offer is None:
            self._gap -= 1
            self._offer = self._next_offer(step=context.rng.choice((1, 1, 2)) if rough else 1)
        if (offer := self._offer) is None:
            driver.drive(issue_valid=0, register_valid=0)
            if self._queue or self._undecided:
                driver.drive_garbage("issue_instr", "issue_id", "register_rs1", "register_rs2")
            return
        offer.flagged |= context.rng.choice((0, 1, 2, 3, 3, 3)) if rough else 3
        driver.drive(issue_valid=1, register_valid=1, issue_instr=offer.word)
        driver.drive(issue_id=offer.id, register_id=offer.id, register_rs_valid=offer.flagged)
        driver.drive(
            register_rs1=offer.rs1 if offer.flagged & 1 else context.rng.getrandbits(32),
            register_rs2=offer.rs2 if offer.flagged & 2 else context.rng.getrandbits(32),
        )

    def _next_offer(self, step: int) -> Offer | None:
        if self._gap >= 0 or not self._queue:
            return None
        name = (self._last_id + step) % IDS
        live = [*self._awaited, *(each.id for each in self._undecided)]
        kill_is_due = any(each.doomed for each in self._undecided)
        if any((name - other) % IDS > _ID_SPAN for other in live):
            return None
        if kill_is_due and not self._queue[0].doomed:
            return None
        offer = self._queue.popleft()
        offer.id = self._last_id = name
        if self._last_commit is not None and (name - self._last_commit) % IDS > _ID_SPAN:
            self._last_commit = None  # too old to repeat: it would pass for a young id
        self._undecided.append(offer)
        self._gap = self._context.gap()
        return offer

    def _drive_verdict(self) -> None:
        rng, driver = self._context.rng, self.driver
        if self._context.pattern == SMOOTH:
            ripe = [each for each in self._undecided if each is not self._offer]
        else:
            ripe = self._undecided if rng.random() < 0.5 else []
        survivors = sum(not each.doomed for each in ripe)
        if 0 < survivors < len(ripe) and rng.random() < 0.7:
            # A kill must spare what is older and still undecided.
            driver.drive(commit_valid=1, commit_kill=1, commit_id=ripe[survivors].id)
            self._undecided = ripe[:survivors]
        elif ripe and ripe[0].doomed:
            # Sometimes by the id of something already committed, which the kill must spare.
            older = self._last_commit if rng.random() < 0.3 else None
            name = ripe[0].id if older is None else older
            driver.drive(commit_valid=1, commit_kill=1, commit_id=name)
            self._undecided = []
        elif ripe:
            count = rng.randint(1, survivors)
            self._last_commit = ripe[count - 1].id
            driver.drive(commit_valid=1, commit_kill=0, commit_id=self._last_commit)
            self._undecided = self._undecided[count:]
        elif self._undecided and self._last_commit is not None and rng.random() < 0.2:
            driver.drive(commit_valid=1, commit_kill=0, commit_id=self._last_commit)
        else:
            driver.drive(commit_valid=0)
            if self._undecided:
                driver.drive_garbage("commit_id", "commit_kill")
