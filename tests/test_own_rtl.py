"""Reading a user's RTL: what is taken as it comes, and what is refused with its place.

The core here is a unit of instructions with no clock, so that Yosys can evaluate what was read.
"""

# ruff: noqa: E501  # tables of cases, one to a line

import re
import shutil
from pathlib import Path

import pytest

from cryptodse import registry
from cryptodse.config.load import load_config
from cryptodse.errors import UsageError
from cryptodse.measure.preflight import check_own_rtl
from cryptodse.soc.verilog import GenerateCore
from cryptodse.stages.cache import Cache
from cryptodse.synth.script import run_yosys
from cryptodse.user import read_rtl

CONFIG = """\
cores:
  mine:
    kind: instructions
    {source}
    {keys}
    instructions: {{one: {{reference: "ref.py:one"}}}}
    driver: [driver.c]
    algorithm: sha-256
workload: {{algorithm: sha-256, bytes: 4}}
designs: [{{coupling: tight, core: {{name: mine}}}}]
"""
CLOCKED = "ports: {clock: clk}"


def unit(body, *, ports="", parameters="", after=""):
    """The body starts on line 4."""
    heading = f"module unit #({parameters}) (\n  input [31:0] rs1, rs2, input clk{ports},\n"
    if "clk" not in body:
        heading = heading.replace(", input clk", "")
    return f"{heading}  output logic [31:0] result);\n{body}\nendmodule\n{after}\n"


class Project:
    def __init__(self, tools, scratch):
        self.tools, self.scratch = tools, scratch

    def write(self, files, keys="", source="sources: [unit.sv]\n    top: unit", folder="."):
        files = {"unit.sv": files} if isinstance(files, str) else files
        ours = {
            "c.yaml": CONFIG.format(source=source, keys=keys.replace("\n", "\n    ")),
            "ref.py": "def one(a, b): return a",
            "driver.c": "",
        }
        for name, text in (ours | files).items():
            (path := Path(folder, name)).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
        return self

    def designs(self, folder="."):
        config = load_config(Path(folder, "c.yaml"), registry.built_in())
        return [point.design for point in config.listed]

    def read(self, folder=".", point=0, **options):
        """As a new command would."""
        cache, design = Cache(self.tools), self.designs(folder)[point]
        check_own_rtl([design], cache, **options)
        (stage,) = GenerateCore(design).needs()
        return cache.get(stage).folder / "core.il"

    def result(self, rs1=0, rs2=0, **options):
        shutil.copyfile(self.read(**options), self.scratch / "core.il")
        evaluate = f"tee -o value eval -set rs1 32'd{rs1} -set rs2 32'd{rs2} -show result"
        script = ["read_rtlil core.il", "memory", "opt_clean", evaluate]
        run_yosys(self.tools, self.scratch, script)
        value = re.search(r"result = (32')?(\w+)", (self.scratch / "value").read_text())
        return int(value[2], 2 if value[1] else 10)

    def refusal(self, **options):
        with pytest.raises(UsageError) as refused:
            self.read(**options)
        return str(refused.value)


