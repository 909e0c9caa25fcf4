"""The `dma` coupling's declaration."""

from pathlib import Path

from cryptodse.couplings.dma.engine import DmaAttachment, Register
from cryptodse.couplings.dma.mover import Status
from cryptodse.couplings.registers import register_defines
from cryptodse.couplings.streaming import FOLDER, StreamingCoupling
from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.interfaces.attachment import Attachment
from cryptodse.interfaces.c_source import defines, header
from cryptodse.interfaces.core import Core
from cryptodse.interfaces.design import BUS, BUS_BITS, Engine, Primitive, Sources
from cryptodse.interfaces.memory_map import FIRST_ENGINE_IRQ
from cryptodse.interfaces.params import Parameter
from cryptodse.resources import read_files

COMPLETION = Parameter(
    key="dma.completion",
    help="how the CPU learns that a transfer has ended",
    choices=("poll", "interrupt"),
    default="poll",
)


class Dma(StreamingCoupling):
    """A core that reads and writes memory itself, set up through registers."""

    name = "dma"
    summary = "core with a bus-master engine that moves the data"
    has_master = True
    has_registers = True
    firmware_keys = (COMPLETION.key,)

    def parameters(self, primitive: Primitive, algorithm: Algorithm) -> tuple[Parameter, ...]:
        return (*super().parameters(primitive, algorithm), BUS, BUS_BITS, COMPLETION)

    def registers(self, engine: Engine) -> list[Register]:
        return [*Register]

    def attach(self, core: Core, slot: int) -> Attachment:
        return DmaAttachment(core)

    def transport(self, engine: Engine, slot: int) -> Sources:
        return dma_transport(slot, interrupts=engine.params[COMPLETION] == "interrupt")


def dma_transport(slot: int, *, interrupts: bool) -> Sources:
    irq = FIRST_ENGINE_IRQ + slot
    settings = {
        "status_busy": Status.BUSY,
        "use_interrupt": interrupts,
        "irq": irq,
        "handler": f"cdse_irq_{irq}",
        "end_status": f"cdse_dma{slot}_end_status",
    }
    transport = header(
        register_defines(Register, slot), defines(settings, "DMA_"), '#include "dma.h"\n'
    )
    files = ["dma.h", "dma_interrupt.c"] if interrupts else ["dma.h"]
    return {
        "transport.h": transport,
        **read_files(Path(__file__).parent, *files),
        **read_files(FOLDER, "bus_master.h"),
    }
