"""Find the combinational paths from a top's inputs to its outputs."""

import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from cryptodse.toolchain.process import run_tool
from cryptodse.toolchain.tools import Toolchain

# By the types that Yosys's `proc` makes: the inputs that act only at a clock edge.
_FLIP_FLOPS = ("$dff", "$adff", "$aldff", "$dffsr")
_CLOCKED_INPUTS = ("CLK", "D")


def combinational_paths(
    tools: Toolchain, folder: Path, top: str, sources: Sequence[Path]
) -> dict[str, list[str]]:
    """For each output that has any, the inputs that reach it without passing a flip-flop.

    Each bit of an operator's result is taken to depend on all its operands' bits, so a path may
    be listed that synthesis would remove, but none is missed.
    """
    verilog, netlist = folder / "whole.v", folder / "whole.json"
    verilog.write_bytes(b"\n".join(path.read_bytes() for path in sources))
    script = (
        f"read_verilog {verilog.name}; hierarchy -top {top}; proc -norom; "
        "setattr -mod -unset keep_hierarchy; setattr -unset keep_hierarchy; flatten; "
        f"opt_expr; opt_clean -purge; write_json {netlist.name}"
    )
    run_tool("Yosys", [tools.yosys.path, "-q", "-p", script], folder)
    module = json.loads(netlist.read_bytes())["modules"][top]
    verilog.unlink()
    netlist.unlink()

    fan_out, ports = _fan_out(module), module["ports"]
    reached = {
        name: _reached_from(port["bits"], fan_out)
        for name, port in sorted(ports.items())
        if port["direction"] == "input"
    }
    paths = {
        name: [source for source, bits in reached.items() if not bits.isdisjoint(port["bits"])]
        for name, port in sorted(ports.items())
        if port["direction"] == "output"
    }
    return {output: inputs for output, inputs in paths.items() if inputs}


def _fan_out(module: Any) -> dict[int | str, list[int | str]]:
    """A graph from bits to the cells that they feed, and from those to their output bits."""
    edges: dict[int | str, list[int | str]] = defaultdict(list)
    for name, cell in module["cells"].items():
        node = f"cell {name}"
        for pin, bits in cell["connections"].items():
            wires = [bit for bit in bits if isinstance(bit, int)]  # constants are strings
            if cell["port_directions"][pin] == "output":
                edges[node] += wires
            elif not (cell["type"] in _FLIP_FLOPS and pin in _CLOCKED_INPUTS):
                for wire in wires:
                    edges[wire].append(node)
    return edges


def _reached_from(bits: Sequence[int], fan_out: dict[int | str, list[int | str]]) -> set[int | str]:
    reached: set[int | str] = set(bits)
    waiting = list(reached)
    while waiting:
        for node in fan_out.get(waiting.pop(), ()):
            if node not in reached:
                reached.add(node)
                waiting.append(node)
    return reached
