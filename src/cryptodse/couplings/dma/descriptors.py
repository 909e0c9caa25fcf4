"""Fetching the commands of a job from memory."""

from amaranth import Cat, Const, Module, Signal
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from cryptodse.interfaces import obi
from cryptodse.interfaces.core import COMMAND

# Four words, of which the third is the command word. `is_empty` stands for no command at all.
DESCRIPTOR = data.StructLayout(
    {
        "source": 32,
        "destination": 32,
        "command": COMMAND.size,
        "reserved": 62 - COMMAND.size,
        "is_empty": 1,
        "is_last": 1,
    }
)


class DescriptorFetcher(wiring.Component):
    """Reads a job: descriptors that follow each other from `job`, up to one that `is_last`.

    It holds one descriptor, and reads the next once that is `taken`. So the next command is at
    hand when the present one ends.

    With `halt` it drops what it holds, and is `idle` once the bus owes it nothing.
    """

    begin: Signal
    job: Signal
    taken: Signal
    halt: Signal
    descriptor: data.View
    valid: Signal
    idle: Signal
    bus: obi.Port

    def __init__(self) -> None:
        super().__init__(
            {
                "begin": In(1),
                "job": In(32),
                "taken": In(1),
                "halt": In(1),
                "descriptor": Out(DESCRIPTOR),
                "valid": Out(1),
                "idle": Out(1),
                "bus": Out(obi.SIGNATURE),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        bus, words = self.bus, self.descriptor.as_value()
        word_address = Signal(30)
        asked = Signal(2)
        answered = Signal(2)
        reading = Signal()
        m.d.comb += [
            bus.addr.eq(Cat(Const(0, 2), word_address)),
            bus.be.eq(-1),
            self.idle.eq(~reading & ~self.valid),
        ]
        with m.If(bus.req & bus.gnt):
            m.d.sync += [word_address.eq(word_address + 1), asked.eq(asked + 1)]
            with m.If(asked.all()):
                m.d.sync += bus.req.eq(0)
        with m.If(bus.rvalid):
            m.d.sync += [words.eq(Cat(words[32:], bus.rdata)), answered.eq(answered + 1)]
            with m.If(answered.all()):
                m.d.sync += [reading.eq(0), self.valid.eq(1)]
        with m.If(self.valid & (self.taken | self.halt)):
            m.d.sync += self.valid.eq(0)
        with m.If(self.begin | self.taken & ~self.descriptor.is_last):
            m.d.sync += [reading.eq(1), bus.req.eq(1)]
        with m.If(self.begin):
            m.d.sync += word_address.eq(self.job[2:])
        return m
