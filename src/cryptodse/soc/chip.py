"""How `rtl/cdse_chip.sv` is configured for a design."""

from cryptodse.cpus.choice import GUEST_CPU, host_of
from cryptodse.cpus.cpu import ConfiguredCpu
from cryptodse.interfaces.design import Design


def chip_parameters(design: Design) -> dict[str, int]:
    return {"BUS_BITS": design.bus_bits}


def chip_defines(design: Design) -> dict[str, object]:
    """Each CPU has parameters of its own, so the chip gets them as the text of a macro."""
    defines: dict[str, object] = {"CDSE_HOST_PARAMETERS": _listed(host_of(design))}
    if design.guest:
        defines["CDSE_GUEST"] = design.engines.index(design.guest) + 1
        defines["CDSE_GUEST_PARAMETERS"] = _listed(GUEST_CPU)
    return defines


def _listed(cpu: ConfiguredCpu) -> str:
    return ",".join(f".{name}({value})" for name, value in cpu.parameters.items())
