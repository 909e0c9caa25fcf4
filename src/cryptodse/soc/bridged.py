"""A design's engines behind an AMBA bus, as `system.bus` has them in the simulated chip.

    CPU - decoder -+- requester ==AMBA== bridges - engines - bridges ==AMBA== memory -+
                   +-------------------------------------------------------- arbiter -+- RAM

The engines and bridges are the bundle's. The decoder and the arbiter are those of an OBI design.
The requester and the memory's port stand for what a chip on that bus has already.
"""

from typing import Any

from amaranth import Module, Signal
from amaranth.lib import wiring

from cryptodse.gateware.bus import fabric
from cryptodse.gateware.bus.arbiter import share
from cryptodse.gateware.bus.decoder import Decoder
from cryptodse.interfaces import obi, xif
from cryptodse.interfaces.attachment import Attachment
from cryptodse.interfaces.design import Design
from cryptodse.interfaces.memory_map import REGISTERS_BASE
from cryptodse.soc.bridges import Bridges, makes_bursts, register_address_bits
from cryptodse.soc.exported import ExportedEngines
from cryptodse.soc.subsystem import pass_guest_out, ports_of

_REQUESTERS = {
    "axi": fabric.AxiLiteRequester,
    "apb": fabric.ApbRequester,
    "ahb": fabric.AhbRequester,
}
_MEMORIES = {"axi": fabric.AxiMemory, "apb": fabric.AhbMemory, "ahb": fabric.AhbMemory}
# The Verilog modules of the chip's ends of the bus, which are in no area figure.
FABRIC_MODULES = "*.engines.fabric_*"


class BridgedEngines(wiring.Component):
    """Engines, their bridges and the chip's ends of the bus.

    It has the ports of `Engines`, and takes its place.
    """

    data: obi.Port
    ram: obi.Port
    xif: xif.Port
    irq: Signal
    answers_at_once = False

    def __init__(self, design: Design) -> None:
        self._design = design
        self._engines = ExportedEngines(design, split=makes_bursts(design, design.bus))
        self.more_ports: dict[str, wiring.Member] = {}
        super().__init__(ports_of(design, xif.signature(design.operand_bits)))

    @property
    def attached(self) -> dict[int, Attachment]:
        return self._engines.attached

    def elaborate(self, platform: object) -> Module:
        m = Module()
        design = self._design
        m.submodules.ip = engines = self._engines
        engines.answers_at_once = self.answers_at_once
        m.submodules.bridges = bridges = Bridges(design, design.bus)
        bridges.face(m, engines)
        wiring.connect(m, wiring.flipped(self.xif), engines.xif)
        m.d.comb += self.irq.eq(engines.irq)
        if design.guest:
            pass_guest_out(m, engines, self)

        to_ram: Any = wiring.flipped(self.data)
        if design.windows:
            bits = register_address_bits(design)
            window = range(REGISTERS_BASE, REGISTERS_BASE + (1 << bits))
            m.submodules.decoder = decoder = Decoder(windows=[window], slow=[window])
            m.submodules.fabric_requester = requester = _REQUESTERS[design.bus](address_bits=bits)
            wiring.connect(m, to_ram, decoder.cpu)
            wiring.connect(m, decoder.blocks[0], requester.obi)
            wiring.connect(m, requester.amba, bridges.registers)
            to_ram = decoder.memory
        if design.has_master:
            m.submodules.fabric_memory = memory = _MEMORIES[design.bus](bits=design.bus_bits)
            wiring.connect(m, bridges.memory, memory.amba)
            to_ram = share(m, to_ram, memory.masters, design.bus_bits)
        wiring.connect(m, to_ram, wiring.flipped(self.ram))
        return m