@pytest.fixture
def project(cache, tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Project(cache.tools, tmp_path_factory.mktemp("yosys"))


AWKWARD = "my cores; shell touch 'x' \"é\" $HOME *|#"
SPREAD_OUT = {
    "rtl/a b;é.sv": '`define FILE "near.svh"\n`include `FILE\n`include "far.svh"\n'
    + unit(
        "logic [7:0] near[2], far[2];\n"
        'initial begin $readmemh("near.hex", near); $readmemh("tables/far.hex", far); end\n'
        "assign result = {`NEAR, `FAR, near[rs1[0]], far[rs1[0]]};"
    ),
    "rtl/near.svh": "`define NEAR 8'h11\n",
    "rtl/near.hex": "00 33\n",
    "in, c/far.svh": "`define FAR 8'h22\n",
    "in, c/tables/far.hex": "00 44\n",
}
SPREAD_OUT_KEYS = {
    "keys": "includes: ['in, c']",
    "source": "sources: ['rtl/a b;é.sv']\n    top: unit",
}


def test_every_file_is_read_in_place_and_afresh(project):
    project.write(SPREAD_OUT, **SPREAD_OUT_KEYS, folder=AWKWARD)
    assert project.result(1, folder=AWKWARD) == 0x11223344
    for name, old, new, expected in [
        ("rtl/near.svh", "11", "aa", 0xAA223344),
        ("in, c/far.svh", "22", "bb", 0xAABB3344),
        ("rtl/near.hex", "33", "cc", 0xAABBCC44),
        ("in, c/tables/far.hex", "44", "dd", 0xAABBCCDD),
    ]:
        Path(AWKWARD, name).write_text(SPREAD_OUT[name].replace(old, new))
        assert project.result(1, folder=AWKWARD) == expected


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("assign result", "assign result result", "rtl/a b;é.sv:9:8: error: "),
        ("`NEAR,", "`NEAR ^ spare,", "rtl/a b;é.sv:7: nothing drives spare"),
    ],
)
def test_an_awkward_path_is_named_as_it_is(project, old, new, message):
    name = "rtl/a b;é.sv"
    text = SPREAD_OUT[name].replace("far[2];", "far[2], spare;").replace(old, new)
    project.write(SPREAD_OUT | {name: text}, **SPREAD_OUT_KEYS, folder=AWKWARD)
    assert project.refusal(folder=AWKWARD).startswith(f"{AWKWARD}/{message}")


AMARANTH = """\
from amaranth import *
from amaranth.lib import wiring
class Unit(wiring.Component):
    def __init__(self, **parameters):
        self.parameters = parameters
        super().__init__({"rs1": wiring.In(32), "rs2": wiring.In(32), "result": wiring.Out(32)})
    def elaborate(self, platform):
        m = Module()
        m.submodules.inner = inner = Module()
        %s
        return m
"""
IN_AMARANTH = "amaranth: unit.py:Unit"


@pytest.mark.parametrize(
    ("files", "keys"),
    [
        (SPREAD_OUT, SPREAD_OUT_KEYS),
        (
            {"unit.py": AMARANTH % "inner.d.comb += self.result.eq(-self.rs1)"},
            {"source": IN_AMARANTH},
        ),
    ],
)
def test_a_moved_design_gives_the_same_files(project, cache, files, keys):
    made = []
    for folder in ("here", f"deeper/{AWKWARD}"):
        project.write(files, **keys, folder=folder)
        verilog = Cache(cache.tools).get(GenerateCore(project.designs(folder)[0]))
        made.append([project.read(folder).read_text(), (verilog.folder / "design.v").read_text()])
    assert made[0] == made[1]
    assert not re.search(r"\w/\w|\.s?v\b|\.py\b", "".join(made[0]))


def test_a_linked_source_finds_includes_beside_the_link(project):
    text = '`include "value.svh"\n' + unit("assign result = `VALUE;")
    project.write({"shared/unit.sv": text, "value.svh": "`define VALUE 7"})
    Path("unit.sv").symlink_to("shared/unit.sv")
    assert project.result() == 7


