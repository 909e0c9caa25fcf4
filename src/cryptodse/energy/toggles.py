"""Simulate sampled cycles on a netlist's gates, with `count_toggles.cpp`.

A circuit's file has the numbers of nets, gates, sampled bits and clock domains. Then each gate has
its output, its truth table from row 0 on, its number of inputs, and each input's net and delay.
Last comes each sampled bit, as a `_Bit`. `rtl/cdse_sampler.sv` describes the samples.
"""

import shutil
import statistics
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from cryptodse.energy.shadows import port_bit, sram_bit
from cryptodse.errors import StageError
from cryptodse.liberty.cells import StandardCell
from cryptodse.liberty.functions import truth_table, variables_of
from cryptodse.sim.model import STATIC_LIBRARIES, run_compiler
from cryptodse.stages.stage import Artifact, Facts, Stage
from cryptodse.synth.technology import SRAM
from cryptodse.synth.wiring import COUPLING, CPU, GUEST, Instance, Wiring
from cryptodse.timing.boundary import OUTSIDE
from cryptodse.timing.standard_cells import LoadedNetlist
from cryptodse.toolchain.process import run_tool
from cryptodse.toolchain.tools import Toolchain

_SOURCE = Path(__file__).with_name("count_toggles.cpp")
_PROGRAM = "count_toggles"
# Of the flip-flops that change. Gates and shadows may differ where the RTL leaves a value open.
_MOST_WRONG = 0.01

SampledBit = tuple[str, str]  # a netlist's part, and a bit of its shadow


@dataclass(frozen=True)
class BuildToggleCounter(Stage):
    """Compiles the simulator of gates, which is the same for every netlist."""

    kind = "toggle-counter"
    outputs = (_PROGRAM,)
    typical_seconds = 3
    runs_only_its_imports = True

    def derived(self) -> object:
        return _SOURCE.read_text()

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        shutil.copy(_SOURCE, folder)
        flags = ("-std=c++20", "-O2", *STATIC_LIBRARIES, "-s")
        run_compiler(tools, folder, [*flags, _SOURCE.name, "-o", _PROGRAM])
        return {}

    def __str__(self) -> str:
        return "build the simulator of gates"


class NetActivity(NamedTuple):
    """Over a whole run. `settled_toggles` leaves the glitches out."""

    toggles: float
    settled_toggles: float
    cycles_high: float


@dataclass(frozen=True)
class Activity:
    """What each net did, and for each part the cycles in which one of its flip-flops changed."""

    nets: list[NetActivity]
    busy_cycles: dict[str, float]


class _Bit(NamedTuple):
    net: int = -1
    data: int = -1
    domain: int = -1


