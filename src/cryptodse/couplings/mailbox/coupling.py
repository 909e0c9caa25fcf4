"""The `mailbox` coupling's declaration, and the firmware of its two CPUs."""

from collections.abc import Collection
from pathlib import Path

from cryptodse.couplings.dma.coupling import dma_transport
from cryptodse.couplings.mailbox.hardware import DMA_SLOT, MAILBOX_SLOT, MailboxAttachment, Register
from cryptodse.couplings.registers import register_defines
from cryptodse.couplings.streaming import driver_over
from cryptodse.gateware.gearbox import core_of
from cryptodse.interfaces import memory_map
from cryptodse.interfaces.algorithm import Algorithm, Forwarding, InputError, holds
from cryptodse.interfaces.attachment import Attachment
from cryptodse.interfaces.c_source import defines, header
from cryptodse.interfaces.design import BUS, BUS_BITS, Coupling, Engine, Primitive, Sources
from cryptodse.interfaces.params import Parameter, Params
from cryptodse.resources import read_files

_C = Path(__file__).parent
_HOST_FILES = ("cdse_mailbox.h", "forward.c", "forward_aead.h", "forward_cache.h", "names.h")
_GUEST_FILES = ("cdse_mailbox.h", "guest.c", "guest_aead.h", "guest_buffers.h", "guest_start.S")
# Groups of requests that would add much to the guest, and the host's functions that make them.
_EXTRA_SERVICES = {
    "aead_in_parts": ("cdse_cipher_init",),
    "detached": ("cdse_seal_detached", "cdse_open_detached"),
}


class Mailbox(Coupling):
    name = "mailbox"
    summary = "a second CPU owns the core and the keys; the host rings a doorbell and sleeps"
    has_core = True
    has_guest = True
    has_master = True
    registers = Register

    def parameters(self, primitive: Primitive, algorithm: Algorithm) -> tuple[Parameter, ...]:
        return (*primitive.core_parameters(algorithm), BUS, BUS_BITS)

    def check(self, params: Params, algorithm: Algorithm) -> None:
        if algorithm.forwarding(0) is None:
            raise InputError("coupling", f"the mailbox has no request for {algorithm.name}")

    def hardware(self, engine: Engine, slot: int) -> Attachment:
        return MailboxAttachment(core_of(engine))

    def firmware(self, engine: Engine, slot: int, isa: str) -> Sources:
        driver = engine.primitive.driver(engine.params)
        abilities = {
            "hashes_in_one_shot": not engine.primitive.takes_parts,
            "holds_an_aead": any(each.is_aead for each in _served(engine).values()),
            "takes_aead_in_parts": engine.primitive.takes_parts,
        }
        # What a MAC or a permutation writes, by each algorithm's place in its family.
        sizes = ", ".join(f"[{number}] = {each.size}" for number, each in _served(engine).items())
        return {
            **{name: text for name, text in driver.items() if name.startswith("cdse_")},
            **read_files(_C, *_HOST_FILES),
            "registers.h": _registers(slot),
            "core.h": header(defines(abilities), defines({"fixed_output_bytes": f"{{{sizes}}}"})),
            "forwarded.h": header("".join(each.definition for each in _served(engine).values())),
        }

    def guest_firmware(self, engine: Engine, linked: Collection[str] | None) -> Sources:
        served = _served(engine)
        table = header(
            "".join(f"extern const char {each.symbol}[];\n" for each in served.values()),
            defines({f"serves_{each.kind}": 1 for each in served.values()}),
            defines({f"serves_{name}": 1 for name in _extra_services(served.values(), linked)}),
            "static const service services[] = {",
            *(
                f"    [{number}] = {{{each.kind.upper()}, {each.symbol}, {each.size}}},"
                for number, each in served.items()
            ),
            "};\n",
        )
        own = driver_over(dma_transport(DMA_SLOT, interrupts=False), engine)
        shared = defines({"begin": memory_map.RAM_BASE, "end": memory_map.RAM_END}, "SHARED_")
        return {
            **{f"{engine.primitive.name}/{name}": text for name, text in own.items()},
            **read_files(_C, *_GUEST_FILES),
            "registers.h": _registers(MAILBOX_SLOT) + shared,
            "services.h": table,
        }


def _extra_services(served: Collection[Forwarding], linked: Collection[str] | None) -> list[str]:
    if not any(each.is_aead for each in served):
        return []
    return [
        service
        for service, functions in _EXTRA_SERVICES.items()
        if linked is None or any(name in linked for name in functions)
    ]


def _registers(slot: int) -> str:
    irq = defines({"mailbox_irq": memory_map.FIRST_ENGINE_IRQ + slot})
    return header(register_defines(Register, slot), irq)


def _served(engine: Engine) -> dict[int, Forwarding]:
    """By each algorithm's place in its family."""
    return {
        number: forwarding
        for number, algorithm in enumerate(engine.primitive.algorithms)
        if holds(engine.params, algorithm) and (forwarding := algorithm.forwarding(number))
    }
