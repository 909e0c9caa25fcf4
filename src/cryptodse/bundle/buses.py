"""What each `--bus` puts on a bundle's top."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from cryptodse.bus.ahb import AhbManager, AhbSubordinate
from cryptodse.bus.apb import ApbSubordinate
from cryptodse.bus.axi import AxiLiteSubordinate, AxiManager

Bus = Literal["obi", "axi", "apb", "ahb"]


@dataclass(frozen=True)
class TopParameter:
    """A Verilog parameter of the top, which drives one output."""

    name: str
    port: str
    bits: int
    default: int


@dataclass(frozen=True)
class BusPort:
    """The prefix of its signals, and the bridge to it from OBI, if it needs one."""

    prefix: str
    bridge: Callable[..., Any] | None = None
    parameters: tuple[TopParameter, ...] = ()


_AXI_MANAGER = BusPort(
    "m_axi",
    AxiManager,
    (
        TopParameter("AWPROT", "m_axi_awprot", 3, 0),
        TopParameter("ARPROT", "m_axi_arprot", 3, 0),
        TopParameter("AWCACHE", "m_axi_awcache", 4, 0),
        TopParameter("ARCACHE", "m_axi_arcache", 4, 0),
    ),
)
# A privileged data access, neither bufferable nor cacheable, as AHB advises.
_AHB_MANAGER = BusPort("m_ahb", AhbManager, (TopParameter("HPROT", "m_ahb_hprot", 4, 0b0011),))

REGISTER_PORTS: dict[Bus, BusPort] = {
    "obi": BusPort("regs"),
    "axi": BusPort("s_axil", AxiLiteSubordinate),
    "apb": BusPort("s_apb", ApbSubordinate),
    "ahb": BusPort("s_ahb", AhbSubordinate),
}
MEMORY_PORTS: dict[Bus, BusPort] = {
    "obi": BusPort("mem"),
    "axi": _AXI_MANAGER,
    "apb": _AHB_MANAGER,  # APB has one requester, the chip's bridge, and memory is not behind it
    "ahb": _AHB_MANAGER,
}
