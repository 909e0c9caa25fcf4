"""The `mailbox` coupling's declaration."""

from collections.abc import Collection

from cryptodse.couplings.dma.queue import mover_of
from cryptodse.couplings.mailbox.firmware import guest_sources, host_sources
from cryptodse.couplings.mailbox.hardware import MailboxAttachment, Register
from cryptodse.interfaces.algorithm import Algorithm, InputError
from cryptodse.interfaces.attachment import Attachment
from cryptodse.interfaces.design import BUS, BUS_BITS, Coupling, Engine, Primitive, Sources
from cryptodse.interfaces.params import Parameter, Params
from cryptodse.interfaces.queue import queue_parameters
from cryptodse.interfaces.system import OS_KERNEL

MAILBOX_COMPLETION = Parameter(
    key="mailbox.completion",
    help="under Linux, how the driver learns of a reply",
    choices=("interrupt", "poll"),
    default="interrupt",
    applies=lambda params: OS_KERNEL in params,
)


class Mailbox(Coupling):
    """A core that belongs to a second CPU, which serves the host's requests."""

    name = "mailbox"
    summary = "a second CPU owns the core and the keys; the host rings a doorbell and sleeps"
    has_core = True
    has_guest = True
    has_master = True
    has_registers = True
    firmware_keys = (MAILBOX_COMPLETION.key,)

    def parameters(self, primitive: Primitive, algorithm: Algorithm) -> tuple[Parameter, ...]:
        of_core = (*primitive.core_parameters(algorithm), *queue_parameters(primitive))
        return (*of_core, BUS, BUS_BITS, MAILBOX_COMPLETION)

    def check(self, params: Params, algorithm: Algorithm) -> None:
        if algorithm.runs_on == algorithm.name and algorithm.mailbox_service(0) is None:
            raise InputError("coupling", f"the mailbox has no request for {algorithm.name}")

    def hardware(self, engine: Engine, slot: int) -> Attachment:
        return MailboxAttachment(mover_of(engine))

    def registers(self, engine: Engine) -> list[Register]:
        return [*Register]

    def firmware(self, engine: Engine, slot: int, isa: str) -> Sources:
        return host_sources(engine, slot)

    def guest_firmware(self, engine: Engine, linked: Collection[str] | None) -> Sources:
        return guest_sources(engine, linked)
