"""What a design's surroundings can see of it, and what they may do to it.

Both lists err on the safe side. An output that no rule here masks is always visible, and an
input that no rule restricts is free.
"""

from collections.abc import Mapping
from typing import Any

from amaranth import Cat, ClockDomain, ClockSignal, Instance, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from cryptodse.interfaces import obi, xif
from cryptodse.interfaces.core import COMMAND

InputSizes = tuple[tuple[int, tuple[int, ...]], ...]  # operations' codes, with their lengths

# Wires of the DMA's mover, which the design must have as outputs if it has one.
MOVER_CONTROLS = ("set_source", "set_destination", "start")
_CPU_IN_FLIGHT = 3

# For each protocol's signals: a member means something only while all of these others are high.
_STREAM = {"valid": (), "ready": ("valid",), "payload": ("valid",)}
_OBI = dict.fromkeys(obi.SIGNATURE.members, ("req",)) | {
    "req": (),
    "wdata": ("req", "we"),
    "rvalid": (),
    "rdata": ("rvalid",),
    "err": ("rvalid",),
}
# Each member of CV-X-IF belongs to the channel that its name begins with.
_XIF = {name: (name.partition("_")[0] + "_valid",) for name in xif.SIGNATURE.members}


class Observer(wiring.Component):
    """Wraps the module `top`, whose `ports` are as in Yosys's JSON.

    `visible` holds the outputs, with zeros for those that mean nothing in this cycle.
    `unsteady` says that a stalled write has changed its data, if only in an unused lane. `legal`
    stays high for as long as the inputs have kept the rules. The first cycle is a reset.
    """

    free: Signal
    fault: Signal
    visible: Signal
    unsteady: Signal
    legal: Signal

    def __init__(self, top: str, ports: Mapping[str, Any], input_sizes: InputSizes) -> None:
        self._input_sizes = input_sizes
        self._top = top
        self._pins = {name: Signal(len(port["bits"])) for name, port in ports.items()}
        self._inputs = [name for name, port in ports.items() if port["direction"] == "input"]
        self._free = [name for name in self._inputs if name not in ("clk", "fault")]
        self._outputs = [name for name in ports if name not in self._inputs]
        self._seen = [name for name in self._outputs if "." not in name]
        super().__init__(
            {
                "free": In(sum(len(self._pins[name]) for name in self._free)),
                "fault": In(len(self._pins["fault"])),
                "visible": Out(sum(len(self._pins[name]) for name in self._seen)),
                "unsteady": Out(1),
                "legal": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.domains.sync = ClockDomain(reset_less=True)
        pins = self._pins
        m.submodules.design = Instance(
            self._top,
            *(("i", name, pins[name]) for name in self._inputs),
            *(("o", name, pins[name]) for name in self._outputs),
        )
        m.d.comb += [
            pins["clk"].eq(ClockSignal()),
            pins["fault"].eq(self.fault),
            Cat(pins[name] for name in self._free).eq(self.free),
            self.visible.eq(Cat(self._masked(name) for name in self._seen)),
        ]
        started, broken = Signal(), Signal()
        m.d.sync += started.eq(1)
        with m.If(~started):
            m.d.comb += pins["rst"].eq(1)

        rules = [rule for port in self._ports_of(_OBI) for rule in self._obi_rules(m, port)]
        rules += self._mover_rules(m) + self._command_rules()
        m.d.comb += self.legal.eq(~broken & Cat(rules).all())
        m.d.sync += broken.eq(~self.legal)
        return m

    def _members(self, port: str) -> dict[str, Signal]:
        prefix = f"{port}__"
        return {n.removeprefix(prefix): s for n, s in self._pins.items() if n.startswith(prefix)}

    def _ports_of(self, protocol: Mapping[str, object]) -> list[str]:
        ports = dict.fromkeys(name.partition("__")[0] for name in self._pins)
        return [port for port in ports if self._members(port).keys() == protocol.keys()]

    def _masked(self, name: str) -> Value:
        port, _, member = name.partition("__")
        if name == "ram__wdata" and "guest_ram__req" in self._pins:
            return self._pins[name]  # the guest's secrets must not show even on an idle bus
        for protocol in (_STREAM, _OBI, _XIF):
            if port in self._ports_of(protocol):
                members = self._members(port)
                meaningful = Cat(members[other] for other in protocol[member]).all()
                value = self._pins[name]
                if protocol is _OBI and member == "wdata":
                    value &= Cat(lane.replicate(8) for lane in members["be"])
                return Mux(meaningful, value, 0)
        return self._pins[name]

    def _register(self, m: Module, width: int, name: str) -> tuple[Signal, Signal]:
        """A register that the design's reset clears, and its next value, which defaults to it."""
        register, following = Signal(width, name=name), Signal(width)
        m.d.comb += following.eq(register)
        m.d.sync += register.eq(Mux(self._pins["rst"], 0, following))
        return register, following

    def _is_unchanged(self, m: Module, value: Value) -> Value:
        earlier = Signal(len(value))
        m.d.sync += earlier.eq(value)
        return value == earlier

    def _obi_rules(self, m: Module, port: str) -> list[Value]:
        """A memory answers only what it has granted. A CPU has at most three transfers in flight,
        enables no lane below its address, and keeps a request as it is until its grant."""
        bus = self._members(port)
        in_flight, following = self._register(m, 3, f"{port}_in_flight")
        with m.If(~in_flight.all()):  # a full count stays full, and then allows every response
            m.d.comb += following.eq(in_flight + (bus["req"] & bus["gnt"]) - bus["rvalid"])
        stalled, stalls = self._register(m, 1, f"{port}_stalled")
        m.d.comb += stalls.eq(bus["req"] & ~bus["gnt"])
        same_data = self._is_unchanged(m, bus["wdata"])
        if f"{port}__req" in self._outputs:
            with m.If(stalled & bus["we"] & ~same_data & ~self._pins["rst"]):
                m.d.comb += self.unsteady.eq(1)
            return [~bus["rvalid"] | (in_flight != 0)]
        has_room = ~bus["req"] | (in_flight != _CPU_IN_FLIGHT) | bus["rvalid"]
        below_address = Cat(bus["addr"][:2] > lane for lane in range(3))
        lanes_fit = ~bus["req"] | ((bus["be"] & below_address) == 0)
        request = Cat(bus["req"], bus["addr"], bus["we"], bus["be"])
        holds = self._is_unchanged(m, request) & (~bus["we"] | same_data)
        return [has_room, lanes_fit, holds | ~stalled | self._pins["rst"]]

    def _command_rules(self) -> list[Value]:
        """A command has a length that its operation takes."""
        if not (cmd := self._members("cmd")):
            return []
        command = COMMAND(cmd["payload"])
        return [
            ~cmd["valid"] | (command.operation != code) | command.in_bytes.matches(*sizes)
            for code, sizes in self._input_sizes
        ]

    def _mover_rules(self, m: Module) -> list[Value]:
        """Software sets both addresses for each command, as the registers' manual demands."""
        controls = {name.rpartition(".")[2]: pin for name, pin in self._pins.items() if "." in name}
        if not controls:
            return []
        source, destination, start = (controls[name] for name in MOVER_CONTROLS)
        are_set, following = self._register(m, 2, "addresses_set")
        m.d.comb += following.eq(Mux(start, 0, are_set | Cat(source, destination)))
        return [~start | are_set.all() | self._pins["rst"]]
