/* GCM and CCM in parts, and with a detached tag, on the loops that whole messages use. */
#pragma once
#include "authenticated_modes.h"
#include "family.h"

typedef struct {
    uint32_t first[4]; /* the counter block that masks the tag */
    uint32_t blocks;   /* of key stream, so far */
    batch sum;         /* GHASH, or the CBC-MAC */
} back_end;

#include "aead_parts.h"

static int start_ccm(cdse_cipher_context *context, const uint8_t first_counter[16])
{
    back_end *self = back_end_of(context);
    __builtin_memcpy(self->first, first_counter, 16);
    self->blocks = 0;
    self->sum = (batch){0};
    return CDSE_OK;
}

static int start_gcm(cdse_cipher_context *context, const uint8_t *iv, size_t iv_bytes)
{
    back_end *self = back_end_of(context);
    *self = (back_end){0};
    first_gcm_counter(context->key, self->first, iv, iv_bytes);
    return CDSE_OK;
}

static int authenticate(cdse_cipher_context *context, const uint8_t *in, size_t bytes)
{
    back_end *self = back_end_of(context);
    if (runs_ccm(context))
        cbc_mac(context->key, &self->sum, in, bytes);
    else
        ghash(context->key, self->sum.word, in, bytes);
    return CDSE_OK;
}

static void crypt(cdse_cipher_context *context, const uint8_t *in, size_t bytes, uint8_t *out)
{
    back_end *self = back_end_of(context);
    counter_32(context->key, self->first, 1 + self->blocks, in, bytes, out);
    self->blocks += bytes / 16;
}

static int crypt_and_authenticate(cdse_cipher_context *context, const uint8_t *in, size_t bytes,
                                  uint8_t *out)
{
    if (authenticates_input(context))
        authenticate(context, in, bytes);
    crypt(context, in, bytes, out);
    if (!authenticates_input(context))
        authenticate(context, out, bytes);
    return CDSE_OK;
}

static int next_key_stream(cdse_cipher_context *context, uint8_t stream[16])
{
    __builtin_memset(stream, 0, 16);
    crypt(context, stream, 16, stream);
    return CDSE_OK;
}

static int whole_tag(cdse_cipher_context *context, uint32_t tag[4])
{
    back_end *self = back_end_of(context);
    uint32_t *sum = self->sum.word;
    if (!runs_ccm(context)) {
        /* The lengths in bits go straight into the sum, and a block of zeros multiplies it. */
        static const uint32_t zeros[4];
        sum[0] ^= context->aad_bytes >> 29, sum[1] ^= context->aad_bytes << 3;
        sum[2] ^= context->text_bytes >> 29, sum[3] ^= context->text_bytes << 3;
        ghash(context->key, sum, (const uint8_t *)zeros, 16);
        EACH_WORD(n) sum[n] = swap_bytes(sum[n]);
    }
    counter_32(context->key, self->first, 0, sum, 16, tag);
    return CDSE_OK;
}

static int detached(cdse_key *key, const uint8_t *iv, size_t iv_bytes, const uint8_t *aad,
                    size_t aad_bytes, const uint8_t *in, size_t bytes, uint8_t *out, uint8_t *tag,
                    int opens)
{
    if (HOLDS_CCM && (!HOLDS_GCM || is_ccm(key->algorithm))) {
        ccm_header header;
        batch mac = {0};
        ccm_until_tag(key, &header, &mac, iv, iv_bytes, aad, aad_bytes, in, bytes, out, opens);
        return settle_tag(key, header.counter, mac.word, opens, tag, tag);
    }
    uint32_t first[4] = {0}, y[4] = {0};
    gcm_until_tag(key, first, y, iv, iv_bytes, aad, aad_bytes, in, bytes, out, opens);
    return settle_tag(key, first, y, opens, tag, tag);
}

INLINE int is_ours(const cdse_keyed_algorithm *aead)
{
    return (HOLDS_GCM && aead->load == gcm_load) || (HOLDS_CCM && aead->load == ccm_load);
}

#include "aead_exports.h"
