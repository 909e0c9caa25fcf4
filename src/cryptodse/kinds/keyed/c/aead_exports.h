/* The look-ups of aead_methods.h. The includer has family.h, and defines is_ours(), detached()
 * and `aead_methods`. */
#pragma once
#include "aead_methods.h"

static int seal_detached(cdse_key *key, const uint8_t *iv, size_t iv_bytes, const uint8_t *aad,
                         size_t aad_bytes, const uint8_t *in, size_t bytes, uint8_t *out,
                         uint8_t *tag)
{
    return detached(key, iv, iv_bytes, aad, aad_bytes, in, bytes, out, tag, 0);
}

static int open_detached(cdse_key *key, const uint8_t *iv, size_t iv_bytes, const uint8_t *aad,
                         size_t aad_bytes, const uint8_t *in, size_t bytes, uint8_t *out,
                         const uint8_t *tag)
{
    return detached(key, iv, iv_bytes, aad, aad_bytes, in, bytes, out, (uint8_t *)tag, 1);
}

seal_detached_method *FAMILY(seal_detached_of)(const cdse_keyed_algorithm *aead)
{
    return is_ours(aead) ? seal_detached : NULL;
}

open_detached_method *FAMILY(open_detached_of)(const cdse_keyed_algorithm *aead)
{
    return is_ours(aead) ? open_detached : NULL;
}

const struct cdse_aead_methods *FAMILY(aead_methods_of)(const cdse_keyed_algorithm *aead)
{
    return is_ours(aead) ? &aead_methods : NULL;
}
