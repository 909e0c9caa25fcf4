"""The glue for others' libraries, on small callers of our own that are written as theirs are."""

import hashlib
import shlex

import pytest
from Crypto.Cipher import AES

from tests.processes import points_in
from tests.test_c import write

DATA = bytes(range(256))
HEAD = """\
#include "cdse_program.h"
static uint8_t data[256], out[4][400];
__attribute__((constructor)) static void fill(void) { for (int n = 0; n < 256; n++) data[n] = n; }
"""


@pytest.fixture
def sweep(cli, cache):
    def sweep(main, keys, designs="{coupling: software}", status=0, more=""):
        config = (
            f"workload: {{program: {{{keys}}}}}\ndesigns: [{designs}]\nsynthesis: {{target: none}}"
        )
        write({"main.c": HEAD + main, "c.yaml": f"{config}\n{more}"})
        finished = cli("sweep", "c.yaml", "--out=r")
        assert finished.status == status, finished.err
        return points_in("r")

    return sweep


def test_pqcleans_headers_and_sources_give_way_wherever_they_lie(sweep):
    for name in ("fips202", "sha2", "aes"):
        write({f"common/{name}.{suffix}": "#error theirs" for suffix in "ch"})
    write({"common/beside.c": '#include "sha2.h"\nvoid beside(void *out) { sha224(out, out, 0); }'})
    main = """#include "aes.h"\n#include "fips202.h"\n#include "sha2.h"
void beside(void *out);
int main(void) {
    sha256ctx seeded, copy;
    sha256_inc_init(&seeded), sha256_inc_blocks(&seeded, data, 1), sha256_inc_ctx_clone(&copy, &seeded);
    sha256_inc_finalize(out[0], &copy, data + 64, 70), sha256_inc_ctx_release(&seeded);
    sha512ctx wide;
    sha512_inc_init(&wide), sha512_inc_blocks(&wide, data, 1), sha512_inc_finalize(out[0] + 32, &wide, data, 0);
    sha384(out[0] + 96, data, 3), beside(out[0] + 144), sha3_256(out[0] + 172, data, 5);
    aes256ctx stream;
    aes128ctx blocks;
    aes256_ctr_keyexp(&stream, data), aes128_ecb_keyexp(&blocks, data);
    aes256_ctr(out[0] + 204, 37, data + 9, &stream), aes128_ecb(out[0] + 241, data, 2, &blocks);
    aes256_ctx_release(&stream), aes128_ctx_release(&blocks);
    cdse_output(out[0], 273);
}"""
    hashed = {"sha256": 134, "sha512": 128, "sha384": 3, "sha224": 0, "sha3_256": 5}
    right = b"".join(hashlib.new(name, DATA[:size]).digest() for name, size in hashed.items())
    right += AES.new(DATA[:32], AES.MODE_CTR, nonce=DATA[9:21]).encrypt(bytes(37))
    right += AES.new(DATA[:16], AES.MODE_ECB).encrypt(DATA[:32])
    keys = f"sources: [main.c, common], includes: common, glue: pqclean, expected: '{right.hex()}'"
    (point,) = sweep(main, keys)
    assert sorted(point["profile"]["primitives"]) == ["aes", "keccak", "sha2"]


def test_mlkem_natives_hook(sweep):
    main = """#include MLK_CONFIG_FIPS202_CUSTOM_HEADER\n#include MLK_CONFIG_FIPS202X4_CUSTOM_HEADER
static void four(size_t bytes) {
    mlk_shake128x4ctx state;
    mlk_shake128x4_init(&state), mlk_shake128x4_absorb_once(&state, data, data + 1, data + 2, data + 3, bytes);
    for (int at = 0; at < 2 * SHAKE128_RATE; at += SHAKE128_RATE)
        mlk_shake128x4_squeezeblocks(out[0] + at, out[1] + at, out[2] + at, out[3] + at, 1, &state);
    mlk_shake128x4_release(&state);
    for (int n = 0; n < 4; n++) cdse_output(out[n], 2 * SHAKE128_RATE);
}
int main(void) {
    four(34), four(99);
    mlk_shake256x4(out[0], out[1], out[2], out[3], 9, data, data + 1, data + 2, data + 3, 33);
    for (int n = 0; n < 4; n++) cdse_output(out[n], 9);
    mlk_sha3_256(out[0], data, 7), mlk_sha3_512(out[0] + 32, data, 8), cdse_output(out[0], 96);
}"""
    right = [hashlib.shake_128(DATA[n:][:size]).digest(336) for size in (34, 99) for n in range(4)]
    right += [hashlib.shake_256(DATA[n:][:33]).digest(9) for n in range(4)]
    right += [hashlib.sha3_256(DATA[:7]).digest(), hashlib.sha3_512(DATA[:8]).digest()]
    keys = f"sources: main.c, glue: mlkem-native, expected: '{b''.join(right).hex()}'"
    _, dma = sweep(main, keys, "{coupling: dma}")
    assert dma["metrics"]["context_switches"] == 7 + 11


