"""A model of the chip that can tell the state of each flip-flop of its mapped netlists.

Simulating gates for a whole run is too slow, and the RTL does not have the netlist's flip-flops:
synthesis recodes and merges them. So beside each CPU and the subsystem runs its shadow: Yosys's
snapshot from before it made gates, which has those flip-flops but still works on words. It takes
the RTL's inputs, and drives nothing.
"""

import json
import shutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cryptodse.errors import StageError
from cryptodse.resources import RTL, read_files
from cryptodse.sim.system import BuildSystem
from cryptodse.stages.stage import UNKEYED, Artifact, Facts, Stage
from cryptodse.synth.script import run_yosys
from cryptodse.synth.technology import SNAPSHOT_FILE, SRAM
from cryptodse.synth.wiring import (
    CLOCK,
    COUPLING,
    STATE_SUFFIX,
    bit_names,
    load_wiring,
    without_collector,
)
from cryptodse.synth.yosys import Synthesise
from cryptodse.toolchain.tools import Toolchain

_ADDER = Path(__file__).with_name("adder.v")
_SAMPLER = "cdse_sampler.sv"
_STATE_PORT = "cdse_state"


def port_bit(port: str, place: int) -> str:
    return f"port {port}[{place}]"


def sram_bit(key: str, place: int) -> str:
    return f"{key}[{place}]"


@dataclass(frozen=True)
class WriteShadow(Stage):
    """Writes `shadow.v`, whose only output has its inputs, its flip-flops and its SRAMs' data.

    Its facts name those `bits`, from the lowest up, and its `inputs`.
    """

    kind = "shadow"
    outputs = ("shadow.v",)
    typical_seconds = 5
    runs_only_its_imports = True

    part: str
    synthesis: Synthesise = field(metadata=UNKEYED)

    def needs(self) -> Sequence[Stage]:
        return (self.synthesis,)

    def derived(self) -> object:
        return _ADDER.read_text()

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        (synthesis,) = inputs
        if not (synthesis.folder / SNAPSHOT_FILE).exists():
            raise StageError(f"{self.synthesis.technology.liberty} has no delays to give an energy")
        with without_collector():
            snapshot = json.loads((synthesis.folder / SNAPSHOT_FILE).read_bytes())
            (module,) = snapshot["modules"].values()
            ports = {k: v for k, v in module["ports"].items() if v["direction"] == "input"}
            mapped = {each.key for each in load_wiring(synthesis).instances if each.key}
            bits = dict(_sampled_bits(module, ports, mapped))
            state = {"direction": "output", "bits": [*bits.values()]}
            module["ports"] = ports | {_STATE_PORT: state}
            text = json.dumps({"modules": {f"shadow_{self.part}": module}})
        (folder / "shadow.json").write_text(text)
        shutil.copy(_ADDER, folder)
        script = [
            "read_json shadow.json",
            "maccmap -unmap",
            f"techmap -map {_ADDER.name} r:A_WIDTH>0 r:B_WIDTH>0 %i",  # Verilog has no empty port
            "techmap t:$alu t:$lcu t:$fa",
            "bwmuxmap; bmuxmap; demuxmap",
            # Verilator needs none of the names, and some of Yosys's are too long for it.
            "opt_expr -keepdc; opt_clean -purge; rename -hide; opt_clean",
            "write_verilog -noattr -noparallelcase shadow.v",
        ]
        run_yosys(tools, folder, script)
        return {"bits": [*bits], "inputs": [*ports]}

    def __str__(self) -> str:
        return f"write the shadow of {self.synthesis.subject}"


def _sampled_bits(
    module: Mapping[str, Any], inputs: Mapping[str, Any], mapped: set[str]
) -> Iterator[tuple[str, int | str]]:
    """Each with its net in the snapshot. A mapped flip-flop has the name of the wire it drove."""
    for name, port in inputs.items():
        if name != CLOCK:
            yield from ((port_bit(name, place), net) for place, net in enumerate(port["bits"]))
    for name, wire in module["netnames"].items():
        for bit, net in zip(bit_names(name, wire), wire["bits"], strict=True):
            if bit + STATE_SUFFIX in mapped:
                yield bit + STATE_SUFFIX, net
    for name, cell in module["cells"].items():
        if cell["type"] == SRAM:
            data = cell["connections"]["RD_DATA"]
            yield from ((sram_bit(name, place), net) for place, net in enumerate(data))


@dataclass(frozen=True)
class BuildSampledSystem(BuildSystem):
    """The simulator of the whole chip, with the shadows and `rtl/cdse_sampler.sv`."""

    typical_seconds = 45

    shadows: tuple[WriteShadow, ...] = field(default=(), metadata=UNKEYED)

    def needs(self) -> Sequence[Stage]:
        return *super().needs(), *self.shadows

    def derived(self) -> object:
        return [super().derived(), read_files(RTL, _SAMPLER)]

    def more_sources(self, inputs: Sequence[Artifact]) -> dict[str, str]:
        written = dict(zip((each.part for each in self.shadows), inputs, strict=True))
        shadows = {f"{k}_shadow.v": (v.folder / "shadow.v").read_text() for k, v in written.items()}
        return shadows | {"cdse_shadows.sv": _instances(written)} | read_files(RTL, _SAMPLER)

    def __str__(self) -> str:
        return f"build {self.design} with its shadows"


def _instances(shadows: Mapping[str, Artifact]) -> str:
    """`state` has their bits in turn, and is filled up to whole words."""
    lines, lowest = [], 0
    for part, shadow in shadows.items():
        original = "chip.subsystem" if part == COUPLING else f"chip.{part}"
        ports = [f".{name}({original}.{name})" for name in shadow.facts["inputs"]]
        ports.append(f".{_STATE_PORT}(state[{lowest}+:{len(shadow.facts['bits'])}])")
        lines.append(f"  shadow_{part} {part} ({', '.join(ports)});")
        lowest += len(shadow.facts["bits"])
    header = ["module cdse_shadows;", f"  wire [{lowest | 31}:0] state;"]
    return "\n".join([*header, *lines, "endmodule\n"])
