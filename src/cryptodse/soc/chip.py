"""How `rtl/cdse_chip.sv` is configured for a design."""

from cryptodse.cpus.choice import host_of
from cryptodse.interfaces.design import Design
from cryptodse.interfaces.memory_map import GUEST_BASE


def chip_parameters(design: Design) -> dict[str, int]:
    return host_of(design).parameters | {"BUS_BITS": design.bus_bits, "GUEST_BASE": GUEST_BASE}


def chip_defines(design: Design) -> dict[str, object]:
    return {"CDSE_GUEST": design.engines.index(design.guest) + 1} if design.guest else {}
