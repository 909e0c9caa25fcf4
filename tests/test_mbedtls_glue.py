"""The glue for Mbed TLS, under small stand-ins of our own for that library's headers."""

import hashlib
from pathlib import Path

import pytest
from Crypto.Cipher import AES

from cryptodse.primitives.aes.reference import cipher
from tests.processes import points_in
from tests.test_c import write

DATA = bytes(range(256))
KEY, IV, AAD, TEXT = DATA[1:17], DATA[20:32], DATA[40:53], DATA[:150]

SHA = """\
#include "shaBITS_alt.h"
#define MBEDTLS_ERR_SHABITS_BAD_INPUT_DATA -3
typedef mbedtls_shaBITS_context shaBITS;
void mbedtls_shaBITS_init(shaBITS *), mbedtls_shaBITS_free(shaBITS *);
void mbedtls_shaBITS_clone(shaBITS *, const shaBITS *);
int mbedtls_shaBITS_starts(shaBITS *, int), mbedtls_shaBITS_finish(shaBITS *, uint8_t *);
int mbedtls_shaBITS_update(shaBITS *, const uint8_t *, size_t);
"""
HEADERS = {
    "mbedtls/build_info.h": "#define MBEDTLS_VERSION_MAJOR 3",
    "mbedtls/error.h": """\
enum { MBEDTLS_ERR_PLATFORM_HW_ACCEL_FAILED = -1, MBEDTLS_ERR_PLATFORM_FEATURE_UNSUPPORTED = -2 };
""",
    **{f"mbedtls/sha{bits}.h": SHA.replace("BITS", bits) for bits in ("256", "512")},
    "mbedtls/gcm.h": """\
#include "gcm_alt.h"
enum { MBEDTLS_GCM_DECRYPT, MBEDTLS_GCM_ENCRYPT };
enum { MBEDTLS_ERR_GCM_AUTH_FAILED = -9, MBEDTLS_ERR_GCM_BAD_INPUT, MBEDTLS_ERR_GCM_BUFFER_TOO_SMALL };
typedef enum { MBEDTLS_CIPHER_ID_AES = 2 } mbedtls_cipher_id_t;
#define GCM mbedtls_gcm_context *
#define IN const uint8_t *
void mbedtls_gcm_init(GCM), mbedtls_gcm_free(GCM);
int mbedtls_gcm_setkey(GCM, mbedtls_cipher_id_t, IN, unsigned);
int mbedtls_gcm_starts(GCM, int, IN, size_t), mbedtls_gcm_update_ad(GCM, IN, size_t);
int mbedtls_gcm_update(GCM, IN, size_t, uint8_t *, size_t, size_t *);
int mbedtls_gcm_finish(GCM, uint8_t *, size_t, size_t *, uint8_t *, size_t);
int mbedtls_gcm_crypt_and_tag(GCM, int, size_t, IN, size_t, IN, size_t, IN, uint8_t *, size_t, uint8_t *);
int mbedtls_gcm_auth_decrypt(GCM, size_t, IN, size_t, IN, size_t, IN, size_t, IN, uint8_t *);
""",
    "mbedtls/aes.h": """\
#include "aes_alt.h"
enum { MBEDTLS_AES_DECRYPT, MBEDTLS_AES_ENCRYPT };
enum { MBEDTLS_ERR_AES_INVALID_KEY_LENGTH = -6, MBEDTLS_ERR_AES_INVALID_INPUT_LENGTH, MBEDTLS_ERR_AES_BAD_INPUT_DATA };
#define AES mbedtls_aes_context *
#define XTS mbedtls_aes_xts_context *
#define IN const uint8_t *
void mbedtls_aes_init(AES), mbedtls_aes_free(AES), mbedtls_aes_xts_init(XTS), mbedtls_aes_xts_free(XTS);
int mbedtls_aes_setkey_enc(AES, IN, unsigned), mbedtls_aes_setkey_dec(AES, IN, unsigned);
int mbedtls_aes_xts_setkey_enc(XTS, IN, unsigned), mbedtls_aes_crypt_ecb(AES, int, IN, uint8_t *);
int mbedtls_aes_crypt_cbc(AES, int, size_t, uint8_t *, IN, uint8_t *);
int mbedtls_aes_crypt_cfb8(AES, int, size_t, uint8_t *, IN, uint8_t *);
int mbedtls_aes_crypt_cfb128(AES, int, size_t, size_t *, uint8_t *, IN, uint8_t *);
int mbedtls_aes_crypt_ofb(AES, size_t, size_t *, uint8_t *, IN, uint8_t *);
int mbedtls_aes_crypt_ctr(AES, size_t, size_t *, uint8_t *, uint8_t *, IN, uint8_t *);
int mbedtls_aes_crypt_xts(XTS, int, size_t, IN, IN, uint8_t *);
""",
}
PROGRAM = """\
#include <assert.h>
#include <string.h>
#include "cdse_program.h"
#include "mbedtls/aes.h"
#include "mbedtls/gcm.h"
#include "mbedtls/sha256.h"
#include "mbedtls/sha512.h"
#define OK(call) assert((call) == 0)
static uint8_t data[256], out[160], back[160], tag[16], iv[16], stream[16];
static const uint8_t *key = data + 1, *nonce = data + 20, *aad = data + 40;
static size_t count;
__attribute__((constructor)) static void fill(void) { for (int n = 0; n < 256; n++) data[n] = n; }
static void restart(void) { memcpy(iv, data + 240, 16), count = 0; }
"""
HASHES = """
int main(void) {
    mbedtls_sha256_context first, copy;
    mbedtls_sha256_init(&first), mbedtls_sha256_init(&copy);
    OK(mbedtls_sha256_starts(&first, 0)), OK(mbedtls_sha256_update(&first, data, 70));
    mbedtls_sha256_clone(&copy, &first);
    OK(mbedtls_sha256_starts(&first, 1)), OK(mbedtls_sha256_update(&copy, data + 70, 80));
    OK(mbedtls_sha256_finish(&copy, out)), OK(mbedtls_sha256_finish(&first, out + 32));
    assert(mbedtls_sha256_starts(&first, 2) == MBEDTLS_ERR_SHA256_BAD_INPUT_DATA);
    mbedtls_sha256_free(&first), mbedtls_sha256_free(&copy), mbedtls_sha256_free(NULL);
    mbedtls_sha512_context wide;
    mbedtls_sha512_init(&wide), OK(mbedtls_sha512_starts(&wide, 1));
    OK(mbedtls_sha512_update(&wide, data, 150)), OK(mbedtls_sha512_finish(&wide, out + 60));
    mbedtls_sha512_free(&wide);
    cdse_output(out, 108);
}"""
GCM = """
int main(void) {
    mbedtls_gcm_context g;
    mbedtls_gcm_init(&g), OK(mbedtls_gcm_setkey(&g, MBEDTLS_CIPHER_ID_AES, key, 128));
    for (int size = 16; size > 4; size -= 11) {
        memset(tag, 0, 16);
        OK(mbedtls_gcm_crypt_and_tag(&g, MBEDTLS_GCM_ENCRYPT, 150, nonce, 12, aad, 13, data, out, size, tag));
        cdse_output(out, 150), cdse_output(tag, 16);
        OK(mbedtls_gcm_auth_decrypt(&g, 150, nonce, 12, aad, 13, tag, size, out, back));
        cdse_output(back, 150);
        tag[size - 1] ^= 1;
        assert(mbedtls_gcm_auth_decrypt(&g, 150, nonce, 12, aad, 13, tag, size, out, back) == MBEDTLS_ERR_GCM_AUTH_FAILED);
        cdse_output(back, 150);
    }
    OK(mbedtls_gcm_starts(&g, MBEDTLS_GCM_DECRYPT, nonce, 12)), OK(mbedtls_gcm_update_ad(&g, aad, 6));
    OK(mbedtls_gcm_update(&g, NULL, 0, NULL, 0, &count)), OK(mbedtls_gcm_update_ad(&g, aad + 6, 7));
    assert(mbedtls_gcm_update(&g, out, 21, out, 20, &count) == MBEDTLS_ERR_GCM_BUFFER_TOO_SMALL);
    OK(mbedtls_gcm_update(&g, out, 21, out, 160, &count));
    OK(mbedtls_gcm_update(&g, out + count, 129, out + count, 139, &count));
    OK(mbedtls_gcm_finish(&g, NULL, 0, &count, tag, 16)), OK(count);
    cdse_output(out, 150), cdse_output(tag, 16);
    assert(mbedtls_gcm_starts(&g, MBEDTLS_GCM_ENCRYPT, nonce, 0) == MBEDTLS_ERR_GCM_BAD_INPUT);
    mbedtls_gcm_free(&g);
}"""
MODES = """
int main(void) {
    mbedtls_aes_context a;
    mbedtls_aes_init(&a), OK(mbedtls_aes_setkey_enc(&a, key, 128));
    OK(mbedtls_aes_crypt_ecb(&a, MBEDTLS_AES_ENCRYPT, data, out)), cdse_output(out, 16);
    restart();
    for (int at = 0; at < 57; at += 19) OK(mbedtls_aes_crypt_ctr(&a, 19, &count, iv, stream, data + at, out + at));
    cdse_output(out, 57), restart();
    for (int at = 0; at < 38; at += 19) OK(mbedtls_aes_crypt_ofb(&a, 19, &count, iv, data + at, out + at));
    cdse_output(out, 38);
    for (int mode = 0; mode < 2; mode++) {
        restart(), OK(mbedtls_aes_crypt_cfb128(&a, mode, 20, &count, iv, data, out)), cdse_output(out, 20);
        restart(), OK(mbedtls_aes_crypt_cfb8(&a, mode, 3, iv, data, out)), cdse_output(out, 3);
    }
    for (int mode = 0; mode < 2; mode++) {
        OK((mode ? mbedtls_aes_setkey_enc : mbedtls_aes_setkey_dec)(&a, key + mode, 256));
        restart(), memcpy(out, data, 64);
        for (int at = 0; at < 64; at += 32) OK(mbedtls_aes_crypt_cbc(&a, mode, 32, iv, out + at, out + at));
        cdse_output(out, 64);
    }
    mbedtls_aes_free(&a);
    mbedtls_aes_xts_context x;
    mbedtls_aes_xts_init(&x), OK(mbedtls_aes_xts_setkey_enc(&x, key, 256));
    OK(mbedtls_aes_crypt_xts(&x, MBEDTLS_AES_ENCRYPT, 21, data + 240, data, out)), cdse_output(out, 21);
    mbedtls_aes_xts_free(&x);
}"""


