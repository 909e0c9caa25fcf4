"""The `dma` coupling's declaration."""

from pathlib import Path

from cryptodse.couplings.dma.engine import DmaAttachment, registers_with
from cryptodse.couplings.dma.mover import Mover, Status
from cryptodse.couplings.dma.queue import mover_of
from cryptodse.couplings.registers import register_defines
from cryptodse.couplings.streaming import FOLDER, StreamingCoupling
from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.interfaces.attachment import Attachment
from cryptodse.interfaces.c_source import defines, header
from cryptodse.interfaces.core import Core
from cryptodse.interfaces.design import BUS, BUS_BITS, Engine, Primitive, Sources
from cryptodse.interfaces.memory_map import FIRST_ENGINE_IRQ
from cryptodse.interfaces.params import Parameter
from cryptodse.interfaces.queue import has_queue, queue_parameters
from cryptodse.interfaces.registers import Registers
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
        of_core = (*super().parameters(primitive, algorithm), *queue_parameters(primitive))
        return (*of_core, BUS, BUS_BITS, COMPLETION)

    def registers(self, engine: Engine) -> list[Registers]:
        return registers_with(queue=has_queue(engine.params))

    def hardware(self, engine: Engine, slot: int) -> Attachment:
        return DmaAttachment(mover_of(engine))

    def attach(self, core: Core, slot: int) -> Attachment:
        return DmaAttachment(Mover(core))

    def transport(self, engine: Engine, slot: int) -> Sources:
        interrupts = engine.params[COMPLETION] == "interrupt"
        return dma_transport(slot, interrupts=interrupts, queue=has_queue(engine.params))


def dma_transport(slot: int, *, interrupts: bool, queue: bool) -> Sources:
    irq = FIRST_ENGINE_IRQ + slot
    settings = {
        "status_busy": Status.BUSY,
        "use_interrupt": interrupts,
        "irq": irq,
        "handler": f"cdse_irq_{irq}",
        "end_status": f"cdse_dma{slot}_end_status",
    }
    registers = register_defines(registers_with(queue=queue), slot)
    files = ["dma.h"]
    if interrupts:
        files.append("dma_interrupt.c")
    if queue:
        files.append("dma_queue.h")
    return {
        "transport.h": header(registers, defines(settings, "DMA_"), '#include "dma.h"\n'),
        **read_files(Path(__file__).parent, *files),
        **bus_master_files(queue=queue),
    }


def bus_master_files(*, queue: bool) -> Sources:
    return read_files(FOLDER, "bus_master.h", *(["queue.h"] if queue else []))
