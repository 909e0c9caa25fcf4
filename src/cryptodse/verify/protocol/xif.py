"""CV-X-IF 1.0 with operands that travel with the issue. The rules' names are ours."""

from dataclasses import dataclass
from typing import ClassVar

from cryptodse.interfaces.xif import ID_BITS
from cryptodse.verify.protocol.checker import Checker, Sample

IDS = 1 << ID_BITS


@dataclass
class _Instruction:
    word: int
    operands: list[int | None]
    issued: bool = False
    accepted: bool = False
    writeback: int = 0
    committed: bool = False
    killed_by: str = ""  # the rule that a result for it would break

    @property
    def decided(self) -> bool:
        return self.committed or bool(self.killed_by)


class XifChecker(Checker):
    """Holds a CV-X-IF port against its rules, following each instruction in flight."""

    rules: ClassVar = {
        "XIF H1": "issue_valid and result_valid are low in reset",
        "XIF H2": "result_valid does not wait for result_ready",
        "XIF H3": "an instruction on offer does not change under its id",
        "XIF H4": "a result and its payload hold until taken",
        "XIF I2": "ids rise, and never reach the oldest live one",
        "XIF R1a": "the register request mirrors the issue request",
        "XIF R1b": "rs_valid bits only rise, and a flagged operand is fixed",
        "XIF R1c": "an instruction is not accepted before the operands it reads are flagged",
        "XIF C1": "every issued instruction is committed or killed",
        "XIF C2": "a kill also kills every younger instruction",
        "XIF C3": "the first verdict on an instruction stands",
        "XIF C4": "a survivor starts its issue at least a cycle after a kill",
        "XIF S1": "exactly one result if accepted and committed, otherwise none",
        "XIF S2": "a result starts no earlier than its commit",
        "XIF S3": "a result's we equals the writeback given at issue",
        "XIF P2": "a result is at least a cycle behind its operands",
    }
    handshakes = ("issue_valid", "issue_ready", "commit_valid", "result_valid", "result_ready")

    @staticmethod
    def is_moving(now: Sample) -> bool:
        return bool(
            (now.issue_valid and now.issue_ready)
            or now.commit_valid
            or (now.result_valid and now.result_ready)
        )

    def reset(self) -> None:
        super().reset()
        self._live: dict[int, _Instruction] = {}  # oldest first
        self._killed: dict[int, str] = {}
        self._born_into_kill: int | None = None
        self._offered: int | None = None
        self._newest = 0
        self._stalled_result: tuple[int, ...] | None = None

    def step(self, now: Sample, *, owed: bool = False) -> None:
        is_new = self._follow_offer(now)
        if now.commit_valid:
            self._apply_verdict(now, is_new)
        self._check_result(now)
        if now.issue_valid and now.issue_ready:
            self._complete_issue(now)
        for name, each in list(self._live.items()):
            if each.issued and (each.killed_by or (each.committed and not each.accepted)):
                del self._live[name]

    def step_in_reset(self, now: Sample) -> None:
        self._require("XIF H1", not now.issue_valid and not now.result_valid)

    def finish(self) -> None:
        issued = [each for each in self._live.values() if each.issued]
        self._require("XIF C1", all(each.decided for each in issued))
        self._require("XIF S1", not any(each.committed for each in issued))

    def _follow_offer(self, now: Sample) -> bool:
        """Track the instruction on offer, and say whether this is its first cycle."""
        self._require("XIF R1a", now.register_valid == now.issue_valid)
        name = now.issue_id if now.issue_valid else None
        if self._offered not in (None, name):
            self._live.pop(self._offered, None)  # withdrawn
        is_new = name is not None and name != self._offered
        self._offered = name
        if name is None:
            return False
        if is_new:
            if self._live:
                oldest, youngest = next(iter(self._live)), next(reversed(self._live))
                self._require("XIF I2", (name - oldest) % IDS > (youngest - oldest) % IDS)
            self._live[name] = _Instruction(now.issue_instr, [None, None])
            self._killed.pop(name, None)
            self._newest = name
            if self._born_into_kill == name:
                self._born_into_kill = None
        offer = self._live[name]
        self._require("XIF H3", now.issue_instr == offer.word)
        self._require("XIF R1a", (now.register_id, now.register_ready) == (name, now.issue_ready))
        for index, value in enumerate((now.register_rs1, now.register_rs2)):
            flagged = value if now.register_rs_valid >> index & 1 else None
            self._require("XIF R1b", offer.operands[index] in (None, flagged))
            offer.operands[index] = flagged
        return is_new

    def _complete_issue(self, now: Sample) -> None:
        offer = self._live[now.issue_id]
        offer.issued, offer.accepted = True, bool(now.issue_accept)
        offer.writeback = now.issue_writeback
        if offer.accepted:
            self._require("XIF R1c", not now.issue_register_read & ~now.register_rs_valid)
        self._offered = None

    def _apply_verdict(self, now: Sample, offer_is_new: bool) -> None:
        named = now.commit_id

        def age(name: int) -> int:
            return (self._newest - name) % IDS

        if not now.commit_kill:
            self._require("XIF C4", named != self._born_into_kill)
            if named in self._killed:
                self._killed[named] = "XIF C3"
        elif offer_is_new and named != self._offered:
            self._born_into_kill = self._offered
        for name, each in self._live.items():
            if each.decided:
                continue
            if now.commit_kill and age(name) <= age(named):
                each.killed_by = self._killed[name] = "XIF S1" if name == named else "XIF C2"
            elif not now.commit_kill and age(name) >= age(named):
                each.committed = True

    def _check_result(self, now: Sample) -> None:
        result = None
        if now.result_valid:
            result = (now.result_id, now.result_we, now.result_rd, now.result_data)
        if self._stalled_result:
            self._require("XIF H4", result == self._stalled_result)
        elif result:
            self._check_new_result(now)
        owed = any(each.accepted and each.committed for each in self._live.values())
        self._require_independent(
            "XIF H2", valid=now.result_valid, ready=now.result_ready, owed=owed
        )
        self._stalled_result = None if now.result_ready else result
        if result and now.result_ready and now.result_id != self._offered:
            self._live.pop(now.result_id, None)

    def _check_new_result(self, now: Sample) -> None:
        each = self._live.get(now.result_id)
        if now.result_id in self._killed:
            self._require(self._killed[now.result_id], False)
        elif each is None or (each.issued and not each.accepted):
            self._require("XIF S1", False)
        else:
            self._require("XIF S2", each.committed)
            self._require("XIF P2", each.issued)
            self._require("XIF S3", not each.issued or now.result_we == each.writeback)