XOR = "module part(input [31:0] a, b, output [31:0] y);\nassign y = a ^ b;\nendmodule"
TAKEN = {
    "tri-state bus": ("wire [31:0] b; assign b = rs2[0] ? rs1 : 'z; assign b = rs2[0] ? 'z : 9; assign result = b;", 9),
    "tri-state halves": ("wire [7:0] b; assign b = rs2[0] ? 8'd1 : 'z; assign b[3:0] = rs2[0] ? 'z : 4'd2; assign b[7:4] = rs2[0] ? 'z : 4'd3; assign result = b;", 0x32),
    "tri-state output": ("assign result = rs2[1] ? rs1 : 'z;", 5),
    "tri-state through an inout": ("wire [31:0] b; talker t(b, rs2[1], rs1), u(b, rs2[0], 32'd1); assign result = b;", 5),
    "system tasks": ('`define CHECK(c) if (c) $fatal(1, "no")\ninitial begin $display("hi"); $dumpvars; end\nalways @* begin result = rs1; $display("%h", rs1); `CHECK(rs2 == 1); if (rs2 == 3) $finish; if (rs2 == 4) $error("no"); $strobe(rs1); end', 5),
    "an unused undriven wire": ("wire [31:0] spare; wire [31:0] debug = spare + rs1; assign result = rs1;", 5),
    "an undriven wire that a constant masks": ("wire [31:0] spare; wire on = 0; assign result = on ? spare + rs2 : rs1;", 5),
    "a table with spare entries": ("wire [7:0] t[8]; assign t[5] = 3, t[6] = 4; assign result = t[rs1[2:0]];", 3),
    "a long loop that fills a memory": ("logic [7:0] m[8]; initial for (int n = 0; n < 5000; n++) m[n % 8] = n % 8 + 1; assign result = m[rs1[2:0]];", 6),
    "a don't-care": ("wire [31:0] any = 'x; assign result = rs2[0] ? any : rs1;", 5),
    "the same assignment twice": ("wire [31:0] b; assign b = rs1; assign b = rs1; assign result = b;", 5),
    "a shared loop variable": ("integer n; logic [31:0] b; always @* for (n = 0; n < 32; n++) b[n] = rs1[n]; always @* for (n = 0; n < 32; n++) result[n] = b[n];", 5),
    "a temporary that is no latch": ("logic [31:0] t; always @* if (rs2[1]) begin t = rs1; result = t + 1; end else result = 0;", 6),
}  # fmt: skip
TALKER = (
    "module talker(inout [31:0] b, input on, input [31:0] v); assign b = on ? v : 'z; endmodule"
)


@pytest.mark.parametrize(("body", "expected"), TAKEN.values(), ids=TAKEN)
def test_rtl_as_people_write_it(project, body, expected):
    project.write(unit(body, after=TALKER))
    assert project.result(5, 2, for_area=True) == expected
    assert not re.search(r"cell \$(print|tribuf|_TBUF_|assert)", project.read().read_text())


@pytest.mark.parametrize(
    "body",
    [
        "wire [32:0] c; assign c[0] = 0; assign c[32:1] = rs1 & rs2 | c[31:0]; assign result = c[32:1];",
        "wire [15:0] t; assign t = {t[7:0], rs1[7:0]} + rs2[15:0]; assign result = t;",
        "wire gated = clk & rs2[0]; always @(posedge gated) result <= rs1;",
        "logic half; always @(posedge clk) half <= !half; always @(posedge half) result <= rs1;",
        "always @(negedge clk) result <= rs1;",
    ],
)
def test_what_only_looks_like_a_loop_or_a_second_clock(project, body):
    project.write(unit(body), CLOCKED if "clk" in body else "")
    assert "module \\cdse_own_mine" in project.read(for_area=True).read_text()


def test_verilog_that_uses_a_systemverilog_keyword(project):
    text = "module unit(input [31:0] rs1, rs2, output [31:0] result);\nwire [31:0] final = rs1 + rs2;\nassign result = final;\nendmodule"
    assert project.write({"u.v": text}, source="sources: [u.v]\n    top: unit").result(3, 4) == 7


def one_hot_table(first=""):
    items = "\n".join(f"256'h{1 << n:x}: result = {n * 77 % 256} + N;" for n in range(256))
    body = f"{first}wire [255:0] hot = 256'd1 << rs1[7:0];\nalways @* case (hot)\n{items}\n"
    return unit(body + "default: result = 0;\nendcase", parameters="parameter N = 0")


def test_a_big_one_hot_table_is_read(project):
    project.write(one_hot_table(), "parameters: {N: 1000}\nread_seconds: 60", folder=AWKWARD)
    assert project.result(201, folder=AWKWARD) == 201 * 77 % 256 + 1000


