"""A user's own algorithms of each kind: an AEAD, a MAC, a function, and one that is very slow."""

import hashlib
import json
import random
from pathlib import Path

import pytest
from Crypto.Cipher import Ascon

from tb.runs import full
from tests.example_outputs import matrix_times_vector
from tests.processes import points_in
from tests.test_own_cores import edit, example, passes  # noqa: F401

NO_AREA = ["--set=synthesis.target=none", "--out=r"]
KEY, NONCE = bytes(range(16)), bytes(range(16, 32))


def sealed(aad, text):
    cipher = Ascon.new(KEY, nonce=NONCE)
    cipher.update(aad)
    return b"".join(cipher.encrypt_and_digest(text))


def write(files):
    for name, text in files.items():
        Path(name).write_text(text)


@pytest.fixture
def ascon(example):  # noqa: F811
    return ["ascon-aead128", "--config", example("own-aead")]


def test_an_aead_seals_opens_and_refuses_a_forgery(cli, ascon):
    options = [f"--key={KEY.hex()}", f"--iv={NONCE.hex()}", "--aad=0102", "--input=m", "--json"]
    run = ["run", *ascon, "--coupling=mmio", *options]
    Path("m").write_bytes(text := b"twenty-one bytes long")
    assert json.loads(passes(cli(*run)))["output"] == sealed(b"\1\2", text).hex()
    Path("m").write_bytes(sealed(b"\1\2", text))
    assert json.loads(passes(cli(*run, "--decrypt")))["output"] == text.hex()
    Path("m").write_bytes(sealed(b"\1\3", text))
    forged = cli(*run, "--decrypt")
    assert (forged.status, json.loads(forged.out)["output"]) == (1, "00" * 21)


@pytest.mark.full
def test_an_aead_passes_the_kit(cli, ascon):
    assert "All checks passed" in passes(cli("verify", *ascon))
    assert "26 call sequences" in passes(cli("verify", *ascon, "--coupling=mmio", "--only=system"))


def test_an_aead_reads_the_lightweight_competitions_files(cli, ascon):
    sizes = [(0, 0), (0, 5), (16, 0), (33, 17)]
    records = [
        f"Count = {n}\nKey = {KEY.hex()}\nNonce = {NONCE.hex()}\nPT = {bytes(text).hex()}\n"
        f"AD = {bytes(aad).hex()}\nCT = {sealed(bytes(aad), bytes(text)).hex().upper()}\n"
        for n, (text, aad) in enumerate(sizes, 1)
    ]
    Path("kat.txt").write_text("\n".join(records))
    assert "8 passed, 0 failed" in passes(cli("verify", *ascon, "--vectors=kat.txt"))
    edit("kat.txt", "AD = 0000000000\n", "AD = 0000000001\n")
    assert "6 passed, 2 failed" in cli("verify", *ascon, "--vectors=kat.txt").out


def test_a_reference_that_rejects_its_own_message_is_blamed(cli, ascon):
    edit("own-aead/reference.py", "sealed[-TAG_BYTES:]", "bytes(16)")
    finished = cli("verify", *ascon, "--coupling=mmio", "--only=system")
    assert "reference.py:unseal does not give back what" in " ".join(finished.out.split())


@pytest.mark.full
def test_a_function_in_a_program_beside_the_users_own_build(cli, example):  # noqa: F811
    config = example("own-function")
    assert hashlib.sha256(matrix_times_vector(0)).hexdigest() in Path(config).read_text()
    passes(cli("sweep", config, "--set=core.LANES=8", "--set=coupling=dma", *NO_AREA))
    software, own = points_in("r")
    assert (software["metrics"]["cycles"], own["metrics"]["cycles"]) == (1_401_837, 113_279)
    assert own["checked_against"] == {"expected": 1, "own build": 1}


# A core that counts down from its first operand's low bits, and then gives the operands' sum.
ADDER = {
    "c.yaml": """\
cores:
  adder:
    kind: stream
    sources: [adder.sv]
    top: adder
    parameters: {WORK: 8, MASK: 0}
    latency: 300
    algorithm: add
    algorithm_kind: function
    reference: adder.py:add
    operands: {x: 4, y: 4}
    result_bytes: 4
workload: {algorithm: add}
designs:
  - coupling: mmio
""",
    "adder.py": """\
def add(x, y):
    total = int.from_bytes(x, "little") + int.from_bytes(y, "little")
    return (total % 2**32).to_bytes(4, "little")

def same_low_byte(x, y):
    return b"\\7" + x[1:], y
""",
    "adder.sv": """\
module adder #(parameter WORK = 8, MASK = 0) (
    input clk, rst, cmd_valid, i_valid, o_ready, input [56:0] cmd_payload, input [31:0] i_payload,
    output cmd_ready, i_ready, o_valid, output logic [31:0] o_payload);
  logic taking, second, owed;
  logic [31:0] left;
  assign cmd_ready = !taking && !owed;
  assign i_ready = taking && i_valid;
  assign o_valid = owed && left == 0;
  always @(posedge clk) begin
    if (cmd_valid && cmd_ready) {taking, second} <= {1'b1, cmd_payload[26]};
    if (left != 0) left <= left - 1;
    if (i_ready) begin
      {taking, owed} <= {1'b0, second};
      o_payload <= second ? o_payload + i_payload : i_payload;
      if (second) left <= WORK + (o_payload & MASK);
    end
    if (o_valid && o_ready) owed <= 0;
    if (rst) {taking, owed, left} <= 0;
  end
endmodule
""",
}
ADD = ["add", "--config=c.yaml"]


