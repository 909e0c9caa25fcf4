"""How `rtl/cdse_chip.sv` is configured for a design."""

from collections.abc import Sequence

from cryptodse.cpus.choice import GUEST_CPU, host_of
from cryptodse.cpus.cpu import ConfiguredCpu
from cryptodse.cpus.packaged import CPU_FILE
from cryptodse.cpus.wrapper import widths_of
from cryptodse.gateware.bus.axi_bursts import BURST_WORDS
from cryptodse.interfaces.design import Design
from cryptodse.resources import RTL
from cryptodse.stages.stage import Artifact, Stage

CHIP = "cdse_chip"


def chip_parameters(design: Design) -> dict[str, int]:
    return {"BUS_BITS": design.bus_bits}


def chip_source(design: Design) -> str:
    """After the macros that tell it, and the bench around it, of the design's CPUs."""
    macros = (f"`define CDSE_{name} {text}\n" for name, text in _macros(design).items())
    return "".join(macros) + (RTL / f"{CHIP}.sv").read_text(encoding="utf-8")


def cpu_sources(design: Design, *, fixed: bool = True) -> list[Stage]:
    """The host's, and the guest's if that is another CPU."""
    host = host_of(design)
    has_two = design.guest and host.cpu != GUEST_CPU.cpu
    return [each.sources(fixed=fixed) for each in ([host, GUEST_CPU] if has_two else [host])]


def joined_cpus(prepared: Sequence[Artifact]) -> str:
    return "\n".join((each.folder / CPU_FILE).read_text(encoding="utf-8") for each in prepared)


def _macros(design: Design) -> dict[str, object]:
    host = host_of(design)
    offload = widths_of(host.cpu.offload_port)
    macros: dict[str, object] = {
        "HOST_CPU": _with_parameters(host),
        "OFFLOAD_WIRES": " ".join(f"wire [{bits - 1}:0] xif_{k};" for k, bits in offload.items()),
        "OFFLOAD_PORTS": " ".join(f".xif__{name}(xif_{name})," for name in offload),
    }
    macros["FAULT"] = "chip.cpu.fault" if host.cpu.reports_faults else 0
    if host.cpu.line_bytes:
        macros |= {"LINE_BYTES": host.cpu.line_bytes, "XLEN": host.xlen, "BURST_WORDS": BURST_WORDS}
    if design.host.has_flash:
        macros["FLASH"] = 1
    if design.has_noise_source:
        macros["NOISE"] = 1
    if design.guest:
        macros["GUEST"] = design.engines.index(design.guest) + 1
        macros["GUEST_CPU"] = _with_parameters(GUEST_CPU)
    return macros


def _with_parameters(cpu: ConfiguredCpu) -> str:
    listed = ", ".join(f".{name}({value})" for name, value in cpu.parameters.items())
    return f"{cpu.wrapper} #({listed})"
