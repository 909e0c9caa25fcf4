"""A user's core gets its figures only if it works: as a netlist, and from any state."""

import hashlib
import random
import re
from pathlib import Path

import pytest

from cryptodse import registry
from cryptodse.config.document import from_set_options
from cryptodse.config.load import load_config
from cryptodse.interfaces.params import Params
from cryptodse.measure.figures import stages_of
from cryptodse.measure.limits import Limits
from cryptodse.registry import BACKENDS
from cryptodse.resources import CONFIGS
from cryptodse.user.algorithms import OwnHash
from tb.runs import full
from tests.processes import points_in

BANK = {
    "c.yaml": """\
cores:
  bank:
    kind: registers
    sources: [bank.sv]
    top: bank
    parameters: {FAULT: [NONE, USES_X, NO_RESET]}
    ports: {reset: "!rst_n"}
    read_latency: 0
    driver: [bank.c]
    algorithm: byte-sum
    reference: ref.py:total
    digest_bytes: 4
designs: [{coupling: mmio, core: {name: bank}}]
""",
    "ref.py": "def total(data): return sum(data).to_bytes(4, 'little')",
    "bank.c": """\
#include "cdse_driver.h"
#include "words.h"
int cdse_driver_hash(const cdse_hash_algorithm *a, const uint8_t *in, size_t n, uint8_t *out,
                     size_t m)
{
    CDSE_REGISTERS[0] = CDSE_REGISTERS[1] = 0;
    while (n--) CDSE_REGISTERS[2 + n % 2] = *in++;
    store32(out, CDSE_REGISTERS[0] + CDSE_REGISTERS[1]);
    return 0;
}
""",
    # An array with an asynchronous reset, a tri-state bus, and leftovers of a test bench.
    "bank.sv": """\
module bank #(parameter FAULT = "NONE") (
    input clk, rst_n, select, write_enable, input [1:0] address, input [31:0] write_data,
    output [31:0] read_data);
  wire [31:0] mask = FAULT == "USES_X" ? 'x : 0;
  reg [31:0] sums[0:1];
  reg locked;
  assign read_data = address[0] ? sums[1] : 'z;
  assign read_data = address[0] ? 'z : sums[0];
  always @(posedge clk or negedge rst_n)
    if (!rst_n) for (int n = 0; n < 2; n++) sums[n] <= 0;
    else if (write_enable && !locked)
      sums[address[0]] <= address[1] ? sums[address[0]] + (write_data ^ mask) : 0;
  always @(posedge clk) begin
    if (!rst_n && FAULT != "NO_RESET") locked <= 0;
    else if (write_enable && write_data[31]) locked <= 1;
    if (write_enable) $display("wrote %h", write_data);
    if (write_enable && locked) $fatal(1, "locked");
  end
endmodule
""",
    "main.c": """\
#include "cdse_byte_sum.h"
#include "cdse_program.h"
int main(void)
{
    uint8_t sum[4];
    int status = cdse_hash(&cdse_byte_sum, (const uint8_t *)"abc", 3, sum, 4);
    cdse_output(sum, 4);
    return status;
}
""",
}


def write(files):
    for name, text in files.items():
        Path(name).write_text(text)


@pytest.mark.parametrize(
    "workload",
    [
        "{algorithm: byte-sum, bytes: 16}",
        full("{program: {sources: [main.c], expected: '26010000'}}"),
    ],
)
def test_a_netlist_that_does_not_work_has_no_area(cli, cache, workload):
    write(BANK | {"c.yaml": f"{BANK['c.yaml']}workload: {workload}\n"})
    finished = cli("sweep", "c.yaml", "--set=core.FAULT=NONE,USES_X", "--out=r")
    assert finished.status == 1, finished.err
    sound, faulty = points_in("r")
    assert (sound["status"], faulty["status"]) == ("ok", "failed")
    assert sound["metrics"]["ffs"] >= 65
    assert faulty["error"].startswith("simulation and synthesis disagree")
    assert faulty["metrics"]["cycles"] == sound["metrics"]["cycles"]
    assert [name for name, value in faulty["metrics"].items() if "lut" in name and value] == []


@pytest.mark.full
@pytest.mark.parametrize(
    ("example", "target"),
    [
        ("own-stream-core", "ecp5"),
        ("own-stream-core", "asic"),
        ("own-instruction", "ice40"),
        ("own-instruction", "xc7"),
        ("own-block-cipher", "xcup"),
    ],
)
def test_each_kind_of_core_and_each_target_has_its_netlist_checked(cache, example, target):
    settings = from_set_options([f"synthesis.target={target}"])
    config = load_config(CONFIGS / "examples" / f"{example}.yaml", registry.built_in(), settings)
    assert cache.get(stages_of(config.listed[-1], Limits(), BACKENDS)["netlist"]).facts["jobs"] >= 2


def test_a_register_that_lacks_its_reset_is_found(cli, cache):
    write(BANK)
    verify = ["verify", "byte-sum", "--config=c.yaml", "--only=power-up"]
    assert "right from 6 of 6 states" in cli(*verify, "--set=core.FAULT=NONE").out
    finished = cli(*verify, "--set=core.FAULT=NO_RESET")
    assert finished.status == 1
    assert "needs a reset: it works from all zeros, but\n  from all ones: " in finished.out


def test_a_digest_longer_than_a_block_has_room_when_it_replaces_its_message():
    small_blocks = OwnHash("wide", 8, 32, lambda data: hashlib.sha256(data).digest())
    exercises = small_blocks.exercises(random.Random(0), Params())
    (in_place,) = (each for each in exercises if each.name == "output over the input")
    (buffer,) = in_place.sequence.outputs
    assert len(buffer.data) < buffer.size == 32
    assert in_place.expected == hashlib.sha256(buffer.data).digest()


