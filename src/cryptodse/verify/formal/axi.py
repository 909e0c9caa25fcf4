"""The basic rules of AXI4 and AXI4-Lite."""

from amaranth import Mux, Signal, Value

from cryptodse.verify.formal.monitor import Monitor, Port

_PAGE_BITS = 12


def watch_axi_lite_subordinate(monitor: Monitor, port: Port) -> None:
    channels = {"aw": ("addr", "prot"), "w": ("data", "strb"), "ar": ("addr", "prot")}
    for channel, fields in channels.items():
        _watch_channel(monitor, port, channel, fields, from_design=False)
    _watch_channel(monitor, port, "b", ("resp",), from_design=True)
    _watch_channel(monitor, port, "r", ("data", "resp"), from_design=True)
    _forbid_ready_paths(monitor, port, "b", "r")
    _watch_responses(monitor, port, _moves(port, "w"), _moves(port, "ar"), from_design=True)
    monitor.left_out.append(port.rule("AXI response", "every request gets its response"))


def watch_axi_manager(monitor: Monitor, port: Port) -> None:
    address = ("id", "addr", "len", "size", "burst")
    for channel, fields in {"aw": address, "w": ("data", "strb", "last"), "ar": address}.items():
        _watch_channel(monitor, port, channel, fields, from_design=True)
    _watch_channel(monitor, port, "b", ("resp",), from_design=False)
    _watch_channel(monitor, port, "r", ("data", "resp"), from_design=False)
    _forbid_ready_paths(monitor, port, "aw", "w", "ar")
    read_beats = Mux(_moves(port, "ar"), port.arlen + 1, 0)
    _watch_responses(monitor, port, _moves(port, "w") & port.wlast, read_beats, from_design=False)
    _watch_write_bursts(monitor, port)
    for channel in ("aw", "ar"):
        valid, start, more_beats, size = (
            getattr(port, channel + name) for name in ("valid", "addr", "len", "size")
        )
        last_beat = start[:_PAGE_BITS] + (more_beats << size)
        rule = port.rule("AXI 4-KiB", "no burst crosses a 4 KiB boundary")
        monitor.require(rule, last_beat < 1 << _PAGE_BITS, when=valid, of_design=True)


def _moves(port: Port, channel: str) -> Value:
    return getattr(port, f"{channel}valid") & getattr(port, f"{channel}ready")


def _watch_channel(
    monitor: Monitor, port: Port, channel: str, fields: tuple[str, ...], *, from_design: bool
) -> None:
    valid, ready = getattr(port, f"{channel}valid"), getattr(port, f"{channel}ready")
    rule = port.rule(f"AXI {channel.upper()}-reset", f"{channel}valid is low in reset")
    monitor.require_in_reset(rule, ~valid, of_design=from_design)
    monitor.require(
        port.rule(
            f"AXI {channel.upper()}-holds", f"{channel}valid and its payload hold until taken"
        ),
        valid & monitor.stable(*(getattr(port, channel + field) for field in fields)),
        when=monitor.past(valid & ~ready),
        of_design=from_design,
    )


def _forbid_ready_paths(monitor: Monitor, port: Port, *channels: str) -> None:
    monitor.forbid_path(
        port.rule("AXI independent", "no valid depends on a ready within a cycle"),
        port.names(*(f"{channel}ready" for channel in channels)),
        port.names(*(f"{channel}valid" for channel in channels)),
    )
    monitor.left_out.append(
        port.rule("AXI independent", "each valid rises in the end, though ready stays low")
    )


def _watch_responses(
    monitor: Monitor, port: Port, last_write_beat: Value, read_beats: Value, *, from_design: bool
) -> None:
    known = {} if from_design else _counts_in_manager(monitor)

    def is_owed(added: Value, request: str, response: str) -> Value:
        surely, maybe = monitor.owed(added, _moves(port, response), known.get(request))
        return surely if from_design else maybe

    rule = port.rule("AXI B-order", "a write has one response, after its address and its last beat")
    is_written = is_owed(_moves(port, "aw"), "aw", "b") & is_owed(last_write_beat, "w", "b")
    monitor.require(rule, is_written, when=port.bvalid, of_design=from_design)
    rule = port.rule("AXI R-order", "read data follows its address, and has no beat too many")
    monitor.require(rule, is_owed(read_beats, "ar", "r"), when=port.rvalid, of_design=from_design)
    monitor.witness(port.rule("a write", "is answered"), _moves(port, "b"))
    monitor.witness(port.rule("a read", "is answered"), _moves(port, "r"))


def _counts_in_manager(monitor: Monitor) -> dict[str, Value]:
    """The answers that the manager of single beats awaits, by the channel of their requests."""
    if not monitor.has("manager.data_sent"):
        return {}
    owed, writing, address_sent, data_sent = (
        monitor.signal(f"manager.{name}")
        for name in ("owed", "writing", "address_sent", "data_sent")
    )
    monitor.counters.append(("ram__rvalid", owed))
    writes = Mux(writing, owed, 0)
    return {"aw": writes + address_sent, "w": writes + data_sent, "ar": Mux(writing, 0, owed)}


def _watch_write_bursts(monitor: Monitor, port: Port) -> None:
    """Stricter than AXI: a burst's address is on offer by its first beat, and bursts take turns."""
    m = monitor.m
    address_ahead, data_ahead = Signal(), Signal()  # that half of the burst is over
    length, beats = Signal.like(port.awlen), Signal.like(port.awlen)
    address_done = address_ahead | _moves(port, "aw")
    data_done = data_ahead | _moves(port, "w") & port.wlast
    m.d.sync += [
        address_ahead.eq(address_done & ~data_done),
        data_ahead.eq(data_done & ~address_done),
    ]
    with m.If(_moves(port, "aw")):
        m.d.sync += length.eq(port.awlen)
    with m.If(_moves(port, "w")):
        m.d.sync += beats.eq(Mux(port.wlast, 0, beats + 1))

    rule = port.rule("AXI last", "a write burst has awlen + 1 beats, and wlast marks the last")
    is_last = beats == Mux(address_ahead, length, port.awlen)
    fits = (address_ahead | port.awvalid) & ~data_ahead & (port.wlast == is_last)
    monitor.require(rule, fits, when=port.wvalid, of_design=True)
    monitor.require(rule, ~address_ahead, when=port.awvalid, of_design=True)
    if monitor.has("manager.unsent"):
        unsent, gathered, level = (
            monitor.signal(f"manager.{name}")
            for name in ("unsent", "gathered", "write_buffer.level")
        )
        monitor.lemma(level == unsent + gathered)
        total = Mux(address_ahead, length, port.awlen) + 1
        monitor.lemma(Mux(unsent == 0, beats == 0, beats + unsent == total))
