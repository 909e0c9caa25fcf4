"""A user's cores: the shipped examples, other ways to wire them, and the mistakes people make."""

import hashlib
import json
import random
import shlex
from pathlib import Path

import pytest
from Crypto.Cipher import AES

from cryptodse.interfaces.params import Params
from cryptodse.primitives.aes.algorithms import modes_of
from cryptodse.primitives.aes.any_cipher import AnyCipher
from tb.runs import full
from tests.processes import points_in

QUICK = ["--set=synthesis.target=none", "--set=workload.bytes=64", "--out=r"]


def edit(name, old, new):
    text = Path(name).read_text()
    assert old in text
    Path(name).write_text(text.replace(old, new))


def passes(finished):
    assert finished.status == 0, finished.out + finished.err
    return finished.out


@pytest.fixture
def example(cli, cache):
    def example(name):
        passes(cli("init", name))
        return f"{name}.yaml"

    return example


def test_a_stream_core_from_config_to_bundle(cli, example):
    config = example("own-stream-core")
    sweep = ["sweep", config, "--set=coupling=mmio", "--set=core.BYTES_PER_CYCLE=4", *QUICK]
    passes(cli(*sweep))
    (first,) = points_in("r")
    assert (first["params"]["core.name"], first["metrics"]["speedup"]) == ("crc", None)
    passes(cli(*shlex.split(first["command"])[1:], "--out=again"))
    assert points_in("again") == [first]
    assert "All checks passed" in passes(cli("verify", "crc-32", "--config", config))
    passes(cli("generate", "--from=r", "--point", first["id"], "--out=ip"))
    assert "cdse_own_crc" in Path("ip/rtl/cdse_subsystem.v").read_text()

    edit("own-stream-core/polynomial.svh", "8320", "8321")
    assert "measured on other RTL" in cli("generate", "--from=r", "--point", first["id"]).err
    assert cli(*sweep).status == 1
    (second,) = points_in("r")
    assert "differs from the reference" in second["error"]
    assert second["id"] != first["id"]


@pytest.mark.parametrize(
    ("name", "cycles"),
    [("own-block-cipher", 263), ("own-register-core", 844), ("own-instruction", 3734)],
)
def test_an_example_runs_beside_our_software(cli, example, name, cycles):
    config = example(name)
    edit(config, "built-in, ", "")
    passes(cli("sweep", config, *QUICK))
    software, own = points_in("r")
    assert (own["metrics"]["cycles"], own["baseline_id"]) == (cycles, software["id"])


@pytest.mark.full
@pytest.mark.parametrize(
    ("name", "algorithm"),
    [
        ("own-stream-core", "crc-32"),
        ("own-aead", "ascon-aead128"),
        ("own-function", "poly-multiply"),
        ("own-block-cipher", "aes-128-gcm"),
        ("own-register-core", "sha-256"),
        ("own-instruction", "sha-256"),
    ],
)
def test_an_example_as_shipped_and_under_the_whole_kit(cli, example, name, algorithm):
    config = example(name)
    passes(cli("sweep", config, "--out=r"))
    assert all(each["metrics"]["luts"] for each in points_in("r") if "core.name" in each["params"])
    passes(cli("verify", algorithm, "--config", config, "--coupling=all"))


TOY = {
    "c.yaml": """\
cores:
  toy:
    kind: block-cipher
    sources: [toy.sv]
    top: toy
    ports: {decrypt: inverse, key_load: expand}
    tie: {step: 5}
    latency: 3
    algorithm: toy
    reference: toy.py:encrypt
    decrypt_reference: toy.py:decrypt
""",
    "toy.py": """\
def encrypt(key, block):
    total = (int.from_bytes(block) + int.from_bytes(key)) % 2**128
    return ((total << 5 | total >> 123) % 2**128).to_bytes(16)

def decrypt(key, block):
    total = int.from_bytes(block)
    return (((total >> 5 | total << 123) - int.from_bytes(key)) % 2**128).to_bytes(16)
""",
    # It reads its block late, and its key only when told to.
    "toy.sv": """\
module toy(input clk, rst, start, expand, inverse, input [2:0] step, input [127:0] key, block_in,
           output logic [127:0] block_out, output logic done);
  logic [127:0] kept;
  logic started;
  wire [127:0] total = block_in + kept;
  always @(posedge clk) begin
    {started, done} <= {start, started || expand};
    if (expand) kept <= key;
    if (started && inverse) block_out <= (block_in >> step | block_in << 128 - step) - kept;
    else if (started) block_out <= total << step | total >> 128 - step;
    if (rst) {started, done, kept} <= '0;
  end
endmodule
""",
}


