"""OBI 1.6 without `rready`."""

from amaranth import Mux, Signal
from amaranth.utils import exact_log2

from cryptodse.verify.formal.monitor import Monitor, Port
from cryptodse.verify.protocol.obi import ObiChecker

CPU_IN_FLIGHT, MASTER_IN_FLIGHT = 3, 4


def watch_obi(monitor: Monitor, port: Port, *, design_is_manager: bool, in_flight: int) -> None:
    """The manager may have `in_flight` transfers that are granted and not yet answered."""
    manager, subordinate = design_is_manager, not design_is_manager
    rules = {name: port.rule(name, text) for name, text in ObiChecker.rules.items()}
    granted = port.req & port.gnt
    stalled = monitor.past(port.req & ~port.gnt)
    owed = Signal(range(in_flight + 2))
    monitor.m.d.sync += owed.eq(owed + granted - port.rvalid)
    monitor.counters.append((port.name("rvalid"), owed))

    monitor.require_in_reset(
        port.rule("OBI R-2", "req is low in reset"), ~port.req, of_design=manager
    )
    holds = port.req & monitor.stable(port.addr, port.we, port.be, Mux(port.we, port.wdata, 0))
    monitor.require(rules["OBI R-3.1"], holds, when=stalled, of_design=manager)
    first_lane = port.addr[: exact_log2(len(port.be))]
    lanes_below = (1 << first_lane) - 1
    monitor.require(
        rules["OBI R-9"], (port.be & lanes_below) == 0, when=port.req, of_design=manager
    )
    monitor.require(
        port.rule("OBI in-flight", f"at most {in_flight} transfers await their responses"),
        (owed < in_flight) | port.rvalid,
        when=granted,
        of_design=manager,
    )

    rule = port.rule("OBI R-2", "rvalid is low in reset")
    monitor.require_in_reset(rule, ~port.rvalid, of_design=subordinate)
    rule = port.rule("OBI R-5", "each response answers a grant of an earlier cycle, and only once")
    monitor.require(rule, owed != 0, when=port.rvalid, of_design=subordinate)

    if design_is_manager:
        rule = port.rule("OBI R-26", "req does not depend on gnt within a cycle")
        monitor.forbid_path(rule, port.names("gnt"), port.names("req"))
        monitor.left_out.append(port.rule("OBI R-26", "req rises in the end, though gnt stays low"))
        waited = monitor.since(stalled & granted)
        monitor.witness(port.rule("a request", "waits, and is answered"), waited & port.rvalid)
    else:
        monitor.left_out.append(port.rule("OBI R-6", "every request gets its response, in order"))
        monitor.witness(port.rule("a request", "is answered"), port.rvalid & ~port.err)
