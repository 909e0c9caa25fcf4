"""The public-key core: a fetcher of microcode, a sequencer and a datapath."""

from amaranth import Module, Signal
from amaranth.lib import wiring

from cryptodse.gateware.repacker import Repacker
from cryptodse.interfaces.core import Core
from cryptodse.primitives.pka.assembler import Microcode
from cryptodse.primitives.pka.datapath import Datapath
from cryptodse.primitives.pka.fetcher import Fetcher
from cryptodse.primitives.pka.sequencer import Sequencer


class PkaCore(Core):
    """Runs one program for each command, on little-endian numbers.

    The operation alone decides the lengths and the cycles. All that lies between the inputs and
    the outputs stays in the core, which erases it after each command and after a reset.
    """

    def __init__(self, microcode: Microcode) -> None:
        self._microcode = microcode
        super().__init__(latency=microcode.most_cycles)
        self._is_idle = Signal(name="is_idle")
        self.resting = [self._is_idle]

    def elaborate(self, platform: object) -> Module:
        m = Module()
        microcode = self._microcode
        m.submodules.fetcher = fetcher = Fetcher(microcode)
        m.submodules.sequencer = sequencer = Sequencer(microcode)
        m.submodules.datapath = datapath = Datapath(microcode)
        m.submodules.inlet = inlet = Repacker(self.width, microcode.word_bits)
        m.submodules.outlet = outlet = Repacker(microcode.word_bits, self.width)
        wiring.connect(m, fetcher.steps, sequencer.steps)
        wiring.connect(m, sequencer.work, datapath.work)
        wiring.connect(m, outlet.o, wiring.flipped(self.o))

        is_done = self._is_idle & ~self.o.valid
        m.d.comb += [
            self._is_idle.eq(sequencer.is_idle),
            fetcher.start.valid.eq(self.cmd.valid & is_done),
            fetcher.start.payload.eq(self.cmd.payload.operation),
            self.cmd.ready.eq(fetcher.start.ready & is_done),
            inlet.i.valid.eq(self.i.valid & sequencer.wants_input),
            inlet.i.payload.eq(self.i.payload),
            self.i.ready.eq(inlet.i.ready & sequencer.wants_input),
            inlet.o.ready.eq(sequencer.wants_input),
            sequencer.has_input.eq(inlet.o.valid),
            datapath.input_word.eq(inlet.o.payload),
            sequencer.may_output.eq(outlet.i.ready & ~datapath.is_outputting),
            outlet.i.valid.eq(datapath.has_output),
            outlet.i.payload.eq(datapath.output_word),
        ]
        return m
