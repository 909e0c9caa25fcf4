/* The key handle in software, and what every mode needs. The block file gives `schedule`,
 * `expand`, and `encrypt` and `decrypt` of LANES blocks at a time. */
#pragma once
#include "settings.h"

#include "keyed_methods.h"

#include BLOCK_FILE
#include GHASH_FILE

#define BATCH (16 * LANES)
#define EACH_WORD(n) UNROLLED for (int n = 0; n < 4; n++)

typedef struct {
    uint32_t word[4 * LANES];
} batch;

typedef void block_function(const schedule *, const void *, void *);

typedef struct {
    schedule forward;
#if HAS_INVERSE_SCHEDULE
    schedule inverse; /* made at the first decryption; until then it has no rounds */
#endif
    union {
        schedule tweak;
        ghash_key ghash;
        uint32_t subkeys[2][4];
    };
} __attribute__((may_alias)) keys;

_Static_assert(sizeof(keys) <= sizeof(((cdse_key *)0)->state), "key handle too small");

INLINE keys *keys_of(cdse_key *key) { return (keys *)key->state; }

static const schedule *inverse_of(cdse_key *key)
{
#if HAS_INVERSE_SCHEDULE
    if (!keys_of(key)->inverse.rounds)
        invert(&keys_of(key)->inverse, &keys_of(key)->forward);
    return &keys_of(key)->inverse;
#else
    return &keys_of(key)->forward;
#endif
}

static int load(cdse_key *key, const uint8_t *secret, size_t bytes)
{
    expand(&keys_of(key)->forward, secret, bytes);
#if HAS_INVERSE_SCHEDULE
    keys_of(key)->inverse.rounds = 0;
#endif
    return CDSE_OK;
}

#define ecb_load load
#define cbc_load load
#define ctr_load load
#define ccm_load load

/* Everything is loaded before anything is stored, so `out` may be either input. */
INLINE void xor_block(void *out, const void *a, const void *b)
{
    uint32_t sum[4];
    EACH_WORD(n) sum[n] = load32((const uint8_t *)a + 4 * n) ^ load32((const uint8_t *)b + 4 * n);
    EACH_WORD(n) store32((uint8_t *)out + 4 * n, sum[n]);
}

static void xor_bytes(uint8_t *out, const uint8_t *a, const void *b, size_t bytes)
{
    size_t n = 0;
    ROLLED for (; n + 4 <= bytes; n += 4)
        store32(out + n, load32(a + n) ^ load32((const uint8_t *)b + n));
    ROLLED for (; n < bytes; n++)
        out[n] = a[n] ^ ((const uint8_t *)b)[n];
}

/* Times x in GF(2^128), least significant word first. */
INLINE void double_block(uint32_t word[4])
{
    uint32_t over = (uint32_t)((int32_t)word[3] >> 31);
    __asm__("" : "+r"(over)); /* or it becomes a branch */
    UNROLLED for (int n = 3; n > 0; n--)
        word[n] = word[n] << 1 | word[n - 1] >> 31;
    word[0] = word[0] << 1 ^ (over & 0x87);
}
