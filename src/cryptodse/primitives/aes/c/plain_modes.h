/* ECB, CBC and CTR (SP 800-38A). */
#pragma once
#include "keys.h"

INLINE int ecb(block_function *run, const schedule *with, const uint8_t *in, size_t bytes,
               uint8_t *out)
{
    for (const uint8_t *end = in + bytes / BATCH * BATCH; in != end; in += BATCH, out += BATCH)
        run(with, in, out);
    if (LANES > 1 && bytes % BATCH) {
        batch last = {0};
        __builtin_memcpy(&last, in, 16);
        run(with, &last, &last);
        __builtin_memcpy(out, &last, 16);
    }
    return CDSE_OK;
}

static int ecb_encrypt(cdse_key *key, const uint8_t *iv, const uint8_t *in,
                       size_t bytes, uint8_t *out)
{
    return ecb(encrypt, &keys_of(key)->forward, in, bytes, out);
}

static int ecb_decrypt(cdse_key *key, const uint8_t *iv, const uint8_t *in,
                       size_t bytes, uint8_t *out)
{
    return ecb(decrypt, inverse_of(key), in, bytes, out);
}

static int cbc_encrypt(cdse_key *key, const uint8_t *iv, const uint8_t *in, size_t bytes,
                       uint8_t *out)
{
    batch chain = {0};
    __builtin_memcpy(&chain, iv, 16);
    for (const uint8_t *end = in + bytes; in != end; in += 16, out += 16) {
        xor_block(&chain, &chain, in);
        encrypt(&keys_of(key)->forward, &chain, &chain);
        __builtin_memcpy(out, &chain, 16);
    }
    return CDSE_OK;
}

static int cbc_decrypt(cdse_key *key, const uint8_t *iv, const uint8_t *in, size_t bytes,
                       uint8_t *out)
{
    const schedule *inverse = inverse_of(key);
    uint32_t chain[4];
    __builtin_memcpy(chain, iv, 16);
    while (bytes) {
        batch plain;
        ecb(decrypt, inverse, in, LANES > 1 ? smaller(bytes, BATCH) : 16, (uint8_t *)&plain);
        for (int lane = 0; lane < LANES && bytes; lane++, bytes -= 16, in += 16, out += 16) {
            uint32_t next[4];
            __builtin_memcpy(next, in, 16);
            xor_block(out, &plain.word[4 * lane], chain);
            __builtin_memcpy(chain, next, 16);
        }
    }
    return CDSE_OK;
}

/* The key stream from `skip` blocks past `first`. Only with `carries` does the count go beyond
 * its low word, which in one call it can do at most once. */
INLINE void counter_mode(cdse_key *key, const void *first, uint32_t skip, int carries,
                         const uint8_t *in, size_t bytes, uint8_t *out)
{
    uint32_t upper[3], change[3], carry = carries, start = load_big((const uint8_t *)first + 12);
    UNROLLED for (int n = 2; n >= 0; n--) {
        upper[n] = load32((const uint8_t *)first + 4 * n);
        uint32_t raised = swap_bytes(upper[n]) + carry;
        carry &= raised == 0;
        change[n] = carries ? upper[n] ^ swap_bytes(raised) : 0;
    }
    for (uint32_t count = start + skip; bytes; bytes -= BATCH, in += BATCH, out += BATCH) {
        batch stream;
        UNROLLED for (int lane = 0; lane < LANES; lane++, count++) {
            uint32_t wrapped = -(count < start);
            __asm__("" : "+r"(wrapped)); /* or it becomes a branch */
            UNROLLED for (int n = 0; n < 3; n++)
                stream.word[4 * lane + n] = upper[n] ^ (change[n] & wrapped);
            stream.word[4 * lane + 3] = swap_bytes(count);
        }
        encrypt(&keys_of(key)->forward, &stream, &stream);
        if (bytes < BATCH)
            return xor_bytes(out, in, &stream, bytes);
        UNROLLED for (int n = 0; n < BATCH; n += 16)
            xor_block(out + n, in + n, &stream.word[n / 4]);
    }
}

static int ctr_encrypt(cdse_key *key, const uint8_t *iv, const uint8_t *in, size_t bytes,
                       uint8_t *out)
{
    counter_mode(key, iv, 0, 1, in, bytes, out);
    return CDSE_OK;
}

#define ctr_decrypt ctr_encrypt
