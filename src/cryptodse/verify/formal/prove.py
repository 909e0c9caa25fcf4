"""The stage that proves a specification of some generated Verilog."""

import re
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from cryptodse.stages.stage import UNKEYED, Artifact, Facts, Stage
from cryptodse.synth.abc import Answer
from cryptodse.synth.aiger import BitBlast, Gates
from cryptodse.toolchain.tools import Toolchain
from cryptodse.verify.formal.model import Model
from cryptodse.verify.formal.monitor import Rule, Specification
from cryptodse.verify.formal.report import ProofReport, Status, Verdict
from cryptodse.verify.formal.search import Search
from cryptodse.verify.formal.trace import to_vcd

PROOF_SECONDS = 300
_OUT_OF_TIME = "undecided in the time allowed; allow more with --proof-seconds"
_ONE_CLOCK = Verdict(
    Rule("every rule", "needs all state to change at the clock's rising edge"),
    Status.UNDECIDED,
    "undecided, since the design has a latch, a gated clock or a falling edge",
)


@dataclass(frozen=True)
class Prove(Stage):
    """Its facts are a `ProofReport`. The rules get `seconds`, and the witnesses as long again."""

    kind = "proof"
    outputs = ("*.vcd",)
    typical_seconds = 10

    source: Stage = field(metadata=UNKEYED)
    specification: Specification
    seconds: int = PROOF_SECONDS

    def needs(self) -> Sequence[Stage]:
        return (BitBlast(self.source, self.specification.probes),)

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        (gates,) = inputs
        if not gates.facts["is_synchronous"]:
            return asdict(ProofReport([_ONE_CLOCK]))
        began = time.monotonic()
        model = Model(tools, folder, Gates(gates.folder), self.specification)
        search = Search(tools, folder, model)
        answers = search.rules([*model.goals], self.seconds)
        verdicts = [_on_rule(model, rule, answers[rule], folder) for rule in model.goals]
        verdicts += [_on_witness(*each) for each in search.witnesses(self.seconds).items()]
        seconds = time.monotonic() - began
        return asdict(ProofReport(verdicts, model.assumptions, model.left_out, seconds))

    def is_lasting(self, facts: Facts) -> bool:
        """A proof that ran out of time on a busy machine may end on a quiet one."""
        undecided = ProofReport.from_facts(facts).that_are(Status.UNDECIDED)
        return all(each == _ONE_CLOCK for each in undecided)

    def __str__(self) -> str:
        return f"prove: {self.source}"


def _on_rule(model: Model, rule: Rule, answer: Answer, folder: Path) -> Verdict:
    if answer.never:
        return Verdict(rule, Status.PROVED)
    if answer.stimulus is None:
        return Verdict(rule, Status.UNDECIDED, _OUT_OF_TIME)
    trace = re.sub(r"\W+", "-", rule.name).lower() + ".vcd"
    vcd = to_vcd(model.aig, answer.stimulus, model.goals[rule].scopes)
    (folder / trace).write_text(vcd, encoding="utf-8")
    return Verdict(rule, Status.FAILED, f"broken in cycle {len(answer.stimulus) - 1}", trace)


def _on_witness(rule: Rule, answer: Answer) -> Verdict:
    if answer.stimulus is not None:
        return Verdict(rule, Status.REACHED, f"reached in cycle {len(answer.stimulus) - 1}")
    if answer.never:
        return Verdict(rule, Status.FAILED, "can never happen, so the other proofs may say nothing")
    return Verdict(rule, Status.UNDECIDED, _OUT_OF_TIME)
