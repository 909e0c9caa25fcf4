"""The rules of CV-X-IF 1.0, with operands that travel with the issue."""

from typing import Any

from amaranth import Mux, Signal, Value
from amaranth.lib import data

from cryptodse.cpus.cpu import Cpu
from cryptodse.interfaces.xif import ID_BITS, ID_WINDOW
from cryptodse.verify.formal.monitor import Monitor, Port, Rule
from cryptodse.verify.protocol.xif import XifChecker

_ENTRY = data.StructLayout(
    {"valid": 1, "id": ID_BITS, "committed": 1, "writes": 1, "later_issues": ID_BITS}
)


class XifWatcher:
    """Keeps a queue of the instructions that await a result, the oldest first.

    One enters in the cycle after it is accepted, and leaves when it is killed or its result is
    taken. That two places are enough is one of the rules. The instruction on offer may get its
    verdict before it is accepted, so that is kept apart. With `design_is_cpu_too`, the port lies
    inside the design, and the rules of both sides are to be proved.
    """

    def __init__(self, monitor: Monitor, port: Port, *, design_is_cpu_too: bool) -> None:
        self._monitor, self._port, self._cpu = monitor, port, design_is_cpu_too
        self.queue: list[Any] = [Signal(_ENTRY), Signal(_ENTRY)]
        last_id = Signal(ID_BITS)
        self._newest = Mux(port.issue_valid, port.issue_id, last_id)
        monitor.m.d.sync += last_id.eq(self._newest)
        was_waiting = monitor.past(port.issue_valid & ~port.issue_ready)
        self._same_offer = port.issue_valid & was_waiting & (port.issue_id == last_id)
        self._add_lemmas(last_id, was_waiting)
        self._watch_offers()
        self._watch_results(self._follow_verdicts())
        monitor.left_out += [
            port.rule("XIF S1", "an instruction that is accepted and committed gets its result"),
            port.rule("XIF H2", "result_valid rises in the end, though result_ready stays low"),
        ]
        if design_is_cpu_too:
            monitor.left_out.append(self._rule("XIF C1"))

    def _rule(self, name: str, text: str = "") -> Rule:
        return self._port.rule(name, text or XifChecker.rules[name])

    def _add_lemmas(self, last_id: Value, was_waiting: Value) -> None:
        """The queue holds what is in the dispatcher: its result, and then its instruction."""
        monitor, port, (first, second) = self._monitor, self._port, self.queue
        for entry in self.queue:
            monitor.lemma(~entry.valid | ((last_id - entry.id)[:ID_BITS] < ID_WINDOW))
        if self._cpu:
            monitor.lemma((port.issue_id - last_id)[:ID_BITS] <= 1)
        is_first = first.valid & first.committed & (first.id == port.result_id)
        is_first &= first.writes == port.result_we
        monitor.lemma(Mux(port.result_valid, is_first, ~second.valid))
        for module in monitor.prefixes_of(".held_id"):
            held_id = monitor.signal(f"{module}.held_id")
            is_held = [~entry.valid | (entry.id == held_id) for entry in self.queue]
            monitor.lemma(Mux(port.result_valid, is_held[1], is_held[0]))
            if monitor.has(name := f"{module}.earlier_id"):
                monitor.lemma(~was_waiting | (monitor.signal(name) == last_id))
            if monitor.has(name := f"{module}.last_accepted_id"):
                monitor.lemma(monitor.signal(name) == held_id)

    def _watch_offers(self) -> None:
        monitor, port, cpu, same = self._monitor, self._port, self._cpu, self._same_offer
        is_new = port.issue_valid & ~same
        rule = self._rule("XIF H1a", "issue_valid is low in reset")
        monitor.require_in_reset(rule, ~port.issue_valid, of_design=cpu)
        holds = monitor.stable(port.issue_instr)
        monitor.require(self._rule("XIF H3"), holds, when=same, of_design=cpu)
        mirrors = (port.register_valid == port.issue_valid) & (port.register_id == port.issue_id)
        monitor.require(self._rule("XIF R1a"), mirrors, of_design=cpu)
        for flag, operand in zip(
            port.register_rs_valid, (port.register_rs1, port.register_rs2), strict=True
        ):
            holds, was_flagged = flag & monitor.stable(operand), monitor.past(flag)
            monitor.require(self._rule("XIF R1b"), holds, when=same & was_flagged, of_design=cpu)

        rule = self._rule(
            "XIF I2", f"a new id is 1 to {ID_WINDOW - 1} above each that awaits a result"
        )
        for entry in self.queue:
            is_above = (self._age(entry.id) != 0) & (self._age(entry.id) < ID_WINDOW)
            monitor.require(rule, is_above, when=is_new & entry.valid, of_design=cpu)
        rule = self._rule("XIF window", f"a verdict names one of the last {ID_WINDOW} ids")
        is_recent = self._age(port.commit_id) < ID_WINDOW
        monitor.require(rule, is_recent, when=port.commit_valid, of_design=cpu)
        if cpu:
            rule = self._rule("XIF C4", "no instruction starts its issue in the cycle of a kill")
            monitor.require(
                rule, ~(port.commit_valid & port.commit_kill), when=is_new, of_design=True
            )

        rule = self._rule("XIF R1d", "register_ready mirrors issue_ready")
        mirrors = port.register_ready == port.issue_ready
        monitor.require(rule, mirrors, when=port.issue_valid, of_design=True)
        has_operands = (port.issue_register_read & ~port.register_rs_valid) == 0
        monitor.require(self._rule("XIF R1c"), has_operands, when=self._accepts, of_design=True)

    @property
    def _accepts(self) -> Value:
        return self._port.issue_valid & self._port.issue_ready & self._port.issue_accept

    def _age(self, name: Value) -> Value:
        return (self._newest - name)[:ID_BITS]

    def _follow_verdicts(self) -> Value:
        """A commit covers older ids, a kill younger ones, and the first verdict stands.

        Returns whether the oldest instruction is committed, counting this cycle's verdict.
        """
        monitor, m, port = self._monitor, self._monitor.m, self._port
        commits, kills = port.commit_valid & ~port.commit_kill, port.commit_valid & port.commit_kill
        named_age = self._age(port.commit_id)

        offer: Any = Signal(_ENTRY)
        offer_killed = Signal()
        was_committed = self._same_offer & monitor.past(offer.committed)
        was_killed = self._same_offer & monitor.past(offer_killed)
        m.d.comb += [
            offer_killed.eq(was_killed | kills & ~was_committed),
            offer.valid.eq(self._accepts & ~offer_killed),
            offer.id.eq(port.issue_id),
            offer.committed.eq(was_committed | commits & (named_age == 0) & ~was_killed),
            offer.writes.eq(port.issue_writeback),
        ]

        updated: list[Any] = [Signal(_ENTRY) for _ in self.queue]
        for entry, now in zip(self.queue, updated, strict=True):
            age = self._age(entry.id)
            m.d.comb += [
                now.eq(entry),
                now.valid.eq(entry.valid & ~(kills & (age <= named_age) & ~entry.committed)),
                now.committed.eq(entry.committed | commits & (age >= named_age)),
                now.later_issues.eq(entry.later_issues + (port.issue_valid & port.issue_ready)),
            ]
        older, younger = updated
        with m.If(port.result_valid & port.result_ready):
            m.d.comb += older.valid.eq(0)

        first, second = self.queue
        m.d.sync += [first.eq(offer), second.eq(0)]
        with m.If(older.valid & younger.valid):
            m.d.sync += [first.eq(older), second.eq(younger)]
        with m.Elif(older.valid):
            m.d.sync += [first.eq(older), second.eq(offer)]
        with m.Elif(younger.valid):
            m.d.sync += [first.eq(younger), second.eq(offer)]
        rule = self._rule("XIF depth", "at most two instructions await their results")
        monitor.require(rule, ~offer.valid, when=older.valid & younger.valid, of_design=True)

        has_killed = monitor.since(kills & first.valid & ~first.committed)
        monitor.witness(
            self._rule("a result", "comes after a kill"), has_killed & port.result_valid
        )
        return older.committed

    def _watch_results(self, is_committed: Value) -> None:
        monitor, port, oldest = self._monitor, self._port, self.queue[0]
        valid = port.result_valid
        rule = self._rule("XIF H1b", "result_valid is low in reset")
        monitor.require_in_reset(rule, ~valid, of_design=True)
        stalled = monitor.past(valid & ~port.result_ready)
        payload = port.result_id, port.result_we, port.result_rd, port.result_data
        holds = valid & monitor.stable(*payload)
        monitor.require(self._rule("XIF H4"), holds, when=stalled, of_design=True)

        is_awaited = oldest.valid & (oldest.id == port.result_id)
        text = "a result is that of the oldest instruction which awaits one, and was not killed"
        monitor.require(self._rule("XIF S1", text), is_awaited, when=valid, of_design=True)
        is_due = valid & is_awaited
        monitor.require(self._rule("XIF S2"), is_committed, when=is_due, of_design=True)
        as_promised = port.result_we == oldest.writes
        monitor.require(self._rule("XIF S3"), as_promised, when=is_due, of_design=True)
        monitor.witness(self._rule("a stalled result", "is taken"), stalled & port.result_ready)


