"""The ports that a user's CPU may have, and the Verilog that joins each kind to the chip's OBI."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from cryptodse.user.rtl import Role

CpuBus = Literal["obi", "wishbone", "axi"]
_ID_BITS = 16


def _outputs(*, required: bool = True, **widths: int) -> Iterator[Role]:
    return (Role(name, "output", bits, required) for name, bits in widths.items())


def _inputs(*, required: bool = True, **widths: int) -> Iterator[Role]:
    return (Role(name, "input", bits, required) for name, bits in widths.items())


def _ids(direction: Literal["input", "output"], *names: str) -> Iterator[Role]:
    return (Role(name, direction, _ID_BITS, required=False, narrowable=True) for name in names)


RVFI = (*_outputs(valid=1, insn=32, trap=1, rd_addr=5, rd_wdata=32, pc_rdata=32),)
# For each bus, the signals that read, and those that only write.
_SIGNALS: dict[CpuBus, tuple[tuple[Role, ...], tuple[Role, ...]]] = {
    "obi": (
        (
            *_outputs(req=1, addr=32),
            *_inputs(gnt=1, rvalid=1, rdata=32),
            *_inputs(required=False, err=1),
        ),
        (*_outputs(we=1, be=4, wdata=32),),
    ),
    "wishbone": (
        (
            *_outputs(cyc=1, stb=1, adr=32),
            *_inputs(ack=1, dat_r=32),
            *_inputs(required=False, err=1),
        ),
        (*_outputs(we=1, sel=4, dat_w=32),),
    ),
    "axi": (
        (
            *_outputs(arvalid=1, araddr=32, rready=1),
            *_inputs(arready=1, rvalid=1, rdata=32),
            *_outputs(required=False, arlen=8, arburst=2),
            *_inputs(required=False, rresp=2, rlast=1),
            *_ids("output", "arid"),
            *_ids("input", "rid"),
        ),
        (
            *_outputs(awvalid=1, awaddr=32, wvalid=1, wdata=32, wstrb=4, bready=1),
            *_inputs(awready=1, wready=1, bvalid=1),
            *_outputs(required=False, awlen=8, awburst=2),
            *_inputs(required=False, bresp=2),
            *_ids("output", "awid"),
            *_ids("input", "bid"),
        ),
    ),
}


def signals_of(bus: CpuBus, *, writes: bool, word_addresses: bool) -> list[Role]:
    reading, writing = _SIGNALS[bus]
    roles = [*reading, *(writing if writes else ())]
    return [replace(r, width=30) if word_addresses and r.name == "adr" else r for r in roles]


def bridge(bus: CpuBus, theirs: str, ours: str, *, writes: bool, word_addresses: bool) -> list[str]:
    """Lines that join the wires `own_<theirs>_*` to the wrapper's OBI port `<ours>_*`."""
    present = {role.name for role in signals_of(bus, writes=writes, word_addresses=False)}
    obi = [
        "req",
        "gnt",
        "addr",
        "rvalid",
        "rdata",
        "err",
        *(("we", "be", "wdata") if writes else ()),
    ]

    def wire(name: str) -> str:
        return f"own_{theirs}_{name}"

    if bus == "obi":
        roles = signals_of(bus, writes=writes, word_addresses=False)
        pairs = ((f"{ours}_{r.name}", wire(r.name), r.direction == "output") for r in roles)
        return [f"assign {a} = {b};" if out else f"assign {b} = {a};" for a, b, out in pairs]

    # What a fetch port lacks is zero, or left open.
    every = signals_of(bus, writes=True, word_addresses=False)
    unused = {role.name: "'0" if role.direction == "output" else "" for role in every}
    pins = unused | {name: wire(name) for name in present}
    if bus == "wishbone":
        pins["adr"] = f"{{{wire('adr')}, 2'b00}}" if word_addresses else wire("adr")
        pins = {f"wb_{name}": value for name, value in (pins | {"burst": "1'b0"}).items()}
        pins |= {name: f"{ours}_{name}" for name in obi}
        return [f"cdse_from_wishbone {theirs}_bridge (.clk, .rst, {_connected(pins)});"]

    checks = []
    for channel in ("ar", "aw") if writes else ("ar",):
        valid, length, burst = (wire(channel + name) for name in ("valid", "len", "burst"))
        checks.append(
            f"always @(posedge clk) if (!rst && {valid} && {length} != 0 && {burst} == 2'b10)\n"
            f'  $fatal(1, "the CPU makes a wrapping burst, and the chip takes only INCR");'
        )
    pins = {name: value for name, value in pins.items() if not name.endswith("burst")}
    pins |= {"arsize": "3'd2", "awsize": "3'd2", "arlock": "1'b0", "awlock": "1'b0", "awatop": "'0"}
    pins |= {f"obi_{name}": f"{ours}_{name}" for name in obi}
    instance = f"cdse_from_axi #(32, {_ID_BITS}) {theirs}_bridge (.clk, .rst, {_connected(pins)});"
    return [instance, "`ifdef CDSE_SIMULATION", *checks, "`endif"]


def _connected(pins: dict[str, str]) -> str:
    return ", ".join(f".{name}({value})" for name, value in pins.items())
