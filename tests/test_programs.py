"""Whole programs, and designs with several engines."""

import hashlib
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from cryptodse import load_results
from cryptodse.report.notes import verification
from cryptodse.resources import CONFIGS
from scripts.figure_blocks import REFERENCE
from tests import example_outputs
from tests.processes import points_in

CONFIG = """\
workload:
  program: {sources: [main.c]}
designs:
  - coupling: dma
synthesis: {target: none}
"""
HEAD = """\
#include <assert.h>
#include <stdio.h>
#include <string.h>
#include "cdse_program.h"
#include "fips202.h"
"""


@pytest.fixture
def sweep(cli, cache):
    def sweep(body, *options, config=CONFIG):
        Path("main.c").write_text(HEAD + body)
        Path("c.yaml").write_text(config)
        sweep.finished = cli("sweep", "c.yaml", "--out=r", *options)
        return points_in("r")

    return sweep


def test_regions_calls_switches_and_seeds(sweep):
    body = """
int main(void) {
    uint8_t out[64];
    shake128incctx a, b;
    shake128_inc_init(&a), shake128_inc_init(&b);
    cdse_region_begin("all");
    for (int n = 0; n < 2; n++) {
        cdse_region_begin("turn");
        shake128_inc_absorb(&a, (void *)"abcd", 4), shake128_inc_absorb(&b, (void *)"efgh", 4);
        cdse_region_end();
    }
    cdse_region_begin("printing"), printf("no cycles for %s\\n", "this"), cdse_region_end();
    cdse_region_begin("by seed");
    for (unsigned n = cdse_seed(); n; n--) __asm__ volatile(".rept 100\\nnop\\n.endr");
    cdse_region_end(), cdse_region_end();
    shake128_inc_squeeze(out, 32, &b), shake128_inc_squeeze(out + 32, 32, &a);
    cdse_output(out, 64);
}"""
    right = hashlib.shake_128(b"efgh" * 2).digest(32) + hashlib.shake_128(b"abcd" * 2).digest(32)
    settings = f"--set=workload.program.expected={right.hex()}", "--set=workload.seeds=3"
    software, dma = sweep(body, *settings)
    assert sweep.finished.status == 0
    assert [each["metrics"]["context_switches"] for each in (software, dma)] == [0, 4]
    for each in (software, dma):
        regions, figures = each["profile"]["regions"], each["metrics"]
        assert (regions["turn"]["calls"], each["profile"]["primitives"]["keccak"]["calls"]) == (
            2,
            8,
        )
        assert regions["printing"]["cycles"] < 30
        assert 95 <= regions["by seed"]["cycles"] - regions["by seed"]["min_cycles"] < 110
        assert 195 <= figures["max_cycles"] - figures["min_cycles"] < 220
        assert figures["min_cycles"] < figures["cycles"] < figures["max_cycles"]
        assert 100 < figures["cycles"] - figures["primitive_cycles"] < 400
    assert dma["metrics"]["primitive_speedup"] > dma["metrics"]["speedup"] > 10
    assert "no cycles for this" in Path("r", dma["log"]).read_text()


def test_the_c_library_at_each_optimisation(sweep):
    body = r"""
volatile int64_t big = -0x123456789abcdef, small = 0x1234567;
volatile int far = 37, near = 5;
int main(void) {
    char text[16];
    strcpy(text, "abcdefgh"), memmove(text + 1, text, 4), memmove(text + 5, text + 6, 3);
    printf("%s %zu %d %d %c|", text, strlen(text), strcmp(text, "b") < 0, memcmp(text, "aab", 3), *strchr(text, 'd'));
    printf("%lld %lld %llu %llu|", big / small, big % small, (uint64_t)big / small, (uint64_t)big % 1000);
    printf("%llx %llx %lld|", (uint64_t)big << far, (uint64_t)big >> near, big >> far);
    printf("%05d %-4s|%4X %.2s%%\n", -42, "a", 0xbeu, "xyz");
}"""
    big, small, unsigned = 0x123456789ABCDEF, 0x1234567, 2**64 - 0x123456789ABCDEF
    right = (
        f"aabcdgh 7 1 0 d|{-(big // small)} {-(big % small)} {unsigned // small} {unsigned % 1000}|"
        f"{(unsigned << 37) % 2**64:x} {unsigned >> 5:x} {-big >> 37}|-0042 a   |  BE xy%\n"
    )
    points = sweep(body, "--set=coupling=software", "--set=system.optimisation=O0,O2,Oz")
    assert [Path("r", each["log"]).read_text() for each in points] == [f"seed 0:\n{right}"] * 3
    assert points[0]["metrics"]["code_bytes"] > points[2]["metrics"]["code_bytes"]


