"""The longest path of a netlist, in levels of logic."""

from collections.abc import Mapping
from graphlib import CycleError, TopologicalSorter
from typing import Any

from cryptodse.errors import StageError
from cryptodse.synth.cells import Cells


def logic_depth(instances: Mapping[str, Any], cells: Cells) -> int:
    """`instances` are a flat module's cells, as Yosys writes them in JSON."""

    def nets(instance: Mapping[str, Any], direction: str) -> list[tuple[str, int]]:
        pins = (pin for pin, way in instance["port_directions"].items() if way == direction)
        return [(pin, net) for pin in pins for net in instance["connections"].get(pin, ())]

    drivers = {net: name for name, each in instances.items() for _, net in nets(each, "output")}
    fan_in: dict[str, list[tuple[str | None, int]]] = {}
    for name, instance in instances.items():
        cell = cells[instance["type"]]
        fan_in[name] = [
            (drivers.get(net), levels)
            for pin, net in nets(instance, "input")
            if isinstance(net, int) and (levels := cell.levels_from(pin)) is not None
        ]
    graph = {name: {driver for driver, _ in paths if driver} for name, paths in fan_in.items()}
    depths: dict[str | None, int] = {None: 0}
    try:
        for name in TopologicalSorter(graph).static_order():
            depths[name] = max((depths[each] + levels for each, levels in fan_in[name]), default=0)
    except CycleError as error:
        raise StageError(f"the netlist has a loop of logic through {error.args[1][0]}") from None
    return max(depths.values())
