/* What an implementation of a public-key algorithm gives public_key.c, which checks the lengths. */
#pragma once
#include "cryptodse.h"
#include "try.h"

struct cdse_public_key_algorithm {
    int (*load)(cdse_private_key *, const uint8_t *secret);
    int (*wipe)(const cdse_private_key *); /* optional: erase what lives outside the handle */
    int (*public_key)(cdse_private_key *, uint8_t *public_key);
    /* Those that do not apply are NULL. */
    int (*sign)(cdse_private_key *, const uint8_t *digest, const uint8_t *salt, size_t salt_bytes,
                uint8_t *signature);
    int (*verify)(const cdse_public_key_algorithm *, const uint8_t *public_key,
                  const uint8_t *digest, const uint8_t *signature);
    int (*derive)(cdse_private_key *, const uint8_t *peer_key, uint8_t *shared);

    const cdse_hash_algorithm *hash;
    uintptr_t variant; /* for the implementation's own use */
    uint16_t private_bytes, public_bytes, signature_bytes, shared_bytes;
    uint16_t digest_bytes, most_salt_bytes;
    uint8_t makes_keys;
};