@pytest.mark.parametrize(
    ("body", "setting", "message"),
    [
        ("int main(void) { return x; }", "", "main.c:6:25: error: use of undeclared identifier 'x'"),
        ("int f(void);\nint main(void) { return f(); }", "", "main.c:7: f is not defined"),
        ("int main(void) {\n  assert(cdse_seed() == 9);\n}", "", "aborted at main.c:7 (main+0x"),
        ("int main(void) {\n  for (;;) __asm__ volatile(\"\");\n}", "limits.cycles=9999", "the CPU was at main.c:7"),
        ("int main(void) {\n  volatile char a[999];\n  a[cdse_seed()] = 1, puts(\"\"); }", "workload.program.stack_bytes=512", "the stack of 512 bytes overflowed at main.c:"),
        ("int main(void) { return 3; }", "", "main returned 3"),
        ("int main(void) { }", "", "nothing to check"),
        ("int main(void) { puts(\"a\"); }", "workload.program.expected=62", "the output is not the expected one: it differs from byte 0, with 610a in place of 62. Likely cause: the program never calls cdse_output"),
    ],
    ids=lambda value: value[:16],
)  # fmt: skip
def test_a_failure_names_its_place(sweep, body, setting, message):
    (failed,) = sweep(body, "--set=coupling=software", *[f"--set={setting}"] * bool(setting))
    assert sweep.finished.status == 1
    assert message in failed["error"]


def test_an_output_that_depends_on_the_design_fails(sweep):
    body = """int main(void) {
    cdse_hash_context c = {0};
    cdse_hash_init(&c, &cdse_shake128), cdse_hash_update(&c, "abcd", 4), cdse_output(c.state, 16); }"""
    software, dma = sweep(body)
    assert software["status"] == "ok"
    assert "the output is not the software point's: it differs from byte 0, with " in dma["error"]


def test_a_baseline_over_its_budget_is_blamed_and_the_key_named(sweep):
    body = "int main(void) { uint8_t d[32]; sha3_256(d, d, 0), cdse_output(d, 32); }"
    software, dma = sweep(body, "--set=limits.cycles=5000")
    assert software["error"].startswith("no end within the budget of 5,000 cycles")
    assert software["error"].endswith("raise limits.cycles")
    assert (
        dma["error"]
        == f"the software baseline, which checks its output, failed: {software['error']}"
    )


@pytest.mark.parametrize(
    ("expected", "of_software", "of_dma"),
    [
        ("", "Not checked: the config gives no", "equals the software point's."),
        ("00", "Partly checked: the output equals the expected one for 1 of 2 seeds.", "for 1 of 2 seeds, and the software point's."),
        ("00,01", "Passed: the output equals the expected one.", "the expected one, and the software point's."),
    ],
)  # fmt: skip
def test_the_report_says_what_was_checked(sweep, expected, of_software, of_dma):
    body = "int main(void) { uint8_t seed = cdse_seed(); cdse_output(&seed, 1); }"
    settings = [f"--set=workload.program.expected={expected}"] if expected else []
    sweep(body, "--set=workload.seeds=2", "--set=system.wait_states=1", *settings)
    software, dma = map(verification, load_results("r").points)
    assert software.startswith(of_software)
    assert (dma[:7], dma.endswith(of_dma)) == ("Passed:", True)
    assert ("software tuned ?" in sweep.finished.out) == (expected != "00,01")
    assert "say what its output was checked against" in Path("r/index.html").read_text()


