"""The mailbox, and everything around its CPU. `rtl/cdse_chip.sv` adds that CPU."""

from amaranth import Module, Mux, Signal
from amaranth.lib import wiring

from cryptodse.couplings.dma.engine import DmaAttachment
from cryptodse.couplings.dma.mover import Mover
from cryptodse.couplings.dma.queue import QueuedMovers
from cryptodse.couplings.registers import RegisterDecoder
from cryptodse.gateware.bus.arbiter import share
from cryptodse.gateware.bus.decoder import Decoder
from cryptodse.gateware.bus.router import Router
from cryptodse.interfaces import obi
from cryptodse.interfaces.attachment import Attachment
from cryptodse.interfaces.memory_map import FIRST_ENGINE_IRQ, GUEST_BASE, GUEST_BYTES, window_of
from cryptodse.interfaces.registers import ADDRESS_FIELDS, Access, Field, Registers

# In the guest's own map.
DMA_SLOT, MAILBOX_SLOT = 0, 1
REPLY_BITS = 8


class Register(Registers):
    """The same block on both sides. The fields are as the host finds them."""

    REQUEST = (
        0x0,
        ADDRESS_FIELDS,
        "the host writes a descriptor's address, which rings the doorbell",
    )
    REPLY = (
        0x4,
        (Field("value", REPLY_BITS, Access.READ_ONLY),),
        "the guest writes it, which ends the request; the host's read lowers its interrupt",
    )
    PENDING = (
        0x8,
        (Field("value", 1, Access.READ_ONLY),),
        "1 from the doorbell until the reply; another doorbell meanwhile is ignored",
    )


class MailboxAttachment(Attachment):
    """A mailbox, a DMA engine, and the guest CPU's way to its memories.

    The guest and its DMA reach both memories. The host reaches only the mailbox.
    """

    def __init__(self, mover: Mover | QueuedMovers) -> None:
        core = mover.cores[0]
        self._dma, self._bits = DmaAttachment(mover), core.width
        super().__init__(registers=True, masters=1, irq=True, guest=True, core=core)
        self.cores = mover.cores

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.dma = dma = self._dma
        windows = [window_of(slot, foreign=False) for slot in (DMA_SLOT, MAILBOX_SLOT)]
        m.submodules.decoder = decoder = Decoder(windows=windows)
        m.submodules.router = router = Router(base=GUEST_BASE, size=GUEST_BYTES, bits=self._bits)
        wiring.connect(m, wiring.flipped(self.guest_data), decoder.cpu)
        wiring.connect(m, decoder.blocks[0], dma.registers)
        wiring.connect(m, share(m, decoder.memory, dma.masters, self._bits), router.master)
        wiring.connect(m, router.inside, wiring.flipped(self.guest_ram))
        wiring.connect(m, router.outside, wiring.flipped(self.masters[0]))
        m.d.comb += self.guest_irq[FIRST_ENGINE_IRQ + DMA_SLOT].eq(dma.irq)
        self._add_mailbox(m, decoder.blocks[1])
        return m

    def _add_mailbox(self, m: Module, inner: obi.Port) -> None:
        request = Signal(32)
        reply = Signal(REPLY_BITS)
        pending = Signal()
        host, guest = (RegisterDecoder(m, bus, Register) for bus in (self.registers, inner))
        for bus, access, register, value in [
            (self.registers, host, Register.REPLY, reply),
            (inner, guest, Register.REQUEST, request),
        ]:
            m.d.comb += bus.gnt.eq(1)
            state = access.reads(Register.PENDING) & pending
            m.d.sync += bus.rdata.eq(Mux(access.reads(register), value, state))
        m.d.comb += self.guest_irq[FIRST_ENGINE_IRQ + MAILBOX_SLOT].eq(pending)
        with m.If(host.reads(Register.REPLY)):
            m.d.sync += self.irq.eq(0)
        with m.If(host.writes(Register.REQUEST) & ~pending):
            m.d.sync += [request.eq(self.registers.wdata), pending.eq(1), self.irq.eq(0)]
        with m.If(guest.writes(Register.REPLY) & pending):
            m.d.sync += [reply.eq(inner.wdata), pending.eq(0), self.irq.eq(1)]
