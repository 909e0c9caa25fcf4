/* mlkem-native's FIPS 202 hook, both its single and its fourfold calls, on our API. They return no
 * error, so one traps. */
#pragma once
#include "cdse_glue.h"
#include "cdse_keccak.h"

#define SHAKE128_RATE 168
#define SHAKE256_RATE 136

CDSE_GLUE mlk_sha3_256(uint8_t *out, const uint8_t *in, size_t bytes)
{
    CDSE_MUST(cdse_hash(&cdse_sha3_256, in, bytes, out, 32));
}

CDSE_GLUE mlk_sha3_512(uint8_t *out, const uint8_t *in, size_t bytes)
{
    CDSE_MUST(cdse_hash(&cdse_sha3_512, in, bytes, out, 64));
}

CDSE_GLUE mlk_shake256(uint8_t *out, size_t out_bytes, const uint8_t *in, size_t in_bytes)
{
    CDSE_MUST(cdse_hash(&cdse_shake256, in, in_bytes, out, out_bytes));
}

CDSE_GLUE mlk_shake256x4(uint8_t *out0, uint8_t *out1, uint8_t *out2, uint8_t *out3,
                         size_t out_bytes, const uint8_t *in0, const uint8_t *in1,
                         const uint8_t *in2, const uint8_t *in3, size_t in_bytes)
{
    mlk_shake256(out0, out_bytes, in0, in_bytes);
    mlk_shake256(out1, out_bytes, in1, in_bytes);
    mlk_shake256(out2, out_bytes, in2, in_bytes);
    mlk_shake256(out3, out_bytes, in3, in_bytes);
}

typedef cdse_hash_context mlk_shake128ctx;

CDSE_GLUE mlk_shake128_init(mlk_shake128ctx *context)
{
    CDSE_MUST(cdse_hash_init(context, &cdse_shake128));
}

CDSE_GLUE mlk_shake128_absorb_once(mlk_shake128ctx *context, const uint8_t *in, size_t bytes)
{
    CDSE_MUST(cdse_hash_update(context, in, bytes));
}

CDSE_GLUE mlk_shake128_squeezeblocks(uint8_t *out, size_t blocks, mlk_shake128ctx *context)
{
    CDSE_MUST(cdse_hash_squeeze(context, out, blocks * SHAKE128_RATE));
}

CDSE_GLUE mlk_shake128_release(mlk_shake128ctx *context) { cdse_hash_release(context); }

/* A core holds one sponge, so four in step take turns in it. Each input waits here until its first
 * squeeze, which saves a turn. */
enum { CDSE_MLK_WAYS = 4, CDSE_MLK_WAITING_BYTES = 36 };

typedef struct {
    struct {
        mlk_shake128ctx sponge;
        uint8_t waiting[CDSE_MLK_WAITING_BYTES];
    } way[CDSE_MLK_WAYS];
    size_t waiting_bytes;
} mlk_shake128x4ctx;

CDSE_GLUE mlk_shake128x4_init(mlk_shake128x4ctx *context)
{
    context->waiting_bytes = 0;
    for (int n = 0; n < CDSE_MLK_WAYS; n++)
        mlk_shake128_init(&context->way[n].sponge);
}

CDSE_GLUE mlk_shake128x4_absorb_once(mlk_shake128x4ctx *context, const uint8_t *in0,
                                     const uint8_t *in1, const uint8_t *in2, const uint8_t *in3,
                                     size_t bytes)
{
    const uint8_t *in[CDSE_MLK_WAYS] = {in0, in1, in2, in3};
    context->waiting_bytes = bytes <= CDSE_MLK_WAITING_BYTES ? bytes : 0;
    for (int n = 0; n < CDSE_MLK_WAYS; n++) {
        if (context->waiting_bytes)
            __builtin_memcpy(context->way[n].waiting, in[n], bytes);
        else
            mlk_shake128_absorb_once(&context->way[n].sponge, in[n], bytes);
    }
}

CDSE_GLUE mlk_shake128x4_squeezeblocks(uint8_t *out0, uint8_t *out1, uint8_t *out2, uint8_t *out3,
                                       size_t blocks, mlk_shake128x4ctx *context)
{
    uint8_t *out[CDSE_MLK_WAYS] = {out0, out1, out2, out3};
    for (int n = 0; n < CDSE_MLK_WAYS; n++) {
        mlk_shake128ctx *sponge = &context->way[n].sponge;
        if (context->waiting_bytes)
            mlk_shake128_absorb_once(sponge, context->way[n].waiting, context->waiting_bytes);
        mlk_shake128_squeezeblocks(out[n], blocks, sponge);
    }
    context->waiting_bytes = 0;
}

CDSE_GLUE mlk_shake128x4_release(mlk_shake128x4ctx *context)
{
    for (int n = 0; n < CDSE_MLK_WAYS; n++)
        mlk_shake128_release(&context->way[n].sponge);
}
