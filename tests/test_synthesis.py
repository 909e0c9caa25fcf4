"""Targets, libraries, logic depth and routing, on the smallest design there is."""

import re
import shlex
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from cryptodse.errors import StageError
from cryptodse.files import UserFile
from cryptodse.soc.verilog import GenerateSubsystem
from cryptodse.stages.stage import Stage
from cryptodse.synth.repeats import with_shared_definitions
from cryptodse.synth.route import Route, SynthesiseRegistered
from cryptodse.synth.technology import Technology
from cryptodse.synth.yosys import Synthesise, SynthesiseSubsystem
from tb.designs import point
from tests.opensta import OSU018
from tests.processes import points_in

ODD_NAME = 'my "lib"; shell touch x, é.lib'
ROTATE = point("sha3-256", "tight").design
ROUTED = """\
workload: {algorithm: sha-256, bytes: 8}
designs: [{coupling: tight}]
system: {clock_mhz: [20, 900]}
synthesis: {target: ecp5, place_and_route: true, device: 25k, seed: 7}
"""


@dataclass(frozen=True)
class Verilog(Stage):
    kind = "test-verilog"
    outputs = ("design.v",)
    body: str

    def run(self, tools, inputs, folder):
        (folder / "design.v").write_text(f"module cdse_subsystem{self.body} endmodule")
        return {}


@dataclass(frozen=True)
class SynthesiseText(Synthesise):
    body: str
    source = property(lambda self: Verilog(self.body))
    reading = ("read_verilog design.v", "setattr -mod -set top 1 cdse_subsystem")


@dataclass(frozen=True)
class RegisteredText(SynthesiseRegistered):
    body: str

    def needs(self):
        return (Verilog(self.body),)


def test_figures_that_can_be_worked_out_by_hand(cache, tmp_path):
    def facts(target, body, liberty=None):
        return cache.get(SynthesiseText(Technology(target, liberty), body)).facts

    parity = "(input clk, input [15:0] a, output reg y); always @(posedge clk) y <= ^a;"
    assert facts("ice40", parity) == {"luts": 5, "ffs": 1, "logic_depth": 2}
    nand = "(input clk, a, b, output reg y); always @(posedge clk) y <= ~(a & b);"
    assert facts("asic", nand)["gate_equivalents"] == (4 + 24) / 4  # transistors
    mapped = facts("asic", nand, UserFile.at(shutil.copy(OSU018, tmp_path / ODD_NAME)))
    assert (mapped["cell_area"], mapped["gate_equivalents"]) == (24 + 96, 5)  # NAND2X1, DFFPOSX1


@pytest.mark.parametrize(
    ("target", "metric", "area", "depth"),
    [
        ("xc7", "luts", 148, 5),
        ("ecp5", "luts", 317, 5),
        ("ice40", "luts", 237, 6),
        ("asic", "gate_equivalents", 1671, 21),
    ],
)
def test_each_target(cache, target, metric, area, depth):
    facts = cache.get(SynthesiseSubsystem(Technology(target), ROTATE)).facts
    assert (round(facts[metric]), facts["logic_depth"]) == (area, depth)


@pytest.mark.full
def test_a_sweep_with_a_library_and_the_command_that_repeats_its_point(cli, cache):
    name = shutil.copy(OSU018, ODD_NAME)
    design = ["workload.algorithm=sha-256", "workload.bytes=8", "coupling=software"]
    settings = [*design, "synthesis.target=asic", f"synthesis.liberty={name}"]
    assert cli("sweep", *(f"--set={each}" for each in settings), "--out", "a").status == 0
    (first,) = points_in("a")
    figures = first["metrics"]
    assert figures["system_gate_equivalents"] == round(figures["system_cell_area"] / 24) > 10_000
    assert (figures["gate_equivalents"], figures["luts"]) == (0, None)
    assert cli(*shlex.split(first["command"])[1:], "--out", "b").status == 0
    assert points_in("b") == [first]