def test_reading_says_that_it_goes_on_and_has_a_limit(project, monkeypatch, caplog):
    monkeypatch.setattr(read_rtl, "_QUIET_SECONDS", 0)
    only_slang_reads = "wire spare = rs1 inside {[1:5]};\nlet same(a) = a;\n"
    refusal = project.write(one_hot_table(only_slang_reads), "read_seconds: 2").refusal()
    assert "c.yaml:3: reading unit took more than 2 s" in refusal
    assert "`cores.mine.read_seconds`" in refusal
    assert "Still reading unit" in caplog.text
    assert "read_slang" in Path(refusal.rpartition("log: ")[2]).read_text()


PACKAGE = "package modes; typedef enum {SLOW, QUICK} speed; endpackage\nlocalparam THREE = 3;\n"


@pytest.mark.parametrize(
    ("declaration", "value", "shown", "expected"),
    [
        ("int P = 0", "-5", "P", 2**32 - 5),
        ("[63:0] P = 0", "0x123456789a", "P >> 8", 0x12345678),
        ("longint P = 0", "-5000000000", "P >>> 32", 2**32 - 2),
        ("[255:0] P = 0", "0xabcd" + "0" * 59 + "1", "P[255:240] + P[0]", 0xABCE),
        ("[127:0] P = 0", str(7 << 100), "P >> 100", 7),
        ("P = 0", "12'hfff", "{1'b1, P}", 0x1FFF),
        ("P = 0", "-8'sd3", "P", 2**32 - 3),
        ('P = "SLOW"', "FAST", 'P == "FAST"', 1),
        ('P = "a"', "small", 'P == "small"', 1),
        ('P = "a"', "7SERIES", 'P == "7SERIES"', 1),
        ('P = "a"', "'\"12\"'", "P", 0x3132),
        ('string P = "a"', "'a\"; shell `x $y é'", 'P == "a\\"; shell `x $y é"', 1),
        ("int P = 0", "THREE", "P", 3),
        ("modes::speed P = modes::SLOW", "modes::QUICK", "P", 1),
        ("bit P = 0", "true", "P", 1),
    ],
)
def test_a_parameter(project, declaration, value, shown, expected):
    text = PACKAGE + unit(f"assign result = {shown};", parameters=f"parameter {declaration}")
    assert project.write(text, f"parameters:\n  P: {value}").result() == expected


def test_listed_values_that_differ_only_in_spelling_are_different_points(project):
    text = unit("assign result = P;", parameters='parameter P = "a"')
    project.write(text, "parameters: {P: [ab, AB, a_b]}")
    assert [project.result(point=n) for n in range(3)] == [0x6162, 0x4142, 0x615F62]


def test_an_amaranth_core_gets_numbers(project):
    line = "m.d.comb += self.result.eq((self.parameters['wide'] >> 96) + self.parameters['low'])"
    keys = "parameters: {wide: 0x9" + "0" * 24 + ", low: -2}"
    assert project.write({"unit.py": AMARANTH % line}, keys, IN_AMARANTH).result() == 7


@pytest.mark.parametrize(
    ("value", "expected"),
    [("0xfedcba98" + "0" * 24, 0xFEDCBA98), ("128'h1" + "0" * 24, 1), ("-1", 2**32 - 1)],
)
def test_a_wide_tie(project, value, expected):
    text = unit("assign result = wide[127:96];", ports=", input [127:0] wide")
    assert project.write(text, f"tie:\n  wide: {value}").result() == expected


