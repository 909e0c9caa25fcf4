/* Puts a user's driver of keyed algorithms behind the API. */
#pragma once
#include "cdse_driver.h"
#include "family.h"
#include "optional.h"

OPTIONAL(int, cdse_driver_decrypt, cdse_key *key, const uint8_t *iv, const uint8_t *in,
         size_t bytes, uint8_t *out);
OPTIONAL(int, cdse_driver_open, cdse_key *key, const uint8_t *iv, size_t iv_bytes,
         const uint8_t *aad, size_t aad_bytes, const uint8_t *in, size_t bytes, uint8_t *out);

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

#if SEVERAL_FAMILIES
/* An uninitialised handle that happens to look like ours costs only a needless wipe. */
void FAMILY(forget_key)(const cdse_key *key, const cdse_keyed_algorithm *next)
{
    if (cdse_driver_wipe && !is_ours(next) && is_ours(key->algorithm))
        cdse_driver_wipe(key);
}
#endif