STREAM = {
    "c.yaml": """\
cores:
  length: {kind: stream, sources: [length.sv], top: length, latency: 2,
           algorithm: length, reference: "ref.py:length", digest_bytes: 4}
""",
    "ref.py": "def length(data): return len(data).to_bytes(4, 'little')",
    # `offsets` is right only if it happens to start at zero.
    "length.sv": """\
module length(input clk, rst, cmd_valid, i_valid, o_ready, output cmd_ready, i_ready, o_valid,
              input [56:0] cmd_payload, input [31:0] i_payload, output [31:0] o_payload);
  reg busy;
  reg [24:0] left, total;
  reg [31:0] offsets[0:1];
  assign {cmd_ready, i_ready, o_valid} = {!busy, busy && left != 0, busy && left == 0};
  assign o_payload = total + offsets[total[0]];
  always @(posedge clk) begin
    if (rst) busy <= 0;
    else if (!busy) {busy, left, total} <= {cmd_valid, {2{cmd_payload[24:0]}}};
    else if (o_valid) busy <= !o_ready;
    else if (i_valid) left <= left > 4 ? left - 4 : 0;
    if (!rst && o_valid && o_ready) offsets[total[0]] <= 0;
  end
endmodule
""",
}


@pytest.mark.full
def test_the_benches_start_from_a_random_state_that_follows_the_seed(cli, cache):
    def wrong_word(seed):
        finished = cli(
            "verify", "length", "--config=c.yaml", "--only=back-to-back", f"--seed={seed}"
        )
        got, expected = re.search(r"got (\w+), expected (\w+)", finished.out).groups()
        difference = [int.from_bytes(bytes.fromhex(each), "little") for each in (got, expected)]
        return difference[0] - difference[1]

    write(STREAM)
    assert wrong_word(1) == wrong_word(1) != wrong_word(2)
    assert "right from 1 of 6" in cli("verify", "length", "--config=c.yaml", "--only=power-up").out


def test_an_asynchronous_reset_acts_at_power_up_while_its_clock_is_gated(cli, cache):
    gated = """
  reg enabled = 0;
  reg [31:0] zero;
  always @(negedge clk) enabled <= !rst;
  wire gated = clk & enabled;
  always @(posedge gated or posedge rst) if (rst) zero <= 0; else zero <= {zero[0], zero[31:1]};
endmodule"""
    text = STREAM["length.sv"].replace("+ offsets[total[0]]", "+ zero").replace("endmodule", gated)
    write(STREAM | {"length.sv": text})
    assert "right from 6 of 6" in cli("verify", "length", "--config=c.yaml", "--only=power-up").out


WIDE_KEY = """\
cores:
  toy: {{kind: block-cipher, sources: [toy.sv], top: toy, latency: 2, algorithm: toy,
        reference: "ref.py:toy", ports: {{key_length: size}}, {keys}}}
workload: {{algorithm: toy-128-ecb, bytes: 32}}
designs: [{{coupling: mmio}}]
synthesis: {{target: none}}
"""
TOY = {
    "ref.py": """\
def toy(key, block):
    total = int.from_bytes(block) + 3 * int.from_bytes(key[:16]) + int.from_bytes(key[16:])
    return ((total + len(key)) % 2**128).to_bytes(16)
""",
    # With `LOW`, a short key sits in the low bits.
    "toy.sv": """\
module toy #(parameter PINS = 1, LOW = 0) (
    input clk, rst, start, input [PINS-1:0] size, input [255:0] key, input [127:0] block_in,
    output reg [127:0] block_out, output reg done);
  wire [7:0] bytes = 16 + size * (PINS == 1 ? 16 : 8);
  wire [255:0] first = LOW ? key << 8 * (32 - bytes) : key;
  wire [127:0] rest = bytes == 16 ? 0 : bytes == 24 ? first[127:64] : first[127:0];
  always @(posedge clk) begin
    done <= !rst;
    if (start) block_out <= block_in + 3 * first[255:128] + rest + bytes;
  end
endmodule
""",
}


@pytest.mark.parametrize(
    ("bits", "keys"),
    [
        (128, ""),
        (192, "parameters: {PINS: 2, LOW: 1}, key_position: low"),
        full(256, ""),
        full(256, "parameters: {PINS: 2}"),
    ],
)
def test_a_wide_key_port_with_a_length_pin(cli, cache, bits, keys):
    config = WIDE_KEY.format(keys=f"key_bits: {bits}, {keys}").replace("128", str(bits))
    write(TOY | {"c.yaml": config})
    finished = cli("verify", f"toy-{bits}-ecb", "--config=c.yaml", "--only=back-to-back")
    assert finished.status == 0, finished.out + finished.err


def test_a_cipher_that_gives_noise_is_told_which_keys_to_check(cli, cache):
    write(TOY | {"c.yaml": WIDE_KEY.format(keys="key_position: low")})
    finished = cli("verify", "toy-128-ecb", "--config=c.yaml", "--only=back-to-back")
    assert "For toy, check `byte_order`, `hold_block`, `key_position`" in finished.out


def test_a_done_that_follows_start_needs_the_block_held(cli, cache):
    eager = TOY["toy.sv"].replace("reg done);", "done);\n  assign done = !start;")
    write(TOY | {"toy.sv": eager.replace("done <= !rst;", "")})
    generate = ["generate", "toy-128-ecb", "--config=c.yaml", "--coupling=mmio"]
    write({"c.yaml": WIDE_KEY.format(keys="")})
    assert "toy.sv:3: done follows start within a cycle" in cli(*generate).err
    write({"c.yaml": WIDE_KEY.format(keys="hold_block: true")})
    assert cli(*generate).status == 0
