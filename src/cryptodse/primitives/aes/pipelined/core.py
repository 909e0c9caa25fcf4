"""The pipelined AES core."""

from amaranth import Module
from amaranth.lib import wiring

from cryptodse.gateware.output_queue import OutputQueue
from cryptodse.interfaces.core import Core
from cryptodse.primitives.aes.operations import BLOCK, CTR, Contents
from cryptodse.primitives.aes.pipelined.keys import rounds_of
from cryptodse.primitives.aes.pipelined.modes import StreamModes

MODES = ("ctr", "gcm")
WIDTH = 128


class PipelinedAesCore(Core):
    """CTR and GCM at a block a cycle, with the commands of the iterative core."""

    def __init__(self, contents: Contents, sbox: str) -> None:
        self._modes = StreamModes(contents, sbox)
        stages = rounds_of(contents.key_sizes[-1]) + 1
        # At most, a key expands and a block then passes every stage.
        super().__init__(latency=5 * stages + 8, width=WIDTH)
        self.computing = self._modes.computing

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.modes = modes = self._modes
        m.submodules.queue = queue = OutputQueue(WIDTH, depth=CTR.window // BLOCK)
        wiring.connect(m, wiring.flipped(self.i), modes.i)
        wiring.connect(m, modes.o, queue.i)
        wiring.connect(m, queue.o, wiring.flipped(self.o))
        m.d.comb += [
            modes.cmd.valid.eq(self.cmd.valid & ~self.o.valid),
            modes.cmd.payload.eq(self.cmd.payload),
            self.cmd.ready.eq(modes.cmd.ready & ~self.o.valid),
        ]
        return m