@pytest.mark.parametrize("modes", ["xts", full("xts,cbc,gcm,ccm,cmac")])
def test_another_cipher_that_expands_its_keys(cli, cache, modes):
    for name, text in TOY.items():
        Path(name).write_text(text)
    held = "--set=core.algorithms=" + ",".join(f"toy-128-{mode}" for mode in modes.split(","))
    passes(cli("verify", "toy-128-xts", "--config=c.yaml", held, "--only=directed"))


def test_the_modes_over_any_cipher_are_pycryptodomes():
    def block(direction):
        return lambda key, data: getattr(AES.new(key, AES.MODE_ECB), direction)(data)

    rng, own = random.Random(0), AnyCipher(block("encrypt"), block("decrypt"))
    for theirs, ours in zip(modes_of("aes", [128]), modes_of("aes", [128], own), strict=True):
        settings = {each.key: each.default for each in theirs.parameters}
        requests = [*theirs.special_requests(rng).values()]
        for size in theirs.boundary_lengths:
            sizes = {"workload.bytes": size, "workload.aad_bytes": size % 19}
            requests.append(theirs.request(Params(settings | sizes), rng))
        requests += map(theirs.inverse, requests[:] if theirs.can_decrypt(Params()) else [])
        assert [*map(ours.transform, requests)] == [*map(theirs.transform, requests)]


SUM = """\
cores:
  sum:
    kind: registers
    sources: [sum.sv]
    top: {top}
    {wiring}
    driver: [sum.c]
    algorithm: byte-sum
    reference: sum.py:total
    digest_bytes: 4
"""
SUM_FILES = {
    "sum.py": "from helper import WIDTH\ndef total(data): return sum(data).to_bytes(WIDTH, 'little')",
    "helper.py": "WIDTH = 4",
    "sum.c": """\
#include "cdse_driver.h"
#include "words.h"
int cdse_driver_hash(const cdse_hash_algorithm *a, const uint8_t *in, size_t n, uint8_t *out, size_t m)
{
    CDSE_REGISTERS[0] = 0;
    while (n--) CDSE_REGISTERS[1] = *in++;
    uint32_t total = CDSE_REGISTERS[1], inverse = CDSE_REGISTERS[0];
    store32(out, total & ~inverse);
    return 0;
}
""",
    "sum.sv": """\
module plain #(int LATENCY = 0) (input clk, rst, select, write_enable, address,
                                 input [31:0] write_data, output [31:0] read_data);
  logic [31:0] total, late[1:3];
  wire [31:0] now = !select ? 32'hbad : address ? total : ~total;
  assign read_data = LATENCY ? late[LATENCY ? LATENCY : 1] : now;
  always @(posedge clk) begin
    if (select && write_enable) total <= address ? total + write_data : 0;
    {late[1], late[2], late[3]} <= {now, late[1], late[2]};
  end
endmodule

module obi(input clk, rst, req, we, input [2:0] addr, input [31:0] wdata,
           output logic gnt, output rvalid, output [31:0] rdata);
  logic [2:0] answers;
  plain #(3) inner(clk, rst, req && gnt, we, addr[2], wdata, rdata);
  assign rvalid = answers[2];
  always @(posedge clk) {gnt, answers} <= rst ? '0 : {!gnt, answers[1:0], req && gnt};
endmodule
""",
}


