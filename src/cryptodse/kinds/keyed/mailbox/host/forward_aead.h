/* The host's side of an AEAD in parts, or with a detached tag. The other CPU keeps the message,
 * under the context's address. */
#pragma once
#include "aead_methods.h"

#if TAKES_PARTS
static const void *cipher_names[CDSE_MAILBOX_CIPHERS];

static int forward_aead_init(cdse_cipher_context *context, const uint8_t *iv, size_t iv_bytes)
{
    if (!ADD_NAME(cipher_names, context))
        return CDSE_ERROR_REQUEST;
    return ASK_KEYED(CDSE_REQUEST_AEAD_INIT, context->direction, context, context->key,
                     context->text_limit, .iv = iv, iv_bytes, .aad_bytes = context->aad_limit);
}

static int forward_aead_aad(cdse_cipher_context *context, const uint8_t *in, size_t bytes)
{
    return ASK_KEYED(CDSE_REQUEST_AEAD_AAD, .name = context, in, bytes);
}

static int forward_aead_update(cdse_cipher_context *context, const uint8_t *in, size_t bytes,
                               uint8_t *out)
{
    return ASK_KEYED(CDSE_REQUEST_AEAD_UPDATE, .name = context, in, bytes, out);
}

static int forward_aead_tag(cdse_cipher_context *context, uint8_t *tag)
{
    TRY(ASK_KEYED(CDSE_REQUEST_AEAD_FINAL, .name = context, .out = tag));
    REMOVE_NAME(cipher_names, context); /* which spares the request to release it */
    return CDSE_OK;
}

void FAMILY(forget_cipher)(const cdse_cipher_context *context)
{
    if (REMOVE_NAME(cipher_names, context))
        ASK_KEYED(CDSE_REQUEST_AEAD_RELEASE, .name = context);
}

static const struct cdse_aead_methods aead_methods = {
    forward_aead_init, forward_aead_aad, forward_aead_update, forward_aead_tag};
#else
#include "aead_no_parts.h"
#endif

static int detached(cdse_key *key, const uint8_t *iv, size_t iv_bytes, const uint8_t *aad,
                    size_t aad_bytes, const uint8_t *in, size_t bytes, uint8_t *out, uint8_t *tag,
                    int opens)
{
    return ASK_KEYED(opens ? CDSE_REQUEST_OPEN_DETACHED : CDSE_REQUEST_SEAL_DETACHED, .name = key,
                     in, bytes, out, (uintptr_t)tag, iv, iv_bytes, aad, aad_bytes);
}

static inline int is_ours(const cdse_keyed_algorithm *aead) { return aead->wipe == forward_wipe; }

#include "aead_exports.h"
