"""The optional functions of a user's driver: what they add, and what happens without them."""

import hashlib
from pathlib import Path

import pytest
from Crypto.Cipher import AES

from cryptodse.primitives.aes import field
from tb.nist import NIST
from tb.runs import full
from tests.processes import points_in
from tests.test_own_cores import edit, passes

REGISTERS, DRIVER = "own-register-core", "own-register-core/driver.c"
PROGRAM = """\
#include "cdse_program.h"
#include "cdse_sha2.h"
static cdse_hash_context context;
static uint8_t text[100], digest[32];
int main(void)
{
    cdse_hash_init(&context, &cdse_sha_256);
    cdse_hash_update(&context, text, 30);
    cdse_hash_update(&context, text, 70);
    BETWEEN;
    cdse_hash_final(&context, digest, 32);
    cdse_output(digest, 32);
    return 0;
}
"""


@pytest.fixture
def example(cli, cache):
    """Write an example, and return the `cores` of its config."""

    def example(name):
        passes(cli("init", name))
        return Path(f"{name}.yaml").read_text().partition("workload:")[0]

    return example


def own_point(cli, cores, design, workload):
    rest = f"workload: {workload}\ndesigns: [{design}]\nsynthesis: {{target: none}}\n"
    Path("c.yaml").write_text(cores + rest)
    cli("sweep", "c.yaml", "--out=r")
    return points_in("r")[-1]


def hash_in_parts(cli, cores, between=""):
    Path("main.c").write_text(PROGRAM.replace("BETWEEN", between))
    right = hashlib.sha256(bytes(100)).hexdigest()
    workload = f"{{program: {{sources: [main.c], expected: {right}}}}}"
    return own_point(cli, cores, "{coupling: mmio, core: {name: classic}}", workload)


def verify_sha_256(cli, name):
    return cli("verify", "sha-256", f"--config={name}.yaml", "--only=system")


def without_parts(path):
    Path(path).write_text(Path(path).read_text().partition("/* The rest is optional")[0])


def test_a_driver_with_its_state_in_the_context_passes_everything(cli, example):
    example("own-instruction")
    assert "left out" not in passes(verify_sha_256(cli, "own-instruction"))


@pytest.mark.full
def test_a_core_that_cannot_save_takes_one_message_and_refuses_a_second(cli, example):
    cores = example(REGISTERS)
    assert hash_in_parts(cli, cores)["status"] == "ok"
    second = hash_in_parts(cli, cores, "cdse_hash(&cdse_sha_256, text, 1, digest, 32)")
    assert "the core holds one hash context's message and cannot save it" in second["error"]
    assert "left out: several messages at once" in passes(verify_sha_256(cli, REGISTERS))


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("TRY(cdse_claim_core(context));", "", "interrupted by a one-shot: the output differs"),
        ("begin_message(NULL)", "begin_message((void *)out)", "one context at a time: the core"),
        ("int cdse_driver_final", "int misspelt", "the driver does not define cdse_driver_final"),
    ],
    ids=["no claim", "a claim that never ends", "no final"],
)
def test_verify_finds_a_faulty_driver(cli, example, old, new, problem):
    example(REGISTERS)
    edit(DRIVER, old, new)
    finished = verify_sha_256(cli, REGISTERS)
    assert finished.status == 1
    assert problem in finished.out


def test_a_driver_for_whole_messages_only(cli, example):
    cores = example(REGISTERS)
    without_parts(DRIVER)
    assert "the driver does not define cdse_driver_init" in hash_in_parts(cli, cores)["error"]
    assert "left out: hashing in parts" in passes(verify_sha_256(cli, REGISTERS))


@pytest.mark.parametrize("coupling", ["mmio", full("mailbox")])
def test_a_one_shot_stream_core_says_why_it_takes_no_parts(cli, example, coupling):
    cores = example("own-stream-core")
    program = PROGRAM.replace("sha2", "crc_32").replace("sha_256", "crc_32").replace("BETWEEN", "")
    Path("main.c").write_text(program)
    design = f"{{coupling: {coupling}, core: {{BYTES_PER_CYCLE: 4}}}}"
    point = own_point(cli, cores, design, "{program: {sources: [main.c], expected: 00ff}}")
    assert "cdse_hash_update was called, but a `stream` core with" in point["error"]


