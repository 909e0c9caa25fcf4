/* What the driver of a user's core defines: the functions that its algorithms need. The API has
 * checked the lengths and the order of the calls. Each int is CDSE_OK or an error. */
#pragma once
#include "aead_methods.h"
#include "cdse_port.h"
#include "hardware.h"
#include "hash_methods.h"

/* Hashes. An algorithm's `variant` is its place in the core's list, from 0. */
int cdse_driver_hash(const cdse_hash_algorithm *algorithm, const uint8_t *in, size_t in_bytes,
                     uint8_t *out, size_t out_bytes);

/* Optional: a message in parts. Several contexts may be live, and a clone is a plain copy, so keep
 * the message in `context->state`. For an XOF, cdse_driver_final gives the next bytes and may be
 * called again; `context->phase` is PHASE_ABSORBING the first time. */
void cdse_driver_init(cdse_hash_context *context);
int cdse_driver_update(cdse_hash_context *context, const uint8_t *in, size_t bytes);
int cdse_driver_final(cdse_hash_context *context, uint8_t *out, size_t bytes);

/* Ours, for a core whose state cannot be saved and restored. Call it before a context's message
 * goes to the core, and with NULL in cdse_driver_hash. It fails if another context has the core.
 * A context keeps the core until it is finalised, released or started again. */
int cdse_claim_core(const cdse_hash_context *context);

/* Keyed algorithms. Several keys may be live, so keep what a key needs in its `state`. */
int cdse_driver_load(cdse_key *key, const uint8_t *secret, size_t bytes);
cipher_method cdse_driver_encrypt;
aead_method cdse_driver_seal;
int cdse_driver_mac(cdse_key *key, const uint8_t *in, size_t bytes, uint8_t *tag);

/* Optional. A wipe erases what the core has of a key, and must not read the handle. */
cipher_method cdse_driver_decrypt;
aead_method cdse_driver_open;
__attribute__((weak)) int cdse_driver_wipe(const cdse_key *key);
seal_detached_method cdse_driver_seal_detached;
open_detached_method cdse_driver_open_detached;

/* Optional: an AEAD in parts, of any length. Keep the message in `context->state`. The context has
 * its `key`, its `direction`, the bytes so far, and CCM's totals. cdse_driver_aead_tag writes the
 * key's `tag_bytes`, in either direction. A cipher in parts needs nothing more of a driver. */
int cdse_driver_aead_init(cdse_cipher_context *context, const uint8_t *iv, size_t iv_bytes);
int cdse_driver_aead_aad(cdse_cipher_context *context, const uint8_t *in, size_t bytes);
int cdse_driver_aead_update(cdse_cipher_context *context, const uint8_t *in, size_t bytes,
                            uint8_t *out);
int cdse_driver_aead_tag(cdse_cipher_context *context, uint8_t *tag);

/* A function. The operands come in the config's order, and `result` may be one of them. */
int cdse_driver_call(void *result, const void *const operands[]);