MODE = {"ports": ", input [1:0] mode"}
SECOND = "logic [31:0] q;\nalways @(posedge clk) q <= rs1;\nalways @(posedge fast) result <= q;"
BYTE = {"parameters": "parameter [7:0] P = 0, parameter int N = 0"}
REFUSED = {
    "undriven wire": (unit("wire [31:0] mask;\nassign result = rs1 ^ mask;"), "", "unit.sv:4: nothing drives mask, but unit.sv:5 reads it"),
    "unassigned variable": (unit("assign result = rs1 ^ rs2;\nlogic [31:0] a;").replace("rs2;", "a;"), "", "unit.sv:4: nothing drives a,"),
    "partly driven": (unit("logic [31:0] mask;\nassign mask[23:0] = rs2;\nassign result = rs1 + mask;"), "", "unit.sv:4: nothing drives mask[31:24], but unit.sv:6"),
    "partly driven output": (unit("assign result[7:0] = rs1;"), "", "unit.sv:3: nothing drives result[31:8]"),
    "implicit net": (unit("assign result = rs1;\npart p(rs1, typo, );", after=XOR).replace("= rs1;", "= y; wire [31:0] y;").replace("typo, ", "typo, y"), "", "unit.sv:5: nothing drives typo"),
    "unconnected input": (unit("part p(.a(rs1), .y(result));", after=XOR), "", "unit.sv:6: nothing drives p.b, but unit.sv:7 reads it"),
    "open input": (unit("part p(.a(rs1), .b(), .y(result));", after=XOR), "", "unit.sv:6: nothing drives p.b"),
    "undriven table": (unit("wire [7:0] t[4];\nassign result = t[rs1[1:0]];"), "", "unit.sv:4: nothing drives t"),
    "empty memory": (unit("logic [7:0] rom[4];\nassign result = rom[rs1[1:0]];"), "", "unit.sv:4: nothing writes or initialises the memory rom"),
    "two assignments": (unit("wire [31:0] b;\nassign b = rs1 + 1;\nassign b = ~rs2;\nassign result = b ^ 1;"), "", "unit.sv:4: b has several drivers (see unit.sv:5 and unit.sv:6)"),
    "a constant and a signal": (unit("wire [31:0] b;\nassign b = 0;\nassign b = rs2;\nassign result = b ^ 1;"), "", "unit.sv:4: b has several drivers"),
    "two processes": (unit("always @(posedge clk) result <= rs1;\nalways @(posedge clk) result <= rs2;"), CLOCKED, "unit.sv:3: result has several drivers (see unit.sv:"),
    "a driver on a tri-state bus": (unit("wire [31:0] b;\nassign b = rs2[0] ? rs1 : 'z;\nassign b = rs2;\nassign result = b ^ 1;"), "", "unit.sv:4: b has several drivers"),
    "loop": (unit("wire [31:0] a;\nassign a = a + rs1;\nassign result = a ^ 1;"), "", "unit.sv:5: a depends on itself, in a combinational loop"),
    "second clock": (unit(SECOND, ports=", input fast"), CLOCKED, "unit.sv:2: fast is a second clock"),
    "tied second clock": (unit(SECOND, ports=", input fast"), CLOCKED + "\ntie: {fast: 0}", "unit.sv:6: result is clocked by fast, which is a second clock"),
    "data as a clock": (unit("always @(posedge rs2[0]) result <= rs1;"), "", "unit.sv:4: result is clocked by rs2"),
    "inout": (unit("assign result = rs1;", ports=", inout sda"), "", "unit.sv:2: sda is an inout port"),
    "vendor cell": (unit("LUT2 #(.INIT(6)) l(.O(result[0]), .I0(rs1[0]), .I1(rs2[0]));"), "", "unit.sv:4:1: error: unknown module 'LUT2'. Add the file"),
    "black box": (unit("part p(rs1, rs2, result);", after="(* blackbox *) " + XOR), "", "unit.sv:4: the module part is missing, or is a black box"),
    "encrypted": (unit("`pragma protect begin_protected\n`pragma protect data_block\nYWJj\n`pragma protect end_protected"), "", "encrypted IP cannot be read"),
    "a task that makes data": (unit("assign result = $random;"), "", "unit.sv:4:17: error: unsupported system task '$random'"),
    "a format that Yosys lacks": (unit('always @* $display("%f", 0.5);\nassign result = 0;'), "", "format character `f' in argument 1. Hardware cannot do that"),
    "a design that refuses its parameters": (unit('initial if (N > 4) $fatal(1, "no");\nassign result = N;', **BYTE), "parameters: {N: 5}", "unit.sv:4: the design stops itself here, with $fatal"),
    "missing memory file": (unit('logic [7:0] m[2];\ninitial $readmemh("gone.hex", m);\nassign result = m[rs1[0]];'), "", "unit.sv:5:19: error: failed to open file 'gone.hex'"),
    "tie too large": (unit("assign result = mode;", **MODE), "tie: {mode: 4}", "c.yaml:6: tie: 4 does not fit mode, an input of 2 bits (unit.sv:2)"),
    "tie too small": (unit("assign result = mode;", **MODE), "tie: {mode: -3}", "tie: -3 does not fit mode"),
    "tie overflows its literal": (unit("assign result = mode;", **MODE), "tie: {mode: 2'd4}", "c.yaml:6: cores.mine.tie.mode: '2'd4' is not a valid number"),
    "parameter too large": (unit("assign result = P;", **BYTE), "parameters: {P: 300}", "parameter P: 300 does not fit"),
    "string too long": (unit("assign result = P;", **BYTE), "parameters: {P: FAST}", "parameter P: FAST does not fit"),
    "word for a number": (unit("assign result = N;", **BYTE), "parameters: {N: FOUR}", "parameter N: FOUR is no number, and names no constant"),
    "X in a parameter": (unit("assign result = P;", **BYTE), "parameters: {P: 8'hxx}", "is not a whole number without X or Z"),
}  # fmt: skip


