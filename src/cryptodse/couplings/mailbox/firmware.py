"""The firmware of a mailbox's two CPUs.

The mailbox itself knows only descriptors. Each kind of algorithm brings a half for the host, which
turns calls into requests, and a half for the guest, which serves them.
"""

from collections.abc import Collection, Iterable
from pathlib import Path

from cryptodse.couplings.dma.coupling import dma_transport
from cryptodse.couplings.mailbox.hardware import DMA_SLOT, MAILBOX_SLOT, Register
from cryptodse.couplings.registers import register_defines
from cryptodse.couplings.streaming import driver_over
from cryptodse.interfaces import memory_map
from cryptodse.interfaces.algorithm import Algorithm, MailboxService, holds
from cryptodse.interfaces.c_source import defines, header
from cryptodse.interfaces.design import XLEN, Engine, Sources
from cryptodse.interfaces.kind import Kind
from cryptodse.interfaces.queue import has_queue
from cryptodse.kinds.standard import kinds_of
from cryptodse.resources import read_files

_C = Path(__file__).parent
_HOST_FILES = ("forward.c", "forward_cache.h", "forward_later.h")
_POSTS_LISTS = "cdse_linux_post"
_GUEST_FILES = ("guest.c", "guest_buffers.h", "guest_start.S")


def host_sources(engine: Engine, slot: int) -> Sources:
    driver = engine.primitive.driver(engine.params)
    public = {name: text for name, text in driver.items() if name.startswith("cdse_")}
    return {
        **public,
        **forwarding(engine),
        **read_files(_C, *_HOST_FILES),
        "registers.h": _registers(engine, slot),
    }


def forwarding(engine: Engine) -> Sources:
    """What turns the engine's calls into descriptors. A `forward.c` includes `forwarded.h`."""
    files = protocol_of(kinds_of([engine])) | read_files(_C, "names.h")
    parts = [defines({"takes_parts": engine.primitive.takes_parts})]
    for kind, served in _served(engine).items():
        half = kind.files("mailbox", "host")
        files |= half
        parts.append(defines(kind.mailbox_settings(served, None)))
        if (entry := f"forward_{kind.name}.h") in half:
            parts.append(f'#include "{entry}"\n')
    parts += [service.host for service in _services(engine).values()]
    return files | {"forwarded.h": header(*parts)}


def guest_sources(engine: Engine, linked: Collection[str] | None) -> Sources:
    transport = dma_transport(DMA_SLOT, interrupts=False, queue=has_queue(engine.params))
    driver = driver_over(transport, engine)
    files = {f"{engine.primitive.name}/{name}": text for name, text in driver.items()}
    halves = []
    for kind, served in _served(engine).items():
        files |= kind.files("mailbox", "guest")
        halves += [
            defines(kind.mailbox_settings(served, linked)),
            f'#include "serve_{kind.name}.h"\n',
        ]
    cases = " ".join(f"{kind.name.upper()}_REQUESTS" for kind in _served(engine))
    shared = defines({"begin": memory_map.RAM_BASE, "end": memory_map.RAM_END}, "SHARED_")
    return {
        **files,
        **protocol_of(kinds_of([engine])),
        **read_files(_C, *_GUEST_FILES),
        "registers.h": _registers(engine, MAILBOX_SLOT)
        + shared
        + f"#ifndef HOST_XLEN\n{defines({'host_xlen': engine.params[XLEN]})}#endif\n"
        + defines({"serves_lists": linked is None or _POSTS_LISTS in linked}),
        "services.h": _service_table(engine),
        "kinds.h": header(*halves, defines({"each_kinds_requests": cases})),
    }


def protocol_of(kinds: Iterable[Kind]) -> Sources:
    numbers = (kind.files("mailbox").get("requests.h", "") for kind in kinds)
    return read_files(_C, "cdse_mailbox.h") | {"cdse_mailbox_requests.h": header(*numbers)}


def _service_table(engine: Engine) -> str:
    """A gap in the table has the kind 0, which is none."""
    services, algorithms = _services(engine), engine.primitive.algorithms
    kinds = {kind.name: number for number, kind in enumerate(_served(engine), 1)}
    rows = (
        f"    [{n}] = {{KIND_{algorithms[n].kind.name.upper()}, {each.target}, {each.size}}},"
        for n, each in services.items()
    )
    return header(
        defines(kinds, "KIND_"),
        *(each.guest for each in services.values()),
        "static const service services[] = {",
        *rows,
        "};\n",
    )


def _registers(engine: Engine, slot: int) -> str:
    irq = memory_map.FIRST_ENGINE_IRQ + slot
    settings = defines({"mailbox_irq": irq, "has_queue": has_queue(engine.params)})
    return header(register_defines(Register, slot), settings)


def _services(engine: Engine) -> dict[int, MailboxService]:
    """By each algorithm's place in its family."""
    return {
        number: service
        for number, algorithm in enumerate(engine.primitive.algorithms)
        if holds(engine.params, algorithm) and (service := algorithm.mailbox_service(number))
    }


def _served(engine: Engine) -> dict[Kind, dict[int, Algorithm]]:
    by_kind: dict[Kind, dict[int, Algorithm]] = {}
    for number in _services(engine):
        algorithm = engine.primitive.algorithms[number]
        by_kind.setdefault(algorithm.kind, {})[number] = algorithm
    return by_kind
