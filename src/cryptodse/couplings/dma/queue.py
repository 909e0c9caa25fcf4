"""A queue of jobs in memory, and the cores that work through it.

A *job* is the commands of one message, as descriptors. A *batch* is jobs at a fixed stride. The CPU
opens a batch, adds jobs as it writes them, and closes it with the last. Each job goes whole to the
first *lane* that is free: a fetcher, and a mover with its core.

The first lane also runs the commands that the CPU gives one at a time, so its core has the key.
Each other lane gets the key from the batch's *set-up* job, before its first message, and is reset
when the batch ends. So between batches a key is in one core only.
"""

from collections.abc import Sequence

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from cryptodse.couplings.dma.descriptors import DescriptorFetcher
from cryptodse.couplings.dma.mover import Mover, Status, mover_ports
from cryptodse.gateware.bus.arbiter import Arbiter
from cryptodse.gateware.bus.upsizer import widened
from cryptodse.gateware.gearbox import core_of
from cryptodse.interfaces import obi
from cryptodse.interfaces.core import COMMAND, Core
from cryptodse.interfaces.design import Engine
from cryptodse.interfaces.queue import INSTANCES, has_queue

STRIDE_BITS = 12
ADDITION = data.StructLayout({"jobs": 31, "closes": 1})


class _Lane:
    """Adds a fetcher and a mover, and has the one start the other.

    A descriptor's addresses go to the mover in the cycle in which the last command ends, and its
    command starts in the next.
    """

    def __init__(self, m: Module, number: int, core: Core, failed: Value) -> None:
        m.submodules[f"fetcher{number}"] = self.fetcher = fetcher = DescriptorFetcher()
        m.submodules[f"lane{number}"] = self.mover = mover = Mover(core)
        descriptor = fetcher.descriptor
        command = Signal(COMMAND.size, name=f"command{number}")
        starts = Signal(name=f"starts{number}")
        is_free = (~mover.busy | mover.ends) & ~starts & ~mover.status[1:].any()
        launches = fetcher.taken & ~descriptor.is_empty
        m.d.comb += [
            fetcher.halt.eq(failed),
            fetcher.taken.eq(fetcher.valid & is_free & ~failed),
            mover.set_source.eq(launches),
            mover.set_destination.eq(launches),
            mover.source.eq(descriptor.source),
            mover.destination.eq(descriptor.destination),
            mover.start.eq(starts),
            mover.in_bytes.eq(command),
            mover.command.eq(command),
        ]
        m.d.sync += starts.eq(launches)
        with m.If(launches):
            m.d.sync += command.eq(descriptor.command)
        self.idle = fetcher.idle & ~starts & ~mover.busy


