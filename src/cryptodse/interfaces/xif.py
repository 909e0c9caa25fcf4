"""CV-X-IF 1.0 with one hart, two source registers, and operands that travel with the issue."""

from amaranth import Module, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

ID_BITS = 4
# The dispatcher tells older ids from younger by the sign of their difference.
ID_WINDOW = 1 << ID_BITS - 1


def signature(operand_bits: int) -> wiring.Signature:
    return wiring.Signature(
        {
            "issue_valid": Out(1),
            "issue_ready": In(1),
            "issue_instr": Out(32),
            "issue_id": Out(ID_BITS),
            "issue_accept": In(1),
            "issue_writeback": In(1),
            "issue_register_read": In(2),
            "register_valid": Out(1),
            "register_ready": In(1),
            "register_id": Out(ID_BITS),
            "register_rs1": Out(operand_bits),
            "register_rs2": Out(operand_bits),
            "register_rs_valid": Out(2),
            "commit_valid": Out(1),
            "commit_id": Out(ID_BITS),
            "commit_kill": Out(1),
            "result_valid": In(1),
            "result_ready": Out(1),
            "result_id": In(ID_BITS),
            "result_data": In(operand_bits),
            "result_rd": In(5),
            "result_we": In(1),
        }
    )


SIGNATURE = signature(32)


class Port(wiring.PureInterface):
    """The members of `SIGNATURE`, for type checkers."""

    issue_valid: Signal
    issue_ready: Signal
    issue_instr: Signal
    issue_id: Signal
    issue_accept: Signal
    issue_writeback: Signal
    issue_register_read: Signal
    register_valid: Signal
    register_ready: Signal
    register_id: Signal
    register_rs1: Signal
    register_rs2: Signal
    register_rs_valid: Signal
    commit_valid: Signal
    commit_id: Signal
    commit_kill: Signal
    result_valid: Signal
    result_ready: Signal
    result_id: Signal
    result_data: Signal
    result_rd: Signal
    result_we: Signal


def issue_committed(
    m: Module, port: Port, valid: Value, instr: Value, rs1: Value, rs2: Value
) -> None:
    """For a CPU's adapter: offer an instruction, and commit it in the cycle after it is taken."""
    m.d.comb += [
        port.issue_valid.eq(valid),
        port.issue_instr.eq(instr),
        port.register_valid.eq(valid),
        port.register_id.eq(port.issue_id),
        port.register_rs1.eq(rs1),
        port.register_rs2.eq(rs2),
        port.register_rs_valid.eq(0b11),
    ]
    is_taken = port.issue_valid & port.issue_ready
    m.d.sync += [port.commit_valid.eq(is_taken), port.commit_id.eq(port.issue_id)]
    with m.If(is_taken):
        m.d.sync += port.issue_id.eq(port.issue_id + 1)