# AES-128 on the CPU, so that any register core will do. It encrypts with ECB, and seals with GCM.
ENCRYPTING_DRIVER = """\
#include <string.h>
#include "cdse_driver.h"
static const uint8_t sbox[256] = {SBOX};
static uint8_t twice(uint8_t x) { return x << 1 ^ (0x1b & -(x >> 7)); }

static void encrypt(cdse_key *key, uint8_t *state)
{
    uint8_t round_key[16], moved[16], constant = 1;
    memcpy(round_key, key->state, 16);
    for (int n = 0; n < 16; n++) state[n] ^= round_key[n];
    for (int round = 1; round <= 10; round++, constant = twice(constant)) {
        round_key[0] ^= constant;
        for (int n = 0; n < 4; n++) round_key[n] ^= sbox[round_key[12 + (n + 1) % 4]];
        for (int n = 4; n < 16; n++) round_key[n] ^= round_key[n - 4];
        for (int n = 0; n < 16; n++) moved[n] = sbox[state[(n + 4 * (n % 4)) % 16]];
        for (int n = 0; n < 16; n++) {
            const uint8_t *c = moved + n / 4 * 4;
            uint8_t mixed = c[0] ^ c[1] ^ c[2] ^ c[3] ^ twice(moved[n] ^ c[(n + 1) % 4]);
            state[n] = moved[n] ^ round_key[n] ^ (round < 10 ? mixed : 0);
        }
    }
}

int cdse_driver_load(cdse_key *key, const uint8_t *secret, size_t bytes)
{
    memcpy(key->state, secret, bytes);
    return CDSE_OK;
}

int cdse_driver_encrypt(cdse_key *key, const uint8_t *iv, const uint8_t *in, size_t bytes,
                        uint8_t *out)
{
    for (size_t at = 0; at < bytes; at += 16) {
        uint8_t block[16];
        memcpy(block, in + at, 16);
        encrypt(key, block);
        memcpy(out + at, block, 16);
    }
    return CDSE_OK;
}

typedef struct { uint8_t h[16], y[16], counter[16], mask[16], stream[16], held; } gcm;

static void end_block(gcm *self)
{
    uint64_t high = 0, low = 0, a = 0, b = 0;
    if (!self->held) return;
    self->held = 0;
    for (int n = 0; n < 8; n++) a = a << 8 | self->h[n], b = b << 8 | self->h[n + 8];
    for (int n = 0; n < 128; n++) {
        if (self->y[n / 8] << n % 8 & 0x80) high ^= a, low ^= b;
        uint64_t over = b & 1 ? 0xe1ull << 56 : 0;
        b = b >> 1 | a << 63, a = a >> 1 ^ over;
    }
    for (int n = 7; n >= 0; n--, high >>= 8, low >>= 8) self->y[n] = high, self->y[n + 8] = low;
}

static void end_hash(gcm *self, size_t first, size_t second)
{
    end_block(self);
    self->y[6] ^= first >> 5, self->y[7] ^= first << 3;
    self->y[14] ^= second >> 5, self->y[15] ^= second << 3;
    self->held = 16;
    end_block(self);
}

int gcm_aad(cdse_cipher_context *context, const uint8_t *in, size_t bytes)
{
    for (gcm *self = (gcm *)context->state; bytes--;) {
        self->y[self->held++] ^= *in++;
        if (self->held == 16) end_block(self);
    }
    return CDSE_OK;
}

int gcm_init(cdse_cipher_context *context, const uint8_t *iv, size_t iv_bytes)
{
    gcm *self = memset(context->state, 0, sizeof *self);
    encrypt(context->key, self->h);
    if (iv_bytes == 12) memcpy(self->y, iv, 12), self->y[15] = 1;
    else gcm_aad(context, iv, iv_bytes), end_hash(self, 0, iv_bytes);
    memcpy(self->counter, self->y, 16);
    memset(self->y, 0, 16);
    encrypt(context->key, memcpy(self->mask, self->counter, 16));
    return CDSE_OK;
}

int gcm_update(cdse_cipher_context *context, const uint8_t *in, size_t bytes, uint8_t *out)
{
    gcm *self = (gcm *)context->state;
    if (!context->text_bytes) end_block(self);
    for (size_t at = 0; at < bytes; at++) {
        if (!self->held) {
            for (int n = 15; n >= 12 && !++self->counter[n]; n--) {}
            encrypt(context->key, memcpy(self->stream, self->counter, 16));
        }
        uint8_t byte = in[at];
        out[at] = byte ^ self->stream[self->held];
        gcm_aad(context, context->direction == CDSE_DECRYPT ? &byte : out + at, 1);
    }
    return CDSE_OK;
}

int gcm_tag(cdse_cipher_context *context, uint8_t *tag)
{
    gcm *self = (gcm *)context->state;
    end_hash(self, context->aad_bytes, context->text_bytes);
    for (size_t n = 0; n < context->key->tag_bytes; n++) tag[n] = self->y[n] ^ self->mask[n];
    return CDSE_OK;
}

int gcm_seal_detached(cdse_key *key, const uint8_t *iv, size_t iv_bytes, const uint8_t *aad,
                      size_t aad_bytes, const uint8_t *in, size_t bytes, uint8_t *out, uint8_t *tag)
{
    cdse_cipher_context context = {.key = key, .aad_bytes = aad_bytes};
    gcm_init(&context, iv, iv_bytes);
    gcm_aad(&context, aad, aad_bytes);
    gcm_update(&context, in, bytes, out);
    context.text_bytes = bytes;
    return gcm_tag(&context, tag);
}

int cdse_driver_seal(cdse_key *key, const uint8_t *iv, size_t iv_bytes, const uint8_t *aad,
                     size_t aad_bytes, const uint8_t *in, size_t bytes, uint8_t *out)
{
    return gcm_seal_detached(key, iv, iv_bytes, aad, aad_bytes, in, bytes, out, out + bytes);
}
"""


