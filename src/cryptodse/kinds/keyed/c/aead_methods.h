/* What an implementation of an AEAD gives cipher.c and detached.c, which have checked the lengths
 * and the order of the calls.
 *
 * None of this hangs on an algorithm's descriptor, or every program with a key would link it.
 * Instead a family exports the look-ups below under its own name, as FAMILY(aead_methods_of), and
 * each returns NULL for another family's algorithm. */
#pragma once
#include "keyed_methods.h"

/* The context's counts are those from before the call. */
struct cdse_aead_methods {
    int (*init)(cdse_cipher_context *, const uint8_t *iv, size_t iv_bytes);
    int (*aad)(cdse_cipher_context *, const uint8_t *in, size_t bytes);
    int (*update)(cdse_cipher_context *, const uint8_t *in, size_t bytes, uint8_t *out);
    int (*tag)(cdse_cipher_context *, uint8_t *tag); /* in either direction */
};

typedef int seal_detached_method(cdse_key *, const uint8_t *iv, size_t iv_bytes, const uint8_t *aad,
                                 size_t aad_bytes, const uint8_t *in, size_t bytes, uint8_t *out,
                                 uint8_t *tag);
typedef int open_detached_method(cdse_key *, const uint8_t *iv, size_t iv_bytes, const uint8_t *aad,
                                 size_t aad_bytes, const uint8_t *in, size_t bytes, uint8_t *out,
                                 const uint8_t *tag);

typedef const struct cdse_aead_methods *aead_methods_look_up(const cdse_keyed_algorithm *);
typedef seal_detached_method *seal_detached_look_up(const cdse_keyed_algorithm *);
typedef open_detached_method *open_detached_look_up(const cdse_keyed_algorithm *);

static inline int is_ccm(const cdse_keyed_algorithm *aead) { return aead->iv_limits_length; }
