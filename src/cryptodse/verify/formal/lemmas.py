"""Facts about queues and counters, which a model checker would take minutes to find by itself.

They are found by the names in the Verilog. One that is missing or false costs time, not soundness.
"""

import itertools

from amaranth import Cat, Signal, Value

from cryptodse.couplings.rocc import Action
from cryptodse.verify.formal.monitor import Monitor

PROBES = ("*__rvalid", "*arbiter.masters__*__gnt", "*_rocc.execute__*")
# Registers that count the responses owed on an OBI port, with that port's name in their module.
_COUNTERS = {
    "in_memory": "memory",
    "owed": "master",
    "owners.level": "shared",
}


def add_lemmas(monitor: Monitor) -> None:
    """Call it once the ports are watched."""
    for fifo in monitor.prefixes_of(".consume"):
        if monitor.has(f"{fifo}.produce") and monitor.has(f"{fifo}.level"):
            _level_matches_pointers(monitor, fifo)
            if fifo.endswith("arbiter.owners"):
                _owners_match_masters(monitor, fifo.removesuffix(".owners"))
    for counter in monitor.prefixes_of("beats.words"):
        _flags_match_count(monitor, f"{counter}beats")
    for channel in monitor.prefixes_of(".in_flight"):
        _tallies_count(monitor, channel)
    for mover in monitor.prefixes_of(".reader.beats.words"):
        _nothing_left_when_idle(monitor, mover)
    for rocc in monitor.prefixes_of("_rocc.mover.status"):
        _run_stays_while_busy(monitor, f"{rocc}_rocc")
    for queue in monitor.prefixes_of(".in_batch"):
        _lanes_rest_outside_a_batch(monitor, queue)
    for register, port in _COUNTERS.items():
        for module in monitor.prefixes_of(f".{register}"):
            if monitor.has(rvalid := f"{module}.{port}__rvalid"):
                monitor.counters.append((rvalid, monitor.signal(f"{module}.{register}")))
    on_wire: dict[tuple[int, ...], Value] = {}
    for rvalid, count in monitor.counters:
        monitor.lemma(count == on_wire.setdefault(monitor.wire(rvalid), count))

    def owed(port: str) -> Value | None:
        rvalid = f"{port}__rvalid"
        return on_wire.get(monitor.wire(rvalid)) if monitor.has(rvalid) else None

    for router in monitor.prefixes_of(".inside__rvalid"):
        total, inside, outside = (owed(f"{router}.{n}") for n in ("master", "inside", "outside"))
        if total is not None and inside is not None and outside is not None:
            monitor.lemma((total == inside + outside) & ((inside == 0) | (outside == 0)))
    for decoder in monitor.prefixes_of("decoder.in_memory"):
        blocks = [
            monitor.signal(f"{name}__rvalid")
            for name in monitor.prefixes_of("__rvalid")
            if name.startswith(f"{decoder}decoder.blocks__")
        ]
        if (total := owed(f"{decoder}decoder.cpu")) is not None:
            monitor.lemma(total == monitor.signal(f"{decoder}decoder.in_memory") + sum(blocks))


def _flags_match_count(monitor: Monitor, counter: str) -> None:
    names = [f"{counter}.{register}" for register in ("words", "tail", "full", "empty")]
    if all(map(monitor.has, names)):
        words, tail, full, empty = map(monitor.signal, names)
        monitor.lemma((full == (words != 0)) & (empty == (Cat(words, tail) == 0)))


def _tallies_count(monitor: Monitor, channel: str) -> None:
    """A DMA channel counts in ones, from the lowest bit up."""

    def count(name: str) -> Value:
        ones = monitor.signal(f"{channel}.{name}")
        monitor.lemma((ones[1:] & ~ones[:-1]) == 0)
        return Value.cast(sum(ones[place] for place in range(len(ones))))

    in_flight = count("in_flight")
    if monitor.has(rvalid := f"{channel}.bus__rvalid"):
        monitor.counters.append((rvalid, in_flight))
    if monitor.has(f"{channel}.reserved") and monitor.has(level := f"{channel}.fifo.level"):
        monitor.lemma(count("reserved") == in_flight + monitor.signal(level))
    if monitor.has(f"{channel}.is_held") and monitor.has(empty := f"{channel}.beats.empty"):
        monitor.lemma(~(monitor.signal(f"{channel}.is_held") & monitor.signal(empty)))


