"""The bus interfaces of a bundle's IP-XACT: which standard definition each group of ports meets.

OBI and CV-X-IF have no such definition, so their ports belong to no interface.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Literal

from cryptodse.bundle.buses import MEMORY_PORTS, REGISTER_PORTS
from cryptodse.interfaces.design import Bus, Design


@dataclass(frozen=True)
class BusDefinition:
    """Its abstraction has the same VLNV, with `_rtl` after the name.

    A signal's logical name is its own in capitals, unless it is in `renamed`.
    """

    vendor: str
    library: str
    name: str
    version: str
    clock: str = ""
    renamed: Mapping[str, str] = field(default_factory=dict[str, str])


@dataclass(frozen=True)
class BusInterface:
    """One of a top's buses, as IP-XACT describes it.

    `ports` maps logical names to the top's ports. With `bit`, it has only that bit of them.
    """

    name: str
    definition: BusDefinition
    mode: Literal["master", "slave"]
    ports: Mapping[str, str]
    is_addressable: bool = False
    bit: int | None = None


_AXI = BusDefinition("amba.com", "AMBA4", "AXI4", "r0p0_0", "ACLK")
_AXI_LITE = BusDefinition("amba.com", "AMBA4", "AXI4-Lite", "r0p0_0", "ACLK")
_APB = BusDefinition("amba.com", "AMBA4", "APB4", "r0p0_0", "PCLK", {"psel": "PSELx"})
_AHB_LITE = BusDefinition("amba.com", "AMBA3", "AHBLite", "r2p0_0", "HCLK", {"hsel": "HSELx"})
_CLOCK = BusDefinition("spiritconsortium.org", "busdef.clock", "clockSingle", "1.0")
_RESET = BusDefinition("spiritconsortium.org", "busdef.reset", "resetSingle", "1.0")
_INTERRUPT = BusDefinition("spiritconsortium.org", "busdef.interrupt", "interrupt", "1.0")

_FOR_REGISTERS: dict[Bus, BusDefinition] = {"axi": _AXI_LITE, "apb": _APB, "ahb": _AHB_LITE}
_FOR_MEMORY: dict[Bus, BusDefinition] = {"axi": _AXI, "apb": _AHB_LITE, "ahb": _AHB_LITE}


def phantom_ports(design: Design, bus: Bus) -> list[tuple[str, str, int]]:
    """Inputs that a definition requires and the top has no use for. They exist only in IP-XACT."""
    if design.windows and bus == "ahb":
        return [(f"{REGISTER_PORTS[bus].prefix}_hburst", "phantom", 3)]
    return []


def bus_interfaces(design: Design, bus: Bus, ports: Collection[str]) -> list[BusInterface]:
    interfaces = [
        BusInterface("clock", _CLOCK, "slave", {"CLK": "clk"}),
        BusInterface("reset", _RESET, "slave", {"RESET": "rst"}),
    ]
    if design.windows and bus in _FOR_REGISTERS:
        interfaces.append(_amba(REGISTER_PORTS[bus].prefix, _FOR_REGISTERS[bus], "slave", ports))
    if design.has_master and bus in _FOR_MEMORY:
        interfaces.append(_amba(MEMORY_PORTS[bus].prefix, _FOR_MEMORY[bus], "master", ports))
    for slot, engine in enumerate(design.engines):
        if engine.coupling.has_master and slot in design.windows:
            bit = slot if len(design.engines) > 1 else None
            name = f"interrupt{slot}"
            interfaces.append(BusInterface(name, _INTERRUPT, "master", {"IRQ": "irq"}, bit=bit))
    return interfaces


def _amba(
    prefix: str, definition: BusDefinition, mode: Literal["master", "slave"], ports: Collection[str]
) -> BusInterface:
    """AMBA's reset is active low and `rst` is active high, so that is not mapped."""
    mapped = {definition.clock: "clk"}
    for port in ports:
        if port.startswith(f"{prefix}_"):
            signal = port.removeprefix(f"{prefix}_")
            mapped[definition.renamed.get(signal, signal.upper())] = port
    return BusInterface(prefix, definition, mode, mapped, is_addressable=True)