class QueuedMovers(wiring.Component):
    """Takes the place of a `Mover`, which it is while no batch is open.

    `open` begins a batch whose first job is at `jobs`, with `setup`. `add` makes `addition` count.
    `stride` must hold from the first `add` on. It is busy until the batch is closed and done.

    An error in any lane stops the batch: each lane ends its command, and all cores are reset.
    """

    set_source: Signal
    source: Signal
    set_destination: Signal
    destination: Signal
    start: Signal
    in_bytes: Signal
    command: Signal
    reset_core: Signal
    forget: Signal
    ends: Signal
    status: Signal
    masters: list[obi.Port]
    open: Signal
    jobs: Signal
    setup: Signal
    stride: Signal
    add: Signal
    addition: data.View
    in_batch: Signal

    def __init__(self, cores: Sequence[Core]) -> None:
        self.cores = cores
        batch = {
            "open": In(1),
            "jobs": In(32),
            "setup": In(32),
            "stride": In(STRIDE_BITS),
            "add": In(1),
            "addition": In(ADDITION),
            "in_batch": Out(1),
        }
        super().__init__(mover_ports(cores[0].width) | batch)

    @property
    def busy(self) -> Value:
        return self.status[0]

    def elaborate(self, platform: object) -> Module:
        m = Module()
        failed = Signal()
        lanes = [_Lane(m, number, core, failed) for number, core in enumerate(self.cores)]
        batch_ends = self._add_batch(m, lanes, failed)

        fetch_error = Signal()
        errors: Value = Mux(fetch_error, int(Status.BUS_ERROR), 0)
        for lane in lanes:
            errors |= lane.mover.status & int(Status.BUS_ERROR | Status.CORE_STUCK)
            m.d.comb += lane.mover.forget.eq(self.forget)
            with m.If(lane.fetcher.bus.rvalid & lane.fetcher.bus.err):
                m.d.sync += fetch_error.eq(1)
        with m.If(self.forget):
            m.d.sync += fetch_error.eq(0)

        first = lanes[0].mover
        m.d.comb += [
            failed.eq(errors.any()),
            self.status.eq(errors | (first.busy | self.in_batch)),
            self.ends.eq(Mux(self.in_batch, batch_ends, first.ends)),
            first.reset_core.eq(self.reset_core | batch_ends & failed),
            *(lane.mover.reset_core.eq(batch_ends) for lane in lanes[1:]),
        ]
        with m.If(~self.in_batch):
            controls = ("set_source", "set_destination", "start")
            for name in (*controls, "source", "destination", "in_bytes", "command"):
                m.d.comb += getattr(first, name).eq(getattr(self, name))
        self._share_masters(m, lanes)
        return m

    def _add_batch(self, m: Module, lanes: Sequence[_Lane], failed: Value) -> Value:
        """Hand out the jobs. Returns the cycle in which the batch ends."""
        next_job = Signal(32)
        setup = Signal(32, name="setup_job")
        waiting = Signal(len(self.addition.jobs))
        is_closed = Signal()
        hands_out = Signal()
        batch_ends = Signal()
        has_job = (waiting != 0) & self.in_batch & ~failed

        earlier_is_free: Value = Cat()
        for number, lane in enumerate(lanes):
            # A lone lane may fetch ahead. One of several would take a job from an idle neighbour.
            is_free = lane.idle if len(lanes) > 1 else lane.fetcher.idle
            chosen = has_job & is_free & ~earlier_is_free.any()
            earlier_is_free = Cat(earlier_is_free, is_free)
            has_key = Signal(name=f"has_key{number}", init=number == 0)
            m.d.comb += [
                lane.fetcher.begin.eq(chosen),
                lane.fetcher.job.eq(Mux(has_key, next_job, setup)),
            ]
            with m.If(chosen & has_key):
                m.d.comb += hands_out.eq(1)
            with m.If(chosen):
                m.d.sync += has_key.eq(1)
            with m.If(batch_ends):
                m.d.sync += has_key.eq(number == 0)

        adds = self.add & self.in_batch & ~is_closed
        m.d.sync += waiting.eq(waiting + Mux(adds, self.addition.jobs, 0) - hands_out)
        with m.If(adds):
            m.d.sync += is_closed.eq(self.addition.closes)
        with m.If(hands_out):
            m.d.sync += next_job.eq(next_job + self.stride)
        m.d.comb += batch_ends.eq(is_closed & ~has_job & Cat(each.idle for each in lanes).all())
        with m.If(batch_ends):
            m.d.sync += [self.in_batch.eq(0), is_closed.eq(0)]
        with m.If(self.open):
            m.d.sync += [
                self.in_batch.eq(1),
                next_job.eq(self.jobs),
                setup.eq(self.setup),
                waiting.eq(0),
            ]
        return batch_ends

    def _share_masters(self, m: Module, lanes: Sequence[_Lane]) -> None:
        bits = self.cores[0].width
        readers = [lane.mover.masters[0] for lane in lanes]
        for number, lane in enumerate(lanes):
            readers.append(widened(m, f"fetcher{number}", lane.fetcher.bus, bits))
        writers = [lane.mover.masters[1] for lane in lanes]
        for name, ports, outer in zip(
            ("read", "write"), (readers, writers), self.masters, strict=True
        ):
            shared = ports[0]
            if len(ports) > 1:
                m.submodules[f"{name}_arbiter"] = arbiter = Arbiter(masters=len(ports), bits=bits)
                for master, port in zip(ports, arbiter.masters, strict=True):
                    wiring.connect(m, master, port)
                shared = arbiter.shared
            wiring.connect(m, shared, wiring.flipped(outer))


def mover_of(engine: Engine) -> Mover | QueuedMovers:
    if not has_queue(engine.params):
        return Mover(core_of(engine))
    return QueuedMovers([core_of(engine) for _ in range(engine.params[INSTANCES])])