def declare(line):
    edit("c.yaml", "    result_bytes: 4\n", f"    result_bytes: 4\n    {line}\n")


def test_a_function_is_rated_in_operations(cli, cache):
    write(ADDER)
    printed = passes(cli("sweep", "c.yaml", "--set=coupling=mmio,mailbox", *NO_AREA))
    direct, forwarded = (each["metrics"] for each in points_in("r"))
    assert direct["operations_per_second"] == pytest.approx(50e6 / direct["cycles"])
    assert direct["throughput_mbps"] is None
    assert forwarded["cycles"] > direct["cycles"]
    assert "op/s throughput" in printed
    assert "Mb/s" not in printed


def test_a_time_that_varies_gives_a_median_and_a_range(cli, cache):
    write(ADDER)
    edit("c.yaml", "MASK: 0", "MASK: 255")
    declare("time_varies: true")
    assert "median of 5 seeds" in passes(cli("sweep", "c.yaml", *NO_AREA))
    (figures,) = (each["metrics"] for each in points_in("r"))
    low, _, middle, _, high = sorted(random.Random(seed).randbytes(4)[0] for seed in range(5))
    spread = (figures["cycles"] - figures["min_cycles"], figures["max_cycles"] - figures["cycles"])
    assert spread == (middle - low, high - middle)


@pytest.mark.parametrize("place", [[], ["--coupling=mmio"]], ids=["core", "mmio"])
@pytest.mark.parametrize(
    ("declared", "leaks"),
    [("public: y", True), ("public: x", False), ("make_legal: adder.py:same_low_byte", False)],
)
def test_only_legal_secrets_must_take_constant_time(cli, cache, place, declared, leaks):
    write(ADDER)
    edit("c.yaml", "MASK: 0", "MASK: 255")
    declare(declared)
    finished = cli("verify", *ADD, *place, "--only=constant-time")
    assert (finished.status, "depend on the data" in finished.out) == (int(leaks), leaks)


def slow(cycles):
    write(ADDER)
    edit("c.yaml", "WORK: 8", f"WORK: {cycles}")
    edit("c.yaml", "latency: 300", f"latency: {cycles + 2}")


@pytest.mark.parametrize("coupling", ["mmio", full("coprocessor"), full("dma"), full("mailbox")])
def test_a_core_may_work_for_millions_of_cycles(cli, cache, coupling):
    slow(2_000_000)
    passes(cli("sweep", "c.yaml", f"--set=coupling={coupling}", *NO_AREA))
    (figures,) = (each["metrics"] for each in points_in("r"))
    assert 2_000_000 < figures["cycles"] < 2_001_000
    assert figures["waiting_cycles"] > 1_999_900


@pytest.mark.full
@pytest.mark.parametrize("coupling", ["mmio", "coprocessor", "dma", "rocc"])
def test_a_slow_core_passes_the_kit_and_never_holds_a_driver_up(cli, cache, coupling):
    slow(12_000)
    for check in ("back-to-back", "faults", "system"):
        passes(cli("verify", *ADD, f"--coupling={coupling}", f"--only={check}"))


def test_the_kit_counts_the_cycles_through_which_it_sleeps(cli, cache):
    slow(12_000)
    edit("c.yaml", "latency: 12002", "latency: 11990")
    finished = cli("verify", *ADD, "--only=directed")
    assert "a beat waited 12000 cycles" in " ".join(finished.out.split())


def test_a_slow_core_that_never_answers_gives_an_error(cli, cache):
    slow(12_000)
    edit("adder.sv", "owed && left == 0", "0")
    assert cli("sweep", "c.yaml", *NO_AREA).status == 1
    assert "returned CDSE_ERROR_ENGINE" in points_in("r")[0]["error"]


def test_a_slow_cores_bundle_describes_its_poll(cli, cache):
    slow(12_000)
    passes(cli("generate", *ADD, "--coupling=mmio", "--out=ip"))
    assert "| 0x010 | `POLL` |" in Path("ip/README.md").read_text()


