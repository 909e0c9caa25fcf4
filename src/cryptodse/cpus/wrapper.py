"""The ports of a CPU's wrapper, for the wrappers that are generated."""

from collections.abc import Iterator

from amaranth import Shape
from amaranth.lib import wiring
from amaranth.lib.wiring import In

from cryptodse.interfaces import obi

FETCH = wiring.Signature(
    {k: v for k, v in obi.SIGNATURE.members.items() if k not in ("we", "be", "wdata")}
)
RETIRE_PORT = {"pending": 1, "valid": 1, "pc": 32, "instruction": 32, "rd": 5, "value": 32}


def declared_ports(offload_port: wiring.Signature) -> str:
    """Those of a CPU without caches, as a SystemVerilog list."""
    ports = ["input logic clk", "input logic rst", "input logic [31:0] irq"]
    for prefix, port in {"instr": FETCH, "data": obi.SIGNATURE, "xif": offload_port}.items():
        ports += _declared(prefix, port)
    return ",\n".join(f"    {each}" for each in ports)


def widths_of(port: wiring.Signature) -> dict[str, int]:
    return {name: Shape.cast(member.shape).width for name, member in port.members.items()}


def _declared(prefix: str, port: wiring.Signature) -> Iterator[str]:
    for name, bits in widths_of(port).items():
        direction = "input" if port.members[name].flow == In else "output"
        yield f"{direction} logic [{bits - 1}:0] {prefix}_{name}"