def test_an_abandoned_context_is_named(sweep):
    body = """__attribute__((noinline)) static int gives_up(void) {
    cdse_hash_context abandoned, finished;
    cdse_hash_init(&finished, &cdse_shake128), cdse_hash_release(&finished);
    cdse_hash_init(&abandoned, &cdse_sha3_256);
    return cdse_hash_update(&abandoned, "01234567", 8); }
__attribute__((noinline)) static void later(void) {
    uint8_t message[600] = {1};
    sha3_256(message, message, sizeof message), cdse_output(message, 32); }
int main(void) { gives_up(), later(); }"""
    _, dma = sweep(body)
    assert "The hash context begun at main.c:9 (gives_up+" in dma["error"]


@pytest.mark.parametrize(("name", "seeds"), [("ml-kem", 3), ("tls13", 1), ("tls13-chacha", 1)])
def test_the_examples_expect_what_other_implementations_give(name, seeds):
    config = YAML(typ="safe").load(CONFIGS / "examples" / f"{name}.yaml")
    outputs = map(getattr(example_outputs, name.replace("-", "_")), range(seeds))
    digests = [hashlib.sha256(output).hexdigest() for output in outputs]
    assert config["workload"]["program"]["expected_sha256"] == digests


def test_ml_kem_on_the_folded_core_gives_its_reference_figures(cli, cache):
    cli("init", "ml-kem")
    text = Path("ml-kem.yaml").read_text()
    small = "designs: [{coupling: dma, core: {fold: 25}}]\n"
    Path("ml-kem.yaml").write_text(text[: text.index("designs:")] + small)
    assert cli("sweep", "ml-kem.yaml", "--out=r").status == 0
    software, folded = load_results("r").points
    reference = {each.id: each.metrics for each in load_results(REFERENCE / "ml-kem.json").points}
    assert (software.metrics, folded.metrics) == (reference[software.id], reference[folded.id])


@pytest.mark.full
def test_tls13_on_four_engines(cli, cache):
    """Two instruction units have `rev8`, and all four share one adapter."""
    cli("init", "tls13")
    engines = {
        "keccak.coupling": "rocc",
        "keccak.core.fold": 50,
        "sha2.coupling": "tight",
        "aes.coupling": "tight",
        "pka.coupling": "coprocessor",
        "pka.core.multiplier_bits": 64,
    }
    settings = [f"--set=engines.{key}={value}" for key, value in engines.items()]
    assert (
        cli("sweep", "tls13.yaml", *settings, "--set=synthesis.target=none", "--out=r").status == 0
    )
    software, mixed = points_in("r")
    for name, spent in mixed["profile"]["primitives"].items():
        assert spent["cycles"] < software["profile"]["primitives"][name]["cycles"] / 2
    assert sorted(mixed["profile"]["primitives"]) == ["aes", "keccak", "pka", "sha2"]
    assert cli("generate", "--from=r", "--point", mixed["id"], "--out=ip").status == 0
    verilog = Path("ip/rtl/cdse_subsystem.v").read_text()
    for part in ("adapter", "engines.dispatcher", "engines.arbiter"):
        assert verilog.count(f"module \\cdse_subsystem.{part} ") == 1


@pytest.mark.full
def test_every_engine_with_registers_at_once(cli):
    cli("init", "tls13")
    engines = {
        "keccak.coupling": "dma",
        "keccak.core.fold": 1,
        "sha2.coupling": "mailbox",
        "aes.coupling": "dma",
        "pka.coupling": "mmio",
        "pka.core.multiplier_bits": 64,
    }
    engines["aes.dma.completion"] = "interrupt"
    settings = [f"--set=engines.{key}={value}" for key, value in engines.items()]
    settings += ["--set=system.bus_bits=64", "--set=synthesis.target=none"]
    assert cli("sweep", "tls13.yaml", *settings, "--out=r").status == 0
    assert points_in("r")[1]["metrics"]["context_switches"] > 12
