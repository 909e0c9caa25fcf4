"""What each `--bus` puts on a bundle's top."""

from dataclasses import dataclass

from cryptodse.interfaces.design import Bus


@dataclass(frozen=True)
class TopParameter:
    """A Verilog parameter of the top, which drives one output."""

    name: str
    port: str
    bits: int
    default: int


@dataclass(frozen=True)
class BusPort:
    """A bus port of the top: the prefix of its signals, and the parameters that drive some."""

    prefix: str
    parameters: tuple[TopParameter, ...] = ()


_AXI_MANAGER = BusPort(
    "m_axi",
    (
        TopParameter("AWPROT", "m_axi_awprot", 3, 0),
        TopParameter("ARPROT", "m_axi_arprot", 3, 0),
        TopParameter("AWCACHE", "m_axi_awcache", 4, 0),
        TopParameter("ARCACHE", "m_axi_arcache", 4, 0),
    ),
)
# A privileged data access, neither bufferable nor cacheable, as AHB advises.
_AHB_MANAGER = BusPort("m_ahb", (TopParameter("HPROT", "m_ahb_hprot", 4, 0b0011),))

REGISTER_PORTS: dict[Bus, BusPort] = {
    "obi": BusPort("regs"),
    "axi": BusPort("s_axil"),
    "apb": BusPort("s_apb"),
    "ahb": BusPort("s_ahb"),
}
MEMORY_PORTS: dict[Bus, BusPort] = {
    "obi": BusPort("mem"),
    "axi": _AXI_MANAGER,
    "apb": _AHB_MANAGER,
    "ahb": _AHB_MANAGER,
}
