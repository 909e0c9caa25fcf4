/* The FIPS 202 calls that PQClean-style code makes, on our API. They return no error, so one
 * traps. A context must stay in place until it is released or finalised. */
#pragma once
#include "cdse_glue.h"
#include "cdse_keccak.h"

#define SHAKE128_RATE 168
#define SHAKE256_RATE 136
#define SHA3_256_RATE 136
#define SHA3_384_RATE 104
#define SHA3_512_RATE 72

#define FIPS202_CONTEXT(prefix, type)                                                              \
    typedef struct {                                                                               \
        cdse_hash_context state;                                                                   \
    } type;                                                                                        \
    CDSE_GLUE prefix##_ctx_clone(type *copy, const type *original)                                 \
    {                                                                                              \
        CDSE_MUST(cdse_hash_clone(&copy->state, &original->state));                                \
    }                                                                                              \
    CDSE_GLUE prefix##_ctx_release(type *context) { cdse_hash_release(&context->state); }

#define FIPS202_INCREMENTAL(name)                                                                  \
    FIPS202_CONTEXT(name##_inc, name##incctx)                                                      \
    CDSE_GLUE name##_inc_init(name##incctx *context)                                               \
    {                                                                                              \
        cdse_hash_init(&context->state, &cdse_##name);                                             \
    }                                                                                              \
    CDSE_GLUE name##_inc_absorb(name##incctx *context, const uint8_t *in, size_t bytes)            \
    {                                                                                              \
        CDSE_MUST(cdse_hash_update(&context->state, in, bytes));                                   \
    }

#define FIPS202_SHA3(name, digest_bytes)                                                           \
    FIPS202_INCREMENTAL(name)                                                                      \
    CDSE_GLUE name##_inc_finalize(uint8_t *out, name##incctx *context)                             \
    {                                                                                              \
        CDSE_MUST(cdse_hash_final(&context->state, out, digest_bytes));                            \
    }                                                                                              \
    CDSE_GLUE name(uint8_t *out, const uint8_t *in, size_t bytes)                                  \
    {                                                                                              \
        CDSE_MUST(cdse_hash(&cdse_##name, in, bytes, out, digest_bytes));                          \
    }

/* The first squeeze pads, so finalising has nothing to do. */
#define FIPS202_SHAKE(name, rate)                                                                  \
    FIPS202_INCREMENTAL(name)                                                                      \
    FIPS202_CONTEXT(name, name##ctx)                                                               \
    CDSE_GLUE name##_inc_finalize(name##incctx *context) { (void)context; }                        \
    CDSE_GLUE name##_inc_squeeze(uint8_t *out, size_t bytes, name##incctx *context)                \
    {                                                                                              \
        CDSE_MUST(cdse_hash_squeeze(&context->state, out, bytes));                                 \
    }                                                                                              \
    CDSE_GLUE name##_absorb(name##ctx *context, const uint8_t *in, size_t bytes)                   \
    {                                                                                              \
        cdse_hash_init(&context->state, &cdse_##name);                                             \
        CDSE_MUST(cdse_hash_update(&context->state, in, bytes));                                   \
    }                                                                                              \
    CDSE_GLUE name##_squeezeblocks(uint8_t *out, size_t blocks, name##ctx *context)                \
    {                                                                                              \
        CDSE_MUST(cdse_hash_squeeze(&context->state, out, blocks * rate));                         \
    }                                                                                              \
    CDSE_GLUE name(uint8_t *out, size_t out_bytes, const uint8_t *in, size_t in_bytes)             \
    {                                                                                              \
        CDSE_MUST(cdse_hash(&cdse_##name, in, in_bytes, out, out_bytes));                          \
    }

FIPS202_SHA3(sha3_256, 32)
FIPS202_SHA3(sha3_384, 48)
FIPS202_SHA3(sha3_512, 64)
FIPS202_SHAKE(shake128, SHAKE128_RATE)
FIPS202_SHAKE(shake256, SHAKE256_RATE)
