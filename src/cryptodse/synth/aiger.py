"""Have Yosys turn a design into gates and flip-flops, and read those into an `Aig`."""

import re
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cryptodse.resources import read_files
from cryptodse.stages.stage import UNKEYED, Artifact, Facts, Stage, write_files
from cryptodse.synth.aig import TRUE, Aig
from cryptodse.synth.aiger_file import AigerFile
from cryptodse.synth.script import run_yosys
from cryptodse.toolchain.tools import Toolchain

Signals = dict[str, list[int]]  # literals by name, the lowest bit first
_GATES, _ODD = "gates.aag", "odd.txt"
_SYMBOL = re.compile(r"(.+?)(?:\[(\d+)\])?")
_OWN_MODULES = "cdse_own_*"
_BIT_SELECT = "bit_select.v"
# An index is read as `index + 0`, which hides its width.
MAP_BIT_SELECTS = f"opt_expr t:$add; opt_clean; techmap -map {_BIT_SELECT}"
_WRITE = ("aigmap", f"write_aiger -ascii -symbols {_GATES}")


def bit_select_rule() -> dict[str, str]:
    """The file that `MAP_BIT_SELECTS` reads."""
    return read_files(Path(__file__).parent, _BIT_SELECT)


@dataclass(frozen=True)
class BitBlast(Stage):
    """Turns the `design.v` of `source` into gates. Wires that match `probes` become outputs.

    Silicon has no initial values, so all are dropped but those of ROMs and of a user's core. An `x`
    becomes an input, before any optimisation can choose a value for it. A read beyond the last word
    of a memory gives an arbitrary constant. If the design has state that is not clocked by the
    rising edge of `clk`, the gates do not model it, and the fact `is_synchronous` is false.
    """

    kind = "gates"
    outputs = (_GATES,)
    typical_seconds = 5
    runs_only_its_imports = True

    source: Stage = field(metadata=UNKEYED)
    probes: tuple[str, ...] = ()

    def needs(self) -> Sequence[Stage]:
        return (self.source,)

    def derived(self) -> dict[str, str]:
        return bit_select_rule()

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        write_files(folder, self.derived())
        shutil.copyfile(inputs[0].folder / "design.v", folder / "design.v")
        script = [
            "read_verilog -sv design.v",
            f"hierarchy -check -top {inputs[0].facts['top']}",
            "proc -norom",
            "memory_collect",
            "setundef -undriven -anyseq",
            "memory_map",
            "setundef -undriven -anyconst",
            f"setattr -unset init * {_OWN_MODULES} %d",
            "setattr -mod -unset keep_hierarchy",
            "flatten",
            *(f"expose w:{pattern}" for pattern in self.probes),
            MAP_BIT_SELECTS,
            "techmap",
            "opt_clean",
            "setundef -undriven -anyseq",
            "select -set latches t:$_DLATCH* t:$_SR_*",
            "select -set falling t:$_*DFF*_N*",
            "select -set gated t:$_*DFF* w:clk %co1:+[C] %d",
            f"select -write {_ODD} @latches @falling @gated",
            "async2sync",
            "techmap",
            "dffunmap",
            *_WRITE,
        ]
        run_yosys(tools, folder, script)
        return {"is_synchronous": not (folder / _ODD).read_bytes().strip()}

    def __str__(self) -> str:
        return f"turn into gates: {self.source}"


def blast_rtlil(tools: Toolchain, folder: Path, name: str) -> "Gates":
    """The same for a flat module from Amaranth, which keeps its initial values."""
    run_yosys(
        tools,
        folder,
        [f"read_rtlil {name}", "proc -norom", "opt_clean", "techmap", "dffunmap", *_WRITE],
    )
    return Gates(folder)


@dataclass(frozen=True)
class Placed:
    """A design within an `Aig`. `undefined` are the inputs that stand for its `x` values."""

    ports: Signals
    registers: Signals
    undefined: list[int]


class Gates:
    """The AIGER file in a folder, with the names of its bits."""

    def __init__(self, folder: Path) -> None:
        self._circuit = AigerFile.read(folder / _GATES)
        self._names: dict[str, dict[str, dict[int, int]]] = {}  # by kind, name and bit
        for place, symbols in self._circuit.symbols.items():  # such as `l7 count[2] alias`
            for name, bit in (m.groups() for m in map(_SYMBOL.fullmatch, symbols) if m):
                bits = self._names.setdefault(place[0], {}).setdefault(name, {})
                bits[int(bit or 0)] = int(place[1:])

    def place(self, aig: Aig, driven: Mapping[str, Sequence[int]], first_cycle: int) -> Placed:
        """Add it to `aig`. Inputs that are not `driven` are free.

        A flip-flop with no initial value takes that of a free input in the `first_cycle`.
        """
        circuit = self._circuit
        given = {}
        for name, bits in self._names.get("i", {}).items():
            for bit, index in bits.items():
                given[circuit.inputs[index]] = driven[name][bit] if name in driven else aig.input()
        undefined = {theirs: aig.input() for theirs in circuit.inputs if theirs not in given}
        given |= undefined

        next_states = {}
        for theirs, following, initial in zip(
            circuit.latches, circuit.next_states, circuit.initial_values, strict=True
        ):
            latch, inverted = aig.latch(), int(initial == TRUE)
            if initial == theirs:
                given[theirs] = aig.mux(first_cycle, aig.input(), latch)
            else:
                given[theirs] = latch ^ inverted
            next_states[latch] = following ^ inverted
        literals = aig.add_gates(circuit, given)
        aig.latches.update((latch, literals[each]) for latch, each in next_states.items())

        def named(kind: str, nodes: Sequence[int]) -> Signals:
            signals = {}
            for name, bits in self._names.get(kind, {}).items():
                if len(bits) == max(bits) + 1:
                    signals[name] = [literals[nodes[bits[bit]]] for bit in sorted(bits)]
            return signals

        ports = named("i", circuit.inputs) | named("o", circuit.outputs)
        return Placed(ports, named("l", circuit.latches), [*undefined.values()])
