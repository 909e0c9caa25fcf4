"""The stream handshake."""

from cryptodse.verify.formal.monitor import Monitor, Port
from cryptodse.verify.protocol.stream import StreamChecker


def watch_stream(monitor: Monitor, port: Port, *, from_design: bool) -> None:
    rules = {name: port.rule(name, text) for name, text in StreamChecker.rules.items()}
    stalled = monitor.past(port.valid & ~port.ready)
    monitor.require_in_reset(rules["stream.reset"], ~port.valid, of_design=from_design)
    monitor.require(rules["stream.valid-holds"], port.valid, when=stalled, of_design=from_design)
    monitor.require(
        rules["stream.payload-holds"],
        monitor.stable(port.payload),
        when=stalled & port.valid,
        of_design=from_design,
    )
    if from_design:
        rule = port.rule("stream.independent", "valid does not depend on ready within a cycle")
        monitor.forbid_path(rule, port.names("ready"), port.names("valid"))
        rule = port.rule("a beat", "waits, and is then taken")
        monitor.witness_of_output(rule, stalled & port.ready)
        monitor.left_out += [
            port.rule("stream.independent", "valid rises in the end, though ready stays low"),
            rules["stream.drained"],
        ]
