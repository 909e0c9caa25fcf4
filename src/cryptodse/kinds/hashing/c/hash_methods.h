/* What an implementation of a hash gives hash.c, which has checked lengths and phases. */
#pragma once
#include "cryptodse.h"
#include "try.h"

enum { PHASE_CLOSED, PHASE_ABSORBING, PHASE_SQUEEZING };

struct cdse_hash_methods {
    int (*hash)(const cdse_hash_algorithm *, const uint8_t *, size_t, uint8_t *, size_t);
    void (*init)(cdse_hash_context *);
    int (*update)(cdse_hash_context *, const uint8_t *, size_t);
    int (*squeeze)(cdse_hash_context *, uint8_t *, size_t); /* pads, if still absorbing */
    /* Optional, for state that lives outside the context. An implementation with `release` also
     * exports it as FAMILY(forget_context). */
    int (*cloned)(cdse_hash_context *copy, const cdse_hash_context *original);
    void (*release)(cdse_hash_context *); /* must not read the context */
};

struct cdse_hash_algorithm {
    const struct cdse_hash_methods *methods;
    uint16_t digest_bytes; /* 0 for an XOF */
    uint16_t block_bytes;
    uintptr_t variant;/* for the implementation's own use */
};
