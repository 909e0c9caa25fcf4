"""A mapped netlist, flat and with numbered nets, for the analyses of timing and energy."""

import gc
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from pydantic import TypeAdapter

from cryptodse.stages.stage import Artifact
from cryptodse.synth.cells import Cells

WIRING_FILE = "wiring.json"
PART_ATTRIBUTE = "cdse_part"
REGISTER_ATTRIBUTE = "cdse_register"  # on the wires that the source declares as registers
STATE_SUFFIX = "$state"  # ends the name of a flip-flop that is named after its register
# The parts of a chip. Each core is `CORE` and its number. The fabric is the chip's end of a bus.
CPU, GUEST, CORE, COUPLING, FABRIC = "cpu", "guest", "core", "coupling", "fabric"
CLOCK = "clk"
FIRST_NET = 2  # nets 0 and 1 are the constants

Pins = dict[str, list[int]]
_RankedName = tuple[int, int, str]  # its rank, its length, and itself
_REGISTER, _WIRE, _MADE_UP = range(3)
_PIECE_OF_MEMORY = r"(\.\d+)+(_[A-Z].*)?$"  # what Yosys adds to a memory's name
_LONGEST_PARAMETER = 64  # leaves out the contents of memories


@dataclass(slots=True)
class Instance:
    """One cell of a netlist.

    One that may store has a `name` as the source has it, and a `key` as Yosys has it.
    """

    cell: str
    inputs: Pins
    outputs: Pins
    part: str = COUPLING
    name: str = ""
    key: str = ""
    parameters: dict[str, str] = field(default_factory=dict)


@dataclass
class Wiring:
    """A netlist's cells and ports."""

    instances: list[Instance]
    inputs: Pins
    outputs: Pins

    @property
    def net_count(self) -> int:
        driven = (self.inputs, *(each.outputs for each in self.instances))
        read = (self.outputs, *(each.inputs for each in self.instances))
        nets = (net for pins in (*driven, *read) for net in nets_of(pins))
        return max(nets, default=FIRST_NET - 1) + 1

    def to_json(self) -> bytes:
        return TypeAdapter(Wiring).dump_json(self, exclude_defaults=True)


def nets_of(pins: Pins) -> Iterator[int]:
    return chain.from_iterable(pins.values())


@contextmanager
def without_collector() -> Iterator[None]:
    """Python's cycle collector would take most of the time of any pass over a netlist."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def load_wiring(synthesis: Artifact) -> Wiring:
    return TypeAdapter(Wiring).validate_json((synthesis.folder / WIRING_FILE).read_bytes())


def bit_names(name: str, wire: Mapping[str, Any]) -> list[str]:
    """For a wire of Yosys's JSON, as Verilog would index it."""
    width, offset = len(wire["bits"]), wire.get("offset", 0)
    if width == 1:
        return [name]
    places = reversed(range(width)) if wire.get("upto") else range(width)
    return [f"{name}[{offset + place}]" for place in places]


def wiring_of(module: Mapping[str, Any], cells: Cells) -> Wiring:
    """From a flat module of Yosys's JSON."""

    def numbered(bits: list[int | str]) -> list[int]:
        return [bit if isinstance(bit, int) else int(bit == "1") for bit in bits]

    def pins(cell: Mapping[str, Any], direction: str) -> Pins:
        connections, directions = cell["connections"], cell["port_directions"]
        return {p: numbered(bits) for p, bits in connections.items() if directions[p] == direction}

    names, instances = _names_of_nets(module), []
    for key, cell in module["cells"].items():
        part = cell["attributes"].get(PART_ATTRIBUTE, COUPLING)
        instance = Instance(cell["type"], pins(cell, "input"), pins(cell, "output"), part)
        costs = cells[instance.cell].costs
        if costs.keys() & {"ffs", "memory_bits", "dsps"}:
            named = [names[net] for net in nets_of(instance.outputs) if net in names]
            instance.key = key
            instance.name = _name_in_source(instance, named, is_memory="memory_bits" in costs)
            parameters = cell["parameters"].items()
            instance.parameters = {k: v for k, v in parameters if len(v) <= _LONGEST_PARAMETER}
        instances.append(instance)
    inputs, outputs = (
        {k: numbered(v["bits"]) for k, v in module["ports"].items() if v["direction"] == direction}
        for direction in ("input", "output")
    )
    return Wiring(instances, inputs, outputs)


