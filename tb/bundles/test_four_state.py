"""Bundles with no initial values, as ASIC synthesis reads them, in a four-state simulator."""

import pickle
import re
import subprocess

import pytest

from cryptodse.errors import StageError
from tb.bundles.icarus import run_icarus, without_initial_values, without_optimism
from tb.designs import ALL_AES, ALL_CHACHA, ALL_SHA2, point
from tb.runs import full


@pytest.fixture
def simulate(generate, tmp_path):
    def simulate(design, *, every_shape=False, edit=lambda verilog: verilog):
        """`design` is an algorithm, a coupling, a bus, and then settings and options."""
        algorithm, coupling, bus, *options = design.split()
        settings = [each for each in options if not each.startswith("--")]
        flags = [f"--set={each}" if each in settings else each for each in options]
        bundle = generate(f"{algorithm} --coupling={coupling} --bus={bus} {' '.join(flags)}")
        (engine,) = point(algorithm, coupling, *settings).design.engines
        (tmp_path / "plan").write_bytes(pickle.dumps((engine, every_shape)))
        verilog = "".join(each.read_text() for each in sorted(bundle.glob("rtl/*.v")))
        variables = {"BUNDLE": str(bundle), "BUS": bus, "PLAN": "plan"}
        stripped = without_optimism(without_initial_values(edit(verilog)), "cdse_ip.rst")
        run_icarus(stripped, "cdse_ip", "tb.bundles.four_state_bench", tmp_path, variables)

    return simulate


def short_name(design):
    return design.replace(ALL_AES, "all").replace(ALL_SHA2, "all").replace(ALL_CHACHA, "all")


@pytest.mark.parametrize(
    "design",
    [
        "sha-256 mmio apb",
        "sha-256 rocc ahb --xif=1.0",
        "sha-256 mailbox obi",
        full("keccak-f1600 dma obi core.fold=25"),
        "aes-128-ecb dma ahb core.datapath_bits=32",
        "sha3-256 tight obi",
        f"sha-256 tight obi --xif=1.0 {ALL_SHA2}",
        f"aes-128-ecb tight obi {ALL_AES}",
        full("hmac-sha-512 dma axi core.input_buffer=true"),
        full("sha3-512 coprocessor obi"),
        full(f"aes-128-ecb tight obi {ALL_AES} core.sbox=composite"),
        full(f"aes-128-ecb dma obi {ALL_AES}"),
        full(f"aes-128-ecb mmio obi {ALL_AES} core.sbox=composite core.datapath_bits=32"),
        full("aes-128-gcm rocc axi core.encrypt_only=true system.bus_bits=128"),
        full("aes-128-ctr mailbox axi"),
        full("shake128 dma obi core.input_buffer=true system.bus_bits=64"),
        full("shake128 mmio axi core.fold=25"),
        full("keccak-f1600 dma ahb core.fold=50"),
        full("x25519 dma obi"),
        full("x25519 tight obi"),
        full("aes-128-ctr dma obi core.instances=2"),
        full(f"chacha20-poly1305 dma axi {ALL_CHACHA}"),
        full("aes-128-gcm dma obi core.pipelined=true system.bus_bits=128"),
        full(f"sha-256 dma obi {ALL_SHA2} core.rounds_per_cycle=2"),
    ],
    ids=short_name,
)
def test_a_bundle_needs_no_initial_value(simulate, design):
    simulate(design)


@pytest.mark.full
@pytest.mark.parametrize(
    "design", ["hmac-sha-256 dma obi", "shake256 dma obi", "aes-128-gcm dma obi"]
)
def test_no_length_lets_the_x_around_a_buffer_in(simulate, design):
    simulate(design, every_shape=True)


def replacing(pattern, replacement):
    def edit(verilog):
        edited, count = re.subn(pattern, replacement, verilog, count=1, flags=re.M)
        assert count == 1
        return edited

    return edit


def test_a_table_that_lives_in_an_initial_block_fails(simulate):
    """One bit of the initial hash value moves into a memory."""
    in_a_memory = replacing(
        r"^  assign (\S+) = (8'h[0-9a-f]+) >> place;",
        r"  reg [7:0] rom [0:0];\n  initial begin\n    rom[0] = \2;\n  end\n"
        r"  wire [7:0] entry = rom[0];\n  assign \1 = entry >> place;",
    )
    with pytest.raises(StageError, match=r"non-0/1 values|regs_rdata is [01]*X"):
        simulate("sha-256 mmio obi", edit=in_a_memory)


def test_a_register_with_no_reset_fails(simulate):
    """The count of rounds loses its reset, and so rests on its initial value."""

    def unreset(verilog):
        (following,) = re.findall(r"^    step <= (\S+);", verilog, re.M)
        before, start, module = verilog.partition(f"step <= {following};")
        head, _, body = before.rpartition("\nmodule ")
        edit = replacing(rf"^(  assign {following} = )\S+ +\? \S+ : ", r"\1")
        return f"{head}\nmodule {edit(body + start + module)}"

    with pytest.raises(StageError, match=r"is X|Logic\('X'\)"):
        simulate("sha-256 mmio obi", edit=unreset)


@pytest.mark.parametrize("line", ["initial x = 1;", "integer n = 0;", "logic a = 0;"])
def test_an_initial_value_in_another_form_is_not_overlooked(line):
    with pytest.raises(AssertionError, match="an initial value is left"):
        without_initial_values(line)


CHOICES_ON_X = """module top;
  reg clk, rst;
  reg never_set;
  function [0:0] pick;
    input [0:0] s;
    casez (s)
      1'b1: pick = 1;
      default: pick = 0;
    endcase
  endfunction
  reg ram [0:0];
  always @(posedge clk) begin
    if (never_set)
      ram[1'b0] <= 1;
  end
  initial begin rst = 0; $display("picked %b", pick(never_set)); #1 clk = 1; end
endmodule
"""


def test_no_choice_hides_an_x(tmp_path):
    def printed(verilog):
        (tmp_path / "top.v").write_text(verilog)
        subprocess.run(["iverilog", "top.v"], cwd=tmp_path, check=True)
        return subprocess.run(["vvp", "a.out"], cwd=tmp_path, capture_output=True, text=True).stdout

    assert printed(CHOICES_ON_X) == "picked 0\n"
    strict = printed(without_optimism(CHOICES_ON_X, "rst"))
    assert "picked x" in strict
    assert "X steers a write to memory" in strict