@pytest.mark.parametrize(("text", "keys", "message"), REFUSED.values(), ids=REFUSED)
def test_a_fault_is_refused_with_its_place(project, text, keys, message):
    assert message in project.write(text, keys).refusal()


def test_a_case_that_is_declared_full_makes_no_latch(project):
    inner = "(* full_case *) case (rs2[3:2]) 0: result = rs1; 1: result = ~rs1; endcase"
    text = f"always @* (* full_case *) case (rs2[1:0]) 0: result = 7; 2: {inner} endcase"
    assert project.write(unit(text)).read(for_area=True).exists()
    project.write(unit(text.replace("(* full_case *)", "", 1)))
    assert "result is a latch" in project.refusal(for_area=True)


@pytest.mark.parametrize("process", ["always @*", "always_latch", "always_comb"])
def test_a_latch_is_refused_where_it_would_need_an_area(project, process):
    project.write(
        unit(f"logic [31:0] kept;\n{process} if (rs2[0]) kept = rs1;\nassign result = ~kept;")
    )
    assert project.read().exists()
    assert "unit.sv:5: kept is a latch" in project.refusal(for_area=True)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("unit.vhd", "unit.vhd:1: VHDL is not supported. Convert it with `ghdl --synth"),
        ("Unit.scala", "List the Verilog they emit"),
        ("unit.xci", "packaged IP cannot be read"),
    ],
)
def test_another_language_is_refused_by_name(project, name, message):
    project.write({name: "entity unit is end;"}, source=f"sources: [{name}]\n    top: unit")
    assert message in project.refusal()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("m.submodules += Instance('DSP48E2', o_P=self.result)", "unit.py:10: the module DSP48E2 is missing"),
        ("m.d.sync += self.result.eq(1); m.d.fast += Signal().eq(self.result)", "fast_clk is a second clock"),
        ("m.d.comb += self.result.eq(self.result + 1)", "CombinationalCycle"),
        ("m.d.comb += self.result.eq(1); inner.d.comb += self.result.eq(2)", "DriverConflict"),
    ],
)  # fmt: skip
def test_a_fault_in_an_amaranth_core(project, line, message):
    keys = "ports: {clock: clk, reset: rst}" if "sync" in line else ""
    assert message in project.write({"unit.py": AMARANTH % line}, keys, IN_AMARANTH).refusal()


def test_a_failure_names_a_log_with_all_that_the_tool_said(project):
    refusal = project.write(unit("assign result = first;\nwire b = second;")).refusal()
    assert "undeclared identifier 'first'" in refusal
    assert "undeclared identifier 'second'" in Path(refusal.rpartition("log: ")[2]).read_text()