def _nothing_left_when_idle(monitor: Monitor, mover: str) -> None:
    names = [
        f"{mover}.{channel}.{register}"
        for channel in ("reader", "writer")
        for register in ("beats.words", "beats.tail", "extra_word", "in_flight")
    ]
    if all(map(monitor.has, [f"{mover}.status", *names])):
        is_busy = monitor.signal(f"{mover}.status")[0]
        monitor.lemma(is_busy | (Cat(map(monitor.signal, names)) == 0))


def _lanes_rest_outside_a_batch(monitor: Monitor, queue: str) -> None:
    in_batch = monitor.signal(f"{queue}.in_batch")
    monitor.lemma(in_batch | ~monitor.signal(f"{queue}.is_closed"))
    for number in itertools.count():
        fetcher = f"{queue}.fetcher{number}"
        if not monitor.has(f"{fetcher}.reading"):
            return
        reading, valid, asks, asked, answered = (
            monitor.signal(f"{fetcher}.{name}")
            for name in ("reading", "valid", "bus__req", "asked", "answered")
        )
        starts = monitor.signal(f"{queue}.starts{number}")
        is_busy = monitor.signal(f"{queue}.lane{number}.status")[0]
        requests = Cat(asked, reading & ~asks)
        monitor.lemma(reading | (Cat(asks, asked, answered) == 0))
        monitor.lemma((asks | (asked == 0)) & (requests >= answered) & ~(reading & valid))
        monitor.lemma(~(starts & is_busy))
        monitor.lemma(in_batch | ~(reading | valid | starts | is_busy & (number > 0)))
        monitor.counters.append((f"{fetcher}.bus__rvalid", (requests - answered)[:3]))


def _run_stays_while_busy(monitor: Monitor, rocc: str) -> None:
    if monitor.has(f"{rocc}.execute__valid") and monitor.has(f"{rocc}.execute__instr"):
        execute, is_busy = (
            monitor.port(f"{rocc}.execute"),
            monitor.signal(f"{rocc}.mover.status")[0],
        )
        is_run = execute.instr[12:15] == int(Action.RUN)
        monitor.lemma(~is_busy | execute.valid & is_run & ~monitor.signal("xif__result_valid"))


def _level_matches_pointers(monitor: Monitor, fifo: str) -> None:
    level, read, write = (monitor.signal(f"{fifo}.{n}") for n in ("level", "consume", "produce"))
    monitor.lemma((level <= 1 << len(read)) & ((read + level)[: len(read)] == write))


def _owners_match_masters(monitor: Monitor, arbiter: str) -> None:
    """Each master is in the arbiter's queue once for each response that it is owed."""
    level, read = (monitor.signal(f"{arbiter}.owners.{name}") for name in ("level", "consume"))
    places = range(1 << len(read))
    storage = f"{arbiter}.owners.storage"
    if monitor.has(storage):  # words of one bit are named like the bits of one word
        owners = [monitor.signal(storage)[place] for place in places]
    else:
        owners = [monitor.signal(f"{storage}[{place}]") for place in places]
    is_queued = [(place - read)[: len(read)] < level for place in places]
    counts = []
    while monitor.has(f"{arbiter}.masters__{len(counts)}__gnt"):
        master = monitor.port(f"{arbiter}.masters__{len(counts)}")
        owed = Signal(len(level))
        monitor.m.d.sync += owed.eq(owed + master.gnt - master.rvalid)
        monitor.counters.append((master.name("rvalid"), owed))
        entries = zip(is_queued, owners, strict=True)
        monitor.lemma(owed == sum(queued & (owner == len(counts)) for queued, owner in entries))
        counts.append(owed)
    monitor.lemma(level == sum(counts))