def test_a_function_behind_registers(cli, cache):
    write(ADDER)
    edit("c.yaml", "kind: stream", "kind: registers")
    edit("c.yaml", "    parameters: {WORK: 8, MASK: 0}\n", "")
    edit("c.yaml", "latency: 300", "read_latency: 0\n    driver: [driver.c]")
    Path("adder.sv").write_text("""\
module adder(input clk, rst, select, write_enable, address, input [31:0] write_data,
             output logic [31:0] read_data);
  always @(posedge clk) if (write_enable) read_data <= write_data + (address ? read_data : 0);
endmodule
""")
    Path("driver.c").write_text("""\
#include <string.h>
#include "cdse_driver.h"
int cdse_driver_call(void *result, const void *const operands[])
{
    uint32_t word;
    for (int n = 0; n < 2; n++) {
        memcpy(&word, operands[n], 4);
        CDSE_REGISTERS[n] = word;
    }
    word = CDSE_REGISTERS[0];
    memcpy(result, &word, 4);
    return CDSE_OK;
}
""")
    Path("m").write_bytes(bytes([255, 0, 0, 0, 2, 0, 0, 0]))
    assert "output: 01010000" in passes(cli("run", *ADD, "--coupling=mmio", "--input=m"))


# The key plus each of the message's bytes.
SUM = {
    "c.yaml": """\
cores:
  summer:
    kind: stream
    sources: [summer.sv]
    top: summer
    latency: 2
    algorithm: sum
    algorithm_kind: mac
    reference: summer.py:tag
    key_bytes: 4
    tag_bytes: 4
""",
    "summer.py": """\
def tag(key, message):
    return ((int.from_bytes(key, "little") + sum(message)) % 2**32).to_bytes(4, "little")
""",
    "summer.sv": """\
module summer(
    input clk, rst, cmd_valid, i_valid, o_ready, input [56:0] cmd_payload, input [31:0] i_payload,
    output cmd_ready, i_ready, o_valid, output logic [31:0] o_payload);
  logic owed;
  logic [24:0] left;
  logic [31:0] key;
  wire [3:0][7:0] used = left > 3 ? i_payload : i_payload & (1 << 8 * left[1:0]) - 1;
  assign {cmd_ready, i_ready, o_valid} = {left == 0 && !owed, left != 0, left == 0 && owed};
  always @(posedge clk) begin
    if (cmd_valid && cmd_ready)
      {left, owed, o_payload} <= {cmd_payload[24:0], cmd_payload[26], key};
    if (i_valid && i_ready) begin
      left <= left > 3 ? left - 4 : 0;
      o_payload <= o_payload + used[0] + used[1] + used[2] + used[3];
      if (!owed) key <= i_payload;
    end
    if (o_valid && o_ready) owed <= 0;
    if (rst) {owed, left} <= 0;
  end
endmodule
""",
}


@pytest.mark.full
@pytest.mark.parametrize("coupling", ["dma", "all"])
def test_a_mac_passes_the_kit(cli, cache, coupling):
    write(SUM)
    verify = ["verify", "sum", "--config=c.yaml"]
    only = ["--only=system"] if coupling == "dma" else []
    assert "All checks passed" in passes(cli(*verify, f"--coupling={coupling}", *only))
    Path("kat.txt").write_text("Key = 01000000\nMsg = 0203\nTag = 06000000\n")
    assert "1 passed, 0 failed" in passes(cli(*verify, "--vectors=kat.txt"))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("kind: function", "kind: functoin", "function"),
        ("    algorithm_kind: function\n", "", "digest_bytes is missing"),
        ("    operands: {x: 4, y: 4}\n", "", "operands is missing"),
        ("{x: 4, y: 4}", "[4, 4]", "c.yaml:11: cores.adder.operands: must be `name: bytes` lines"),
        ("y: 4}", "y: 4, z: 4, w: 4}", "at most 3 operands"),
        ("y: 4}", "result: 4}", "not result"),
        ("y: 4}", "y: 0}", "c.yaml:11"),
        ("y: 4}", "y: 4}\n    public: [z]", "'z' is no operand"),
        ("y: 4}", "y: 4}\n    key_bytes: 4", "key_bytes: unknown key"),
        ("    algorithm: add", "    algorithm: seal", "cdse_seal is part of the C API"),
        ("{algorithm: add}", "{algorithm: add, bytes: 9}", "exactly 8 bytes, not 9"),
        ("{algorithm: add}", "{algorithm: add, seeds: 1}", "an algorithm with more than one seed"),
    ],
)
def test_a_wrong_definition_is_refused_with_its_cause(cli, old, new, message):
    write(ADDER)
    edit("c.yaml", old, new)
    finished = cli("sweep", "c.yaml", "--dry-run")
    assert finished.status == 2
    assert message in " ".join(finished.err.split())
