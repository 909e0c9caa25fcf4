/* The AES calls that PQClean's code makes, on our API. They return no error, so one traps.
 * A key serves only the mode that it was expanded for. */
#pragma once
#include <stdlib.h>

#include "cdse_aes.h"
#include "cdse_glue.h"

#define AES128_KEYBYTES 16
#define AES192_KEYBYTES 24
#define AES256_KEYBYTES 32
#define AESCTR_NONCEBYTES 12
#define AES_BLOCKBYTES 16

/* The key stream from a nonce and a count of zero, which is what encrypting zeros gives. */
CDSE_GLUE cdse_glue_key_stream(cdse_key *key, const uint8_t *nonce, uint8_t *out, size_t bytes)
{
    uint8_t counter[AES_BLOCKBYTES] = {0};
    __builtin_memcpy(counter, nonce, AESCTR_NONCEBYTES);
    __builtin_memset(out, 0, bytes);
    CDSE_MUST(cdse_encrypt(key, counter, out, bytes, out));
}

#define AES_CALLS(bits)                                                                            \
    typedef struct {                                                                               \
        cdse_key key;                                                                              \
    } aes##bits##ctx;                                                                              \
    CDSE_GLUE aes##bits##_ecb_keyexp(aes##bits##ctx *context, const uint8_t *secret)               \
    {                                                                                              \
        CDSE_MUST(cdse_key_load(&context->key, &cdse_aes_##bits##_ecb, secret, bits / 8, 0));      \
    }                                                                                              \
    CDSE_GLUE aes##bits##_ctr_keyexp(aes##bits##ctx *context, const uint8_t *secret)               \
    {                                                                                              \
        CDSE_MUST(cdse_key_load(&context->key, &cdse_aes_##bits##_ctr, secret, bits / 8, 0));      \
    }                                                                                              \
    CDSE_GLUE aes##bits##_ecb(uint8_t *out, const uint8_t *in, size_t blocks,                      \
                              const aes##bits##ctx *context)                                       \
    {                                                                                              \
        CDSE_MUST(context->key.algorithm != &cdse_aes_##bits##_ecb);                               \
        CDSE_MUST(cdse_encrypt((cdse_key *)&context->key, NULL, in, blocks * 16, out));            \
    }                                                                                              \
    CDSE_GLUE aes##bits##_ctr(uint8_t *out, size_t bytes, const uint8_t *nonce,                    \
                              const aes##bits##ctx *context)                                       \
    {                                                                                              \
        CDSE_MUST(context->key.algorithm != &cdse_aes_##bits##_ctr);                               \
        cdse_glue_key_stream((cdse_key *)&context->key, nonce, out, bytes);                        \
    }                                                                                              \
    CDSE_GLUE aes##bits##_ctx_release(aes##bits##ctx *context)                                     \
    {                                                                                              \
        CDSE_MUST(cdse_key_wipe(&context->key));                                                   \
    }

AES_CALLS(128)
AES_CALLS(192)
AES_CALLS(256)
