"""What joins a design's exported engines to a chip's bus."""

from collections.abc import Mapping
from typing import Any

from amaranth import Cat, Const, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from cryptodse.gateware.bus.ahb import AhbManager, AhbSubordinate
from cryptodse.gateware.bus.apb import ApbSubordinate
from cryptodse.gateware.bus.axi import AxiLiteSubordinate, AxiManager
from cryptodse.gateware.bus.axi_bursts import AxiBurstManager
from cryptodse.interfaces import obi
from cryptodse.interfaces.design import Bus, Design
from cryptodse.interfaces.memory_map import REGISTERS_BASE
from cryptodse.soc.exported import can_split, split_ports

_SUBORDINATES = {"axi": AxiLiteSubordinate, "apb": ApbSubordinate, "ahb": AhbSubordinate}
# APB has one requester, the chip's bridge, and memory is not behind it.
_MANAGERS = {"axi": AxiManager, "apb": AhbManager, "ahb": AhbManager}


def makes_bursts(design: Design, bus: Bus) -> bool:
    return bus == "axi" and can_split(design)


def register_address_bits(design: Design) -> int:
    """Enough for an offset into any of its register windows."""
    end = max(window.stop for window in design.windows.values())
    return (end - REGISTERS_BASE - 1).bit_length()


class Bridges(wiring.Component):
    """The bridges between a design's engines and its bus.

    The same module in a bundle's top and in the simulated chip.

    `registers` and `memory` are the chip's side, in the protocols of `bus`. A design has only those
    that it needs. The other ports are named as on `ExportedEngines`, which they face.
    """

    registers: Any
    memory: Any
    data: obi.Port
    ram: obi.Port
    ram_writes: obi.Port
    read_notice: Any

    def __init__(self, design: Design, bus: Bus) -> None:
        self._windows = design.windows
        self._subordinate: Any = None
        self._manager: Any = None
        chip_side: dict[str, wiring.Member] = {}
        engine_side: dict[str, wiring.Member] = {}
        if design.windows:
            bits = register_address_bits(design)
            engine_side["data"] = Out(obi.SIGNATURE)
            if bus == "obi":
                chip_side["registers"] = In(obi.signature(32, address_bits=bits))
            else:
                self._subordinate = _SUBORDINATES[bus](address_bits=bits)
                chip_side["registers"] = self._subordinate.signature.members["amba"]
        if design.has_master:
            engine_side["ram"] = In(obi.signature(design.bus_bits))
            if makes_bursts(design, bus):
                self._manager = AxiBurstManager(bits=design.bus_bits)
                engine_side |= {name: port.flip() for name, port in split_ports(design).items()}
            elif bus != "obi":
                self._manager = _MANAGERS[bus](bits=design.bus_bits)
            if self._manager is None:
                chip_side["memory"] = Out(obi.signature(design.bus_bits))
            else:
                chip_side["memory"] = self._manager.signature.members["amba"]
        self._engine_side = [*engine_side]
        super().__init__(chip_side | engine_side)

    def face(self, m: Module, engines: Any) -> None:
        """Connect it to the ports of `ExportedEngines`."""
        for name in self._engine_side:
            wiring.connect(m, getattr(self, name), getattr(engines, name))

    def elaborate(self, platform: object) -> Module:
        m = Module()
        if self._windows:
            offsets = self.registers
            if self._subordinate is not None:
                m.submodules.subordinate = self._subordinate
                wiring.connect(m, wiring.flipped(self.registers), self._subordinate.amba)
                offsets = self._subordinate.obi
            _guard_registers(m, self._windows, offsets, self.data)
        if "ram" in self._engine_side:
            self._add_memory(m)
        return m

    def _add_memory(self, m: Module) -> None:
        manager, reads = self._manager, wiring.flipped(self.ram)
        if manager is None:
            wiring.connect(m, reads, wiring.flipped(self.memory))
            return
        m.submodules.manager = manager
        wiring.connect(m, manager.amba, wiring.flipped(self.memory))
        if isinstance(manager, AxiBurstManager):
            wiring.connect(m, reads, manager.reads)
            wiring.connect(m, wiring.flipped(self.ram_writes), manager.writes)
            wiring.connect(m, wiring.flipped(self.read_notice), manager.notice)
        else:
            wiring.connect(m, reads, manager.obi)


def _guard_registers(
    m: Module, windows: Mapping[int, range], outer: obi.Port, inner: obi.Port
) -> None:
    """Inside, nothing would answer an address outside the windows, so it is refused here."""
    owed = Signal(2)
    refused = Signal()
    hits = Signal()
    address = outer.addr | Const(REGISTERS_BASE)
    m.d.comb += [
        hits.eq(Cat((address >= w.start) & (address < w.stop) for w in windows.values()).any()),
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
