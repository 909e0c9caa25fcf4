"""Give a core ports that are wider than its own."""

from amaranth import Elaboratable, Module, Mux, Signal, Value

from cryptodse.errors import StageError
from cryptodse.gateware.beats import BeatCounter
from cryptodse.interfaces.core import Core
from cryptodse.interfaces.design import Engine


class Widened(Core):
    """A core behind wider streams than its own.

    Splits and joins beats, adding no cycle. The core inside keeps its own pace.
    """

    def __init__(self, inner: Core, width: int) -> None:
        self._inner = inner
        self._ratio = width // inner.width
        super().__init__(latency=self._ratio * (inner.latency + 1), width=width)

    @property
    def innermost(self) -> Core:
        return self._inner.innermost

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.inner = inner = self._inner
        command, bits = self.cmd.payload, inner.width
        starts = self.cmd.valid & self.cmd.ready

        def follow(name: str, length: Value, moves: Value) -> tuple[Value, Value, Value]:
            """Which part of a wide beat is due, whether it ends that beat, and whether any is."""
            m.submodules[f"{name}_beats"] = beats = BeatCounter(self.width)
            part, ends = (
                Signal(range(self._ratio), name=f"{name}_part"),
                Signal(name=f"{name}_ends"),
            )
            last_part = (beats.tail - 1)[: len(beats.tail)][-len(part) :]
            m.d.comb += [
                ends.eq(Mux(beats.full, part.all(), part == last_part)),
                beats.load.eq(starts),
                beats.length.eq(length),
                beats.step.eq(moves & ends),
            ]
            with m.If(moves):
                m.d.sync += part.eq(Mux(ends, 0, part + 1))
            return part, ends, ~beats.empty

        in_part, in_ends, in_due = follow("in", command.in_bytes, inner.i.valid & inner.i.ready)
        out_part, out_ends, out_due = follow(
            "out", command.out_bytes, inner.o.valid & inner.o.ready
        )
        m.d.comb += [
            inner.cmd.valid.eq(self.cmd.valid & ~in_due & ~out_due),
            inner.cmd.payload.eq(command),
            self.cmd.ready.eq(inner.cmd.ready & ~in_due & ~out_due),
            inner.i.valid.eq(self.i.valid & in_due),
            inner.i.payload.eq(self.i.payload.word_select(in_part, bits)),
            self.i.ready.eq(inner.i.ready & in_due & in_ends),
            self.o.valid.eq(inner.o.valid & out_ends),
            inner.o.ready.eq(self.o.ready | ~out_ends),
            self.o.payload[-bits:].eq(inner.o.payload),
        ]
        for part in range(self._ratio - 1):
            kept = Signal(bits, name=f"kept{part}")
            is_due = out_part == part
            m.d.comb += self.o.payload.word_select(part, bits).eq(
                Mux(is_due, inner.o.payload, kept)
            )
            with m.If(is_due & inner.o.valid):
                m.d.sync += kept.eq(inner.o.payload)
        return m


def core_of(engine: Engine) -> Core:
    """The engine's core, with ports as wide as its bus."""
    core = engine.primitive.core(engine.params)
    if core.width > engine.bus_bits:
        raise StageError(
            f"the core's streams have {core.width} bits; the bus has {engine.bus_bits}"
        )
    return core if core.width == engine.bus_bits else Widened(core, engine.bus_bits)


def latency_of(engine: Engine) -> int:
    """That core's, or 0 without one."""
    if not engine.coupling.has_core:
        return 0
    core = core_of(engine)
    _never_elaborated(core)
    return core.latency


def _never_elaborated(part: Elaboratable) -> None:
    """Or Amaranth would warn of it, and of each part that it has made so far."""
    part._MustUse__silence = True  # pyright: ignore
    for inner in vars(part).values():
        if isinstance(inner, Elaboratable) and not vars(inner).get("_MustUse__silence"):
            _never_elaborated(inner)
