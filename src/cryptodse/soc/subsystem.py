"""Everything that a design adds to the CPU and its RAM."""

from collections.abc import Mapping, Sequence
from typing import Any

from amaranth import Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from cryptodse.cpus.choice import host_of
from cryptodse.gateware.bus.arbiter import share
from cryptodse.gateware.bus.decoder import Decoder
from cryptodse.interfaces import obi, xif
from cryptodse.interfaces.attachment import Attachment, ExecutePort, Instruction, guest_ports
from cryptodse.interfaces.design import Design, Engine
from cryptodse.interfaces.memory_map import FIRST_ENGINE_IRQ
from cryptodse.soc.dispatcher import Dispatcher


def ports_of(design: Design, offload: wiring.Signature) -> dict[str, wiring.Member]:
    return {
        "data": In(obi.SIGNATURE),
        "ram": Out(obi.signature(design.bus_bits)),
        "xif": In(offload),
        "irq": Out(32),
        **(guest_ports(design.bus_bits) if design.guest else {}),
    }


def pass_guest_out(m: Module, inner: Any, outer: Any) -> None:
    wiring.connect(m, wiring.flipped(outer.guest_data), inner.guest_data)
    wiring.connect(m, inner.guest_ram, wiring.flipped(outer.guest_ram))
    m.d.comb += outer.guest_irq.eq(inner.guest_irq)


def _without_repeats(units: Sequence[Sequence[Instruction]]) -> list[list[Instruction]]:
    """A standard instruction that several units have goes to the first."""
    return [
        [each for each in unit if not any(each in earlier for earlier in units[:index])]
        for index, unit in enumerate(units)
    ]


def _connect_unit(m: Module, port: ExecutePort, unit: ExecutePort) -> None:
    """On RV64, a unit of 32 bits works as the W instructions do."""
    if len(port.result) == len(unit.result):
        wiring.connect(m, port, unit)
        return
    m.d.comb += [getattr(unit, k).eq(getattr(port, k)) for k in ("valid", "instr", "rs1", "rs2")]
    m.d.comb += [port.ready.eq(unit.ready), port.result.eq(unit.result.as_signed())]


def _module_name(engine: Engine) -> str:
    return f"{engine.primitive.name}_{engine.coupling.name}"


def core_modules(design: Design) -> list[str]:
    """Patterns for the Verilog modules that are a core or an instruction unit."""
    return [
        f"*.{_module_name(engine)}{'*.core' if engine.coupling.has_core else ''}"
        for engine in design.engines
        if engine.coupling.has_hardware
    ]


class Engines(wiring.Component):
    """A design's engines behind standard ports. A shared part exists only if one needs it.

    The decoder comes before the arbiter, so polling a register takes no slot from a DMA.
    """

    data: obi.Port
    ram: obi.Port
    xif: xif.Port
    irq: Signal
    dispatcher_type: type[Dispatcher] = Dispatcher
    answers_at_once = False  # see `Dispatcher`

    def __init__(self, design: Design, more_ports: Mapping[str, wiring.Member] = {}) -> None:
        self._design = design
        self.more_ports = dict(more_ports)  # a subclass's
        self.attached: dict[int, Attachment] = {}  # by slot, once elaborated
        super().__init__(ports_of(design, xif.signature(design.operand_bits)) | self.more_ports)

    def share_memory(self, m: Module, cpu: obi.Port, masters: Sequence[obi.Port]) -> obi.Port:
        """The one port on which the CPU and the engines' masters reach memory."""
        return share(m, cpu, masters, self._design.bus_bits)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        attached = self.attached
        for slot, engine in enumerate(self._design.engines):
            if (attachment := engine.coupling.hardware(engine, slot)) is not None:
                m.submodules[_module_name(engine)] = attachment
                attached[slot] = attachment
                if attachment.has("irq"):
                    m.d.comb += self.irq[FIRST_ENGINE_IRQ + slot].eq(attachment.irq)
                if engine.coupling.has_guest:
                    pass_guest_out(m, attachment, self)

        to_ram: Any = wiring.flipped(self.data)
        if blocks := {slot: a.registers for slot, a in attached.items() if a.has("registers")}:
            windows = self._design.windows
            slow = [windows[slot] for slot in blocks if attached[slot].foreign]
            m.submodules.decoder = decoder = Decoder(windows=[*windows.values()], slow=slow)
            wiring.connect(m, to_ram, decoder.cpu)
            for port, block in zip(decoder.blocks, blocks.values(), strict=True):
                wiring.connect(m, port, block)
            to_ram = decoder.memory

        if masters := [port for a in attached.values() if a.has("masters") for port in a.masters]:
            to_ram = self.share_memory(m, to_ram, masters)
        wiring.connect(m, to_ram, wiring.flipped(self.ram))

        if units := [a for a in attached.values() if a.has("execute")]:
            instructions = _without_repeats([unit.instructions for unit in units])
            dispatcher = self.dispatcher_type(
                units=instructions, bits=self._design.operand_bits, at_once=self.answers_at_once
            )
            m.submodules.dispatcher = dispatcher
            wiring.connect(m, wiring.flipped(self.xif), dispatcher.cpu)
            for port, unit in zip(dispatcher.units, units, strict=True):
                _connect_unit(m, port, unit.execute)
        return m


class Subsystem(wiring.Component):
    """`Engines` fitted to the CPU: the module that is simulated and synthesised."""

    data: obi.Port
    ram: obi.Port
    xif: Any
    irq: Signal

    def __init__(self, design: Design, engines: Any) -> None:
        """`engines` is an `Engines`, or has its ports."""
        self._design = design
        self.engines = engines
        engines.answers_at_once = host_of(design).cpu.takes_results_at_once
        super().__init__(
            ports_of(design, host_of(design).cpu.offload_port) | self.engines.more_ports
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.engines = engines = self.engines
        wiring.connect(m, wiring.flipped(self.data), engines.data)
        wiring.connect(m, engines.ram, wiring.flipped(self.ram))
        m.d.comb += self.irq.eq(engines.irq)
        for name in engines.more_ports:
            wiring.connect(m, getattr(engines, name), wiring.flipped(getattr(self, name)))
        if self._design.guest:
            pass_guest_out(m, engines, self)
        if self._design.offloads_instructions:
            m.submodules.adapter = adapter = host_of(self._design).cpu.adapter(self._design)
            wiring.connect(m, wiring.flipped(self.xif), adapter.cpu)
            wiring.connect(m, adapter.coprocessor, engines.xif)
        # Keeps `clk` and `rst` among the ports of a design that has no hardware.
        m.d.sync += Signal(name="clocked").eq(1)
        return m