def hashes():
    parts = (hashlib.sha256(TEXT), hashlib.sha224(), hashlib.sha384(TEXT))
    return b"".join(each.digest() for each in parts)


def gcm():
    sealed, tag = AES.new(KEY, AES.MODE_GCM, nonce=IV).update(AAD).encrypt_and_digest(TEXT)
    rounds = (sealed + tag[:size].ljust(16, b"\0") + TEXT + bytes(150) for size in (16, 5))
    return b"".join(rounds) + TEXT + tag


def modes():
    iv = DATA[240:]
    right = AES.new(KEY, AES.MODE_ECB).encrypt(DATA[:16])
    right += AES.new(KEY, AES.MODE_CTR, nonce=b"", initial_value=iv).encrypt(DATA[:57])
    right += AES.new(KEY, AES.MODE_OFB, iv).encrypt(DATA[:38])
    for direction in ("decrypt", "encrypt"):
        for bits, size in ((128, 20), (8, 3)):
            feedback = AES.new(KEY, AES.MODE_CFB, iv, segment_size=bits)
            right += getattr(feedback, direction)(DATA[:size])
    right += AES.new(DATA[1:33], AES.MODE_CBC, iv).decrypt(DATA[:64])
    right += AES.new(DATA[2:34], AES.MODE_CBC, iv).encrypt(DATA[:64])
    return right + cipher("xts", DATA[1:33], iv, DATA[:21], decrypt=False)