class Circuit:
    """A netlist as gates. A flip-flop is a net for what it holds, and a gate for each output."""

    def __init__(self, wiring: Wiring, netlist: LoadedNetlist) -> None:
        self._netlist = netlist
        self._net_count = wiring.net_count
        self._gates: list[str] = []
        self._domains: dict[str, int] = {}
        self._flip_flops: set[SampledBit] = set()
        self._bits = dict(_free_bits(wiring))
        for cell in netlist.cells:
            if cell.part == OUTSIDE:
                continue
            kind = netlist.type_of(cell)
            if kind.kind == "logic":
                self._add_logic(cell, kind)
            else:
                self._add_flip_flop(cell, kind)

    def _delays(self, cell: Instance) -> dict[tuple[str, int], float]:
        """By input pin and output net: the mean over the arcs and their edges."""
        found: defaultdict[tuple[str, int], list[float]] = defaultdict(list)
        for arc, net, _, slew in self._netlist.arcs_of(cell):
            found[arc.pin, net].append(arc.delay.at(slew, self._netlist.loads[net][arc.edge]))
        return {key: max(0, statistics.fmean(delays)) for key, delays in found.items()}

    def _add_gate(self, output: int, table: int, inputs: Sequence[tuple[int, float]]) -> None:
        rows = f"{table:0{1 << len(inputs)}b}"[::-1]
        pins = " ".join(f"{net} {delay:.5f}" for net, delay in inputs)
        self._gates.append(f"{output} {rows} {len(inputs)} {pins}")

    def _add_logic(self, cell: Instance, kind: StandardCell) -> None:
        delays = self._delays(cell)
        for name, (output,) in cell.outputs.items():
            inputs = [(net, delays.get((pin, output), 0)) for pin, (net,) in cell.inputs.items()]
            table = truth_table(kind.outputs[name].function, (*cell.inputs,))
            self._add_gate(output, table, inputs)

    def _add_flip_flop(self, cell: Instance, kind: StandardCell) -> None:
        storage = kind.storage
        if not storage or len(data := variables_of(storage.next_state)) != 1:
            raise StageError(f"{cell.name} is a {cell.cell}, and energy needs plain flip-flops")
        held, self._net_count = self._net_count, self._net_count + 1
        domain = self._domains.setdefault(cell.part, len(self._domains))
        self._bits[_owner(cell), cell.key] = _Bit(held, cell.inputs[data[0]][0], domain)
        self._flip_flops.add((_owner(cell), cell.key))
        delays = {net: delay for (_, net), delay in self._delays(cell).items()}
        states = [truth_table(storage.next_state, data) >> value & 1 for value in (0, 1)]
        for name, (output,) in cell.outputs.items():
            function = truth_table(kind.outputs[name].function, (storage.state, storage.inverse))
            low, high = (function >> (0b01 if state else 0b10) & 1 for state in states)
            self._add_gate(output, high << 1 | low, [(held, delays.get(output, 0))])

    def simulate(
        self,
        counter: Artifact,
        bits: Sequence[SampledBit],
        samples: Path,
        weights: Sequence[float],
        folder: Path,
    ) -> Activity:
        """`bits` are a sample's. `weights` are the cycles that one of each kind stands for."""
        if unknown := self._flip_flops - set(bits):
            raise StageError(f"the state of the flip-flop {min(unknown)[1]} cannot be sampled")
        sizes = self._net_count, len(self._gates), len(bits), len(self._domains)
        rows = (
            sizes,
            *([gate] for gate in self._gates),
            *(self._bits.get(b, _Bit()) for b in bits),
        )
        (folder / "circuit.txt").write_text("".join(f"{' '.join(map(str, row))}\n" for row in rows))
        files = ["circuit.txt", samples, "counts.txt"]
        command = [counter.folder / _PROGRAM, *files, *map(str, weights)]
        run_tool("the simulation of gates", command, folder)
        lines = (folder / "counts.txt").read_text().splitlines()
        (changed, wrong), busy, *nets = ([*map(float, line.split())] for line in lines)
        if wrong > _MOST_WRONG * changed:
            raise StageError(
                f"the gates and the RTL disagree on {wrong:,.0f} next states, of {changed:,.0f} "
                "that change, so there is no energy. Look for an X that is used, an initial value, "
                "or a flip-flop on a gated or inverted clock."
            )
        return Activity(
            [NetActivity(*net) for net in nets], dict(zip(self._domains, busy, strict=True))
        )


def _owner(cell: Instance) -> str:
    """The part whose netlist it came from."""
    return cell.part if cell.part in (CPU, GUEST) else COUPLING


def _free_bits(wiring: Wiring) -> Iterator[tuple[SampledBit, _Bit]]:
    """The nets that no gate drives: the chip's inputs, and what its SRAMs read."""
    for name, nets in wiring.inputs.items():
        part, _, port = name.rpartition(".")
        for place, net in enumerate(nets):
            yield (part or COUPLING, port_bit(port, place)), _Bit(net)
    for sram in (each for each in wiring.instances if each.cell == SRAM):
        for place, net in enumerate(sram.outputs["RD_DATA"]):
            yield (_owner(sram), sram_bit(sram.key, place)), _Bit(net)
