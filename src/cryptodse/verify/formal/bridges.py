"""What is proved of the bridges between a design's engines and a chip's bus."""

from dataclasses import dataclass
from functools import partial

from amaranth.lib import wiring

from cryptodse.interfaces.design import Bus
from cryptodse.soc.bridges import Bridges
from cryptodse.soc.verilog import Generate
from cryptodse.verify.formal.ahb import watch_ahb_manager, watch_ahb_subordinate
from cryptodse.verify.formal.apb import watch_apb_subordinate
from cryptodse.verify.formal.axi import watch_axi_lite_subordinate, watch_axi_manager
from cryptodse.verify.formal.lemmas import add_lemmas
from cryptodse.verify.formal.monitor import Monitor, Specification
from cryptodse.verify.formal.obi import CPU_IN_FLIGHT, MASTER_IN_FLIGHT, watch_obi

_REGISTERS = {
    "obi": partial(watch_obi, design_is_manager=False, in_flight=MASTER_IN_FLIGHT),
    "axi": watch_axi_lite_subordinate,
    "apb": watch_apb_subordinate,
    "ahb": watch_ahb_subordinate,
}
_MEMORY = {
    "obi": partial(watch_obi, design_is_manager=True, in_flight=MASTER_IN_FLIGHT),
    "axi": watch_axi_manager,
    "apb": watch_ahb_manager,
    "ahb": watch_ahb_manager,
}


@dataclass(frozen=True)
class GenerateBridges(Generate):
    """The module that a bundle's top holds, by itself."""

    top = "cdse_bridges"

    bus: Bus

    def component(self) -> wiring.Component:
        return Bridges(self.design, self.bus)

    def needs(self) -> tuple[()]:
        return ()


@dataclass(frozen=True)
class BridgeRules(Specification):
    """What is proved of a bus's bridges.

    On the engines' side, it assumes what `CouplingRules` proves, and the other way round.
    """

    bus: Bus

    def is_datapath(self, register: str, bits: int) -> bool:
        return ".storage[" in register  # the rules are about addresses too

    def add_to(self, monitor: Monitor) -> None:
        if monitor.has("data__req"):
            _REGISTERS[self.bus](monitor, monitor.port("registers"))
            watch_obi(
                monitor, monitor.port("data"), design_is_manager=True, in_flight=CPU_IN_FLIGHT
            )
        if monitor.has("ram__req"):
            _MEMORY[self.bus](monitor, monitor.port("memory"))
        for name in ("ram", "ram_writes"):
            if monitor.has(f"{name}__req"):
                port = monitor.port(name)
                watch_obi(monitor, port, design_is_manager=False, in_flight=MASTER_IN_FLIGHT)
        add_lemmas(monitor)
