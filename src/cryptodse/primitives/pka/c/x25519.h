/* X25519 (RFC 7748). Its numbers are little-endian in the API too. */
#pragma once
#include "scheme.h"

typedef struct {
    command ladder;
} x25519_scheme;

static int x25519_load(cdse_private_key *key, const uint8_t *secret)
{
    uint8_t *scalar = (uint8_t *)key->state;
    __builtin_memcpy(scalar, secret, 32);
    scalar[0] &= 0xf8;
    scalar[31] = (scalar[31] & 0x7f) | 0x40;
    return CDSE_OK;
}

/* The peer's key follows the scalar in the handle, so that the scalar is never copied. */
static int x25519_derive(cdse_private_key *key, const uint8_t *peer, uint8_t *shared)
{
    const x25519_scheme *scheme = (const x25519_scheme *)key->algorithm->variant;
    uint8_t *u = (uint8_t *)key->state + 32;
    NUMBERS(product, 1, 32);
    __builtin_memcpy(u, peer, 32);
    u[31] &= 0x7f;
    int status = run(scheme->ladder, key->state, 64, product, 32);
    if (!status && is_zero(product, 32)) /* the peer's point has a small order */
        status = CDSE_ERROR_VALUE;
    __builtin_memcpy(shared, product, 32);
    erase(product, sizeof product);
    return status;
}

static int x25519_public_key(cdse_private_key *key, uint8_t *public_key)
{
    static const uint8_t generator[32] = {9};
    return x25519_derive(key, generator, public_key);
}
