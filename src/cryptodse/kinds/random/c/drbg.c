/* CTR_DRBG (SP 800-90A, 10.2) on the keyed API. It needs only CTR: a block's encryption is the key
 * stream that begins at that block. */
#include "erase.h"
#include "keyed_methods.h"
#include "words.h"

/* A design's AES may lack it. */
extern const cdse_keyed_algorithm cdse_aes_256_ctr __attribute__((weak));

enum { BLOCK = 16, KEY = 32, SEED = KEY + BLOCK };

typedef struct {
    const uint8_t *bytes;
    size_t size;
} piece;

typedef struct {
    _Alignas(4) uint8_t bytes[SEED];
} seed_material;

static const uint32_t zeros[SEED / 4];

static int encrypt_block(cdse_key *key, uint8_t block[BLOCK])
{
    uint32_t copy[BLOCK / 4];
    __builtin_memcpy(copy, block, BLOCK);
    int status = cdse_encrypt(key, copy, zeros, BLOCK, block);
    erase(copy, sizeof copy);
    return status;
}

/* BCC (10.3.3) over the pieces, and zeros to the end of the block. */
static int chain(cdse_key *key, const piece *pieces, size_t count, uint8_t sum[BLOCK])
{
    size_t filled = 0;
    __builtin_memset(sum, 0, BLOCK);
    for (const piece *each = pieces; each != pieces + count; each++) {
        for (size_t n = 0; n < each->size; n++) {
            sum[filled++] ^= each->bytes[n];
            if (filled == BLOCK) {
                TRY(encrypt_block(key, sum));
                filled = 0;
            }
        }
    }
    return filled ? encrypt_block(key, sum) : CDSE_OK;
}

/* Block_Cipher_df (10.3.2) of two inputs joined, with a key handle to work in. */
static int derive_with(cdse_key *key, const cdse_keyed_algorithm *cipher, piece first, piece second,
                       uint8_t *out)
{
    uint32_t header[6] = {[4] = swap_bytes(first.size + second.size), [5] = swap_bytes(SEED)};
    piece all[] = {{(uint8_t *)header, sizeof header}, first, second, {(const uint8_t *)"\x80", 1}};
    for (int n = 0; n < KEY; n++)
        out[n] = n;
    TRY(cdse_key_load(key, cipher, out, KEY, 0));
    for (int n = 0; n < SEED / BLOCK; n++) {
        header[0] = swap_bytes(n);
        TRY(chain(key, all, 4, out + BLOCK * n));
    }
    TRY(cdse_key_load(key, cipher, out, KEY, 0));
    for (int n = 0; n < SEED / BLOCK; n++) {
        __builtin_memcpy(out + BLOCK * n, out + (n ? BLOCK * (n - 1) : KEY), BLOCK);
        TRY(encrypt_block(key, out + BLOCK * n));
    }
    return CDSE_OK;
}

static int derive(const cdse_keyed_algorithm *cipher, piece first, piece second, seed_material *out)
{
    cdse_key key;
    key.algorithm = NULL;
    int status = derive_with(&key, cipher, first, second, out->bytes);
    int wiped = cdse_key_wipe(&key);
    return status ? status : wiped;
}

/* `counter` is V, big-endian. The carry goes through every word, so that the time tells nothing. */
static void advance(uint32_t counter[4], uint32_t blocks)
{
    uint64_t carry = blocks;
    for (int n = 3; n >= 0; n--) {
        carry += swap_bytes(counter[n]);
        counter[n] = swap_bytes(carry);
        carry >>= 32;
    }
}

/* CTR_DRBG_Update (10.2.1.2). */
static int update(cdse_drbg *drbg, const void *provided)
{
    seed_material next;
    advance(drbg->counter, 1);
    int status = cdse_encrypt(&drbg->key, drbg->counter, provided, SEED, next.bytes);
    if (!status)
        status = cdse_key_load(&drbg->key, drbg->key.algorithm, next.bytes, KEY, 0);
    __builtin_memcpy(drbg->counter, next.bytes + KEY, BLOCK);
    erase(&next, sizeof next);
    return status;
}

int cdse_drbg_wipe(cdse_drbg *drbg)
{
    drbg->requests = 0;
    erase(drbg->counter, sizeof drbg->counter);
    return cdse_key_wipe(&drbg->key);
}

static int wiped_if_failed(cdse_drbg *drbg, int status)
{
    if (status)
        (void)cdse_drbg_wipe(drbg);
    return status;
}

static int mix_in(cdse_drbg *drbg, piece first, piece second)
{
    seed_material derived;
    int status = derive(drbg->key.algorithm, first, second, &derived);
    if (!status)
        status = update(drbg, derived.bytes);
    erase(&derived, sizeof derived);
    drbg->requests = 1;
    return wiped_if_failed(drbg, status);
}

static inline int too_long(size_t one, size_t other)
{
    return one > CDSE_DRBG_MAX_BYTES || other > CDSE_DRBG_MAX_BYTES;
}

int cdse_drbg_instantiate(cdse_drbg *drbg, const cdse_keyed_algorithm *algorithm, const void *seed,
                          size_t seed_bytes, const void *personal, size_t personal_bytes)
{
    if (seed_bytes < SEED || too_long(seed_bytes, personal_bytes))
        return CDSE_ERROR_LENGTH;
    if (!algorithm || algorithm != &cdse_aes_256_ctr)
        return CDSE_ERROR_STATE;
    erase(drbg->counter, sizeof drbg->counter);
    TRY(wiped_if_failed(drbg, cdse_key_load(&drbg->key, algorithm, zeros, KEY, 0)));
    return mix_in(drbg, (piece){seed, seed_bytes}, (piece){personal, personal_bytes});
}

int cdse_drbg_reseed(cdse_drbg *drbg, const void *entropy, size_t entropy_bytes,
                     const void *additional, size_t additional_bytes)
{
    if (!drbg->requests)
        return CDSE_ERROR_STATE;
    if (entropy_bytes < KEY || too_long(entropy_bytes, additional_bytes))
        return CDSE_ERROR_LENGTH;
    return mix_in(drbg, (piece){entropy, entropy_bytes}, (piece){additional, additional_bytes});
}

/* `provided` is zeros without additional input. */
static int generate(cdse_drbg *drbg, void *out, size_t bytes, piece additional,
                    seed_material *provided)
{
    if (additional.size) {
        TRY(derive(drbg->key.algorithm, additional, (piece){NULL, 0}, provided));
        TRY(update(drbg, provided->bytes));
    }
    if (bytes) {
        __builtin_memset(out, 0, bytes);
        advance(drbg->counter, 1);
        TRY(cdse_encrypt(&drbg->key, drbg->counter, out, bytes, out));
        advance(drbg->counter, (bytes - 1) / BLOCK);
    }
    drbg->requests++;
    return update(drbg, provided->bytes);
}

int cdse_drbg_generate(cdse_drbg *drbg, void *out, size_t bytes, const void *additional,
                       size_t additional_bytes)
{
    if (!drbg->requests || drbg->requests == UINT32_MAX)
        return CDSE_ERROR_STATE;
    if (too_long(bytes, additional_bytes))
        return CDSE_ERROR_LENGTH;
    seed_material provided = {{0}};
    int status = generate(drbg, out, bytes, (piece){additional, additional_bytes}, &provided);
    erase(&provided, sizeof provided);
    if (status)
        erase(out, bytes);
    return wiped_if_failed(drbg, status);
}
