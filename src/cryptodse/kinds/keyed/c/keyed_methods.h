/* What an implementation of a keyed algorithm gives keyed.c, which has checked the lengths. */
#pragma once
#include "cryptodse.h"
#include "try.h"

typedef int cipher_method(cdse_key *, const uint8_t *iv, const uint8_t *in, size_t bytes,
                          uint8_t *out);
typedef int aead_method(cdse_key *, const uint8_t *iv, size_t iv_bytes, const uint8_t *aad,
                        size_t aad_bytes, const uint8_t *in, size_t bytes, uint8_t *out);

struct cdse_keyed_algorithm {
    int (*load)(cdse_key *, const uint8_t *secret, size_t bytes);
    /* Optional: erase what lives outside the handle. An implementation with `wipe` also exports
     * FAMILY(forget_key), which keyed.c describes. */
    int (*wipe)(const cdse_key *);
    /* Those that do not apply are NULL. */
    cipher_method *encrypt, *decrypt;
    aead_method *seal, *open;
    int (*mac)(cdse_key *, const uint8_t *in, size_t bytes, uint8_t *tag);

    uintptr_t variant;  /* for the implementation's own use */
    uint32_t tag_sizes; /* bit n: a tag of n bytes is allowed */
    uint32_t min_iv_bytes, max_iv_bytes;
    uint8_t key_bytes; /* 0: any */
    uint8_t min_bytes, multiple_bytes;
    /* CCM's nonce leaves only so many bytes for the length. A cipher has it if its IV begins with a
     * short counter, as ChaCha20's does: 32 bits, little-endian, that count blocks of 64 bytes. */
    uint8_t iv_limits_length;
};

/* What a short counter has key stream for, or UINT32_MAX if that is less. */
static inline uint32_t bytes_left_in_counter(const uint8_t iv[4])
{
    uint32_t later_blocks = ~(iv[0] | iv[1] << 8 | iv[2] << 16 | (uint32_t)iv[3] << 24);
    return later_blocks < UINT32_MAX / 64 ? 64 * (later_blocks + 1) : UINT32_MAX;
}

/* Defines `name` as `method` with a longest message. The check is here, and not in keyed.c, so that
 * a cipher without such a limit spends nothing on it. */
#define LIMITED_CIPHER(name, method, max_bytes)                                                    \
    static int name(cdse_key *key, const uint8_t *iv, const uint8_t *in, size_t bytes,             \
                    uint8_t *out)                                                                  \
    {                                                                                              \
        return bytes > (max_bytes) ? CDSE_ERROR_LENGTH : method(key, iv, in, bytes, out);          \
    }

static inline int allows(const cdse_keyed_algorithm *algorithm, size_t bytes)
{
    return bytes <= CDSE_MAX_BYTES && bytes >= algorithm->min_bytes &&
           !(bytes & (algorithm->multiple_bytes - 1));
}

static inline int allows_aead(const cdse_keyed_algorithm *algorithm, size_t iv_bytes,
                              size_t aad_bytes, size_t bytes)
{
    if (iv_bytes < algorithm->min_iv_bytes || iv_bytes > algorithm->max_iv_bytes)
        return 0;
    if (algorithm->iv_limits_length && iv_bytes > 11 && bytes >> 8 * (15 - iv_bytes))
        return 0;
    return (aad_bytes | bytes) <= CDSE_MAX_BYTES;
}
