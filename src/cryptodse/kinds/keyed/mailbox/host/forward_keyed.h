/* The host's side of a keyed algorithm. A key handle holds nothing: its address is the name of the
 * key that the other CPU keeps. */
#pragma once
#include "forward_keyed_cache.h"
#include "keyed_methods.h"

/* Kept only if there are several families, whose every load then asks about a name. */
static const void *key_names[CDSE_MAILBOX_KEYS];

static int forward_load(cdse_key *key, const uint8_t *secret, size_t bytes)
{
    int status = ASK_KEYED(CDSE_REQUEST_KEY_LOAD, key->algorithm->variant, key, secret, bytes,
                           .out_bytes = key->tag_bytes);
    if (SEVERAL_FAMILIES && status != CDSE_ERROR_REQUEST)
        (void)ADD_NAME(key_names, key);
    return status;
}

static int forward_wipe(const cdse_key *key)
{
    if (SEVERAL_FAMILIES)
        REMOVE_NAME(key_names, key);
    return ASK_KEYED(CDSE_REQUEST_KEY_WIPE, .name = key);
}

#if SEVERAL_FAMILIES
void FAMILY(forget_key)(const cdse_key *key, const cdse_keyed_algorithm *next)
{
    if (next->wipe != forward_wipe && HAS_NAME(key_names, key))
        forward_wipe(key);
}
#endif

#define CIPHER(function, request)                                                                  \
    static int function(cdse_key *key, const uint8_t *iv, const uint8_t *in, size_t bytes,         \
                        uint8_t *out)                                                              \
    {                                                                                              \
        return ASK_KEYED(request, .name = key, in, bytes, out, .iv = iv);                          \
    }
CIPHER(forward_encrypt, CDSE_REQUEST_ENCRYPT)
CIPHER(forward_decrypt, CDSE_REQUEST_DECRYPT)

#define AEAD(function, request)                                                                    \
    static int function(cdse_key *key, const uint8_t *iv, size_t iv_bytes, const uint8_t *aad,     \
                        size_t aad_bytes, const uint8_t *in, size_t bytes, uint8_t *out)           \
    {                                                                                              \
        return ASK_KEYED(request, .name = key, in, bytes, out, .iv = iv, iv_bytes, aad, aad_bytes);\
    }
AEAD(forward_seal, CDSE_REQUEST_SEAL)
AEAD(forward_open, CDSE_REQUEST_OPEN)

static int forward_mac(cdse_key *key, const uint8_t *in, size_t bytes, uint8_t *tag)
{
    return ASK_KEYED(CDSE_REQUEST_MAC, .name = key, in, bytes, tag);
}

#if HOLDS_AN_AEAD
#include "forward_aead.h"
#endif
#if HAS_QUEUE
#include "forward_batch.h"
#endif
