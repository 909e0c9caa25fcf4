"""Fit CV-X-IF 1.0 to the older signals of CV32E40X."""

from amaranth import Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from cryptodse.interfaces import xif

CPU_XIF = wiring.Signature(
    {
        "issue_valid": Out(1),
        "issue_ready": In(1),
        "instr": Out(32),
        "rs1": Out(32),
        "rs2": Out(32),
        "accept": In(1),
        "writeback": In(1),
        "commit_valid": Out(1),
        "commit_kill": Out(1),
        "result_valid": In(1),
        "result_ready": Out(1),
        "result_data": In(32),
    }
)


class CpuXifPort(wiring.PureInterface):
    """The members of `CPU_XIF`, for type checkers."""

    issue_valid: Signal
    issue_ready: Signal
    instr: Signal
    rs1: Signal
    rs2: Signal
    accept: Signal
    writeback: Signal
    commit_valid: Signal
    commit_kill: Signal
    result_valid: Signal
    result_ready: Signal
    result_data: Signal


class Cv32e40xAdapter(wiring.Component):
    """An adapter from the CPU's draft of CV-X-IF to version 1.0.

    Trusts only the CPU's commits, and makes its own ids and kills.

    The CPU repeats ids, sends a kill for every rejected instruction, and sends nothing for one that
    an interrupt removes from decode. But a surviving instruction is always committed by the cycle
    in which the next is offered. So an offer that finds one without a verdict kills it.
    """

    cpu: CpuXifPort
    coprocessor: xif.Port

    def __init__(self) -> None:
        super().__init__({"cpu": In(CPU_XIF), "coprocessor": Out(xif.SIGNATURE)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        cpu, out = self.cpu, self.coprocessor
        undecided = Signal()  # the last instruction was accepted, and has had no verdict
        rejected = Signal()
        commits = cpu.commit_valid & ~cpu.commit_kill
        m.d.comb += [
            out.commit_kill.eq(undecided & ~commits & cpu.issue_valid),
            out.commit_valid.eq(undecided & commits | out.commit_kill | rejected),
            out.issue_valid.eq(cpu.issue_valid & ~out.commit_kill),
            out.issue_instr.eq(cpu.instr),
            out.register_valid.eq(out.issue_valid),
            out.register_id.eq(out.issue_id),
            out.register_rs1.eq(cpu.rs1),
            out.register_rs2.eq(cpu.rs2),
            out.register_rs_valid.eq(0b11),
            out.result_ready.eq(cpu.result_ready),
            cpu.issue_ready.eq(out.issue_ready & ~out.commit_kill),
            cpu.accept.eq(out.issue_accept),
            cpu.writeback.eq(out.issue_writeback),
            cpu.result_valid.eq(out.result_valid),
            cpu.result_data.eq(out.result_data),
        ]
        with m.If(out.commit_valid):
            m.d.sync += [undecided.eq(0), rejected.eq(0)]
        with m.If(out.issue_valid & out.issue_ready):
            m.d.sync += [
                undecided.eq(out.issue_accept),
                rejected.eq(~out.issue_accept),
                out.commit_id.eq(out.issue_id),
                out.issue_id.eq(out.issue_id + 1),
            ]
        return m