def watch_xif(monitor: Monitor, port: Port, *, registered_commit: bool) -> None:
    """A coprocessor's port, behind any CPU that keeps the rules."""
    XifWatcher(monitor, port, design_is_cpu_too=False)
    results = port.names("result_valid", "result_id", "result_data", "result_rd", "result_we")
    operands = port.names("register_valid", "register_rs_valid", "register_rs1", "register_rs2")
    _forbid_result_paths(monitor, port, operands, results)
    if registered_commit:
        monitor.forbid_path(
            port.rule("XIF commit", "no other channel depends on the commit channel in a cycle"),
            port.names("commit_valid", "commit_id", "commit_kill"),
            results
            + port.names(
                "issue_ready",
                "issue_accept",
                "issue_writeback",
                "issue_register_read",
                "register_ready",
            ),
        )


def watch_adapter(monitor: Monitor, cpu: Cpu, offload: Port, inner: Port) -> None:
    """`offload` is the CPU's own port, from which its adapter makes CV-X-IF 1.0 on `inner`."""
    queue = XifWatcher(monitor, inner, design_is_cpu_too=True).queue
    operands = offload.names("issue_valid", "rs1", "rs2")
    _forbid_result_paths(monitor, offload, operands, offload.names("result_valid", "result_data"))
    cpu.assume_offload_rules(monitor, offload, inner, queue)


def _forbid_result_paths(
    monitor: Monitor, port: Port, operands: tuple[str, ...], results: tuple[str, ...]
) -> None:
    rule = port.rule("XIF H2", "result_valid does not depend on result_ready within a cycle")
    monitor.forbid_path(rule, port.names("result_ready"), port.names("result_valid"))
    rule = port.rule("XIF P2", "a result does not depend on operands within a cycle")
    monitor.forbid_path(rule, operands, results)