def test_a_library_without_gates_fails_and_other_files_are_refused(cli, cache):
    Path("empty.lib").write_text("library(x) { }")
    with pytest.raises(StageError, match=r"cannot map to empty\.lib"):
        cache.get(SynthesiseSubsystem(Technology("asic", UserFile.at(Path("empty.lib"))), ROTATE))
    Path("c.yaml").write_text(
        ROUTED.replace("ecp5, place_and_route: true", "asic, liberty: c.yaml")
    )
    assert "c.yaml:4: synthesis.liberty: c.yaml is not a Liberty file" in cli("sweep", "c.yaml").err


def test_a_longer_path_routes_to_a_lower_fmax(cache):
    def fmax(body):
        text = RegisteredText(ROTATE, False, f"(input clk, input [63:0] a, output y); {body}")
        return cache.get(Route(text, "25k", 1)).facts["fmax_mhz"]

    assert fmax("assign y = a[0] ^ a[1];") > 1.5 * fmax("assign y = ^a;") > 100


@pytest.mark.full
def test_routing_marks_the_clock_that_it_misses(cli, cache):
    Path("c.yaml").write_text(ROUTED)
    finished = cli("sweep", "c.yaml", "--out", "r")
    assert finished.status == 0
    *software, met, missed = points_in("r")
    assert [each["routing"] for each in software] == [None, None]
    assert [each["routing"]["verdict"] for each in (met, missed)] == ["met", "misses clock"]
    assert met["routing"]["seed"] == 7
    figures = met["metrics"]
    assert 20 < figures["fmax_mhz"] == missed["metrics"]["fmax_mhz"] < 900
    assert figures["routed_throughput_mbps"] == 64 * figures["fmax_mhz"] / figures["cycles"]
    assert "tight tuned clock_mhz=900 * SLOW" in finished.out


def test_a_design_too_large_for_the_device(cache):
    products = "".join(f"assign y[{36 * n}+:36] = a[{n}+:18] * b[{n}+:18];" for n in range(29))
    body = f"(input clk, input [63:0] a, b, output [{36 * 29 - 1}:0] y); {products}"
    routed = cache.get(Route(RegisteredText(ROTATE, False, body), "25k", 1))
    assert routed.facts == {"overflow": "29 MULT18X18D of 28"}


@pytest.mark.full
def test_unrolling_deepens_the_logic(cache):
    def depth(rounds):
        design = point("sha3-256", "mmio", f"core.rounds_per_cycle={rounds}").design
        return cache.get(SynthesiseSubsystem(Technology("xcup"), design)).facts["logic_depth"]

    assert depth(4) > max(depth(1), 4 * 3)  # a round is a parity, theta and chi


@pytest.mark.full
def test_pareto_routes_the_front_alone_and_the_cpu_lowers_fmax(cli):
    Path("c.yaml").write_text(ROUTED.replace("tight}", "tight, firmware: [portable, tuned]}"))
    sweep = [
        "sweep",
        "c.yaml",
        "--set=synthesis.place_and_route=pareto",
        "--set=system.clock_mhz=9",
    ]
    assert cli(*sweep, "--out", "alone").status == 0
    assert cli(*sweep, "--out", "both", "--set=synthesis.route_cpu=true").status == 0
    alone, both = ([p["metrics"]["fmax_mhz"] for p in points_in(d)] for d in ("alone", "both"))
    assert [bool(fmax) for fmax in alone] == [False, False, True]
    assert [bool(fmax) for fmax in both] == [True, False, True]
    assert both[2] < alone[2]


def test_many_copies_of_a_module_share_a_definition_and_a_few_do_not(cache):
    def modules_and_instances(*settings):
        design = point("aes-128-ctr", "dma", *settings).design
        verilog = (cache.get(GenerateSubsystem(design)).folder / "design.v").read_text()
        shared = with_shared_definitions(verilog)
        defined = set(re.findall(r"^module (\S+sbox\d+) ", shared, re.M))
        used = re.findall(r"^  (\\\S+sbox\d+) +sbox\d+ +\($", shared, re.M)
        assert set(used) == defined
        return len(defined), len(used), shared == verilog

    assert modules_and_instances() == (16, 16, True)
    assert modules_and_instances("core.instances=2") == (1, 32, False)
