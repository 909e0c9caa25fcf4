"""Each target's netlist, with the models of its cells, does what the RTL does."""

import json
from dataclasses import dataclass
from pathlib import Path

import pytest

from cryptodse.files import UserFile
from cryptodse.sim.cocotb_run import run_cocotb
from cryptodse.sim.unit import BuildUnit
from cryptodse.stages.stage import Stage
from cryptodse.synth.netlist import ExpandNetlist
from cryptodse.synth.technology import Technology
from cryptodse.synth.yosys import Synthesise
from tb.runs import full

FOLDER = Path(__file__).parent / "netlists"
# Two cells with other pins than the generic gates have, and a flip-flop with an inverted output.
LIBERTY = """\
library(tiny) {
  cell(N) { area: 2; pin(I) { direction: input; } pin(ZN) { direction: output; function: "I'"; } }
  cell(B) { area: 3; pin(I) { direction: input; } pin(Z) { direction: output; function: "I"; } }
  cell(ND) { area: 3; pin(A1) { direction: input; } pin(A2) { direction: input; }
    pin(ZN) { direction: output; function: "(A1 A2)'"; } }
  cell(NR) { area: 3; pin(A1) { direction: input; } pin(A2) { direction: input; }
    pin(ZN) { direction: output; function: "(A1+A2)'"; } }
  cell(FF) { area: 20; ff(S, SN) { clocked_on: "CK"; next_state: "D"; clear: "RN'"; }
    pin(CK) { direction: input; } pin(D) { direction: input; } pin(RN) { direction: input; }
    pin(Q) { direction: output; function: "S"; } pin(QN) { direction: output; function: "SN"; } }
}
"""


@dataclass(frozen=True)
class Source(Stage):
    kind = "test-verilog"
    outputs = ("design.v",)
    text: str

    def run(self, tools, inputs, folder):
        (folder / "design.v").write_text(self.text)
        return {}


@dataclass(frozen=True)
class SynthesiseSource(Synthesise):
    text: str
    source = property(lambda self: Source(self.text))
    reading = ("read_verilog design.v", "setattr -mod -set top 1 cdse_subsystem")


@dataclass(frozen=True)
class SideBySide(Stage):
    kind = "test-verilog"
    outputs = ("design.v",)
    synthesis: SynthesiseSource
    top: str = (FOLDER / "side_by_side.sv").read_text()

    def needs(self):
        return (ExpandNetlist(self.synthesis),)

    def run(self, tools, inputs, folder):
        rtl = self.synthesis.text.replace("cdse_subsystem", "as_written")
        netlist = (inputs[0].folder / "design.v").read_text()
        (folder / "design.v").write_text("\n".join([rtl, netlist, self.top]))
        return {"top": "side_by_side"}


@pytest.mark.parametrize(
    ("target", "macros", "outputs", "cells"),
    [
        ("xcup", "FPGA TWO_PORTS", 270, "RAMB18E2 RAMB36E2 DSP48E2 RAM32M16 SRLC32E FDRE_1"),
        full("xc7", "FPGA TWO_PORTS DEEP", 271, "RAMB18E1 RAMB36E1 UPPER DSP48E1 RAM32M"),
        full("ecp5", "FPGA TWO_PORTS", 270, "DP16KD MULT18X18D TRELLIS_DPR16X4 CCU2C"),
        full("ice40", "FPGA", 234, "SB_RAM40_4K SB_MAC16 SB_CARRY SB_DFFN"),
        full("asic", "", 32, "DFFR DFFS"),
        full("asic with a library", "", 32, "FF ND"),
    ],
)
def test_a_netlist_does_what_its_rtl_does(cache, tmp_path, target, macros, outputs, cells):
    liberty = None
    if target == "asic with a library":
        (tmp_path / "tiny.lib").write_text(LIBERTY)
        target, liberty = "asic", UserFile.at(tmp_path / "tiny.lib")
    defines = "".join(f"`define {name}\n" for name in macros.split())
    text = defines + (FOLDER / "cells.v").read_text().replace("[511:0]", f"[{outputs - 1}:0]")
    synthesis = SynthesiseSource(Technology(target, liberty), text)
    counted = (cache.get(synthesis).folder / "netlist.v").read_text()
    assert [name for name in cells.split() if name not in counted] == []

    run_cocotb(
        cache.get(BuildUnit(SideBySide(synthesis))), "tb.netlists.bench", tmp_path, seconds=600
    )
    seen = json.loads((tmp_path / "seen.json").read_text())
    assert {name: hex(bits) for name, bits in seen.items()} == {
        "differed": "0x0",
        "changed": hex(2**outputs - 1),
    }
