"""Fit CV-X-IF 1.0 to CVA6, and guard the engines against instructions that it repeats."""

from collections.abc import Sequence
from typing import Any

from amaranth import Cat, Module, Mux, ResetInserter, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.fifo import SyncFIFO
from amaranth.lib.wiring import In, Out

from cryptodse.interfaces import xif
from cryptodse.interfaces.attachment import Instruction

_ID_BITS = 3  # an id is a place in the scoreboard
CPU_XIF = wiring.Signature(
    {
        "offer_valid": Out(1),
        "is_full": In(1),
        "instr": Out(32),
        "id": Out(_ID_BITS),
        "rs1": Out(64),
        "rs2": Out(64),
        "accept": In(1),
        "result_valid": In(1),
        "result_id": In(_ID_BITS),
        "result_we": In(1),
        "result_data": In(64),
        "oldest_id": Out(_ID_BITS),
        "halted": Out(1),
        "flush": Out(1),
    }
)


class Cva6Adapter(wiring.Component):
    """An adapter from CVA6's draft of CV-X-IF to version 1.0, with a guard.

    The CPU commits each instruction as it offers it, and never kills one. But a fence, a CSR
    write, an atomic or a trap before it flushes the pipeline, and it is then offered again.

    So a `stateful` instruction waits until it is sure to retire: until it is the oldest in the
    scoreboard, or directly follows one of ours that was sure. Others go at once, and the result of
    one that is flushed is dropped.

    An offer lasts one cycle, and comes a cycle after the CPU saw no `is_full`. If an instruction
    `may_wait`, a queue of two therefore takes those that cannot go at once.
    """

    cpu: Any
    coprocessor: xif.Port

    def __init__(
        self,
        *,
        instructions: Sequence[Instruction],
        stateful: Sequence[Instruction],
        operand_bits: int,
        may_wait: bool,
    ) -> None:
        self._instructions, self._stateful = instructions, stateful
        self._bits, self._may_wait = operand_bits, may_wait
        super().__init__({"cpu": In(CPU_XIF), "coprocessor": Out(xif.signature(operand_bits))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        cpu, out, bits = self.cpu, self.coprocessor, self._bits
        m.d.comb += cpu.accept.eq(Cat(each.matches(cpu.instr) for each in self._instructions).any())
        offer: Any = Signal(
            data.StructLayout({"instr": 32, "id": _ID_BITS, "rs1": bits, "rs2": bits})
        )
        m.d.comb += offer.eq(Cat(cpu.instr, cpu.id, cpu.rs1[:bits], cpu.rs2[:bits]))
        issues = Signal()
        is_due, due = self._add_queue(m, cpu.offer_valid & cpu.accept, offer, issues)

        awaited = Signal()  # the last instruction has no result yet, and was not flushed
        was_answered = Signal()
        was_sure = Signal()
        follows = (awaited | was_answered) & was_sure & (due.id == (cpu.result_id + 1)[:_ID_BITS])
        # While the CPU is halted, the cache may still be writing back for a fence.
        is_sure = (due.id == cpu.oldest_id) & ~cpu.halted | follows
        is_stateful = Cat(each.is_among(self._instructions, due.instr) for each in self._stateful)
        goes = is_due & (is_sure | ~is_stateful.any()) & ~cpu.flush
        xif.issue_committed(m, out, goes, due.instr, due.rs1, due.rs2)

        m.d.comb += [
            issues.eq(goes & out.issue_ready),
            out.result_ready.eq(1),
            cpu.result_valid.eq(out.result_valid & awaited),
            cpu.result_we.eq(out.result_we),
            cpu.result_data.eq(out.result_data.as_signed()),
        ]
        m.d.sync += was_answered.eq(cpu.result_valid & ~cpu.flush)
        with m.If(issues):
            m.d.sync += [awaited.eq(1), was_sure.eq(is_sure), cpu.result_id.eq(due.id)]
        with m.Elif(out.result_valid | cpu.flush):
            m.d.sync += awaited.eq(0)
        return m

    def _add_queue(self, m: Module, arrives: Value, offer: Any, issues: Value) -> tuple[Value, Any]:
        """Whether an instruction is due to be issued, and which."""
        if not self._may_wait:
            return arrives, offer
        queue = SyncFIFO(width=len(offer.as_value()), depth=2)
        m.submodules.queue = ResetInserter(self.cpu.flush)(queue)
        due: Any = Signal.like(offer)
        m.d.comb += [
            due.eq(Mux(queue.r_rdy, queue.r_data, offer.as_value())),
            queue.w_data.eq(offer),
            queue.w_en.eq(arrives & (queue.r_rdy | ~issues)),
            queue.r_en.eq(issues),
            self.cpu.is_full.eq(queue.r_rdy),
        ]
        return queue.r_rdy | arrives, due