CASES = {
    "hashes": (HASHES, "sha-224, sha-256, sha-384", hashes),
    "gcm": (GCM, "aes-128-gcm", gcm),
    "modes": (MODES, "aes-128-ecb, aes-128-ctr, aes-256-cbc, aes-128-xts", modes),
}


def sweep(cli, main, algorithms, coupling="software", expected=b"?"):
    write(HEADERS | {"main.c": PROGRAM + main})
    keys = f"sources: main.c, includes: ., glue: mbedtls, expected: '{expected.hex()}'"
    if algorithms:
        keys += f", algorithms: [{algorithms}]"
    rest = f"designs: [{{coupling: {coupling}}}]\nsynthesis: {{target: none}}"
    Path("c.yaml").write_text(f"workload: {{program: {{{keys}}}}}\n{rest}")
    return cli("sweep", "c.yaml", "--out=r")


@pytest.mark.parametrize(
    ("case", "coupling"), [("hashes", "software"), ("gcm", "dma"), ("modes", "software")]
)
def test_each_hook_gives_the_references_output(cli, cache, case, coupling):
    main, algorithms, reference = CASES[case]
    finished = sweep(cli, main, algorithms, coupling, reference())
    assert finished.status == 0, finished.out + finished.err


def test_an_algorithm_that_is_not_listed_is_named(cli, cache):
    assert sweep(cli, HASHES, "sha-256, sha-384").status == 1
    (point,) = points_in("r")
    assert "uses sha-224 through its glue: add it to workload.program.algorithms" in point["error"]


def test_the_glue_needs_algorithms(cli):
    refused = sweep(cli, HASHES, "")
    assert refused.status == 2
    assert "c.yaml:1: workload.program.glue: mbedtls takes over only" in refused.err
