"""What the proofs assume of CV32E40X's offload port, and what follows from that for the adapter."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from cryptodse.interfaces.xif import ID_BITS, ID_WINDOW

if TYPE_CHECKING:
    from cryptodse.verify.formal.monitor import Monitor, Port


def assume_offload_rules(
    monitor: "Monitor", cpu: "Port", inner: "Port", queue: Sequence[Any]
) -> None:
    rule = cpu.rule("CV32E40X reset", "issue_valid is low in reset")
    monitor.require_in_reset(rule, ~cpu.issue_valid, of_design=False)
    monitor.require(
        cpu.rule("CV32E40X offer", "an instruction and its operands hold while they are on offer"),
        monitor.stable(cpu.instr, cpu.rs1, cpu.rs2),
        when=cpu.issue_valid & monitor.past(cpu.issue_valid & ~cpu.issue_ready),
        of_design=False,
    )
    text = f"fewer than {ID_WINDOW} instructions are offered after one that awaits its result"
    for entry in queue:
        monitor.require(
            cpu.rule("CV32E40X pipeline", text),
            entry.later_issues < ID_WINDOW - 1,
            when=entry.valid & cpu.issue_valid,
            of_design=False,
        )
        next_id = (entry.id + entry.later_issues + 1)[:ID_BITS]
        monitor.lemma(~entry.valid | (inner.issue_id == next_id))
    has_issued = monitor.since(inner.issue_valid & inner.issue_ready)
    monitor.lemma(~has_issued | (inner.issue_id == (inner.commit_id + 1)[:ID_BITS]))