@pytest.mark.parametrize(
    ("top", "wiring"),
    [
        ("obi", "bus: obi"),
        pytest.param("plain", "read_latency: 0", marks=pytest.mark.full),
        pytest.param(
            "plain", "read_latency: 3\n    parameters: {LATENCY: 3}", marks=pytest.mark.full
        ),
    ],
)
def test_other_register_ports(cli, cache, top, wiring):
    for name, text in (SUM_FILES | {"c.yaml": SUM.format(top=top, wiring=wiring)}).items():
        Path(name).write_text(text)
    passes(cli("verify", "byte-sum", "--config=c.yaml", "--only=system"))


@pytest.mark.full
def test_our_own_core_comes_back_as_a_plug_in(cli, cache, tmp_path, monkeypatch):
    (info := tmp_path / "site" / "mine-1.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Name: mine\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[cryptodse.cores]\nmy-hmac = my_hmac:core\n")
    (info.parent / "my_hmac.py").write_text(
        "from cryptodse.primitives.sha2 import core as c, operations as o\n"
        "def core(buffered): return c.Sha2Core(o.Contents.of(['hmac-sha-256']), input_buffer=buffered)"
    )
    monkeypatch.syspath_prepend(info.parent)
    Path("c.yaml").write_text(
        "cores: {mine: {kind: stream, amaranth: my-hmac, commands: built-in, latency: 500,\n"
        "  algorithm: [hmac-sha-256, sha-256], parameters: {buffered: true}}}"
    )
    passes(cli("verify", "hmac-sha-256", "--config=c.yaml", "--only=directed"))
    Path("in").write_bytes(b"abc")
    ran = cli("run", "sha-256", "--config=c.yaml", "--coupling=dma", "--input=in", "--json")
    assert json.loads(passes(ran))["output"] == hashlib.sha256(b"abc").hexdigest()


CRC, UNIT = "own-stream-core", "own-instruction"


@pytest.mark.parametrize(
    ("name", "file", "old", "new", "message"),
    [
        (CRC, ".yaml", "crc32.sv", "crc.sv", f"{CRC}.yaml:6: cores.crc.sources: there is no file"),
        (CRC, ".yaml", "!rst_n", "!rstn", f"{CRC}.yaml:9: crc32 ({CRC}/crc32.sv:4) has no port rstn"),
        (CRC, ".yaml", "top: crc32", "top: crc", f"{CRC}.yaml:5: 'crc' is not a valid top-level"),
        (CRC, ".yaml", "top: crc32", "top: x; shell y", "cores.crc.top: 'x; shell y' is not a plain name"),
        (CRC, ".yaml", "latency", "latncy", f"{CRC}.yaml:5: cores.crc.latency is missing"),
        (CRC, ".yaml", "BYTES_PER", "BITS_PER", f"{CRC}.yaml:5: parameter 'BITS_PER_CYCLE' does not exist in 'crc32'"),
        (CRC, ".yaml", "py:crc32", "py:crc", "there is no such function or class. Did you mean 'crc32'?"),
        (CRC, "/crc32.sv", "[56:0]", "[55:0]", f"{CRC}/crc32.sv:11: cmd_payload is an input of 56 bits"),
        (CRC, "/crc32.sv", "logic busy;", "logic busy", f"{CRC}/crc32.sv:19:13: error: expected ';'"),
        (CRC, "/crc32.sv", "clk,", "clk, scan,", f"{CRC}/crc32.sv:7: nothing drives the input scan"),
        (CRC, "/crc32.sv", "polynomial.svh", "gone.svh", f"{CRC}/crc32.sv:1:10: error: 'gone.svh'"),
        (CRC, "/reference.py", "def crc32(", "def crc32((", f"{CRC}/reference.py:4: "),
        (UNIT, "/unit.py", "self.word[", "self.wrd[", f"{UNIT}/unit.py:23: AttributeError"),
        (UNIT, ".yaml", "funct3: 1", "funct3: 0", "add_sum1 has the encoding of add_sum0"),
    ],
    ids=lambda value: value[-20:],
)  # fmt: skip
def test_a_mistake_is_named_with_its_file_and_line(cli, example, name, file, old, new, message):
    config = example(name)
    edit(name + file, old, new)
    finished = cli("sweep", config)
    assert finished.status == 2
    assert message in finished.err
