"""What the proofs of one design have shown."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Self

from cryptodse.verify.formal.monitor import Rule


class Status(StrEnum):
    """How a proof ended."""

    PROVED = "proved"
    REACHED = "reached"  # a witness
    FAILED = "failed"
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class Verdict:
    """The outcome for one rule.

    `trace` names the VCD file of a failure.
    """

    rule: Rule
    status: Status
    detail: str = ""
    trace: str | None = None

    def __str__(self) -> str:
        return f"{self.rule.name} ({self.rule.text}): {self.detail or self.status}"


@dataclass(frozen=True)
class ProofReport:
    """The outcomes for one part of a design.

    `left_out` are the rules that nothing here tries to prove.
    """

    verdicts: list[Verdict]
    assumptions: list[Rule] = field(default_factory=list)
    left_out: list[Rule] = field(default_factory=list)
    seconds: float = 0

    @classmethod
    def from_facts(cls, facts: dict[str, Any]) -> Self:
        verdicts = [
            Verdict(Rule(**each["rule"]), Status(each["status"]), each["detail"], each["trace"])
            for each in facts["verdicts"]
        ]
        assumptions, left_out = ([Rule(**r) for r in facts[k]] for k in ("assumptions", "left_out"))
        return cls(verdicts, assumptions, left_out, facts["seconds"])

    def that_are(self, status: Status) -> list[Verdict]:
        return [verdict for verdict in self.verdicts if verdict.status == status]

    def __str__(self) -> str:
        counts = {status: len(self.that_are(status)) for status in Status}
        words = {Status.PROVED: "rules proved", Status.REACHED: "witnesses reached"}
        return ", ".join(f"{n} {words.get(status, status)}" for status, n in counts.items() if n)
