"""The top of a bundle: the design's Verilog, with only the ports that an integrator needs."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from amaranth import Cat, ClockSignal, Const, Instance, Module, Mux, ResetSignal, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from cryptodse.bundle.buses import MEMORY_PORTS, REGISTER_PORTS, Bus, TopParameter
from cryptodse.bundle.engines import ExportEngines, ExportSubsystem, can_split, split_ports
from cryptodse.bundle.paths import combinational_paths
from cryptodse.bundle.render import render
from cryptodse.bus.axi_bursts import AxiBurstManager
from cryptodse.interfaces import obi, xif
from cryptodse.interfaces.design import Design
from cryptodse.interfaces.memory_map import FIRST_ENGINE_IRQ, REGISTERS_BASE, window_of
from cryptodse.soc.adapter import CPU_XIF
from cryptodse.soc.subsystem import ports_of
from cryptodse.soc.verilog import Generate, GenerateSubsystem
from cryptodse.stages.amaranth import elaborating, to_verilog, write_rtlil
from cryptodse.stages.stage import Artifact, Facts, Stage
from cryptodse.toolchain.tools import Toolchain

TOP = "cdse_ip"
_BODY = f"{TOP}_body"
Xif = Literal["cv32e40x", "1.0"]


@dataclass(frozen=True)
class GenerateTop(Stage):
    """Writes `design.v`, which instantiates that of `inner`.

    Amaranth cannot declare Verilog parameters, so the top itself comes from a template, and all
    its logic is in a body. The facts list its ports, and the combinational paths between them.
    """

    kind = "verilog"
    outputs = ("design.v",)

    design: Design
    bus: Bus
    xif: Xif

    @property
    def inner(self) -> Generate:
        if self.xif == "1.0":
            return ExportEngines(self.design, split=self.bursts)
        if self.has_master:
            return ExportSubsystem(self.design, split=self.bursts)
        return GenerateSubsystem(self.design)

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

    @property
    def bursts(self) -> bool:
        return self.bus == "axi" and can_split(self.design)

    @property
    def parameters(self) -> tuple[TopParameter, ...]:
        return MEMORY_PORTS[self.bus].parameters if self.has_master else ()

    def needs(self) -> Sequence[Stage]:
        return [self.inner]

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        with elaborating:
            write_rtlil(body := _Body(self), _BODY, folder)
        to_verilog(tools, folder)
        members = body.signature.members
        ports = [
            [name, "in" if member.flow == In else "out", len(getattr(body, name))]
            for name, member in members.items()
        ]
        ports += [[each.port, "out", each.bits] for each in self.parameters]
        top = render(
            "top.v", top=TOP, body=_BODY, ports=ports, connected=members, parameters=self.parameters
        )
        verilog = folder / "design.v"
        verilog.write_text(top + verilog.read_text())
        paths = combinational_paths(tools, folder, TOP, [inputs[0].folder / "design.v", verilog])
        return {"top": TOP, "ports": ports, "paths": paths}

    def __str__(self) -> str:
        return f"wrap {self.design}"


class _Body(wiring.Component):
    """Its ports are flat, with a prefix for each interface."""

    def __init__(self, plan: GenerateTop) -> None:
        self._plan, design = plan, plan.design
        inner: Any = ports_of(design, xif.SIGNATURE if plan.xif == "1.0" else CPU_XIF)
        if plan.bursts:
            inner |= split_ports(design)
        self._inner = wiring.Signature(inner)
        self._groups: dict[str, dict[str, Any]] = {}
        self._bridges: dict[str, Any] = {}
        if plan.windows:
            port = REGISTER_PORTS[plan.bus]
            bits = (max(w.stop for w in plan.windows.values()) - REGISTERS_BASE - 1).bit_length()
            if port.bridge:
                self._declare_bridge(port.prefix, port.bridge(address_bits=bits))
            else:
                self._groups[port.prefix] = {**obi.SIGNATURE.flip().members, "addr": In(bits)}
        if plan.has_master:
            port = MEMORY_PORTS[plan.bus]
            if plan.bursts:
                self._declare_bridge(port.prefix, AxiBurstManager(bits=design.bus_bits))
            elif port.bridge:
                self._declare_bridge(port.prefix, port.bridge(bits=design.bus_bits))
            else:
                self._groups[port.prefix] = {**obi.signature(design.bus_bits).members}
        self._passed = ["xif"] if design.offloads_instructions else []
        if design.guest:
            self._passed += ["guest_data", "guest_ram"]
        self._groups |= {name: {**inner[name].signature.members} for name in self._passed}
        members = {f"{g}_{n}": m for g, group in self._groups.items() for n, m in group.items()}
        self._interrupts = plan.has_master and bool(plan.windows)
        members |= {"irq": Out(len(design.engines))} if self._interrupts else {}
        super().__init__(members | ({"guest_irq": Out(32)} if design.guest else {}))

    def _declare_bridge(self, prefix: str, bridge: Any) -> None:
        self._bridges[prefix] = bridge
        self._groups[prefix] = {**bridge.amba.signature.members}

    def _export(self, m: Module, prefix: str, **ports: Any) -> None:
        """Bring inner ports out: each to the bridge's port of its name, or as it is."""
        if (bridge := self._bridges.get(prefix)) is None:
            self._join(m, prefix, ports["obi"])
            return
        m.submodules[f"{prefix}_bridge"] = bridge
        self._join(m, prefix, bridge.amba)
        for name, port in ports.items():
            bridge_port = getattr(bridge, name)
            for signal, member in bridge_port.signature.members.items():
                bridged, own = getattr(bridge_port, signal), getattr(port, signal)
                m.d.comb += bridged.eq(own) if member.flow == In else own.eq(bridged)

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
            self._export(m, REGISTER_PORTS[self._plan.bus].prefix, obi=offsets)
            self._add_registers(m, offsets, inner.data)
        memory = MEMORY_PORTS[self._plan.bus].prefix
        if self._plan.bursts:
            self._export(
                m, memory, notice=inner.read_notice, reads=inner.ram, writes=inner.ram_writes
            )
        elif self._plan.has_master:
            self._export(m, memory, obi=inner.ram)
        return m

    def _add_registers(self, m: Module, outer: obi.Port, inner: obi.Port) -> None:
        """Inside, nothing would answer an address outside the windows, so it is refused here."""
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
