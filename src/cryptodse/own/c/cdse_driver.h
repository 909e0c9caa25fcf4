/* What the driver of a user's core defines: the functions that its algorithms need. The API has
 * checked the lengths. Each returns CDSE_OK or an error. */
#pragma once
#include "hardware.h"
#include "hash_methods.h"
#include "keyed_methods.h"

/* An algorithm's `variant` is its place in the core's list, from 0. */
int cdse_driver_hash(const cdse_hash_algorithm *algorithm, const uint8_t *in, size_t in_bytes,
                     uint8_t *out, size_t out_bytes);

/* Several keys may be live, so keep what a key needs in its `state`. */
int cdse_driver_load(cdse_key *key, const uint8_t *secret, size_t bytes);
cipher_method cdse_driver_encrypt;
aead_method cdse_driver_seal, cdse_driver_open;
int cdse_driver_mac(cdse_key *key, const uint8_t *in, size_t bytes, uint8_t *tag);

/* These two may be left out. */
__attribute__((weak)) cipher_method cdse_driver_decrypt;
__attribute__((weak)) int cdse_driver_wipe(const cdse_key *key);
