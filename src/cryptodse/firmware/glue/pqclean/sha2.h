/* The SHA-2 calls that PQClean's code makes, on our API. They return no error, so one traps.
 * A context must stay in place until it is released or finalised. */
#pragma once
#include "cdse_glue.h"
#include "cdse_sha2.h"

#define SHA2_CALLS(name, algorithm, block_bytes, digest_bytes)                                     \
    typedef struct {                                                                               \
        cdse_hash_context state;                                                                   \
    } name##ctx;                                                                                   \
    CDSE_GLUE name##_inc_init(name##ctx *context)                                                  \
    {                                                                                              \
        CDSE_MUST(cdse_hash_init(&context->state, &algorithm));                                    \
    }                                                                                              \
    CDSE_GLUE name##_inc_ctx_clone(name##ctx *copy, const name##ctx *original)                     \
    {                                                                                              \
        CDSE_MUST(cdse_hash_clone(&copy->state, &original->state));                                \
    }                                                                                              \
    CDSE_GLUE name##_inc_blocks(name##ctx *context, const uint8_t *in, size_t blocks)              \
    {                                                                                              \
        CDSE_MUST(cdse_hash_update(&context->state, in, blocks * block_bytes));                    \
    }                                                                                              \
    CDSE_GLUE name##_inc_finalize(uint8_t *out, name##ctx *context, const uint8_t *in,             \
                                  size_t bytes)                                                    \
    {                                                                                              \
        CDSE_MUST(cdse_hash_update(&context->state, in, bytes));                                   \
        CDSE_MUST(cdse_hash_final(&context->state, out, digest_bytes));                            \
    }                                                                                              \
    CDSE_GLUE name##_inc_ctx_release(name##ctx *context) { cdse_hash_release(&context->state); }   \
    CDSE_GLUE name(uint8_t *out, const uint8_t *in, size_t bytes)                                  \
    {                                                                                              \
        CDSE_MUST(cdse_hash(&algorithm, in, bytes, out, digest_bytes));                            \
    }

SHA2_CALLS(sha224, cdse_sha_224, 64, 28)
SHA2_CALLS(sha256, cdse_sha_256, 64, 32)
SHA2_CALLS(sha384, cdse_sha_384, 128, 48)
SHA2_CALLS(sha512, cdse_sha_512, 128, 64)
