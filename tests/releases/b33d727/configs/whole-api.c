/* Declares and uses the whole C API as the release had it. A changed prototype does not compile. */
#include "cdse_aes.h"
#include "cdse_keccak.h"
#include "cdse_program.h"
#include "cdse_sha2.h"

uint32_t cdse_seed(void);
void cdse_random(void *, size_t);
void cdse_output(const void *, size_t);
void cdse_region_begin(const char *);
void cdse_region_end(void);
int cdse_hash(const cdse_hash_algorithm *, const void *, size_t, void *, size_t);
int cdse_hash_init(cdse_hash_context *, const cdse_hash_algorithm *);
int cdse_hash_update(cdse_hash_context *, const void *, size_t);
int cdse_hash_squeeze(cdse_hash_context *, void *, size_t);
int cdse_hash_final(cdse_hash_context *, void *, size_t);
int cdse_hash_clone(cdse_hash_context *, const cdse_hash_context *);
int cdse_hash_release(cdse_hash_context *);
int cdse_key_load(cdse_key *, const cdse_keyed_algorithm *, const void *, size_t, size_t);
int cdse_key_wipe(cdse_key *);
int cdse_encrypt(cdse_key *, const void *, const void *, size_t, void *);
int cdse_decrypt(cdse_key *, const void *, const void *, size_t, void *);
int cdse_seal(cdse_key *, const void *, size_t, const void *, size_t, const void *, size_t, void *);
int cdse_open(cdse_key *, const void *, size_t, const void *, size_t, const void *, size_t, void *);
int cdse_mac(cdse_key *, const void *, size_t, void *);
int cdse_keccak_f1600(void *);

_Static_assert(CDSE_OK == 0 && CDSE_ERROR_LENGTH == -1 && CDSE_ERROR_STATE == -2, "codes");
_Static_assert(CDSE_ERROR_ENGINE == -3 && CDSE_ERROR_TAG == -4 && CDSE_ERROR_REQUEST == -5, "codes");
_Static_assert(CDSE_MAX_BYTES >= 0x1ffffff, "the longest message");

static cdse_hash_context context, copy;
static cdse_key key;
static uint8_t text[200], out[64], back[32];

static void report(int status, const void *bytes, size_t size)
{
    int8_t code = status;
    cdse_output(&code, 1);
    cdse_output(bytes, size);
}

int main(void)
{
    cdse_random(text, sizeof text);
    text[0] ^= cdse_seed();
    cdse_region_begin("hashes");
    report(cdse_hash(&cdse_sha_256, text, 70, out, 32), out, 32);
    report(cdse_hash(&cdse_sha_256, text, 70, out, 31), out, 0);
    cdse_hash_init(&context, &cdse_shake128);
    cdse_hash_update(&context, text, 9);
    cdse_hash_clone(&copy, &context);
    report(cdse_hash_squeeze(&context, out, 5), out, 5);
    report(cdse_hash_update(&context, text, 1), out, 0);
    report(cdse_hash_release(&context), out, 0);
    report(cdse_hash_final(&copy, out, 20), out, 20);
    report(cdse_keccak_f1600(text), text, 16);
    cdse_region_end();

    cdse_key_load(&key, &cdse_aes_128_cbc, text, 16, 0);
    report(cdse_encrypt(&key, text + 16, text + 32, 32, out), out, 32);
    report(cdse_decrypt(&key, text + 16, out, 32, back), back, 32);
    cdse_key_load(&key, &cdse_aes_128_gcm, text, 16, 12);
    report(cdse_seal(&key, text, 12, text + 12, 5, text + 17, 20, out), out, 32);
    report(cdse_open(&key, text, 12, text + 12, 5, out, 20, back), back, 20);
    report(cdse_open(&key, text, 12, text + 12, 4, out, 20, back), back, 20);
    cdse_key_load(&key, &cdse_hmac_sha_256, text, 20, 0);
    report(cdse_mac(&key, text, 33, out), out, 32);
    report(cdse_key_wipe(&key), out, 0);
    report(cdse_mac(&key, text, 33, out), out, 0);
    return 0;
}
