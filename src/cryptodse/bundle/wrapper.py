"""The top of a bundle: the design's Verilog, with only the ports that an integrator needs."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from amaranth import ClockSignal, Instance, Module, ResetSignal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from cryptodse.bundle.buses import MEMORY_PORTS, REGISTER_PORTS, TopParameter
from cryptodse.bundle.engines import ExportEngines, ExportSubsystem
from cryptodse.bundle.paths import combinational_paths
from cryptodse.bundle.render import render
from cryptodse.cpus.choice import host_of
from cryptodse.interfaces import noise, xif
from cryptodse.interfaces.design import Bus, Design
from cryptodse.interfaces.memory_map import FIRST_ENGINE_IRQ
from cryptodse.resources import RTL
from cryptodse.soc.bridges import Bridges, makes_bursts
from cryptodse.soc.exported import split_ports
from cryptodse.soc.subsystem import ports_of
from cryptodse.soc.verilog import Generate, GenerateSubsystem
from cryptodse.stages.amaranth import elaborating, to_verilog, write_rtlil
from cryptodse.stages.stage import Artifact, Facts, Stage
from cryptodse.toolchain.tools import Toolchain

TOP = "cdse_ip"
_BODY = f"{TOP}_body"
NOISE_SOURCE = "cdse_noise_source.v"
# The body's, which the top gives to the noise source.
_NOISE_PORTS = {noise.ENABLE: Out(1), noise.TAKE: Out(1), noise.SAMPLE: In(1)}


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
    xif: str  # the CPU's name for its own signals, or "1.0"

    @property
    def inner(self) -> Generate:
        if self.xif == "1.0":
            return ExportEngines(self.design, split=self.bursts)
        if self.has_master:
            return ExportSubsystem(self.design, split=self.bursts)
        return GenerateSubsystem(self.design)

    @property
    def windows(self) -> dict[int, range]:
        return self.design.windows

    @property
    def has_master(self) -> bool:
        return self.design.has_master

    @property
    def bursts(self) -> bool:
        return makes_bursts(self.design, self.bus)

    @property
    def parameters(self) -> tuple[TopParameter, ...]:
        return MEMORY_PORTS[self.bus].parameters if self.has_master else ()

    def needs(self) -> Sequence[Stage]:
        return [self.inner]

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        with elaborating:
            write_rtlil(body := _Body(self), _BODY, folder)
        to_verilog(tools, folder)
        members = {n: m for n, m in body.signature.members.items() if n not in _NOISE_PORTS}
        ports = [
            [name, "in" if member.flow == In else "out", len(getattr(body, name))]
            for name, member in members.items()
        ]
        ports += [[each.port, "out", each.bits] for each in self.parameters]
        top = render(
            "top.v",
            top=TOP,
            body=_BODY,
            ports=ports,
            connected=members,
            parameters=self.parameters,
            has_noise_source=self.design.has_noise_source,
        )
        verilog = folder / "design.v"
        verilog.write_text(top + verilog.read_text())
        sources = [inputs[0].folder / "design.v", verilog]
        if self.design.has_noise_source:
            sources.append(RTL / NOISE_SOURCE)
        paths = combinational_paths(tools, folder, TOP, sources)
        return {"top": TOP, "ports": ports, "paths": paths}

    def __str__(self) -> str:
        return f"wrap {self.design}"


class _Body(wiring.Component):
    """The module inside a bundle's top.

    Its ports are flat, with a prefix for each interface.
    """

    def __init__(self, plan: GenerateTop) -> None:
        self._plan, design = plan, plan.design
        standard = xif.signature(design.operand_bits)
        inner: Any = ports_of(
            design, standard if plan.xif == "1.0" else host_of(design).cpu.offload_port
        )
        if plan.bursts:
            inner |= split_ports(design)
        self._inner = wiring.Signature(inner)
        self._bridges = Bridges(design, plan.bus)
        self._bus_ports: dict[str, Any] = {}
        if plan.windows:
            self._bus_ports[REGISTER_PORTS[plan.bus].prefix] = self._bridges.registers
        if plan.has_master:
            self._bus_ports[MEMORY_PORTS[plan.bus].prefix] = self._bridges.memory
        self._groups = {name: {**port.signature.members} for name, port in self._bus_ports.items()}
        self._passed = ["xif"] if design.offloads_instructions else []
        if design.guest:
            self._passed += ["guest_data", "guest_ram"]
        self._groups |= {name: {**inner[name].signature.members} for name in self._passed}
        members = {f"{g}_{n}": m for g, group in self._groups.items() for n, m in group.items()}
        self._interrupts = plan.has_master and bool(plan.windows)
        if design.has_noise_source:
            members |= _NOISE_PORTS
        members |= {"irq": Out(len(design.engines))} if self._interrupts else {}
        super().__init__(members | ({"guest_irq": Out(32)} if design.guest else {}))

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
        if self._plan.design.has_noise_source:
            for name, member in _NOISE_PORTS.items():
                pins.append(("i" if member.flow == In else "o", name, getattr(self, name)))
        clocking = ("i", "clk", ClockSignal()), ("i", "rst", ResetSignal())
        m.submodules.inner = Instance(self._plan.inner.top, *clocking, *pins)
        for name in self._passed:
            self._join(m, name, getattr(inner, name))
        if self._interrupts:
            m.d.comb += getattr(self, "irq").eq(inner.irq[FIRST_ENGINE_IRQ:])  # noqa: B009
        if self._plan.design.guest:
            m.d.comb += getattr(self, "guest_irq").eq(inner.guest_irq)  # noqa: B009
        m.submodules.bridges = self._bridges
        self._bridges.face(m, inner)
        for prefix, port in self._bus_ports.items():
            self._join(m, prefix, port)
        return m