@pytest.fixture
def encrypting(example):
    """The `cores` of a config whose driver does not decrypt."""
    cores = example(REGISTERS).replace("sha-256", "[aes-128-ecb, aes-128-gcm]")
    Path(DRIVER).write_text(ENCRYPTING_DRIVER.replace("SBOX", ", ".join(map(str, field.SBOX))))
    Path("c.yaml").write_text(cores)
    return cores


@pytest.mark.parametrize(
    ("mode", "check", "said"),
    [
        full(
            "ecb", "--only=system", "left out: decryption, as the driver has no cdse_driver_decrypt"
        ),
        ("ecb", "--only=constant-time", "2 cases, each with 6 contents; left out: decryption"),
        (
            "ecb",
            f"--vectors={NIST / 'ciphers/AES/ECB/ECBGFSbox128.rsp'}",
            "7 passed, 0 failed, 7 skipped (7: decryption, as the driver has no",
        ),
        full("gcm", "--only=system", "left out: decryption, as the driver has no cdse_driver_open"),
    ],
    ids=["system", "constant-time", "vectors", "seal"],
)
def test_verify_leaves_decryption_out_and_says_so(cli, encrypting, mode, check, said):
    assert said in passes(cli("verify", f"aes-128-{mode}", "--config=c.yaml", check))


@pytest.mark.full
def test_verify_still_checks_the_encryption(cli, encrypting):
    edit(DRIVER, "at < bytes; at += 16", "at < bytes && at < 64; at += 16")
    finished = cli("verify", "aes-128-ecb", "--config=c.yaml", "--only=system")
    assert finished.status == 1
    assert "112 bytes: the output differs" in finished.out


@pytest.mark.full
def test_vectors_that_are_all_left_out_do_not_pass(cli, encrypting):
    vectors = f"--vectors={NIST / 'ciphers/AES/GCM/gcmDecrypt128.rsp'}"
    finished = cli("verify", "aes-128-gcm", "--config=c.yaml", vectors, "--sample=2")
    assert finished.status == 1
    assert "no case could be run" in finished.out


@pytest.mark.parametrize(("mode", "function"), [("ecb", "decrypt"), ("gcm", "open")])
def test_a_decrypting_workload_names_the_missing_function(cli, encrypting, mode, function):
    workload = f"{{algorithm: aes-128-{mode}, bytes: 16, direction: decrypt}}"
    point = own_point(cli, encrypting, "{coupling: mmio, core: {name: classic}}", workload)
    assert f"the driver does not define cdse_driver_{function}" in point["error"]


SEALS = """\
#include "cdse_aes.h"
#include "cdse_program.h"
static cdse_key key;
static cdse_cipher_context context;
static uint8_t zeros[16], tag[16];
int main(void)
{
    cdse_key_load(&key, &cdse_aes_128_gcm, zeros, 16, 16);
    CALLS;
    cdse_output(tag, 16);
    return 0;
}
"""
SEALS_BY = {
    "seal_detached": "cdse_seal_detached(&key, zeros, 12, zeros, 5, zeros, 0, zeros, tag)",
    "aead_init": """cdse_cipher_init(&context, &key, CDSE_ENCRYPT, zeros, 12, 0, 0);
        cdse_cipher_aad(&context, zeros, 5); cdse_cipher_final(&context, tag)""",
}


def with_the_optional_aead_functions():
    edit(DRIVER, "gcm_seal_detached", "cdse_driver_seal_detached")
    edit(DRIVER, "gcm_", "cdse_driver_aead_")


@pytest.mark.parametrize("function", SEALS_BY)
def test_a_program_needs_an_optional_aead_function(cli, encrypting, function):
    Path("main.c").write_text(SEALS.replace("CALLS", SEALS_BY[function]))
    tag = AES.new(bytes(16), AES.MODE_GCM, nonce=bytes(12)).update(bytes(5)).hexdigest()
    workload = f"{{program: {{sources: [main.c], expected: {tag}}}}}"
    arguments = cli, encrypting, "{coupling: mmio, core: {name: classic}}", workload
    assert f"the driver does not define cdse_driver_{function}" in own_point(*arguments)["error"]
    with_the_optional_aead_functions()
    assert own_point(*arguments)["status"] == "ok"


@pytest.mark.full
def test_verify_tries_a_drivers_aead_in_parts(cli, encrypting):
    with_the_optional_aead_functions()
    said = passes(cli("verify", "aes-128-gcm", "--config=c.yaml", "--only=system"))
    assert "in parts" not in said
    edit(DRIVER, "if (!context->text_bytes) end_block", "end_block")
    assert (
        "in parts: short parts"
        in cli("verify", "aes-128-gcm", "--config=c.yaml", "--only=system").out
    )
