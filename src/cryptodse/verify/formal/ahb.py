"""The basic rules of AHB-Lite."""

from amaranth import Signal, Value
from amaranth.utils import exact_log2

from cryptodse.verify.formal.monitor import Monitor, Port


def watch_ahb_subordinate(monitor: Monitor, port: Port) -> None:
    in_data_phase = _watch(monitor, port, port.hsel & port.htrans[1], port.hreadyout, manager=False)
    rule = port.rule("AHB hready", "hready is hreadyout in a data phase of this subordinate")
    monitor.require(rule, port.hready == port.hreadyout, when=in_data_phase, of_design=False)
    rule = port.rule("AHB reset", "hreadyout is high in reset")
    monitor.require_in_reset(rule, port.hreadyout, of_design=True)
    monitor.left_out.append(port.rule("AHB response", "every data phase ends"))


def watch_ahb_manager(monitor: Monitor, port: Port) -> None:
    transfers = port.htrans[1]
    _watch(monitor, port, transfers, port.hready, manager=True)
    rule = port.rule("AHB reset", "htrans is IDLE in reset")
    monitor.require_in_reset(rule, port.htrans == 0, of_design=True)
    control = ("htrans", "haddr", "hsize", "hburst", "hwrite")
    monitor.require(
        port.rule("AHB address-holds", "an address phase holds until hready"),
        monitor.stable(*(getattr(port, name) for name in control)),
        when=monitor.past(transfers & ~port.hready),
        of_design=True,
    )
    rule = port.rule("AHB independent", "an address phase does not depend on hready within a cycle")
    monitor.forbid_path(rule, port.names("hready"), port.names(*control))


def _watch(
    monitor: Monitor, port: Port, transfers: Value, ready: Value, *, manager: bool
) -> Signal:
    """What both sides have in common. Returns whether a transfer is in its data phase."""
    in_data_phase, writing = Signal(), Signal()
    with monitor.m.If(port.hready):
        monitor.m.d.sync += [in_data_phase.eq(transfers), writing.eq(transfers & port.hwrite)]

    rule = port.rule("AHB aligned", "a transfer fits the bus, and is aligned to its size")
    fits = port.hsize <= exact_log2(len(port.hwdata) // 8)
    is_aligned = (port.haddr & ((1 << port.hsize) - 1)) == 0
    monitor.require(rule, fits & is_aligned, when=transfers, of_design=manager)
    rule = port.rule("AHB data-holds", "write data holds until hready")
    waited = monitor.past(writing & ~port.hready)
    monitor.require(rule, monitor.stable(port.hwdata), when=waited, of_design=manager)

    rule = port.rule("AHB idle", "with no transfer, the response is OKAY at once")
    monitor.require(rule, ready & ~port.hresp, when=~in_data_phase, of_design=not manager)
    rule = port.rule("AHB error", "an error takes two cycles: not ready, and then ready")
    ends_in_error = port.hresp & ready
    monitor.require(rule, ends_in_error == monitor.past(port.hresp & ~ready), of_design=not manager)
    monitor.witness(port.rule("a write", "waits, and then ends well"), waited & ready & ~port.hresp)
    monitor.witness(port.rule("a transfer", "ends in an error"), ends_in_error)
    return in_data_phase