DEAD_CODE = """#include "sha2.h"
void never_called(void) { sha512(out[0], data, 1); }
int main(void) { sha256(out[0], data, 3), cdse_output(out[0], 32); }"""


@pytest.mark.full
def test_dead_code_does_not_enlarge_an_engine(sweep):
    software, tight = sweep(DEAD_CODE, "sources: main.c", "{coupling: tight}", status=1)
    assert software["status"] == "ok"
    assert "set workload.program.algorithms to [sha-256]" in tight["error"]
    _, tight = sweep(DEAD_CODE, "sources: main.c, algorithms: sha-256", "{coupling: tight}")
    assert tight["params"]["core.algorithms"] == ["sha-256"]


def test_the_linker_names_an_algorithm_that_is_missing(sweep):
    (point,) = sweep(DEAD_CODE, "sources: main.c, algorithms: sha3-256", status=1)
    assert (
        "cdse_sha_256 is not defined; add sha-256 to workload.program.algorithms" in point["error"]
    )


def test_a_header_that_hides_ours_is_named(sweep):
    write({"common/fips202.h": "void sha3_256(void *out, void *in, unsigned bytes);"})
    main = '#include "fips202.h"\nint main(void) { sha3_256(out, data, 0); }'
    (point,) = sweep(main, "sources: main.c, includes: common", status=1)
    assert "main.c:5: sha3_256 is not defined; common/fips202.h hides" in point["error"]


def test_an_engine_for_a_program_that_cannot_reach_it_is_refused(cli):
    write({"fips202.h": "", "main.c": '#include "fips202.h"'})
    write({"c.yaml": "workload: {program: {sources: main.c}}\ndesigns: [{coupling: dma}]"})
    refused = cli("sweep", "c.yaml")
    assert refused.status == 2
    assert "c.yaml:2: coupling: the program names no algorithm of the API" in refused.err
    assert "fips202.h hides cryptodse's header of that name, which `glue: pqclean`" in refused.err


THEIR_HASH = {
    "lib/sha2.h": "#include <stdint.h>\nvoid sha256(uint8_t *out, const uint8_t *in, unsigned bytes);",
    # Slow, and right only for the empty message.
    "lib/sha2.c": f"""#include "sha2.h"
void sha256(uint8_t *out, const uint8_t *in, unsigned bytes) {{
    for (int n = 0; n < 10000; n++) __asm__ volatile("nop");
    __builtin_memcpy(out, (uint8_t[]){{{str([*hashlib.sha256().digest()])[1:-1]}}}, 32); }}""",
}


def test_the_users_own_build_is_the_baseline_and_checks_the_rest(sweep, cli):
    write(THEIR_HASH)
    main = '#include "sha2.h"\nint main(void) { sha256(out[0], data, SIZE), cdse_output(out, 32); }'
    keys = "sources: [main.c, lib], includes: lib, glue: pqclean, defines: {SIZE: %d}"
    baseline = "baseline: {program: {glue: none}}"
    own, ours = sweep(main, keys % 0, more=baseline)
    assert (own["params"]["build"], own["checked_against"]) == ("own", {})
    assert (ours["baseline_id"], ours["checked_against"]) == (own["id"], {"own build": 1})
    assert ours["metrics"]["speedup"] == own["metrics"]["cycles"] / ours["metrics"]["cycles"] > 5
    assert cli(*shlex.split(own["command"])[1:], "--out=again").status == 0
    assert points_in("again")[-1]["metrics"]["cycles"] == own["metrics"]["cycles"]
    assert [each["id"] for each in sweep(main, keys % 0)] == [ours["id"]]

    _, ours = sweep(main, keys % 1, more=baseline, status=1)
    assert "the output is not the own build's: it differs from byte 0" in ours["error"]

    theirs = f"baseline: {{program: {{expected: '{hashlib.sha256().hexdigest()}'}}}}"
    _, ours = sweep(main, keys % 0 + ", expected: '00'", more=theirs, status=1)
    assert "the output is not the expected one" in ours["error"]


@pytest.mark.parametrize(
    ("workload", "program", "message"),
    [
        ("algorithm: sha-256, bytes: 1", "{glue: none}", "baseline.program.glue: needs a workload.program"),
        ("program: {sources: main.c}", "{}", "baseline.program: needs keys"),
        ("program: {sources: main.c}", "{source: a.c}", "c.yaml:3: baseline.program.source: unknown key"),
        ("program: {sources: [main.c, a.cpp]}", "{glue: none}", "a.cpp is not C, assembly, an object or an archive"),
    ],
)  # fmt: skip
def test_a_baseline_that_cannot_be_built_is_refused(cli, workload, program, message):
    config = f"workload: {{{workload}}}\ndesigns: [{{coupling: software}}]\nbaseline: {{program: {program}}}"
    write({"main.c": "", "a.cpp": "", "c.yaml": config})
    assert message in cli("sweep", "c.yaml").err
