"""CV-X-IF 1.0 with one hart, two source registers, and operands that travel with the issue."""

from amaranth import Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

ID_BITS = 4
# The dispatcher tells older ids from younger by the sign of their difference.
ID_WINDOW = 1 << ID_BITS - 1

SIGNATURE = wiring.Signature(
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
        "register_rs1": Out(32),
        "register_rs2": Out(32),
        "register_rs_valid": Out(2),
        "commit_valid": Out(1),
        "commit_id": Out(ID_BITS),
        "commit_kill": Out(1),
        "result_valid": In(1),
        "result_ready": Out(1),
        "result_id": In(ID_BITS),
        "result_data": In(32),
        "result_rd": In(5),
        "result_we": In(1),
    }
)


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
