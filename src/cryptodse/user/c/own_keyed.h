/* Puts a user's driver of keyed algorithms behind the API. */
#pragma once
#include "cdse_driver.h"
#include "family.h"
#include "optional.h"

OPTIONAL(int, cdse_driver_decrypt, cdse_key *key, const uint8_t *iv, const uint8_t *in,
         size_t bytes, uint8_t *out);
OPTIONAL(int, cdse_driver_open, cdse_key *key, const uint8_t *iv, size_t iv_bytes,
         const uint8_t *aad, size_t aad_bytes, const uint8_t *in, size_t bytes, uint8_t *out);
OPTIONAL(int, cdse_driver_seal_detached, cdse_key *key, const uint8_t *iv, size_t iv_bytes,
         const uint8_t *aad, size_t aad_bytes, const uint8_t *in, size_t bytes, uint8_t *out,
         uint8_t *tag);
OPTIONAL(int, cdse_driver_open_detached, cdse_key *key, const uint8_t *iv, size_t iv_bytes,
         const uint8_t *aad, size_t aad_bytes, const uint8_t *in, size_t bytes, uint8_t *out,
         const uint8_t *tag);
OPTIONAL(int, cdse_driver_aead_init, cdse_cipher_context *context, const uint8_t *iv,
         size_t iv_bytes);
OPTIONAL(int, cdse_driver_aead_aad, cdse_cipher_context *context, const uint8_t *in, size_t bytes);
OPTIONAL(int, cdse_driver_aead_update, cdse_cipher_context *context, const uint8_t *in,
         size_t bytes, uint8_t *out);
OPTIONAL(int, cdse_driver_aead_tag, cdse_cipher_context *context, uint8_t *tag);

/* Compares addresses only, so `algorithm` may be any value. */
static int is_ours(const cdse_keyed_algorithm *algorithm)
{
    static const cdse_keyed_algorithm *const held[] = {KEYED_ALGORITHMS};
    for (size_t n = 0; n < sizeof held / sizeof *held; n++) {
        if (algorithm == held[n])
            return 1;
    }
    return 0;
}

seal_detached_method *FAMILY(seal_detached_of)(const cdse_keyed_algorithm *aead)
{
    return is_ours(aead) ? cdse_driver_seal_detached : NULL;
}

open_detached_method *FAMILY(open_detached_of)(const cdse_keyed_algorithm *aead)
{
    return is_ours(aead) ? cdse_driver_open_detached : NULL;
}

const struct cdse_aead_methods *FAMILY(aead_methods_of)(const cdse_keyed_algorithm *aead)
{
    static const struct cdse_aead_methods in_parts = {
        cdse_driver_aead_init, cdse_driver_aead_aad, cdse_driver_aead_update, cdse_driver_aead_tag};
    return is_ours(aead) ? &in_parts : NULL;
}

#if SEVERAL_FAMILIES
/* An uninitialised handle that happens to look like ours costs only a needless wipe. */
void FAMILY(forget_key)(const cdse_key *key, const cdse_keyed_algorithm *next)
{
    if (cdse_driver_wipe && !is_ours(next) && is_ours(key->algorithm))
        cdse_driver_wipe(key);
}
#endif
