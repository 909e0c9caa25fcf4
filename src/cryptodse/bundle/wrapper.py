"""The top of a bundle: the design's Verilog, with only the ports that an integrator needs."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Literal

from amaranth import Cat, ClockSignal, Const, Instance, Module, Mux, ResetSignal, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from cryptodse.bundle import axi
from cryptodse.interfaces import obi, xif
from cryptodse.interfaces.design import Design
from cryptodse.interfaces.memory_map import FIRST_ENGINE_IRQ, REGISTERS_BASE, window_of
from cryptodse.soc.adapter import CPU_XIF
from cryptodse.soc.subsystem import ports_of
from cryptodse.soc.verilog import Generate, GenerateEngines, GenerateSubsystem
from cryptodse.stages.amaranth import elaborating, to_verilog, write_rtlil
from cryptodse.stages.stage import Artifact, Facts, Stage
from cryptodse.toolchain.tools import Toolchain

TOP = "cdse_ip"
Bus = Literal["obi", "axi"]
Xif = Literal["cv32e40x", "1.0"]


@dataclass(frozen=True)
class GenerateTop(Stage):
    """Writes `design.v`, which instantiates that of `inner`. Its facts list its ports."""

    kind = "verilog"
    outputs = ("design.v",)

    design: Design
    bus: Bus
    xif: Xif

    @property
    def inner(self) -> Generate:
        return (GenerateEngines if self.xif == "1.0" else GenerateSubsystem)(self.design)

    @property
    def windows(self) -> dict[int, range]:
        couplings = enumerate(engine.coupling for engine in self.design.engines)
        return {
            slot: window_of(slot, foreign=coupling.has_foreign_registers)
            for slot, coupling in couplings
            if coupling.registers or coupling.has_foreign_registers
        }

    @property
    def has_master(self) -> bool:
        return any(engine.coupling.has_master for engine in self.design.engines)

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        with elaborating:
            write_rtlil(top := _Top(self), TOP, folder)
        to_verilog(tools, folder)
        members = top.signature.members.items()
        ports = [
            [name, "in" if m.flow == In else "out", len(getattr(top, name))] for name, m in members
        ]
        return {"top": TOP, "ports": ports}

    def __str__(self) -> str:
        return f"wrap {self.design}"


class _Top(wiring.Component):
    """Its ports are flat, with a prefix for each interface."""

    def __init__(self, plan: GenerateTop) -> None:
        self._plan, design = plan, plan.design
        inner: Any = ports_of(design, xif.SIGNATURE if plan.xif == "1.0" else CPU_XIF)
        self._inner = wiring.Signature(inner)
        self._groups: dict[str, dict[str, Any]] = {}
        if plan.windows:
            bits = (max(w.stop for w in plan.windows.values()) - REGISTERS_BASE - 1).bit_length()
            if plan.bus == "axi":
                self._groups["s_axil"] = axi.lite_ports(bits)
            else:
                self._groups["regs"] = {**obi.SIGNATURE.flip().members, "addr": In(bits)}
        if plan.has_master and plan.bus == "axi":
            self._groups["m_axi"] = axi.master_ports(design.bus_bits)
        elif plan.has_master:
            self._groups["mem"] = {**obi.signature(design.bus_bits).members}
        self._passed = ["xif"] * design.offloads_instructions
        self._passed += ["guest_data", "guest_ram"] * bool(design.guest)
        self._groups |= {name: {**inner[name].signature.members} for name in self._passed}
        members = {f"{g}_{n}": m for g, group in self._groups.items() for n, m in group.items()}
        self._interrupts = plan.has_master and bool(plan.windows)
        members |= {"irq": Out(len(design.engines))} if self._interrupts else {}
        super().__init__(members | ({"guest_irq": Out(32)} if design.guest else {}))

    def _group(self, name: str) -> Any:
        return SimpleNamespace(**{n: getattr(self, f"{name}_{n}") for n in self._groups[name]})

    def _join(self, m: Module, name: str, inner: Any) -> None:
        for member, port in self._groups[name].items():
            outer, own = getattr(self, f"{name}_{member}"), getattr(inner, member)
            m.d.comb += own.eq(outer) if port.flow == In else outer.eq(own)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        inner: Any = self._inner.create(path=("inner",))
        members: Any = self._inner.flatten(inner)
        pins: list[Any] = [
            ("i" if member.flow == In else "o", "__".join(map(str, path)), value)
            for path, member, value in members
        ]
        clocking = ("i", "clk", ClockSignal()), ("i", "rst", ResetSignal())
        m.submodules.inner = Instance(self._plan.inner.top, *clocking, *pins)
        for name in self._passed:
            self._join(m, name, getattr(inner, name))
        if self._interrupts:
            m.d.comb += getattr(self, "irq").eq(inner.irq[FIRST_ENGINE_IRQ:])  # noqa: B009
        if self._plan.design.guest:
            m.d.comb += getattr(self, "guest_irq").eq(inner.guest_irq)  # noqa: B009
        if self._plan.windows:
            offsets: Any = obi.SIGNATURE.create(path=("offsets",))
            if "s_axil" in self._groups:
                axi.add_lite_subordinate(m, self._group("s_axil"), offsets)
            else:
                self._join(m, "regs", offsets)
            self._add_registers(m, offsets, inner.data)
        if "m_axi" in self._groups:
            axi.add_master(m, inner.ram, self._group("m_axi"))
        elif "mem" in self._groups:
            self._join(m, "mem", inner.ram)
        return m

    def _add_registers(self, m: Module, outer: obi.Port, inner: obi.Port) -> None:
        """Inside, an address that is no register's would go on to memory, so it is refused here."""
        owed, refused, hits = Signal(2), Signal(), Signal()
        address = outer.addr | Const(REGISTERS_BASE)
        windows = self._plan.windows.values()
        m.d.comb += [
            hits.eq(Cat((address >= w.start) & (address < w.stop) for w in windows).any()),
            inner.req.eq(outer.req & hits & (owed != 3)),
            inner.addr.eq(address),
            *(getattr(inner, name).eq(getattr(outer, name)) for name in ("we", "be", "wdata")),
            outer.gnt.eq(Mux(hits, inner.req & inner.gnt, owed == 0)),
            outer.rvalid.eq(inner.rvalid | refused),
            outer.rdata.eq(Mux(refused, 0, inner.rdata)),
            outer.err.eq(inner.err | refused),
        ]
        m.d.sync += [
            owed.eq(owed + (inner.req & inner.gnt) - inner.rvalid),
            refused.eq(outer.req & outer.gnt & ~hits),
        ]
