/* The host's side of a public-key algorithm. A handle's address is the name of the key that the
 * other CPU keeps. A message is hashed here, and only its digest goes there. */
#pragma once
#include "public_key_methods.h"

static int forward_private_load(cdse_private_key *key, const uint8_t *secret)
{
    return ASK(CDSE_REQUEST_PRIVATE_KEY_LOAD, key->algorithm->variant, key, secret,
               key->algorithm->private_bytes);
}

static int forward_private_wipe(const cdse_private_key *key)
{
    return ASK(CDSE_REQUEST_PRIVATE_KEY_WIPE, .name = key);
}

static int forward_public_key(cdse_private_key *key, uint8_t *public_key)
{
    return ASK(CDSE_REQUEST_PUBLIC_KEY, .name = key, .out = public_key, key->algorithm->public_bytes);
}

static int forward_sign(cdse_private_key *key, const uint8_t *digest, const uint8_t *salt,
                        size_t salt_bytes, uint8_t *signature)
{
    return ASK(CDSE_REQUEST_SIGN, .name = key, digest, key->algorithm->digest_bytes, signature,
               key->algorithm->signature_bytes, salt, salt_bytes);
}

static int forward_derive(cdse_private_key *key, const uint8_t *peer_key, uint8_t *shared)
{
    return ASK(CDSE_REQUEST_DERIVE, .name = key, peer_key, key->algorithm->public_bytes, shared,
               key->algorithm->shared_bytes);
}

static int forward_verify(const cdse_public_key_algorithm *algorithm, const uint8_t *public_key,
                          const uint8_t *digest, const uint8_t *signature)
{
    return ASK(CDSE_REQUEST_VERIFY, algorithm->variant, .in = digest, algorithm->digest_bytes,
               .iv = public_key, algorithm->public_bytes, signature, algorithm->signature_bytes);
}