def _name_in_source(instance: Instance, outputs: list[_RankedName], *, is_memory: bool) -> str:
    if is_memory and not instance.key.startswith("$"):
        return re.sub(_PIECE_OF_MEMORY, "", instance.key)
    rank, _, name = min(outputs, default=(_MADE_UP, 0, f"an unnamed {instance.cell}"))
    if rank != _REGISTER and instance.key.endswith(STATE_SUFFIX):
        name = instance.key.removesuffix(STATE_SUFFIX)
    return re.sub(_PIECE_OF_MEMORY, "", name)


def _names_of_nets(module: Mapping[str, Any]) -> dict[int, _RankedName]:
    """A net has many names. The best is a register's, then any that Yosys did not make up."""
    best: dict[int, _RankedName] = {}
    for name, wire in module["netnames"].items():
        if wire["hide_name"]:
            continue
        rank = _WIRE
        if re.search(r"(^|\.)_\d+_|\$|_(LUT|SB|TRELLIS|CCU|MULT|DP)", name):
            rank = _MADE_UP
        elif REGISTER_ATTRIBUTE in wire["attributes"]:
            rank = _REGISTER
        for net, bit_name in zip(wire["bits"], bit_names(name, wire), strict=True):
            candidate = rank, len(name), bit_name
            best[net] = min(best.get(net, candidate), candidate)
    return best


def joined(parts: Mapping[str, Wiring]) -> Wiring:
    """The subsystem under `COUPLING` and its CPUs, connected as `rtl/cdse_chip.sv` has them.

    Ports join by name. Those that are left, and the CPUs' cells, have their part before their name.
    """
    offsets, total = {}, 0
    for part, wiring in parts.items():
        offsets[part], total = total, total + wiring.net_count

    def moved(part: str, nets: list[int]) -> list[int]:
        return [net + offsets[part] if net >= FIRST_NET else net for net in nets]

    def on_chip(part: str, port: str) -> str:
        return f"{GUEST}_{port}" if part == GUEST else port.replace("__", "_")

    def named(part: str, name: str) -> str:
        return f"{part}.{name}" if name and part != COUPLING else name

    drivers = {
        on_chip(part, port): moved(part, nets)
        for part, wiring in parts.items()
        for port, nets in wiring.outputs.items()
    }
    sources: dict[int, int] = {}
    chip, taken = Wiring([], {}, {}), set()
    for part, wiring in parts.items():
        for port, nets in wiring.inputs.items():
            if (name := on_chip(part, port)) in drivers:
                sources.update(zip(moved(part, nets), drivers[name], strict=True))
                taken.add(name)
            else:
                chip.inputs[named(part, port)] = moved(part, nets)

    def source(net: int) -> int:
        while net in sources:  # a port may be wired straight through to another
            net = sources[net]
        return net

    def connected(part: str, pins: Pins) -> Pins:
        return {pin: [*map(source, moved(part, nets))] for pin, nets in pins.items()}

    for part, wiring in parts.items():
        for port, nets in connected(part, wiring.outputs).items():
            if on_chip(part, port) not in taken:
                chip.outputs[named(part, port)] = nets
        chip.instances += [
            Instance(
                each.cell,
                connected(part, each.inputs),
                connected(part, each.outputs),
                each.part if part == COUPLING else part,
                named(part, each.name),
                each.key,
                each.parameters,
            )
            for each in wiring.instances
        ]
    return chip
